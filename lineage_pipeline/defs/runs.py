"""Our tags on Dagster's runs, and what the instance knows of a source's runs."""

from collections.abc import Sequence

import dagster as dg
from dagster._core.execution.backfill import BulkActionStatus  # It has no public name.

PARTITION_TAG = "dagster/partition"
ORIGIN_TAG = "lineage/origin"
SWEEP_TAG = "lineage/sweep"
COMMIT_TAG = "lineage/commit"
BREAKING_TAG = "lineage/breaking"

UNATTENDED_JOB = "scan_and_publish"

NOT_BEGUN = (dg.DagsterRunStatus.QUEUED, dg.DagsterRunStatus.NOT_STARTED, dg.DagsterRunStatus.STARTING)
_IN_FLIGHT = (*NOT_BEGUN, dg.DagsterRunStatus.STARTED, dg.DagsterRunStatus.CANCELING)


def busy_sources(instance: dg.DagsterInstance, statuses: Sequence[dg.DagsterRunStatus] = _IN_FLIGHT) -> set[str]:
    runs = instance.get_runs(dg.RunsFilter(statuses=list(statuses)))
    return {run.tags[PARTITION_TAG] for run in runs if PARTITION_TAG in run.tags}


def is_idle(instance: dg.DagsterInstance) -> bool:
    """Whether no run is in flight, and no backfill is about to start one."""
    backfills = instance.get_backfills(status=BulkActionStatus.REQUESTED)
    return not (backfills or instance.get_runs_count(dg.RunsFilter(statuses=list(_IN_FLIGHT))))


def last_run_id(source: str, instance: dg.DagsterInstance) -> str | None:
    return next((record.dagster_run.run_id for record in runs_of(source, instance, 1)), None)


def runs_of(source: str, instance: dg.DagsterInstance, limit: int) -> list[dg.RunRecord]:
    """The newest first."""
    return list(instance.get_run_records(dg.RunsFilter(tags={PARTITION_TAG: source}), limit=limit))


def was_stopped(run_id: str, instance: dg.DagsterInstance) -> bool:
    """By Terminate, or at its maximum run time. Its status does not tell, since the latter ends as a failure."""
    requests = {dg.DagsterEventType.RUN_CANCELING, dg.DagsterEventType.RUN_CANCELED}
    return bool(instance.get_records_for_run(run_id, of_type=requests, limit=1).records)

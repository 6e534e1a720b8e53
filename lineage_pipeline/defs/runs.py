"""Our tags on Dagster's runs, and what the instance knows of a source's runs."""

import dagster as dg

PARTITION_TAG = "dagster/partition"
ORIGIN_TAG = "lineage/origin"
SWEEP_TAG = "lineage/sweep"
RETRIES_TAG = "lineage/step_retries"

_Status = dg.DagsterRunStatus
_IN_FLIGHT = [_Status.QUEUED, _Status.NOT_STARTED, _Status.STARTING, _Status.STARTED, _Status.CANCELING]


def runs_in_flight(instance: dg.DagsterInstance) -> list[dg.DagsterRun]:
    return list(instance.get_runs(dg.RunsFilter(statuses=_IN_FLIGHT)))


def runs_of(source: str, instance: dg.DagsterInstance, limit: int) -> list[dg.RunRecord]:
    """The newest first."""
    return list(instance.get_run_records(dg.RunsFilter(tags={PARTITION_TAG: source}), limit=limit))


def was_stopped(run_id: str, instance: dg.DagsterInstance) -> bool:
    """By Terminate, or at its maximum run time. Its status does not tell, since the latter ends as a failure."""
    requests = {dg.DagsterEventType.RUN_CANCELING, dg.DagsterEventType.RUN_CANCELED}
    return bool(instance.get_records_for_run(run_id, of_type=requests, limit=1).records)

"""Our tags on Dagster's runs, and what the instance knows of a source's runs."""

import dagster as dg

PARTITION_TAG = "dagster/partition"
ORIGIN_TAG = "lineage/origin"
SWEEP_TAG = "lineage/sweep"

_Status = dg.DagsterRunStatus
_IN_FLIGHT = [_Status.QUEUED, _Status.NOT_STARTED, _Status.STARTING, _Status.STARTED, _Status.CANCELING]


def runs_in_flight(instance: dg.DagsterInstance) -> list[dg.DagsterRun]:
    return list(instance.get_runs(dg.RunsFilter(statuses=_IN_FLIGHT)))

"""The Dagster schedule and sensors. They start a run only for a source that is not being scanned already."""

import time
from collections.abc import Iterable

import dagster as dg

from lineage_pipeline.core.model.errors import LineageError
from lineage_pipeline.defs.execution import has_broker
from lineage_pipeline.defs.instance import follow_sources
from lineage_pipeline.defs.jobs import publish_job, scan_and_publish_job
from lineage_pipeline.defs.location import load_workspace
from lineage_pipeline.defs.runs import ORIGIN_TAG, PARTITION_TAG, runs_in_flight, runs_of, was_stopped
from lineage_pipeline.workspace.sweeps import SweepControl, sweep_control

_Status = dg.DagsterRunStatus
_SILENCE_S = 60


def nightly(cron: str, timezone: str) -> dg.ScheduleDefinition:
    @dg.schedule(
        cron,
        name="nightly",
        job=scan_and_publish_job,
        execution_timezone=timezone,
        default_status=dg.DefaultScheduleStatus.RUNNING,
    )
    def every_source(context: dg.ScheduleEvaluationContext) -> list[dg.RunRequest]:
        """Scan every source."""
        with sweep_control(load_workspace()) as control:
            for name in control.workspace.sources:
                control.request(name, "schedule")
            runs = _runs(control, control.workspace.sources, context.instance)
        # Dagster refuses a tick of several runs unless each has a key.
        return [run.with_replaced_attrs(run_key=run.partition_key) for run in runs]

    return every_source


@dg.sensor(job=scan_and_publish_job, minimum_interval_seconds=60, default_status=dg.DefaultSensorStatus.RUNNING)
def on_push(context: dg.SensorEvaluationContext) -> list[dg.RunRequest]:
    """Scan a Git source once for each new head of its branch."""
    pushed = []
    with sweep_control(load_workspace()) as control:
        for name in control.workspace.sources:
            try:
                pushed += [name] if control.notice_push(name) else []
            except LineageError as error:
                context.log.warning("%s: %s", name, error)
        return _runs(control, pushed, context.instance)


@dg.sensor(
    jobs=[scan_and_publish_job, publish_job], minimum_interval_seconds=30, default_status=dg.DefaultSensorStatus.RUNNING
)
def continuation(context: dg.SensorEvaluationContext) -> list[dg.RunRequest]:
    """Go on with paused and killed sweeps, answer waiting requests, and publish when a source has been removed."""
    with sweep_control(load_workspace()) as control:
        _fail_abandoned_runs(control, context.instance)
        removed = follow_sources(context.instance, control.workspace)
        runs = _runs(control, control.workspace.sources, context.instance)
        is_due = removed or (control.failure_blocks_publishing() and not runs_in_flight(context.instance))
        return runs or ([dg.RunRequest(job_name=publish_job.name)] if is_due and control.workspace.sources else [])


def _runs(control: SweepControl, names: Iterable[str], instance: dg.DagsterInstance) -> list[dg.RunRequest]:
    follow_sources(instance, control.workspace, removing=False)
    busy = {run.tags.get(PARTITION_TAG) for run in runs_in_flight(instance)}
    return [
        dg.RunRequest(job_name=scan_and_publish_job.name, partition_key=name, tags={ORIGIN_TAG: origin})
        for name in names
        if name not in busy and (origin := control.due(name))
        if origin != "continuation"
        or not any(was_stopped(last.dagster_run.run_id, instance) for last in runs_of(name, instance, 1))
    ]


def _fail_abandoned_runs(control: SweepControl, instance: dg.DagsterInstance) -> None:
    """Dagster leaves a run STARTED when its process is killed, and it would then block its source."""
    if has_broker() or control.anyone_at_work():  # With a broker, a step may simply be waiting for a worker.
        return
    for run in instance.get_runs(dg.RunsFilter(statuses=[_Status.STARTED])):
        latest = instance.get_records_for_run(run.run_id, limit=1, ascending=False).records
        if all(record.timestamp < time.time() - _SILENCE_S for record in latest):
            instance.report_run_failed(run, "Its process has ended.")

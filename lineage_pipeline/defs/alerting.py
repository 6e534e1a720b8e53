"""Tells the webhook of a run that failed for another reason than its source, such as a crash."""

import dagster as dg

from lineage_pipeline.defs.resources import STORE
from lineage_pipeline.defs.runs import PARTITION_TAG
from lineage_pipeline.defs.steps import SourceFailed
from lineage_pipeline.workspace.estate import Estate


class FailedRun(dg.Config):
    run_id: str
    job: str
    source: str | None = None
    reason: str


@dg.op(out=dg.Out(dg.Nothing, io_manager_key=STORE))
def send_alert(estate: dg.ResourceParam[Estate], config: FailedRun) -> None:
    estate.alerts.run_failed(config.job, config.source, config.reason, config.run_id)
    if problem := estate.alerts.deliver():
        raise dg.Failure(f"The webhook did not take the alert, which waits for the next publish: {problem}")


@dg.job(name="alert", executor_def=dg.in_process_executor)
def alert_job() -> None:
    """Tell the webhook of a failed run. It is a job, so that a preview of the sensor sends nothing."""
    send_alert()


@dg.run_failure_sensor(
    request_job=alert_job, default_status=dg.DefaultSensorStatus.RUNNING, minimum_interval_seconds=10
)
def on_failure(context: dg.RunFailureSensorContext) -> dg.RunRequest | dg.SkipReason:
    """Tell the webhook of a run that crashed, was killed or reached its maximum run time."""
    run = context.dagster_run
    errors = [event.step_failure_data.error for event in context.get_step_failure_events()]
    # Only their types, since the message of an unexpected error may quote scanned text.
    kinds = sorted({(error.cause or error).cls_name or "" for error in errors if error})
    if run.job_name == alert_job.name or SourceFailed.__name__ in kinds:
        return dg.SkipReason(f"The run {run.run_id[:8]} has raised its own alert.")
    reason = " ".join([context.failure_event.message or "", *kinds])
    failed = FailedRun(run_id=run.run_id, job=run.job_name, source=run.tags.get(PARTITION_TAG), reason=reason)
    return dg.RunRequest(run.run_id, dg.RunConfig(ops={send_alert.name: failed}))

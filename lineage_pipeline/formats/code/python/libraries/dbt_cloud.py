"""Starts of dbt Cloud jobs. No code says what such a job runs, so the settings have to."""

from lineage_pipeline.formats.code.python.values import Call, Value
from lineage_pipeline.sdk.model import GapCode, dbt_cloud_label

# The functions and methods of Airflow's hook, of Prefect and of Dagster.
STARTS_A_JOB = (
    "trigger_job_run",
    "trigger_dbt_cloud_job_run",
    "trigger_dbt_cloud_job_run_and_wait_for_completion",
    "run_job_and_poll",
)


def start_cloud_job(job: Value, call: Call) -> None:
    """`job` is its id or its name."""
    label = call.recorder.builder.shown(dbt_cloud_label(str(job) if isinstance(job, int) else call.as_text(job)))
    call.recorder.job.labels.append(label)
    call.recorder.report(call.place, GapCode.LINK_NOT_STATED, f"{label}, and only dbt Cloud knows what it runs")

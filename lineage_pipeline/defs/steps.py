"""How a step ends when it cannot do its work: it is tried again, its source fails, or its run is stopped."""

from collections.abc import Iterator
from contextlib import contextmanager

import dagster as dg

from lineage_pipeline.core.model.errors import SettingsError, UnsafeGraphError
from lineage_pipeline.core.model.sweeps import Outcome
from lineage_pipeline.defs import checks
from lineage_pipeline.defs.runs import COMMIT_TAG, PARTITION_TAG, SWEEP_TAG, UNATTENDED_JOB, busy_sources, was_stopped
from lineage_pipeline.workspace.estate import Estate

Context = dg.AssetExecutionContext | dg.OpExecutionContext

_RETRIES, _FIRST_PAUSE_S = 2, 5


class SourceFailed(dg.Failure):
    """A source could not be read. It is not tried again within the run, since a sensor does that with back-off."""

    def __init__(self, outcome: Outcome) -> None:
        advice = dg.MetadataValue.text(checks.next_step(outcome) or "")
        metadata = {"source": dg.MetadataValue.text(outcome.source), "next_step": advice}
        super().__init__(f"{outcome.source} cannot be read: {outcome.detail}", metadata, allow_retries=False)


class RunStopped(dg.Failure):
    def __init__(self) -> None:
        super().__init__("The run was terminated, or has reached its maximum run time.", allow_retries=False)


@contextmanager
def step(context: Context) -> Iterator[None]:
    """Tries a step of the unattended job again after an error. A `RetryPolicy` would do so after Terminate too."""
    end_if_stopped(context)
    try:
        yield
    except (dg.Failure, SettingsError, UnsafeGraphError):
        raise
    except Exception as error:
        attempt = context.op_execution_context.retry_number
        if context.job_name == UNATTENDED_JOB and attempt < _RETRIES:
            raise dg.RetryRequested(_RETRIES, seconds_to_wait=_FIRST_PAUSE_S * 2**attempt) from error
        raise


def end_if_stopped(context: Context) -> None:
    if was_stopped(context.run.run_id, context.instance):
        raise RunStopped


def cancel_sweep_if_stopped(run: dg.DagsterRun, instance: dg.DagsterInstance, estate: Estate) -> None:
    """Records that the sweep was cancelled, unless another run has taken it up since."""
    source = run.tags.get(PARTITION_TAG)
    if (
        source
        and was_stopped(run.run_id, instance)
        and source not in busy_sources(instance, [dg.DagsterRunStatus.STARTED])
    ):
        estate.sweeper.cancel(source)


def tag_run(context: Context, tag: str, value: str | None) -> None:
    if value:
        context.instance.add_run_tags(context.run.run_id, {tag: value})


def report_outcome(context: Context, estate: Estate, outcome: Outcome) -> None:
    tag_run(context, SWEEP_TAG, outcome.status.value)
    tag_run(context, COMMIT_TAG, outcome.commit)
    estate.alerts.sweep_ended(outcome, context.run.run_id)
    deliver_alerts(context, estate)


def deliver_alerts(context: Context, estate: Estate) -> None:
    if problem := estate.alerts.deliver():
        context.log.warning(f"Alerts wait for the next run, since the webhook did not take them: {problem}")


def fail_source(context: Context, estate: Estate, outcome: Outcome) -> Iterator[dg.AssetCheckEvaluation]:
    """Fails the source's check, and then the step, and so its partition and its run."""
    report_outcome(context, estate, outcome)
    yield checks.of_unread_source(outcome)
    raise SourceFailed(outcome)

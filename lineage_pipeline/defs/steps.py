"""How a step ends when it cannot do its work."""

from collections.abc import Iterator

import dagster as dg

from lineage_pipeline.core.model.sweeps import Outcome
from lineage_pipeline.defs import checks
from lineage_pipeline.defs.runs import SWEEP_TAG

Context = dg.AssetExecutionContext | dg.OpExecutionContext


class SourceFailed(dg.Failure):
    """A source could not be read. It is not tried again within the run, since a sensor does that with back-off."""

    def __init__(self, outcome: Outcome) -> None:
        advice = dg.MetadataValue.md(checks.next_step(outcome) or "")
        metadata = {"source": dg.MetadataValue.text(outcome.source), "next_step": advice}
        super().__init__(f"{outcome.source} cannot be read: {outcome.detail}", metadata, allow_retries=False)


def report_outcome(context: Context, outcome: Outcome) -> None:
    context.instance.add_run_tags(context.run.run_id, {SWEEP_TAG: outcome.status.value})


def fail_source(context: Context, outcome: Outcome) -> Iterator[dg.AssetCheckEvaluation]:
    """Fails the source's check, and then the step, and so its partition and its run."""
    report_outcome(context, outcome)
    yield checks.of_unread_source(outcome)
    raise SourceFailed(outcome)

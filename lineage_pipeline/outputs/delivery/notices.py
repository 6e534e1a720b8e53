"""Says what a sink has not got, and why."""

from collections.abc import Iterator

from lineage_pipeline.core.model.run import Delivered

_MOST_SHOWN = 5


def delivery_notices(sink: str, delivered: Delivered) -> Iterator[str]:
    if delivered.waiting:
        yield f"{delivered.waiting:,} events wait for the next sweep, since {sink} did not take them: {delivered.error}"
    others = [refusal for refusal in delivered.refusals if refusal != delivered.error]
    yield from (f"{sink} did not take {refusal}" for refusal in others[:_MOST_SHOWN])
    if skipped := delivered.skipped:
        yield f"{skipped:,} events were not sent to {sink}, since they would replace what it has from elsewhere"
    if delivered.withheld:
        yield f"{delivered.withheld:,} events would remove lineage from {sink}, and wait until the unread code is read"

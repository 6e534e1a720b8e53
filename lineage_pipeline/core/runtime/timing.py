"""How long each stage took, and how much it had to work out anew."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime
from enum import StrEnum

from msgspec import Struct, field

from lineage_pipeline.core.config.environment import fixed_event_time
from lineage_pipeline.core.model.run import Rework, Run


class Stage(StrEnum):
    """Each is named after its asset."""

    INVENTORY = "source_inventory"
    SWEEP = "swept_objects"
    EXTRACT = "extracted_facts"
    RESOLVE = "resolved_graph"
    REDACT = "redacted_graph"
    EMIT = "openlineage_events"
    REPORT = "lineage_report"


class Effort(Struct):
    """Its clock starts when it is made."""

    stage: Stage
    started_at: datetime = field(default_factory=lambda: datetime.now(UTC))
    seconds: float = 0.0
    rework: Rework = Rework()

    def stop(self) -> None:
        self.seconds = (datetime.now(UTC) - self.started_at).total_seconds()


@contextmanager
def measuring(stage: Stage) -> Iterator[Effort]:
    effort = Effort(stage)
    yield effort
    effort.stop()


def run_of(run_id: str, efforts: Sequence[Effort]) -> Run:
    def rework(stage: Stage) -> Rework:
        return sum((effort.rework for effort in efforts if effort.stage is stage), Rework())

    seconds: dict[str, float] = {}
    for effort in efforts:
        seconds[effort.stage.value] = round(seconds.get(effort.stage, 0) + effort.seconds, 3)
    started_at = min((effort.started_at for effort in efforts), default=datetime.now(UTC))
    event_time = fixed_event_time() or started_at
    return Run(
        run_id, started_at, event_time, rework(Stage.SWEEP), rework(Stage.EXTRACT), rework(Stage.RESOLVE), seconds
    )

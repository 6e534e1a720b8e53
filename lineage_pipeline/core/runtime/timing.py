"""Measures how long each stage took, and how much of its work was not in the cache."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime
from enum import StrEnum

from msgspec import Struct, field

from lineage_pipeline.core.config.environment import fixed_event_time
from lineage_pipeline.core.model.run import Rework, Run


class Stage(StrEnum):
    """The stages of the pipeline, each named after its Dagster asset."""

    INVENTORY = "source_inventory"
    SWEEP = "swept_objects"
    EXTRACT = "extracted_facts"
    RESOLVE = "resolved_graph"
    REDACT = "redacted_graph"
    EMIT = "openlineage_events"
    REPORT = "lineage_report"


class StageTiming(Struct):
    """The duration of one stage. The clock starts when the object is created."""

    stage: Stage
    started_at: datetime = field(default_factory=lambda: datetime.now(UTC))
    seconds: float = 0.0
    rework: Rework = Rework()

    def stop(self) -> None:
        self.seconds = (datetime.now(UTC) - self.started_at).total_seconds()


@contextmanager
def measuring(stage: Stage) -> Iterator[StageTiming]:
    timing = StageTiming(stage)
    yield timing
    timing.stop()


def run_of(run_id: str, timings: Sequence[StageTiming]) -> Run:
    def rework(stage: Stage) -> Rework:
        return sum((timing.rework for timing in timings if timing.stage is stage), Rework())

    seconds: dict[str, float] = {}
    for timing in timings:
        seconds[timing.stage.value] = round(seconds.get(timing.stage, 0) + timing.seconds, 3)
    started_at = min((timing.started_at for timing in timings), default=datetime.now(UTC))
    event_time = fixed_event_time() or started_at
    return Run(
        run_id, started_at, event_time, rework(Stage.SWEEP), rework(Stage.EXTRACT), rework(Stage.RESOLVE), seconds
    )

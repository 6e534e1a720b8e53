"""Hands a stage's result to the next through the store, so that they can run in separate processes."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Generic, NamedTuple, TypeVar

import msgspec

from lineage_pipeline.core.model.errors import LineageError
from lineage_pipeline.core.runtime.timing import Stage, StageTiming
from lineage_pipeline.core.state.keys import digest
from lineage_pipeline.core.state.results import WHOLE_ESTATE, Results

T = TypeVar("T")


class Stored(NamedTuple, Generic[T]):
    value: T
    digest: str
    timing: StageTiming


class StageRun(NamedTuple):
    results: Results
    source: str
    timing: StageTiming

    def store(self, value: T) -> Stored[T]:
        self.timing.stop()
        payload = msgspec.json.encode(value, enc_hook=str)
        self.results.save(self.timing.stage, self.source, payload, msgspec.json.encode(self.timing))
        return Stored(value, digest(payload), self.timing)


class StageResults(Results):
    @contextmanager
    def running(self, stage: Stage, source: str = WHOLE_ESTATE) -> Iterator[StageRun]:
        """Runs take turns at a stage, so the last to store its result has seen the newest input."""
        with self.lock(stage, source):
            yield StageRun(self, source, StageTiming(stage))

    def last(self, stage: Stage, kind: type[T], source: str = WHOLE_ESTATE) -> T | None:
        payload = self.load(stage, source)
        return None if payload is None else msgspec.json.decode(payload, type=kind, dec_hook=lambda of, text: of(text))

    def needed(self, stage: Stage, kind: type[T], source: str = WHOLE_ESTATE) -> T:
        if (value := self.last(stage, kind, source)) is None:
            asset = f"{stage} for {source}" if source else stage
            raise LineageError(f"The store has no {asset} from this release: materialise it first.")
        return value

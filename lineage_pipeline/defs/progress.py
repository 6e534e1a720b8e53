"""Follows a step's progress, and ends the step once its run has been stopped."""

import time

import dagster as dg

from lineage_pipeline.core.runtime.progress import Progress
from lineage_pipeline.defs.steps import end_if_stopped

_LOOK_EVERY_S = 2


class StepProgress:
    """Passes progress on to `shown`. Terminate sends no signal to a Celery worker or `lineage sweep`, so they ask."""

    def __init__(self, shown: Progress) -> None:
        self._shown = shown
        self._looked_at = time.monotonic()

    def start(self, label: str, total: int) -> None:
        self._shown.start(label, total)
        self._look()

    def advance(self, count: int = 1) -> None:
        self._shown.advance(count)
        if time.monotonic() - self._looked_at >= _LOOK_EVERY_S:
            self._look()

    def _look(self) -> None:
        self._looked_at = time.monotonic()
        end_if_stopped(dg.OpExecutionContext.get())

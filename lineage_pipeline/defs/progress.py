"""Writes a step's progress to its log, and ends the step once its run has been stopped."""

import time

import dagster as dg

from lineage_pipeline.core.runtime.progress import Progress
from lineage_pipeline.defs.steps import end_if_stopped

_LOOK_EVERY_S, _LOG_EVERY_S = 2, 10


class StepProgress:
    """Passes progress on to `shown`. Terminate sends no signal to a Celery worker or `lineage sweep`, so they ask."""

    def __init__(self, shown: Progress) -> None:
        self._shown = shown
        self._label, self._done, self._total = "", 0, 0
        self._looked_at = self._logged_at = time.monotonic()

    def start(self, label: str, total: int) -> None:
        self._shown.start(label, total)
        self._label, self._done, self._total = label, 0, total
        self._log()
        self._look()

    def advance(self, count: int = 1) -> None:
        self._shown.advance(count)
        self._done += count
        now = time.monotonic()
        if now - self._logged_at >= _LOG_EVERY_S:
            self._log()
        if now - self._looked_at >= _LOOK_EVERY_S:
            self._look()

    def _log(self) -> None:
        self._logged_at = time.monotonic()
        counts = f": {self._done:,} of {self._total:,}" if self._total else ""
        dg.OpExecutionContext.get().log.info(self._label + counts)

    def _look(self) -> None:
        self._looked_at = time.monotonic()
        end_if_stopped(dg.OpExecutionContext.get())

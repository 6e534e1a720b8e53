"""The bundle of resources that every stage is given: a queue, a cache, a worker pool and limits."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import takewhile

import msgspec

from lineage_pipeline.core.config.environment import Limits
from lineage_pipeline.core.runtime.progress import Progress, SilentProgress
from lineage_pipeline.core.state.cache import Cache, MemoryCache
from lineage_pipeline.core.state.queue import MemoryQueue, Queue
from lineage_pipeline.core.workers.inline import InlinePool
from lineage_pipeline.core.workers.pool import OUT_OF_TIME, Answer, Failure, Pool, Task

# Files give no lineage until they are linked, so a scan that runs out of time must have some left for that.
_SHARE_OF_TIME_FOR_FILES = 0.75


@dataclass(frozen=True)
class StageResources:
    queue: Queue
    cache: Cache
    pool: Pool
    progress: Progress
    limits: Limits
    opened_at: float = field(default_factory=time.monotonic)

    def for_another_scan(self) -> "StageResources":
        """The same, with all of a scan's time ahead."""
        self.pool.restart_clock()
        return replace(self, opened_at=time.monotonic())

    def work_on_files(
        self, task: Task, requests: Sequence[msgspec.Struct], answer: Answer | None = None
    ) -> Iterator[tuple[int, bytes | Failure]]:
        """As `Pool.run`, but it stops in time for linking."""
        last_call = self.opened_at + self.limits.scan_seconds * _SHARE_OF_TIME_FOR_FILES
        in_time = takewhile(lambda _: time.monotonic() < last_call, requests)
        done = 0
        for result in self.pool.run(task, map(msgspec.json.encode, in_time), answer):
            yield result
            done += 1
        yield from ((index, OUT_OF_TIME) for index in range(done, len(requests)))


def resources_in_memory(limits: Limits) -> StageResources:
    """It works in this process, and keeps nothing."""
    return StageResources(MemoryQueue(), MemoryCache(), InlinePool(limits.scan_seconds), SilentProgress(), limits)

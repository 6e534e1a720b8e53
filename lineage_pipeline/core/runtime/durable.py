"""Sets up the resources of a command or a Dagster run: worker processes, and a queue and a cache on disk."""

from collections.abc import Iterator
from contextlib import contextmanager

from lineage_pipeline.core.config.environment import Limits, usable_cores
from lineage_pipeline.core.runtime.progress import Progress
from lineage_pipeline.core.runtime.resources import StageResources
from lineage_pipeline.core.state.cache import RefreshingCache
from lineage_pipeline.core.state.database import Database
from lineage_pipeline.core.state.holders import Holder
from lineage_pipeline.core.state.stored_cache import LIFE_S, StoredCache
from lineage_pipeline.core.state.stored_queue import StoredQueue
from lineage_pipeline.core.workers.killable import KillablePool


@contextmanager
def durable_resources(
    database: Database, progress: Progress, *, parallel: int | None = None, refresh: bool = False
) -> Iterator[StageResources]:
    limits = Limits.from_environment()
    cache, workers = StoredCache(database), parallel or usable_cores()
    with (
        Holder(database) as holder,
        KillablePool(workers, task_seconds=limits.file_seconds, max_seconds=limits.scan_seconds) as pool,
    ):
        queue = StoredQueue(database, holder.id, refresh=refresh)
        queue.forget_older_than(LIFE_S)
        yield StageResources(queue, RefreshingCache(cache) if refresh else cache, pool, progress, limits)
    cache.evict(limits.cache_bytes)

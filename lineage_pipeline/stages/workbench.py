"""What stages work with."""

from typing import NamedTuple

from lineage_pipeline.config.environment import Limits
from lineage_pipeline.stages.progress import Progress
from lineage_pipeline.store.cache import Cache
from lineage_pipeline.store.queue import Queue
from lineage_pipeline.workers.pool import Pool


class Workbench(NamedTuple):
    queue: Queue
    cache: Cache
    pool: Pool
    progress: Progress
    limits: Limits

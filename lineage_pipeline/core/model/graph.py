"""The lineage graph of an estate: its datasets, jobs, edges and gaps, and what became of each file."""

from enum import StrEnum

from msgspec import Struct

from lineage_pipeline.core.model.edges import ColumnEdge, Edge
from lineage_pipeline.core.model.gaps import PARTIAL_CODES, Gap
from lineage_pipeline.core.model.nodes import Dataset, Job
from lineage_pipeline.core.model.references import Reference


class Source(Struct, frozen=True, omit_defaults=True):
    """A scanned source. For one under Git: its remote without credentials, its commit, and its folder there.

    A `stale` source could not be read this time, so its lineage is that of the last good scan.
    """

    name: str
    repo_url: str | None = None
    commit: str | None = None
    prefix: str = ""
    stale: bool = False


class FileStatus(StrEnum):
    READ = "read"
    SKIPPED = "skipped"
    GAP = "gap"


class FileRecord(Struct, frozen=True, omit_defaults=True):
    """What became of a file. A folder that was skipped whole has one record, and its path ends in `/`."""

    source: str
    path: str
    status: FileStatus
    reason: str | None = None
    format: str | None = None
    dialect: str | None = None
    dialect_detected: bool = False
    secrets_masked: int = 0
    encoding: str | None = None


class Graph(Struct, frozen=True):
    """The whole graph. Every part is sorted, and none depends on the cache, the clock or the number of workers."""

    sources: tuple[Source, ...]
    files: tuple[FileRecord, ...]
    datasets: tuple[Dataset, ...]
    jobs: tuple[Job, ...]
    edges: tuple[Edge, ...]
    column_edges: tuple[ColumnEdge, ...]
    gaps: tuple[Gap, ...]
    references: tuple[Reference, ...] = ()

    @property
    def partial(self) -> bool:
        return any(gap.code in PARTIAL_CODES for gap in self.gaps)

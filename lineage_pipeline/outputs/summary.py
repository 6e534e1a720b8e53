"""The counts that the manifest and the reports share."""

from collections import Counter
from itertools import chain
from operator import attrgetter

from msgspec import Struct

from lineage_pipeline.core.model.confidence import Confidence
from lineage_pipeline.core.model.gaps import GapCode
from lineage_pipeline.core.model.graph import FileStatus
from lineage_pipeline.graph.store.generation import Generation


class Counters(Struct, frozen=True):
    files: int
    files_read: int
    files_skipped: int
    files_with_gap: int
    datasets: int
    datasets_with_schema: int
    jobs: int
    edges: int
    column_edges: int
    gaps: int


class GapCount(Struct, frozen=True):
    code: GapCode
    count: int
    fix: str


class DialectCount(Struct, frozen=True):
    """`detected` is false where a flag or a setting named the dialect."""

    source: str
    dialect: str
    detected: bool
    files: int


class Summary(Struct, frozen=True):
    """`confidence` counts table and column edges together. The commonest gaps come first."""

    status: str
    counters: Counters
    confidence: dict[str, int]
    redaction_count: int
    gaps: tuple[GapCount, ...]
    dialects: tuple[DialectCount, ...]


def summarise(generation: Generation) -> Summary:
    redacted = generation.whole
    graph = redacted.graph
    files = Counter(file.status for file in graph.files)
    tiers = Counter(map(attrgetter("basis.confidence"), chain(graph.edges, graph.column_edges)))
    gaps = Counter((gap.code, gap.fix) for gap in graph.gaps)
    dialects = Counter((file.source, file.dialect, file.dialect_detected) for file in graph.files if file.dialect)
    return Summary(
        status="PARTIAL" if graph.partial else "COMPLETE",
        counters=Counters(
            files=len(graph.files),
            files_read=files[FileStatus.READ],
            files_skipped=files[FileStatus.SKIPPED],
            files_with_gap=files[FileStatus.GAP],
            datasets=len(graph.datasets),
            datasets_with_schema=sum(dataset.schema.complete for dataset in graph.datasets),
            jobs=len(graph.jobs),
            edges=len(graph.edges),
            column_edges=len(graph.column_edges),
            gaps=len(graph.gaps),
        ),
        confidence={tier.value: tiers[tier] for tier in Confidence},
        redaction_count=redacted.redaction_count,
        gaps=tuple(GapCount(code, count, fix) for (code, fix), count in gaps.most_common()),
        dialects=tuple(DialectCount(*key, count) for key, count in sorted(dialects.items())),
    )

"""The counts that the manifest and the reports share."""

from collections import Counter
from operator import attrgetter

from msgspec import Struct

from lineage_pipeline.core.model.confidence import Confidence
from lineage_pipeline.core.model.gaps import GapCode, general_fix
from lineage_pipeline.core.model.graph import FileStatus
from lineage_pipeline.outputs.row_summaries import RowSummaries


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
    """How many files had a dialect. `detected` is false where a flag or a setting named it."""

    source: str
    dialect: str
    detected: bool
    files: int


class Summary(Struct, frozen=True):
    """The totals of a graph.

    `confidence` counts table and column edges together. The commonest gaps come first.
    """

    status: str
    counters: Counters
    confidence: dict[str, int]
    redaction_count: int
    gaps: tuple[GapCount, ...]
    dialects: tuple[DialectCount, ...]


def summarise(rows: RowSummaries) -> Summary:
    generation, jobs = rows.generation, rows.jobs.values()
    files = Counter(map(attrgetter("status"), generation.files))
    tiers = map(sum, zip([0] * len(Confidence), *map(attrgetter("tiers"), jobs), strict=True))
    gaps = Counter((gap.code, general_fix(gap.code)) for gap in generation.gaps)
    dialects = Counter((file.source, file.dialect, file.dialect_detected) for file in generation.files if file.dialect)
    return Summary(
        status="PARTIAL" if generation.partial else "COMPLETE",
        counters=Counters(
            files=len(generation.files),
            files_read=files[FileStatus.READ],
            files_skipped=files[FileStatus.SKIPPED],
            files_with_gap=files[FileStatus.GAP],
            datasets=len(rows.datasets),
            datasets_with_schema=sum(dataset.has_schema for dataset in rows.datasets.values()),
            jobs=len(rows.real_jobs),
            edges=sum(job.edges for job in jobs),
            column_edges=sum(job.column_edges for job in jobs),
            gaps=len(generation.gaps),
        ),
        confidence={tier.value: count for tier, count in zip(Confidence, tiers, strict=True)},
        redaction_count=generation.redaction_count,
        gaps=tuple(GapCount(code, count, fix) for (code, fix), count in gaps.most_common()),
        dialects=tuple(DialectCount(*key, count) for key, count in sorted(dialects.items())),
    )

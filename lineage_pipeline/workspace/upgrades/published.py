"""The graph that a workspace published last, whichever release did that, and its rows by file."""

from collections import defaultdict
from dataclasses import dataclass, field

import msgspec

from lineage_pipeline.core.model.edges import ColumnEdge, Edge
from lineage_pipeline.core.model.errors import LineageError
from lineage_pipeline.core.model.gaps import Gap
from lineage_pipeline.core.model.graph import Graph
from lineage_pipeline.core.model.nodes import Dataset, Evidence, Job
from lineage_pipeline.core.model.redacted_graph import RedactedGraph
from lineage_pipeline.core.model.references import Reference
from lineage_pipeline.core.runtime.timing import Stage
from lineage_pipeline.core.state.results import WHOLE_ESTATE, Results

File = tuple[str, str]  # A source's name, and a path in it.


@dataclass
class FileRows:
    """The datasets that a file declares, its jobs, and the rows of those jobs."""

    datasets: list[Dataset] = field(default_factory=list)
    jobs: list[Job] = field(default_factory=list)
    edges: list[Edge] = field(default_factory=list)
    column_edges: list[ColumnEdge] = field(default_factory=list)
    references: list[Reference] = field(default_factory=list)
    gaps: list[Gap] = field(default_factory=list)


def published_graph(results: Results) -> RedactedGraph | None:
    """Every release reads this result as the earlier ones wrote it, so the graph's types only gain defaulted fields."""
    if (payload := results.load(Stage.REDACT, WHOLE_ESTATE, any_release=True)) is None:
        return None
    try:
        return msgspec.json.decode(payload, type=RedactedGraph)
    except msgspec.DecodeError:
        raise LineageError("The store's graph was written by a newer release: upgrade, or start a new store.") from None


def rows_by_file(graph: Graph) -> defaultdict[File, FileRows]:
    """A row that has no job, such as a page's mention of a table, belongs to the file that it cites."""
    rows: defaultdict[File, FileRows] = defaultdict(FileRows)
    homes = {job.id: (job.source, job.file) for job in graph.jobs}
    for job in graph.jobs:
        rows[homes[job.id]].jobs.append(job)
    for dataset in graph.datasets:
        if dataset.declared_at:
            rows[cited(dataset.declared_at)].datasets.append(dataset)
    for edge in graph.edges:
        rows[homes.get(edge.job) or cited(edge.evidence)].edges.append(edge)
    for column_edge in graph.column_edges:
        rows[homes.get(column_edge.job) or cited(column_edge.evidence)].column_edges.append(column_edge)
    for reference in graph.references:
        rows[homes.get(reference.job) or (reference.source, reference.file)].references.append(reference)
    for gap in graph.gaps:
        rows[(gap.job and homes.get(gap.job)) or (gap.source, gap.file)].gaps.append(gap)
    return rows


def cited(evidence: Evidence) -> File:
    return evidence.source, evidence.file

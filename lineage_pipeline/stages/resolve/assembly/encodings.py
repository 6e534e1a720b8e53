"""Flags names that may be garbled, because their file's encoding was guessed or does not fit all its bytes."""

from collections import defaultdict
from collections.abc import Sequence
from typing import TypeVar

from msgspec.structs import replace

from lineage_pipeline.core.model.confidence import Basis, Confidence
from lineage_pipeline.core.model.edges import JOB_EDGES, ColumnEdge, Edge
from lineage_pipeline.core.model.encoding import UTF_8, Encoding
from lineage_pipeline.core.model.gaps import Gap, GapCode, gap_order
from lineage_pipeline.core.model.graph import Graph
from lineage_pipeline.core.model.nodes import Evidence, NodeId
from lineage_pipeline.stages.extract.extracted import ExtractedSource

_MAY_BE_GARBLED = Basis(Confidence.INFERRED, "the name is spelled in an encoding that is not certain")

_File = tuple[str, str]  # A source's name, and a path in it.
_AnyEdge = TypeVar("_AnyEdge", Edge, ColumnEdge)


def with_encoding_doubts(graph: Graph, sources: Sequence[ExtractedSource]) -> Graph:
    """No edge to such a name is grounded, and the file has a gap for each job or declared dataset that holds one."""
    doubtful = _doubtful_encodings(sources)
    if not doubtful:
        return graph
    doubts = _Doubts(doubtful, {job.id: (job.source, job.file) for job in graph.jobs})
    for dataset in graph.datasets:
        if dataset.declared_at:
            names = (dataset.id.name, *(column.name for column in dataset.schema.columns))
            doubts.note(names, dataset.declared_at, dataset=dataset.id)
    edges = tuple(map(doubts.weighed, graph.edges))
    column_edges = [doubts.weighed(edge) for edge in graph.column_edges]
    # A star carries a column's name into files that never spell it.
    carried = (
        _weakened(edge) if not edge.named and doubts.names & {edge.src_column, edge.dst_column} else edge
        for edge in column_edges
    )
    for gap in graph.gaps:
        doubts.explain(gap)
    gaps = sorted((*graph.gaps, *doubts.gaps.values()), key=gap_order)
    return replace(graph, edges=edges, column_edges=tuple(dict.fromkeys(carried)), gaps=tuple(gaps))


def _doubtful_encodings(sources: Sequence[ExtractedSource]) -> dict[_File, dict[str, Encoding]]:
    """For each file, the doubtful encodings among its own and those of the files that its reader used, by path."""
    doubtful: defaultdict[_File, dict[str, Encoding]] = defaultdict(dict)
    for source in sources:
        for file in (file for file in source.files if file.facts.encoding is not UTF_8 or file.facts.other_encodings):
            for path, encoding in ((file.path, file.facts.encoding), *file.facts.other_encodings.items()):
                if encoding.is_doubtful:
                    doubtful[source.source.name, file.path][path] = encoding
    return dict(doubtful)


class _Doubts:
    def __init__(self, doubtful: dict[_File, dict[str, Encoding]], file_of_job: dict[NodeId, _File]) -> None:
        self.names: set[str] = set()
        self.gaps: dict[tuple[_File, NodeId | None], Gap] = {}
        self._doubtful = doubtful
        self._file_of_job = file_of_job

    def weighed(self, edge: _AnyEdge) -> _AnyEdge:
        return _weakened(edge) if self.note(_names(edge), edge.evidence, job=edge.job) else edge

    def explain(self, gap: Gap) -> None:
        """A wrong guess can break a statement too: half of a Shift-JIS letter may be read as a backslash."""
        file = gap.source, gap.file
        encoding = self._doubtful.get(file, {}).get(gap.file)
        if gap.code is GapCode.STATEMENT_UNREADABLE and encoding and encoding.is_guessed:
            reason = f"the file's encoding is a guess, {encoding.name}, which may be why a statement is not read"
            self.gaps.setdefault((file, gap.job), replace(gap, code=GapCode.ENCODING_AMBIGUOUS, reason=reason))

    def note(
        self, names: Sequence[str], at: Evidence, *, job: NodeId | None = None, dataset: NodeId | None = None
    ) -> bool:
        """Records the gaps, and says whether one of the names is in doubt."""
        cited, is_in_doubt = (at.source, at.file), False
        for source, user in dict.fromkeys((cited, self._file_of_job.get(job, cited) if job else cited)):
            for path, encoding in self._doubtful.get((source, user), {}).items():
                if garbled := [name for name in names if encoding.may_garble(name)]:
                    is_in_doubt = True
                    self.names.update(garbled)
                    line = at.line if (source, path) == cited else 0
                    gap = Gap(
                        GapCode.ENCODING_AMBIGUOUS, source, path, line, _reason(garbled[0], encoding), job, dataset
                    )
                    self.gaps.setdefault(((source, path), job or dataset), gap)
        return is_in_doubt


def _names(edge: Edge | ColumnEdge) -> list[str]:
    if isinstance(edge, ColumnEdge):
        return [*(node.name for node in (edge.src, edge.dst) if node), edge.src_column, edge.dst_column]
    return [] if edge.kind in JOB_EDGES else [edge.node.name, *edge.names]  # A job is named after its file's path.


def _weakened(edge: _AnyEdge) -> _AnyEdge:
    return replace(edge, basis=edge.basis.weakest(_MAY_BE_GARBLED))


def _reason(name: str, encoding: Encoding) -> str:
    if encoding.is_guessed:
        return f"the file's encoding is a guess, {encoding.name}, so names such as {name} may be garbled"
    return f"the name {name} has bytes that are not {encoding.name}"

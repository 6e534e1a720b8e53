"""Finds where a column path breaks at a mainframe dataset, because programs call the same bytes by different names."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from lineage_pipeline.compiler.resolver.environment import Created
from lineage_pipeline.core.model.edges import ColumnEdge
from lineage_pipeline.core.model.gaps import Gap, GapCode
from lineage_pipeline.core.model.nodes import NodeId
from lineage_pipeline.stages.resolve.linking.catalog import Histories

_RECORD_FILES = ("mvs://", "cics://")
_NAMES_SHOWN = 3


def is_record_file(node: NodeId) -> bool:
    return node.namespace.startswith(_RECORD_FILES)


def mismatched_layouts(histories: Histories, edges: Iterable[ColumnEdge]) -> Iterator[Gap]:
    """One gap for each job that reads fields which no writer's record has, while some that are written go unread."""
    written: defaultdict[NodeId, set[str]] = defaultdict(set)
    writers: defaultdict[NodeId, set[NodeId]] = defaultdict(set)
    reads: defaultdict[NodeId, list[ColumnEdge]] = defaultdict(list)
    for edge in edges:
        if edge.dst and edge.dst_column and is_record_file(edge.dst):
            written[edge.dst].add(edge.dst_column)
            writers[edge.dst].add(edge.job)
        if edge.src and is_record_file(edge.src):
            reads[edge.src].append(edge)
    suspects = {node for node, columns in written.items() if columns - {edge.src_column for edge in reads[node]}}
    for key, history in histories if suspects else ():
        for entry, change in history if key.id in suspects else ():
            if isinstance(change, Created) and entry.job in writers[key.id]:
                written[key.id].update(column.name for column in change.definition.schema.columns)
    for node in suspects:
        unmatched: defaultdict[NodeId, list[ColumnEdge]] = defaultdict(list)
        for edge in (edge for edge in reads[node] if edge.src_column not in written[node]):
            unmatched[edge.job].append(edge)
        yield from (_gap(node, job, job_edges) for job, job_edges in unmatched.items())


def _gap(dataset: NodeId, job: NodeId, edges: list[ColumnEdge]) -> Gap:
    at, names = min(edge.evidence for edge in edges), sorted({edge.src_column for edge in edges})
    reason = (
        f"{dataset.name} is written under other field names than it is read under here, such as "
        f"{', '.join(names[:_NAMES_SHOWN])}, so their column paths break at it"
    )
    return Gap(GapCode.OPERATION_UNSUPPORTED, at.source, at.file, at.line, reason, job, dataset)

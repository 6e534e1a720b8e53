"""Walks the graph's column edges for `lineage trace`."""

from collections import defaultdict
from collections.abc import Iterator

from lineage_pipeline.core.model.confidence import Confidence
from lineage_pipeline.core.model.edges import ColumnEdge
from lineage_pipeline.core.model.graph import Graph
from lineage_pipeline.core.model.nodes import DatasetKind, Job, NodeId

Column = tuple[NodeId, str]


def is_tail(tail: str, name: str) -> bool:
    return f".{name.lower()}".endswith(f".{tail.lower()}")


def spelled(column: Column) -> str:
    return f"{column[0].name}.{column[1]}"


class ProvenEdges:
    """The column edges that count as proof: those by which a value flows or is decided, and no speculative ones."""

    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._kinds = {dataset.id: dataset.kind for dataset in graph.datasets}
        self._stored = {(dataset.id, column.name) for dataset in graph.datasets for column in dataset.schema.columns}
        self._out: dict[Column, list[ColumnEdge]] = defaultdict(list)
        self._into: dict[Column, list[ColumnEdge]] = defaultdict(list)
        for edge in graph.column_edges:
            if edge.src and edge.dst and edge.basis.confidence is not Confidence.SPECULATIVE:
                if edge.kind == "direct" or (
                    edge.kind == "indirect" and (edge.dst_column or self._kinds[edge.dst] is DatasetKind.VISUAL)
                ):
                    self._out[edge.src, edge.src_column].append(edge)
                if edge.kind == "direct":
                    self._into[edge.dst, edge.dst_column].append(edge)
        self._stored = {column for column in (*self._stored, *self._out, *self._into) if self.is_stored(column[0])}

    def is_stored(self, node: NodeId) -> bool:
        return self._kinds[node] in (DatasetKind.TABLE, DatasetKind.VIEW)

    def has_table(self, table: str) -> bool:
        return any(is_tail(table, node.name) for node in self._kinds if self.is_stored(node))

    def may_have_schema(self, table: str) -> bool:
        """A table that no migration names may stand in any schema; one that they name, only where they say."""
        return self.has_table(table) or not self.has_table(table.rpartition(".")[2])

    def columns(self, table: str, name: str) -> set[Column]:
        return {
            column for column in self._stored if column[1].lower() == name.lower() and is_tail(table, column[0].name)
        }

    def measures(self) -> Iterator[tuple[Job, Column]]:
        written = {
            edge.job: (edge.dst, edge.dst_column) for edge in self._graph.column_edges if edge.dst and edge.dst_column
        }
        return ((job, written[job.id]) for job in self._graph.jobs if job.kind == "measure" and job.id in written)

    def downstream(self, starts: set[Column]) -> list[ColumnEdge]:
        return self._walk(starts, self._out, is_down=True)

    def upstream(self, starts: set[Column]) -> list[ColumnEdge]:
        return self._walk(starts, self._into, is_down=False)

    def _walk(self, starts: set[Column], edges: dict[Column, list[ColumnEdge]], *, is_down: bool) -> list[ColumnEdge]:
        pending, seen, found = sorted(starts), set(starts), list[ColumnEdge]()
        for column in pending:
            for edge in edges.get(column, ()):
                found.append(edge)
                node, name = (edge.dst, edge.dst_column) if is_down else (edge.src, edge.src_column)
                if node and (node, name) not in seen:
                    seen.add((node, name))
                    pending.append((node, name))
        return found

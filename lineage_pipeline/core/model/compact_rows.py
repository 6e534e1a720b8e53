"""Edges and references in a compact form. Those of one job repeat few names, texts and places, so each is stored once.

They come back sharing those values, which spares every later stage memory, hashing and comparing.
"""

from collections.abc import Iterable
from sys import intern

from msgspec import Struct
from msgspec.structs import astuple, replace

from lineage_pipeline.core.model.confidence import Basis, Confidence
from lineage_pipeline.core.model.edges import ColumnEdge, Edge, EdgeKind, Position, Role, RowEvent
from lineage_pipeline.core.model.fields import WHOLE, FieldPaths
from lineage_pipeline.core.model.nodes import Evidence, NodeId
from lineage_pipeline.core.model.numbering import Numbering
from lineage_pipeline.core.model.references import Reference, ReferenceRole
from lineage_pipeline.core.model.routes import Route, Routes

_EvidenceRow = tuple[int, int, int, int, int, int, int]
_EdgeRow = tuple[int, EdgeKind, int, int, int, list[int], list[int], bool, tuple[RowEvent, ...]]
_ColumnEdgeRow = tuple[int, int | None, int, int | None, int, Role, int, bool, int, int, Position, int]
_ReferenceRow = tuple[int, int, int, int, int, int, int, int, int, ReferenceRole, bool, Confidence, int, bool]


class SharedValues:
    """One object for each node and basis, for all the rows that are expanded with it."""

    def __init__(self) -> None:
        self.nodes: dict[NodeId, NodeId] = {}
        self.bases: dict[Basis, Basis] = {}


class CompactRows(Struct, frozen=True, array_like=True):
    """A row has the fields of its struct in order, with a number into one of the lists for each shared value.

    Few column edges have `paths`, so these are listed apart, each with the number of its edge.
    """

    edges: list[_EdgeRow]
    column_edges: list[_ColumnEdgeRow]
    references: list[_ReferenceRow]
    evidence: list[_EvidenceRow]
    nodes: list[NodeId]
    texts: list[str]
    bases: list[Basis]
    routes: Routes
    paths: list[tuple[int, FieldPaths]] = []

    @staticmethod
    def of(
        edges: Iterable[Edge] = (), column_edges: Iterable[ColumnEdge] = (), references: Iterable[Reference] = ()
    ) -> "CompactRows":
        nodes, texts, bases = Numbering[NodeId](), Numbering[str](), Numbering[Basis]()
        evidence, routes = Numbering[Evidence](), Numbering[Route]()
        column_edges = tuple(column_edges)
        edge_rows: list[_EdgeRow] = [
            (
                nodes[job],
                kind,
                nodes[node],
                bases[basis],
                evidence[cited],
                [*map(nodes.__getitem__, feeds)],
                [*map(texts.__getitem__, names)],
                by_position,
                events,
            )
            for job, kind, node, basis, cited, feeds, names, by_position, events in map(astuple, edges)
        ]
        column_edge_rows: list[_ColumnEdgeRow] = [
            (
                nodes[job],
                nodes[src] if src else None,
                texts[src_column],
                nodes[dst] if dst else None,
                texts[dst_column],
                role,
                texts[expression],
                named,
                bases[basis],
                evidence[cited],
                position,
                routes[route],
            )
            for job, src, src_column, dst, dst_column, role, expression, named, basis, cited, position, route, _ in map(
                astuple, column_edges
            )
        ]
        paths = [
            (number, edge.paths)
            for number, edge in enumerate(column_edges)
            if edge.paths is not WHOLE and edge.paths != WHOLE
        ]
        reference_rows: list[_ReferenceRow] = [
            (
                nodes[job],
                texts[source],
                texts[file],
                line,
                start,
                last,
                end,
                nodes[table],
                texts[column],
                role,
                editable,
                tier,
                texts[fallback],
                tested,
            )
            for job, source, file, line, start, last, end, table, column, role, editable, tier, fallback, tested in map(
                astuple, references
            )
        ]
        evidence_rows: list[_EvidenceRow] = [
            (texts[source], texts[file], line, texts[snippet], start, last, end)
            for source, file, line, snippet, start, last, end in map(astuple, evidence)
        ]
        rows = edge_rows, column_edge_rows, reference_rows, evidence_rows
        return CompactRows(*rows, [*nodes], [*texts], [*bases], Routes.of(routes), paths)

    def expanded(
        self, shared: SharedValues | None = None
    ) -> tuple[tuple[Edge, ...], tuple[ColumnEdge, ...], tuple[Reference, ...]]:
        nodes = [*map(shared.nodes.setdefault, self.nodes, self.nodes)] if shared else self.nodes
        bases = [*map(shared.bases.setdefault, self.bases, self.bases)] if shared else self.bases
        texts, routes = [*map(intern, self.texts)], self.routes.expanded
        evidence = [
            Evidence(texts[source], texts[file], line, texts[snippet], start, last, end)
            for source, file, line, snippet, start, last, end in self.evidence
        ]
        edges = [
            Edge(
                nodes[job],
                kind,
                nodes[node],
                bases[basis],
                evidence[cited],
                tuple(map(nodes.__getitem__, feeds)),
                tuple(map(texts.__getitem__, names)),
                by_position,
                events,
            )
            for job, kind, node, basis, cited, feeds, names, by_position, events in self.edges
        ]
        column_edges = [
            ColumnEdge(
                nodes[job],
                None if src is None else nodes[src],
                texts[src_column],
                None if dst is None else nodes[dst],
                texts[dst_column],
                role,
                texts[expression],
                named,
                bases[basis],
                evidence[cited],
                position,
                routes[route],
            )
            for job, src, src_column, dst, dst_column, role, expression, named, basis, cited, position, route in (
                self.column_edges
            )
        ]
        for number, paths in self.paths:
            column_edges[number] = replace(column_edges[number], paths=paths)
        references = [
            Reference(
                nodes[job],
                texts[source],
                texts[file],
                line,
                start,
                last,
                end,
                nodes[table],
                texts[column],
                role,
                editable,
                tier,
                texts[fallback],
                tested,
            )
            for job, source, file, line, start, last, end, table, column, role, editable, tier, fallback, tested in (
                self.references
            )
        ]
        return tuple(edges), tuple(column_edges), tuple(references)

"""A linked unit as it is sent and cached. Its edges and references repeat few values, so each is stored once.

They come back sharing those values, which spares every later stage memory, hashing and comparing.
"""

from sys import intern

import msgspec
from msgspec import Raw, Struct
from msgspec.structs import astuple, replace

from lineage_pipeline.compiler.resolver.linked import Linked
from lineage_pipeline.core.model.confidence import Basis, Confidence
from lineage_pipeline.core.model.edges import ColumnEdge, Position, Role, Waypoint
from lineage_pipeline.core.model.nodes import Evidence, NodeId
from lineage_pipeline.core.model.numbering import Numbering
from lineage_pipeline.core.model.references import Reference, ReferenceRole

_Row = tuple[int, int | None, int, int | None, int, Role, int, bool, int, int, Position, int]
_ReferenceRow = tuple[int, int, int, int, int, int, int, int, int, ReferenceRole, bool, Confidence]


class _Packed(Struct, frozen=True, array_like=True):
    """A row has the fields of a `ColumnEdge` or a `Reference`, with numbers into the lists."""

    rest: Linked
    rows: list[_Row]
    nodes: list[NodeId]
    texts: list[str]
    bases: list[Basis]
    evidence: list[Evidence]
    routes: list[tuple[Waypoint, ...]]
    references: list[_ReferenceRow]


_decode = msgspec.json.Decoder(_Packed).decode


def pack(linked: Linked) -> Raw:
    nodes, texts, bases, evidence = Numbering[NodeId](), Numbering[str](), Numbering[Basis](), Numbering[Evidence]()
    routes = Numbering[tuple[Waypoint, ...]]()
    rows: list[_Row] = [
        (
            nodes[edge.job],
            nodes[edge.src] if edge.src else None,
            texts[edge.src_column],
            nodes[edge.dst] if edge.dst else None,
            texts[edge.dst_column],
            edge.role,
            texts[edge.expression],
            edge.named,
            bases[edge.basis],
            evidence[edge.evidence],
            edge.position,
            routes[edge.waypoints],
        )
        for edge in linked.column_edges
    ]
    references: list[_ReferenceRow] = [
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
        )
        for job, source, file, line, start, last, end, table, column, role, editable, tier in map(
            astuple, linked.references
        )
    ]
    rest = replace(linked, column_edges=(), references=())
    packed = _Packed(rest, rows, [*nodes], [*texts], [*bases], [*evidence], [*routes], references)
    return Raw(msgspec.json.encode(packed))


class Unpacker:
    """Unpacks linked units, and shares equal names and bases between them too."""

    def __init__(self) -> None:
        self._nodes: dict[NodeId, NodeId] = {}
        self._bases: dict[Basis, Basis] = {}

    def unpack(self, encoded: Raw) -> Linked:
        packed = _decode(encoded)
        nodes = [self._nodes.setdefault(node, node) for node in packed.nodes]
        bases = [self._bases.setdefault(basis, basis) for basis in packed.bases]
        texts, evidence, rows = [*map(intern, packed.texts)], packed.evidence, packed.rows
        edges = [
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
                packed.routes[route],
            )
            for job, src, src_column, dst, dst_column, role, expression, named, basis, cited, position, route in rows
        ]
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
            )
            for job, source, file, line, start, last, end, table, column, role, editable, tier in packed.references
        ]
        return replace(packed.rest, column_edges=tuple(edges), references=tuple(references))

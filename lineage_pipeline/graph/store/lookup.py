"""Reads from graph.sqlite just the part that a question needs."""

import sqlite3
from collections.abc import Callable, Iterable
from functools import cache, cached_property
from operator import attrgetter
from typing import Any, NamedTuple, TypeVar

import msgspec
from msgspec.structs import astuple

from lineage_pipeline.core.model.confidence import Basis, Confidence
from lineage_pipeline.core.model.edges import ColumnEdge, Edge, EdgeKind, Position, Role, Waypoint
from lineage_pipeline.core.model.families import Families
from lineage_pipeline.core.model.fields import WHOLE, FieldPaths, FieldUse, fields_in, joined, outer_paths
from lineage_pipeline.core.model.gaps import Gap, gap_order
from lineage_pipeline.core.model.nodes import Column, Dataset, DatasetKind, Evidence, Job, NodeId
from lineage_pipeline.core.model.references import Reference
from lineage_pipeline.graph.store.edges_by_field import EdgesByField
from lineage_pipeline.graph.store.layout import Occurrence

T = TypeVar("T")

_COLUMN_EDGES = """
    SELECT job, src, src_column, dst, dst_column, role, text, named, confidence, reason, interpolated,
           source, file, line, snippet, start_position, end_line, end_position, position, waypoints,
           src_path, dst_path, field_use, left_out
    FROM column_edges AS e JOIN expressions AS x ON x.id = expression JOIN bases AS b ON b.id = basis
    JOIN evidence AS v ON v.id = e.evidence LEFT JOIN field_paths AS f ON f.edge = e.id WHERE {} ORDER BY e.id
"""
_USED_FIELDS = """
    SELECT src_path FROM column_edges JOIN field_paths ON edge = id WHERE src = ?1 AND src_column = ?2
    UNION SELECT dst_path FROM column_edges JOIN field_paths ON edge = id WHERE dst = ?1 AND dst_column = ?2
"""
_FED_THROUGH = """
    SELECT DISTINCT dst FROM column_edges AS e WHERE job = ? AND dst IS NOT NULL
    AND EXISTS (SELECT 1 FROM waypoints WHERE edge = e.id AND namespace = ? AND name = ?)
"""
# Ids keep only the rows of one job in order. These keys restore the rest of the graph's order.
_ORDERS: dict[str, Callable[[Any], Any]] = {
    "files": attrgetter("source", "path"),
    "datasets": attrgetter("id"),
    "jobs": attrgetter("id"),
    "edges": attrgetter("job"),
    "gaps": gap_order,
}
_ROLES, _POSITIONS = {role.value: role for role in Role}, {position.value: position for position in Position}
_decode_waypoints = msgspec.json.Decoder(tuple[Waypoint, ...]).decode
_decode_names = msgspec.json.Decoder(tuple[str, ...]).decode
_decode_occurrences = msgspec.json.Decoder(list[Occurrence]).decode


class Place(NamedTuple):
    """A column, or the `field` at that path inside it; or with an empty `column` a whole dataset."""

    node: NodeId
    column: str = ""
    field: str = ""

    def __str__(self) -> str:
        return joined(self.node.name, self.column, self.field)

    def holders(self) -> list["Place"]:
        """The column and the fields that a field lies in."""
        return [Place(self.node, self.column, path) for path in outer_paths(self.field)]


def place_at(node: NodeId | None, column: str = "", field: str = "") -> Place | None:
    return Place(node, column, field) if node else None


class Store:
    def __init__(self, database: sqlite3.Connection) -> None:
        self.database = database
        self.node = cache(self._node)
        self._numbers: dict[NodeId, int] = {}
        self.dataset = cache(self._dataset)
        self.job = cache(self._job)
        self.deciding_rows = cache(lambda node: self.into(Place(node)))  # A walk asks again for each column.
        self._basis = cache(_basis)
        self._fields_out = cache(lambda *column: EdgesByField(self.out_of(Place(*column)), is_source=True))
        self._fields_in = cache(lambda *column: EdgesByField(self.into(Place(*column)), is_source=False))

    @property
    def partial(self) -> bool:
        return bool(self.values("SELECT value FROM meta WHERE key = 'partial'")[0])

    @property
    def has_references(self) -> bool:
        """A file of format 1 has none."""
        return bool(self.values("PRAGMA user_version") != [1])

    @cached_property
    def families(self) -> Families:
        return Families.of(self.records(Dataset, "datasets", "instr(record, ?)", '"parents"'))

    def values(self, query: str, *arguments: object) -> list[Any]:
        return [row[0] for row in self.database.execute(query, arguments)]

    def number(self, node: NodeId) -> int:
        if node not in self._numbers:
            found = self.values("SELECT id FROM nodes WHERE name = ? AND namespace = ?", node.name, node.namespace)
            self._numbers[node] = found[0] if found else -1
        return self._numbers[node]

    def numbers(self, nodes: Iterable[NodeId]) -> str:
        """As an argument for `json_each`."""
        return str([*map(self.number, nodes)])

    def records(self, kind: type[T], table: str, where: str = "1", *arguments: object) -> list[T]:
        found = self.values(f"SELECT record FROM {table} WHERE {where} ORDER BY id", *arguments)
        records = list(map(msgspec.json.Decoder(kind).decode, found))
        return sorted(records, key=_ORDERS[table]) if table in _ORDERS else records

    def column_edges(self, where: str = "1", *arguments: object) -> list[ColumnEdge]:
        node, basis, edges = self.node, self._basis, []
        for row in self.database.execute(_COLUMN_EDGES.format(where), arguments):
            job, src, src_column, dst, dst_column, role, expression, named = row[:8]
            position, waypoints, src_path, dst_path, use, left_out = row[18:]
            edges.append(
                ColumnEdge(
                    node(job),
                    None if src is None else node(src),
                    src_column,
                    None if dst is None else node(dst),
                    dst_column,
                    _ROLES[role],
                    expression,
                    bool(named),
                    basis(*row[8:11]),
                    Evidence(*row[11:18]),
                    _POSITIONS[position],
                    _decode_waypoints(waypoints) if waypoints else (),
                    FieldPaths(src_path, dst_path, FieldUse(use), _decode_names(left_out or "[]")) if use else WHOLE,
                )
            )
        return sorted(edges, key=_ORDERS["edges"])

    def references(self, where: str = "1", *arguments: object) -> list[Reference]:
        query = f"SELECT job, dataset, source, file, occurrences FROM reference_lists WHERE {where}"
        return sorted(
            Reference(self.node(job), source, file, line, position, end_line, end_position, self.node(dataset), *use)
            for job, dataset, source, file, occurrences in self.database.execute(query, arguments)
            for line, position, end_line, end_position, *use in map(astuple, _decode_occurrences(occurrences))
        )

    def is_dataset(self, node: NodeId) -> bool:
        return bool(self.values("SELECT 1 FROM datasets WHERE node = ?", self.number(node)))

    def columns(self, node: NodeId) -> list[str]:
        """Those of its schema, and then those that only code names."""
        used = self.values(
            "SELECT src_column FROM column_edges WHERE src = ?1 "
            "UNION SELECT dst_column FROM column_edges WHERE dst = ?1",
            self.number(node),
        )
        return [*dict.fromkeys([*(column.name for column in self.dataset(node).schema.columns), *filter(None, used)])]

    def fields(self, node: NodeId, column: str) -> dict[str, Column]:
        """By their paths: those of the column's declaration, and then those that only code names."""
        stated = (fields_in(own) for own in self.dataset(node).schema.columns if own.name == column)
        found = {path.lower(): (path, field) for path, field in next(stated, {}).items()}
        used = self.values(_USED_FIELDS, self.number(node), column)
        for path in filter(None, (part for whole in used for part in (*outer_paths(whole), whole))):
            found.setdefault(path.lower(), (path, Column(path.rpartition(".")[2])))
        return dict(found.values())

    def edges_to(self, node: NodeId, *kinds: EdgeKind) -> list[Edge]:
        return _of_kinds(self.records(Edge, "edges", "node = ?", self.number(node)), kinds)

    def edges_of(self, job: NodeId, *kinds: EdgeKind) -> list[Edge]:
        return _of_kinds(self.records(Edge, "edges", "job = ?", self.number(job)), kinds)

    def edges_feeding(self, node: NodeId) -> list[Edge]:
        return self.records(Edge, "edges", "id IN (SELECT edge FROM feeds WHERE dst = ?)", self.number(node))

    def out_of(self, place: Place) -> list[ColumnEdge]:
        if place.field:
            return self._fields_out(place.node, place.column).at(place.field)
        return self.column_edges("src = ? AND src_column = ?", self.number(place.node), place.column)

    def into(self, place: Place) -> list[ColumnEdge]:
        """With no column, the edges that decide its rows, and the references."""
        if place.field:
            return self._fields_in(place.node, place.column).at(place.field)
        return self.column_edges("dst = ? AND dst_column = ?", self.number(place.node), place.column)

    def between(self, job: NodeId, src: NodeId, dst: NodeId | None) -> list[ColumnEdge]:
        numbers = self.number(job), self.number(src), dst and self.number(dst)
        return self.column_edges("job = ? AND src = ? AND dst IS ?", *numbers)

    @cached_property
    def has_waypoints(self) -> bool:
        return bool(self.values("SELECT 1 FROM waypoints LIMIT 1"))

    @cached_property
    def has_dashboards(self) -> bool:
        return bool(self.values("SELECT 1 FROM datasets WHERE kind = ? LIMIT 1", DatasetKind.DASHBOARD))

    def passing(self, job: NodeId) -> list[ColumnEdge]:
        """The edges that have a waypoint in this routine or ephemeral model."""
        where = "e.id IN (SELECT edge FROM waypoints WHERE name = ? AND namespace = ?)"
        return self.column_edges(where, job.name, job.namespace)

    def fed_through(self, job: NodeId, routine: NodeId) -> set[NodeId]:
        """The datasets into which the job puts a value that has passed through the routine."""
        return set(map(self.node, self.values(_FED_THROUGH, self.number(job), routine.namespace, routine.name)))

    def references_to(self, place: Place) -> list[Reference]:
        """With no column, those that name the dataset itself."""
        found = self.references("dataset = ?", self.number(place.node))
        return [reference for reference in found if reference.column == place.column]

    def references_in(self, source: str, file: str) -> list[Reference]:
        return self.references("file = ? AND source = ?", file, source)

    def gaps_about(self, node: NodeId) -> list[Gap]:
        return self.records(Gap, "gaps", "job = ?1 OR dataset = ?1", self.number(node))

    def _node(self, number: int) -> NodeId:
        node = NodeId(*self.database.execute("SELECT namespace, name FROM nodes WHERE id = ?", [number]).fetchone())
        self._numbers[node] = number
        return node

    def _dataset(self, node: NodeId) -> Dataset:
        found = self.records(Dataset, "datasets", "node = ?", self.number(node))
        return found[0] if found else Dataset(node, DatasetKind.TABLE)

    def _job(self, node: NodeId) -> Job | None:
        return next(iter(self.records(Job, "jobs", "node = ?", self.number(node))), None)


def _basis(confidence: str, reason: str, interpolated: int) -> Basis:
    return Basis(Confidence(confidence), reason, bool(interpolated))


def _of_kinds(edges: Iterable[Edge], kinds: tuple[EdgeKind, ...]) -> list[Edge]:
    return [edge for edge in edges if not kinds or edge.kind in kinds]

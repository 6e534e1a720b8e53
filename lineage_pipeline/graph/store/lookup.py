"""Reads from graph.sqlite just the part that a question needs."""

import sqlite3
from collections.abc import Iterable
from functools import cache, cached_property
from typing import Any, NamedTuple, TypeVar

import msgspec

from lineage_pipeline.core.model.confidence import Basis, Confidence
from lineage_pipeline.core.model.edges import ColumnEdge, Edge, EdgeKind, Position, Role
from lineage_pipeline.core.model.families import Families
from lineage_pipeline.core.model.gaps import Gap
from lineage_pipeline.core.model.nodes import Dataset, DatasetKind, Evidence, Job, NodeId
from lineage_pipeline.core.model.references import Reference

T = TypeVar("T")

_COLUMN_EDGES = """
    SELECT job, src, src_column, dst, dst_column, role, text, named, confidence, reason, interpolated,
           source, file, line, snippet, v.position, end_line, end_position, e.position
    FROM column_edges AS e JOIN expressions AS x ON x.id = expression JOIN bases AS b ON b.id = basis
    JOIN evidence AS v ON v.id = e.evidence WHERE {} ORDER BY e.id
"""


class Place(NamedTuple):
    """A column, or with an empty `column` a whole dataset."""

    node: NodeId
    column: str = ""

    def __str__(self) -> str:
        return f"{self.node.name}.{self.column}" if self.column else self.node.name


def place_at(node: NodeId | None, column: str = "") -> Place | None:
    return Place(node, column) if node else None


class Store:
    def __init__(self, database: sqlite3.Connection) -> None:
        self.database = database
        self.node = cache(self._node)
        self.number = cache(self._number)
        self.dataset = cache(self._dataset)
        self.job = cache(self._job)

    @property
    def partial(self) -> bool:
        return bool(self.values("SELECT value FROM meta WHERE key = 'partial'")[0])

    @cached_property
    def families(self) -> Families:
        return Families.of(self.records(Dataset, "datasets", "instr(record, ?)", '"parents"'))

    def values(self, query: str, *arguments: object) -> list[Any]:
        return [row[0] for row in self.database.execute(query, arguments)]

    def records(self, kind: type[T], table: str, where: str = "1", *arguments: object) -> list[T]:
        found = self.values(f"SELECT record FROM {table} WHERE {where} ORDER BY id", *arguments)
        return [msgspec.json.decode(text, type=kind) for text in found]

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

    def edges_to(self, node: NodeId, *kinds: EdgeKind) -> list[Edge]:
        return _of_kinds(self.records(Edge, "edges", "node = ?", self.number(node)), kinds)

    def edges_of(self, job: NodeId, *kinds: EdgeKind) -> list[Edge]:
        return _of_kinds(self.records(Edge, "edges", "job = ?", self.number(job)), kinds)

    def edges_feeding(self, node: NodeId) -> list[Edge]:
        return self.records(Edge, "edges", "id IN (SELECT edge FROM feeds WHERE dst = ?)", self.number(node))

    def out_of(self, place: Place) -> list[ColumnEdge]:
        return self._column_edges("src = ? AND src_column = ?", self.number(place.node), place.column)

    def into(self, place: Place) -> list[ColumnEdge]:
        """With no column, the edges that decide its rows, and the references."""
        return self._column_edges("dst = ? AND dst_column = ?", self.number(place.node), place.column)

    def between(self, job: NodeId, src: NodeId, dst: NodeId | None) -> list[ColumnEdge]:
        numbers = self.number(job), self.number(src), dst and self.number(dst)
        return self._column_edges("job = ? AND src = ? AND dst IS ?", *numbers)

    def references_to(self, place: Place) -> list[Reference]:
        """With no column, those that name the dataset itself."""
        found = self.records(Reference, "name_references", "dataset = ?", self.number(place.node))
        return [reference for reference in found if reference.column == place.column]

    def gaps_about(self, node: NodeId) -> list[Gap]:
        return self.records(Gap, "gaps", "job = ?1 OR dataset = ?1", self.number(node))

    def _node(self, number: int) -> NodeId:
        return NodeId(*self.database.execute("SELECT namespace, name FROM nodes WHERE id = ?", [number]).fetchone())

    def _number(self, node: NodeId) -> int:
        found = self.values("SELECT id FROM nodes WHERE name = ? AND namespace = ?", node.name, node.namespace)
        return int(found[0]) if found else -1

    def _dataset(self, node: NodeId) -> Dataset:
        found = self.records(Dataset, "datasets", "node = ?", self.number(node))
        return found[0] if found else Dataset(node, DatasetKind.TABLE)

    def _job(self, node: NodeId) -> Job | None:
        return next(iter(self.records(Job, "jobs", "node = ?", self.number(node))), None)

    def _column_edges(self, where: str, *arguments: object) -> list[ColumnEdge]:
        rows = self.database.execute(_COLUMN_EDGES.format(where), arguments)
        return [
            ColumnEdge(
                self.node(job),
                None if src is None else self.node(src),
                src_column,
                None if dst is None else self.node(dst),
                dst_column,
                Role(role),
                text,
                bool(named),
                Basis(Confidence(tier), why, bool(interpolated)),
                Evidence(*at),
                Position(position),
            )
            for job, src, src_column, dst, dst_column, role, text, named, tier, why, interpolated, *at, position in rows
        ]


def _of_kinds(edges: Iterable[Edge], kinds: tuple[EdgeKind, ...]) -> list[Edge]:
    return [edge for edge in edges if not kinds or edge.kind in kinds]

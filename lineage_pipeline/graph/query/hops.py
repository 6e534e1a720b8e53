"""Finds the neighbours of a column or a dataset, one edge away, and records the paths that a search takes."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from lineage_pipeline.core.model.confidence import LITERAL, Basis
from lineage_pipeline.core.model.edges import ColumnEdge, Edge, EdgeKind, Waypoint
from lineage_pipeline.core.model.families import FROM_CHILD, FROM_PARENT, shared
from lineage_pipeline.core.model.fields import below, is_too_deep, joined
from lineage_pipeline.core.model.nodes import Evidence, Kinship, NodeId
from lineage_pipeline.graph.store.lookup import Place, Store, place_at


class Hop(NamedTuple):
    """One step to a neighbour. `to` is None for a bare SELECT or a constant. A step between datasets has no `edge`."""

    job: NodeId
    to: Place | None
    basis: Basis
    evidence: Evidence
    edge: ColumnEdge | None = None

    @property
    def key(self) -> tuple[str, str, str, str, NodeId, str]:
        node, column, field = self.to or Place(NodeId("", ""))
        return node.name, column, field, self.job.name, self.job, node.namespace


class Trail(NamedTuple):
    place: Place
    before: "Trail | None" = None
    depth: int = 0
    basis: Basis = LITERAL
    start: Place | None = None

    def then(self, place: Place, basis: Basis) -> "Trail":
        return Trail(place, self, self.depth + 1, self.basis.weakest(basis), self.start or self.place)

    def path(self) -> list[str]:
        return [str(place) for place in self._backwards()][::-1]

    def short_path(self, most: int) -> list[str]:
        """The start and the last places, `most` in all."""
        latest = [str(place) for place in islice(self._backwards(), min(self.depth, most - 1))]
        return [str(self.start or self.place), *reversed(latest)]

    def _backwards(self) -> Iterator[Place]:
        trail: Trail | None = self
        while trail:
            yield trail.place
            trail = trail.before


def target_of(edge: ColumnEdge, field: str) -> Place | None:
    """Where an edge takes that field of its source column. A copy of `address` takes `address.city` to its `city`."""
    return place_at(edge.dst, edge.dst_column, _carried(edge, field, edge.paths.src, edge.paths.dst))


def source_of(edge: ColumnEdge, field: str) -> Place | None:
    """From where an edge fills that field of its target column."""
    return place_at(edge.src, edge.src_column, _carried(edge, field, edge.paths.dst, edge.paths.src))


def _carried(edge: ColumnEdge, field: str, near: str, far: str) -> str:
    """A table that is nested into itself would give paths without end, so a path never takes up a name again."""
    rest = below(field, near) if field and edge.keeps_fields and edge.dst_column else None
    if not rest:
        return far
    repeats = not set(far.lower().split(".")).isdisjoint(rest.lower().split("."))
    return far if repeats or is_too_deep(joined(far, rest)) else joined(far, rest)


def onward(store: Store, place: Place) -> Iterator[Hop]:
    yield from (stated := list(along_edges(store, place)))
    # The readers of a table have edges only from those of its partitions that code writes.
    if tables := store.families.ancestors(place.node, Kinship.PARTITION):
        reached = {(hop.job, hop.to) for hop in stated}
        for table in tables:
            for hop in along_edges(store, place._replace(node=table)):
                is_new = (hop.job, hop.to) not in reached and not (hop.to and hop.to.node in tables)
                if is_new and reasons(store, table, hop) != {FROM_PARENT}:
                    yield hop._replace(basis=shared(hop.basis, FROM_CHILD))


def reasons(store: Store, node: NodeId, hop: Hop) -> set[str]:
    """Why there is this hop from a dataset. A job has one edge to it for all its statements, so columns tell best."""
    edges = [] if hop.edge else store.between(hop.job, node, hop.to and hop.to.node)
    return {edge.basis.reason for edge in edges} or {hop.basis.reason}


def along_edges(store: Store, place: Place) -> Iterator[Hop]:
    if place.column:
        for edge in store.out_of(place):
            yield Hop(edge.job, target_of(edge, place.field), edge.basis, edge.evidence, edge)
        return
    for read in store.edges_to(place.node, EdgeKind.READS):
        yield from through(read)


def through(read: Edge) -> list[Hop]:
    return [Hop(read.job, place_at(node), read.basis, read.evidence) for node in read.feeds or (None,)]


def waypoints_of(store: Store, hop: Hop, src: NodeId | None, dst: NodeId | None) -> tuple[Waypoint, ...]:
    """The routines and ephemeral models on a step from `src` to `dst`. Between whole datasets, each is listed once."""
    if hop.edge:
        return hop.edge.waypoints
    edges = store.between(hop.job, src, dst) if src and store.has_waypoints else ()
    first: dict[NodeId, Waypoint] = {}
    for edge in edges:
        for waypoint in edge.waypoints:
            first.setdefault(waypoint.job, waypoint)
    return tuple(first.values())


def sources_of(store: Store, place: Place) -> list[Place]:
    """Where else code writes what is seen at a place. Its readers have edges from these, while the place has none."""
    return [
        Place(source.node, source.column(place.column), place.field) for source in store.families.sources(place.node)
    ]


def back(store: Store, place: Place) -> Iterator[Hop]:
    """What decides a table's rows bears on each column that the same job fills."""
    if not place.column:
        yield from (
            Hop(read.job, Place(read.node), read.basis, read.evidence) for read in store.edges_feeding(place.node)
        )
        return
    own = store.into(place)
    # A job that fills other fields of the column, and gives this one a constant or nothing, decides its rows too.
    jobs = {edge.job for edge in own or store.into(place._replace(field=""))}
    for edge in *own, *(edge for edge in store.deciding_rows(place.node) if edge.job in jobs or not jobs):
        yield Hop(edge.job, source_of(edge, place.field), edge.basis, edge.evidence, edge)

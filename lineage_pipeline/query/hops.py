"""One step through the graph, from a column or from a whole dataset, and chains of such steps."""

from collections.abc import Iterator
from typing import NamedTuple

from lineage_pipeline.model.confidence import LITERAL, Basis
from lineage_pipeline.model.edges import ColumnEdge, Edge, EdgeKind
from lineage_pipeline.model.nodes import Evidence, NodeId
from lineage_pipeline.query.store import Place, Store, place_at


class Hop(NamedTuple):
    """It leads to no place from a bare SELECT or to a constant. Between whole datasets it has no `edge`."""

    job: NodeId
    to: Place | None
    basis: Basis
    evidence: Evidence
    edge: ColumnEdge | None = None

    @property
    def key(self) -> tuple[str, str, str, NodeId, str]:
        node, column = self.to or Place(NodeId("", ""))
        return node.name, column, self.job.name, self.job, node.namespace


class Trail(NamedTuple):
    place: Place
    before: "Trail | None" = None
    depth: int = 0
    basis: Basis = LITERAL

    def then(self, place: Place, basis: Basis) -> "Trail":
        return Trail(place, self, self.depth + 1, self.basis.weakest(basis))

    def path(self) -> list[str]:
        names, trail = [], self
        while trail.before is not None:
            names.append(str(trail.place))
            trail = trail.before
        return [str(trail.place), *reversed(names)]


def onward(store: Store, place: Place) -> Iterator[Hop]:
    if place.column:
        for edge in store.out_of(place):
            yield Hop(edge.job, place_at(edge.dst, edge.dst_column), edge.basis, edge.evidence, edge)
        return
    for read in store.edges_to(place.node, EdgeKind.READS):
        yield from through(read)


def through(read: Edge) -> list[Hop]:
    return [Hop(read.job, place_at(node), read.basis, read.evidence) for node in read.feeds or (None,)]


def back(store: Store, place: Place) -> Iterator[Hop]:
    """What decides a table's rows bears on each column that the same job fills."""
    if not place.column:
        yield from (
            Hop(read.job, Place(read.node), read.basis, read.evidence) for read in store.edges_feeding(place.node)
        )
        return
    own = store.into(place)
    jobs = {edge.job for edge in own}
    for edge in *own, *(edge for edge in store.into(Place(place.node)) if edge.job in jobs or not jobs):
        yield Hop(edge.job, place_at(edge.src, edge.src_column), edge.basis, edge.evidence, edge)

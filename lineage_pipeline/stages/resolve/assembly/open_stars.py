"""Carries columns back through stars over tables whose columns nobody declares.

If a view is `SELECT * FROM t` and other code reads its column `a`, then `t` has a column `a` that feeds it.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping

from msgspec.structs import replace

from lineage_pipeline.compiler.resolver.linked import OpenStar
from lineage_pipeline.core.model.confidence import Basis, Confidence
from lineage_pipeline.core.model.edges import ColumnEdge, Role
from lineage_pipeline.core.model.nodes import Dataset, NodeId
from lineage_pipeline.core.model.references import Reference, ReferenceRole

USED_DOWNSTREAM = Basis(Confidence.INFERRED, "a star copies this column, which the target is known to have")


def edges_through(
    stars: Iterable[OpenStar], edges: Iterable[ColumnEdge], datasets: Mapping[NodeId, Dataset]
) -> list[ColumnEdge]:
    into: dict[NodeId, list[OpenStar]] = defaultdict(list)
    for star in stars:
        into[star.dst].append(star)
    if not into:
        return []
    known = {
        (edge.src, edge.src_column)
        for edge in edges
        if edge.src in into and edge.basis.confidence is not Confidence.SPECULATIVE
    }
    known.update((node, column.name) for node in into for column in datasets[node].schema.columns)
    pending, found = list(known), []
    while pending:
        node, column = pending.pop()
        for star in into.get(node, ()) if node else ():
            if column.lower() in star.lacks:
                continue
            basis = star.basis.weakest(USED_DOWNSTREAM)
            ends = star.src, column, star.dst, column
            route = tuple(replace(waypoint, column=column) for waypoint in star.waypoints)
            found.append(ColumnEdge(star.job, *ends, Role.IDENTITY, "*", False, basis, star.evidence, waypoints=route))
            if (star.src, column) not in known:
                known.add((star.src, column))
                pending.append((star.src, column))
    return found


def references_of(edges: Iterable[ColumnEdge]) -> Iterator[Reference]:
    """The star behind each of the `edges_through` reads one column and writes another, without spelling either."""
    for edge in edges:
        at = edge.evidence
        place = (edge.job, at.source, at.file, at.line, at.position, at.end_line, at.end_position)
        for table, role in (edge.src, ReferenceRole.READ), (edge.dst, ReferenceRole.WRITE):
            if table:
                yield Reference(*place, table, edge.src_column, role, False, edge.basis.confidence)

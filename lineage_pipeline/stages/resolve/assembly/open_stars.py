"""Carries columns through stars over tables whose columns nobody declares.

If a view is `SELECT * FROM t` and other code reads its column `a`, then `t` has a column `a` that feeds it.
If `t` is a folder, it also has the columns of the files that code writes there.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence

from msgspec.structs import replace

from lineage_pipeline.compiler.resolver.linked import OpenStar
from lineage_pipeline.core.model.confidence import Basis, Confidence
from lineage_pipeline.core.model.edges import ColumnEdge, Role
from lineage_pipeline.core.model.nodes import Dataset, NodeId
from lineage_pipeline.core.model.reachability import reachable
from lineage_pipeline.core.model.references import Reference, ReferenceRole
from lineage_pipeline.stages.resolve.assembly.folders import columns_of_files

USED_DOWNSTREAM = Basis(Confidence.INFERRED, "a star copies this column, which the target is known to have")
WRITTEN_IN_FOLDER = Basis(Confidence.INFERRED, "a star copies this column, which a file in a folder is known to have")


# A star, and a column that it copies.
_Copy = tuple[OpenStar, str]


def edges_through(
    stars: Sequence[OpenStar],
    edges: Collection[ColumnEdge],
    datasets: Mapping[NodeId, Dataset],
    in_folders: Mapping[NodeId, list[NodeId]],
) -> list[ColumnEdge]:
    if not stars:
        return []
    reasons = dict.fromkeys(_from_folders(stars, edges, datasets, in_folders), WRITTEN_IN_FOLDER)
    reasons |= dict.fromkeys(_from_targets(stars, edges, datasets, in_folders), USED_DOWNSTREAM)
    return [_edge(star, column, reason) for (star, column), reason in reasons.items()]


def _from_targets(
    stars: Iterable[OpenStar],
    edges: Iterable[ColumnEdge],
    datasets: Mapping[NodeId, Dataset],
    in_folders: Mapping[NodeId, list[NodeId]],
) -> Iterator[_Copy]:
    """Backwards, from the columns that are read or declared."""
    into: dict[NodeId, list[OpenStar]] = defaultdict(list)
    for star in stars:
        into[star.dst].append(star)

    def copying(node: NodeId, column: str) -> Iterator[OpenStar]:
        return (star for star in into.get(node, ()) if column.lower() not in star.lacks)

    def origins(node: NodeId, column: str) -> Iterator[tuple[NodeId, str]]:
        yield from ((star.src, column) for star in copying(node, column))
        yield from ((file, column) for file in in_folders.get(node, ()))

    known = {
        (edge.src, edge.src_column)
        for edge in edges
        if edge.src and (edge.src in into or edge.src in in_folders)
        if edge.basis.confidence is not Confidence.SPECULATIVE
    }
    known.update((node, column.name) for node in into for column in datasets[node].schema.columns)
    known |= reachable(known, lambda place: origins(*place))
    return ((star, column) for node, column in known for star in copying(node, column))


def _from_folders(
    stars: Iterable[OpenStar],
    edges: Iterable[ColumnEdge],
    datasets: Mapping[NodeId, Dataset],
    in_folders: Mapping[NodeId, list[NodeId]],
) -> Iterator[_Copy]:
    """Forwards, from the columns of a folder's files. A target whose columns are all known needs none of that."""
    out_of: dict[NodeId, list[OpenStar]] = defaultdict(list)
    for star in stars if in_folders else ():
        if not datasets[star.dst].schema.complete:
            out_of[star.src].append(star)
    folders_of: dict[NodeId, list[NodeId]] = defaultdict(list)
    for folder, files in in_folders.items():
        for file in files:
            folders_of[file].append(folder)
    columns = columns_of_files(datasets, edges, folders_of)
    known = {(folder, column) for file, folders in folders_of.items() for folder in folders for column in columns[file]}

    def copying(node: NodeId, column: str) -> Iterator[OpenStar]:
        return (star for star in out_of.get(node, ()) if column.lower() not in star.lacks)

    def copies(node: NodeId, column: str) -> Iterator[tuple[NodeId, str]]:
        return ((target, column) for star in copying(node, column) for target in (star.dst, *folders_of[star.dst]))

    known |= reachable(known, lambda place: copies(*place))
    return ((star, column) for node, column in known for star in copying(node, column))


def _edge(star: OpenStar, column: str, reason: Basis) -> ColumnEdge:
    ends, basis = (star.src, column, star.dst, column), star.basis.weakest(reason)
    route = tuple(replace(waypoint, column=column) for waypoint in star.waypoints)
    return ColumnEdge(star.job, *ends, Role.IDENTITY, "*", False, basis, star.evidence, waypoints=route)


def references_of(edges: Iterable[ColumnEdge]) -> Iterator[Reference]:
    """The star behind each of the `edges_through` reads one column and writes another, without spelling either."""
    for edge in edges:
        at = edge.evidence
        place = (edge.job, at.source, at.file, at.line, at.position, at.end_line, at.end_position)
        for table, role in (edge.src, ReferenceRole.READ), (edge.dst, ReferenceRole.WRITE):
            if table:
                yield Reference(*place, table, edge.src_column, role, False, edge.basis.confidence)

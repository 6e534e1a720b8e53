"""The ties that show in how an unchanged file's rows differ. Each method gives those files."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache, cached_property

from lineage_pipeline.core.model.confidence import Confidence
from lineage_pipeline.core.model.edges import JOB_EDGES, ColumnEdge, EdgeKind, Role
from lineage_pipeline.core.model.gaps import GapCode
from lineage_pipeline.core.model.nodes import NodeId
from lineage_pipeline.core.model.reachability import reachable
from lineage_pipeline.stages.extract.suites import IN_A_SUITE
from lineage_pipeline.workspace.upgrades.comparison import GraphByFile
from lineage_pipeline.workspace.upgrades.published import File, FileRows, cited
from lineage_pipeline.workspace.upgrades.versions import Key, Versions

_Column = tuple[NodeId | None, str]
_FOUND_BY_MATCHING = (GapCode.STATEMENT_UNSUPPORTED, GapCode.SOURCE_NOT_A_DATASET)
_MOVES_DATA = (EdgeKind.READS, EdgeKind.WRITES)


class RowTies:
    """A kept file's absence takes rows away and adds gaps. An edit may add rows too, so it needs `with_gains`."""

    def __init__(self, versions: Versions, *, with_gains: bool) -> None:
        self._versions = versions
        self._with_gains = with_gains
        self._old, self._new = versions.comparison.old, versions.comparison.new
        self._cited_by = cache(lambda file: {other for other, _ in files_cited(file, self._old)})

    def losing_rows_of(self, file: File) -> Iterable[File]:
        """They have lost a row that cites it, or that leads to one of its jobs."""
        return self._losing.get(file, ())

    def gaining_rows_of(self, file: File) -> Iterable[File]:
        return self._gaining.get(file, ())

    def called_by(self, file: File) -> Iterator[File]:
        """It ran them, directly or not. With no caller, a script stands by itself, and its parameters are holes."""
        called = reachable([file], self._cited_by)
        return filter(self._versions.comparison.differs, called - self._versions.edited - {file})

    def no_longer_in_production(self, file: File) -> Iterator[File]:
        """They lie in a test suite, and were read only because it runs them."""
        records = (self._new.records.get(other) for other, _ in files_cited(file, self._old))
        return ((record.source, record.path) for record in records if record and record.reason == IN_A_SUITE.reason)

    def missing_its_tables(self, file: File) -> Iterator[File]:
        """They no longer find a table, although it is there under the same name."""
        return (user for table in self._old.rows[file].datasets for user in self._missing.get(table.id, ()))

    def with_stars_that_it_opens(self, file: File) -> Iterator[File]:
        """A view that is `SELECT *` from an undeclared table has an edge for each column that its readers name."""
        edges = (edge for side in (self._old, self._new) for edge in side.rows[file].column_edges)
        return (owner for edge in edges for owner in self._changed_stars.get((edge.src, edge.src_column), ()))

    def spelling_its_columns(self, file: File) -> Iterator[File]:
        """An undeclared column has the letter case in which it is written, and they spell it otherwise."""
        return (user for edge in self._old.rows[file].column_edges for user in self._respelled.get(_target(edge), ()))

    def matched_with(self, file: File) -> Iterator[File]:
        """Some rows exist only because another file uses a dataset or calls a job. See `_matches`."""
        nodes = self._versions.declared_by(file)
        for rows in self._old.rows[file], self._new.rows[file]:
            nodes.update(rows.datasets_used(), (edge.node for edge in rows.edges))
        return (owner for node in nodes for owner in self._changed_matches.get(node, ()))

    @cached_property
    def _losing(self) -> Mapping[File, list[File]]:
        return self._index(
            lambda file: (other for other, _ in files_cited(file, self._old) - files_cited(file, self._new))
        )

    @cached_property
    def _gaining(self) -> Mapping[File, list[File]]:
        return self._index(
            lambda file: (other for other, _ in files_cited(file, self._new) - files_cited(file, self._old))
        )

    @cached_property
    def _missing(self) -> Mapping[NodeId, list[File]]:
        def missed(file: File) -> Iterator[NodeId]:
            lost = self._old.rows[file].datasets_used() - self._new.rows[file].datasets_used()
            return (table for table in lost if table in self._new.datasets)

        return self._index(missed)

    @cached_property
    def _changed_stars(self) -> Mapping[_Column, list[File]]:
        def opened(rows: FileRows) -> set[_Column]:
            return {(edge.dst, edge.dst_column) for edge in rows.column_edges if _is_inferred_star(edge)}

        return self._index(lambda file: self._difference(opened, file))

    @cached_property
    def _respelled(self) -> Mapping[_Column, list[File]]:
        def respelled(file: File) -> Iterator[_Column]:
            old, new = (_columns_used(side.rows[file]) for side in (self._old, self._new))
            gained = {(node, name.lower()) for node, name in new - old}
            return ((node, name) for node, name in old - new if (node, name.lower()) in gained)

        return self._index(respelled)

    @cached_property
    def _changed_matches(self) -> Mapping[NodeId, list[File]]:
        tables = (*self._old.datasets.values(), *self._new.datasets.values())
        related = {node for table in tables for parent in table.parents for node in (table.id, parent.id)}

        def changed(file: File) -> set[NodeId]:
            gaps = _gaps_of_matches(self._old.rows[file]) ^ _gaps_of_matches(self._new.rows[file])
            return gaps | self._difference(lambda rows: _matches(rows, related), file)

        return self._index(changed)

    def _difference(self, part: Callable[[FileRows], set[Key]], file: File) -> set[Key]:
        old, new = part(self._old.rows[file]), part(self._new.rows[file])
        return old ^ new if self._with_gains else old - new

    def _index(self, keys_of: Callable[[File], Iterable[Key]]) -> Mapping[Key, list[File]]:
        """An edit may be all the cause of a difference."""
        return self._versions.index(lambda file: () if file in self._versions.edited else keys_of(file))


def files_cited(file: File, graph: GraphByFile) -> set[tuple[File, NodeId | None]]:
    """The other files that its rows cite or lead to, each with the job that it leads to."""
    rows = graph.rows[file]
    places = [edge.evidence for edge in rows.edges]
    places += (edge.evidence for edge in rows.column_edges)
    places += (waypoint.evidence for edge in rows.column_edges for waypoint in edge.waypoints)
    jobs = (edge.node for edge in rows.edges if edge.kind in JOB_EDGES and edge.node in graph.homes)
    found = {*((cited(place), None) for place in places), *((graph.homes[job], job) for job in jobs)}
    return {(other, job) for other, job in found if other != file}


def _target(edge: ColumnEdge) -> _Column:
    return edge.dst, edge.dst_column


def _columns_used(rows: FileRows) -> set[_Column]:
    return {end for edge in rows.column_edges for end in ((edge.src, edge.src_column), _target(edge))}


def _is_inferred_star(edge: ColumnEdge) -> bool:
    return edge.role is Role.IDENTITY and not edge.named and edge.basis.confidence is not Confidence.GROUNDED


def _matches(rows: FileRows, related: set[NodeId]) -> set[NodeId]:
    """The nodes of the rows that come from matching a file with the rest of the graph, and not from its own code.

    A page names a table, a table's location holds a file, a read of a table is one of its `related` partitions,
    or `LIKE` copies a generated column.
    """
    links = (edge for edge in rows.edges if edge.kind not in JOB_EDGES and edge.kind not in _MOVES_DATA)
    inferred = (edge for edge in rows.edges if edge.basis.confidence is not Confidence.GROUNDED)
    used = {edge.node for edge in rows.edges}
    nodes = (
        *(node for edge in links for node in (edge.job, edge.node)),
        *(edge.node for edge in inferred if edge.node in related),
        *(parent.id for dataset in rows.datasets for parent in dataset.parents),
        *(edge.dst for edge in rows.column_edges if edge.src == edge.dst and edge.dst not in used),
    )
    return set(filter(None, nodes))


def _gaps_of_matches(rows: FileRows) -> set[NodeId]:
    """The nodes of the gaps that a run event, a temporary table or a saved web reply leaves."""
    gaps = (gap for gap in rows.gaps if gap.dataset and (gap.code in _FOUND_BY_MATCHING or not gap.job))
    return {node for gap in gaps for node in (gap.dataset, gap.job) if node}

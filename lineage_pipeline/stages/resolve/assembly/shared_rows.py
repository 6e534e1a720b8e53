"""Carries reads and writes on to the tables and files that share rows with the one that the code names."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import cache

from msgspec.structs import replace

from lineage_pipeline.compiler.resolver.linked import InPlace, Linked, OnlyRead
from lineage_pipeline.core.model.confidence import Basis
from lineage_pipeline.core.model.edges import ColumnEdge, Edge, EdgeKind
from lineage_pipeline.core.model.families import (
    FROM_CHILD,
    IN_FOLDER,
    THROUGH_LOCATION,
    TO_CHILD,
    Families,
    Relative,
    shared,
)
from lineage_pipeline.core.model.nodes import Dataset, Kinship, NodeId
from lineage_pipeline.stages.resolve.assembly.folders import columns_of_files


class SharedRows:
    """Gives the edges to add. A table may have thousands of partitions, so only those with rows of their own count."""

    def __init__(self, datasets: Mapping[NodeId, Dataset], edges: Sequence[Edge], units: Sequence[Linked]) -> None:
        self._datasets = datasets
        self._families = Families.of(datasets.values())
        self._written = {edge.node for edge in edges if edge.kind is EdgeKind.WRITES}
        members = self._families.members
        self._in_folders = {file.id for node in members for file in self._families.parents(node, Kinship.FOLDER)}
        self._feeds = {(edge.job, edge.node): edge.feeds for edge in edges if edge.feeds and edge.node in members}
        self._only_reads = {read for unit in units for read in unit.only_reads}
        self._in_place = {change for unit in units for change in unit.in_place}
        self._changed_from: defaultdict[tuple[NodeId, NodeId], set[NodeId | None]] = defaultdict(set)
        for change in self._in_place:
            self._changed_from[change.job, change.dst].add(change.src)
        self._sources, self._stores = cache(self._sources_of), cache(self._stores_of)
        self._children = cache(self._children_of)

    def edges(self, stated: Iterable[Edge]) -> Iterator[Edge]:
        """Several may join the same job and dataset, and are yet to be merged."""
        members = self._families.members
        for edge in stated:
            if edge.kind is EdgeKind.WRITES and edge.node in members:
                in_place = None in self._changed_from.get((edge.job, edge.node), ())
                for other in self._targets(edge.job, edge.node, in_place=in_place):
                    names = tuple(sorted(map(other.column, edge.names)))
                    basis = _basis(edge.basis, other)
                    yield replace(edge, node=other.node, basis=basis, names=names, by_position=False)
            elif edge.kind is EdgeKind.READS and (edge.node in members or not members.isdisjoint(edge.feeds)):
                for fed in edge.feeds or (None,):
                    in_place = fed is not None and edge.node in self._changed_from.get((edge.job, fed), ())
                    for source, target in self._pairs(edge.job, edge.node, fed, in_place=in_place):
                        basis = _basis(edge.basis, source)
                        node, feeds = (source.node if source else edge.node), (target.node,) if target else ()
                        yield replace(edge, node=node, basis=basis, feeds=feeds)
                        if target and target.reason == FROM_CHILD:
                            yield Edge(edge.job, EdgeKind.WRITES, target.node, basis, edge.evidence)

    def column_edges(self, stated: Collection[ColumnEdge]) -> Iterator[ColumnEdge]:
        members, in_files = self._families.members, columns_of_files(self._datasets, stated, self._in_folders)
        for edge in stated:
            if edge.src not in members and edge.dst not in members:
                continue
            in_place = edge.dst is not None and InPlace(edge.job, edge.src, edge.dst, edge.dst_column) in self._in_place
            for source, target in self._pairs(edge.job, edge.src, edge.dst, in_place=in_place):
                src, src_column = (source.node, self._column_in(source, edge, in_files)) if source else (None, "")
                dst, dst_column = (target.node, target.column(edge.dst_column)) if target else (None, edge.dst_column)
                if (
                    src_column is not None
                    and self._has_column(source, src_column)
                    and self._has_column(target, dst_column)
                ):
                    basis = _basis(_basis(edge.basis, target), source)
                    yield replace(edge, src=src, src_column=src_column, dst=dst, dst_column=dst_column, basis=basis)

    def _pairs(
        self, job: NodeId, src: NodeId | None, dst: NodeId | None, *, in_place: bool
    ) -> Iterator[tuple[Relative | None, Relative | None]]:
        """The further sources and targets of a flow from `src` to `dst`."""
        stated = (Relative(src) if src else None, Relative(dst) if dst else None)
        only = src is not None and not self._only_reads.isdisjoint((OnlyRead(job, src, dst), OnlyRead(job, src, None)))
        sources = [other for other in self._sources(src, only) if not self._is_output(job, src, other)] if src else []
        if in_place and src == dst:
            # Each row stays where it is. Those that a partition got from its parent become the partition's own.
            for other in sources:
                yield other, other if other.reason == FROM_CHILD or other in self._stores(dst) else stated[1]
            return
        targets = self._targets(job, dst, in_place=in_place) if dst else []
        pairs = ((source, target) for source in (stated[0], *sources) for target in (stated[1], *targets))
        for source, target in pairs:
            is_one_dataset = source and target and source.node == target.node
            if (source, target) != stated and not is_one_dataset:
                yield source, target

    def _is_output(self, job: NodeId, folder: NodeId, source: Relative) -> bool:
        """A job that makes `day/all.csv` out of `day/*.csv` is not taken to read its own result."""
        return source.reason == IN_FOLDER and source.node in self._feeds.get((job, folder), ())

    def _column_in(self, source: Relative, edge: ColumnEdge, in_files: Mapping[NodeId, set[str]]) -> str | None:
        """The edge's column as the source spells it. None if a folder has it from its other files only."""
        name = edge.src_column
        if source.reason != IN_FOLDER or not name:
            return source.column(name)
        known = in_files[source.node]
        if name in known or (edge.named and not known):
            return name
        return min((other for other in known if other.lower() == name.lower()), default=None)

    def _targets(self, job: NodeId, table: NodeId, *, in_place: bool) -> list[Relative]:
        reaches_children = in_place and OnlyRead(job, table, None) not in self._only_reads
        return [*self._stores(table), *(self._children(table) if reaches_children else ())]

    def _sources_of(self, table: NodeId, only: bool) -> list[Relative]:
        sources = self._families.sources(table, only=only)
        return [source for source in sources if source.reason != FROM_CHILD or self._has_own_rows(source.node)]

    def _stores_of(self, table: NodeId) -> list[Relative]:
        """What is written to an external table lands in new files, and not in those that other code wrote there."""
        stores = self._families.stores(table)
        locations = self._datasets[table].symlinks if table in self._datasets else ()
        return [store for store in stores if store.reason != THROUGH_LOCATION or store.node in locations]

    def _children_of(self, table: NodeId) -> list[Relative]:
        """A partition's readers read its parent anyway, so only heirs need the change."""
        return [Relative(child, TO_CHILD) for child in self._families.descendants(table, Kinship.INHERITS)]

    def _has_own_rows(self, child: NodeId) -> bool:
        """An heir always counts. A partition does if code writes it, or if it has tags that its parent lacks."""
        parents = self._families.parents(child, Kinship.PARTITION)
        if not parents or child in self._written or parents[0].id not in self._datasets:
            return True
        theirs = _described(self._datasets[parents[0].id])
        return any(column not in theirs for column in _described(self._datasets[child]))

    def _has_column(self, relative: Relative | None, column: str) -> bool:
        """A column that was added to a table after it was detached, say, is not in its former parent."""
        if relative is None or not column or not relative.reason or relative.reason == THROUGH_LOCATION:
            return True
        dataset = self._datasets.get(relative.node)
        return dataset is None or dataset.schema.may_have(column)


def _described(dataset: Dataset) -> Collection[object]:
    columns = dataset.schema.columns
    return {
        (c.name, c.description, c.annotations)
        for c in columns
        if c.description or c.annotations.tags or c.annotations.meta
    }


def _basis(stated: Basis, relative: Relative | None) -> Basis:
    return shared(stated, relative.reason) if relative and relative.reason else stated

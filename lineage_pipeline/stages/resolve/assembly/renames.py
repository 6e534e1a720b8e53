"""Gives the edges and references of earlier migrations the names that their columns and tables have in the end.

A renamed column keeps its data and the views that read it. PostgreSQL's views also keep reading a renamed table,
whatever gets its old name. Under the old names, those paths would end at the table.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import partial

from msgspec.structs import replace

from lineage_pipeline.compiler.resolver.environment import Altered, Created
from lineage_pipeline.compiler.resolver.linked import Linked
from lineage_pipeline.core.model.edges import ColumnEdge, Edge, EdgeKind
from lineage_pipeline.core.model.nodes import DatasetKind, NodeId
from lineage_pipeline.core.model.references import Reference, ReferenceRole
from lineage_pipeline.core.plan.columns import AddColumn, EditColumn
from lineage_pipeline.stages.resolve.linking.catalog import Histories
from lineage_pipeline.stages.resolve.linking.index import Entry

_ColumnNames = dict[tuple[NodeId | None, str], str]


@dataclass
class _Script:
    """What a script does to names. Each of `renamed_tables` has its line, its old name and its new one."""

    columns: list[tuple[NodeId, AddColumn | EditColumn]] = field(default_factory=list)
    renamed_tables: list[tuple[int, NodeId, NodeId]] = field(default_factory=list)
    views: set[NodeId] = field(default_factory=set)


def with_last_names(units: Mapping[Entry, Linked], histories: Histories) -> list[Linked]:
    """A routine's body is text, which keeps the old names, so only scripts count."""
    scripts, renamed = _scripts(histories), dict(units)
    by_series: defaultdict[object, _LastNames] = defaultdict(_LastNames)
    for entry in sorted(units, key=lambda entry: -entry.rank):
        if not entry.unit.symbol and (entry.series or entry in scripts):
            names = by_series[entry.series] if entry.series else _LastNames()
            renamed[entry] = names.go_back_over(scripts[entry], units[entry])
    return list(renamed.values())


def _scripts(histories: Histories) -> defaultdict[Entry, _Script]:
    scripts: defaultdict[Entry, _Script] = defaultdict(_Script)
    for key, history in histories:
        for entry, change in history:
            if isinstance(change, Altered):
                steps = (step for step in change.alterations if isinstance(step, AddColumn | EditColumn))
                scripts[entry].columns += ((key.id, step) for step in steps)
            elif isinstance(change, Created) and key.namespace.startswith("postgres:"):
                if former_names := change.definition.former_names:
                    scripts[entry].renamed_tables.append((change.evidence.line, former_names[-1].id, key.id))
                elif change.definition.kind is DatasetKind.VIEW:
                    scripts[entry].views.add(key.id)
    return scripts


class _LastNames:
    """What each name, as it is at some point in a series of migrations, has become by the end."""

    def __init__(self) -> None:
        self._columns: _ColumnNames = {}
        self._tables: dict[NodeId, NodeId] = {}

    def go_back_over(self, script: _Script, linked: Linked) -> Linked:
        """Takes the scripts from the last to the first, and gives each one's edges under the last names."""
        given: _ColumnNames = {}  # A name that this script gives to a column means that column there.
        for table, step in reversed(script.columns):
            if new_name := step.column.name if isinstance(step, AddColumn) else step.new_name:
                last_name = self._columns.pop((table, new_name), new_name)
                given.setdefault((table, new_name), last_name)
                if isinstance(step, EditColumn):
                    self._columns[table, step.name] = last_name
        if self._columns or self._tables or any(old != new for (_, old), new in given.items()):
            edges = (part for edge in linked.edges for part in self._edges(edge, script.views))
            column_edges = (self._column_edge(edge, script.views, given) for edge in linked.column_edges)
            references = tuple(sorted({*self._references(linked, script.views, given)}))
            linked = replace(linked, edges=tuple(edges), column_edges=tuple(column_edges), references=references)
        for _, old_table, new_table in sorted(script.renamed_tables, reverse=True):
            self._tables[old_table] = self._tables.pop(new_table, new_table)
        return linked

    def _edges(self, edge: Edge, views: set[NodeId]) -> Iterator[Edge]:
        fed_views = tuple(node for node in edge.feeds if node in views)
        if edge.kind is not EdgeKind.READS or edge.node not in self._tables or not fed_views:
            yield edge
            return
        yield replace(edge, node=self._tables[edge.node], feeds=fed_views)
        if fed_tables := tuple(node for node in edge.feeds if node not in views):
            yield replace(edge, feeds=fed_tables)

    def _references(self, linked: Linked, views: set[NodeId], given: _ColumnNames) -> Iterator[Reference]:
        """One that has another name in the end no longer spells it, so it is not editable."""
        reads = [edge for edge in linked.edges if edge.kind is EdgeKind.READS and edge.node in self._tables]
        read_by_views = {edge.node for edge in reads if not views.isdisjoint(edge.feeds)}
        read_by_others = {edge.node for edge in reads if not views.issuperset(edge.feeds)}
        for reference in linked.references:
            table, column = reference.dataset, self._last(reference.dataset, reference.column, given)
            if reference.role is ReferenceRole.READ and table in read_by_views:
                renamed = self._tables[table]
                last = self._last(renamed, column, given)
                editable = reference.editable and last == reference.column != "" and table not in read_by_others
                yield replace(reference, dataset=renamed, column=last, editable=editable)
                if table not in read_by_others:
                    continue
            yield reference if column == reference.column else replace(reference, column=column, editable=False)

    def _last(self, table: NodeId | None, column: str, given: _ColumnNames) -> str:
        return given.get((table, column)) or self._columns.get((table, column), column)

    def _column_edge(self, edge: ColumnEdge, views: set[NodeId], given: _ColumnNames) -> ColumnEdge:
        last = partial(self._last, given=given)
        edge = replace(edge, src_column=last(edge.src, edge.src_column), dst_column=last(edge.dst, edge.dst_column))
        if edge.dst in views and edge.src in self._tables:
            table = self._tables[edge.src]
            return replace(edge, src=table, src_column=last(table, edge.src_column))
        return edge

"""Gives the edges of earlier migrations the names that their columns have in the end.

A renamed column keeps its data, and the views that read it. Under the old name, those paths would end at the table.
"""

from collections import defaultdict
from collections.abc import Mapping

from msgspec.structs import replace

from lineage_pipeline.model.nodes import NodeId
from lineage_pipeline.plan.columns import AddColumn, EditColumn
from lineage_pipeline.resolver.environment import Altered
from lineage_pipeline.resolver.findings import Linked
from lineage_pipeline.stages.resolve.catalog import Catalog
from lineage_pipeline.stages.resolve.index import Entry

_Names = dict[tuple[NodeId | None, str], str]


def with_last_names(units: Mapping[Entry, Linked], catalog: Catalog) -> dict[Entry, Linked]:
    """A routine's body is text, which keeps the old name, so only scripts count."""
    changes: defaultdict[Entry, list[tuple[NodeId, AddColumn | EditColumn]]] = defaultdict(list)
    for key, history in catalog.histories():
        for entry, change in history:
            if isinstance(change, Altered) and not entry.unit.symbol:
                changes[entry] += (
                    (key.id, step) for step in change.alterations if isinstance(step, AddColumn | EditColumn)
                )
    renamed = dict(units)
    by_series: defaultdict[object, _Names] = defaultdict(dict)
    for entry in sorted(units, key=lambda entry: -entry.rank) if changes else ():
        if entry.unit.symbol:
            continue
        names = by_series[entry.series] if entry.series else {}
        given: _Names = {}  # A name that this script gives to a column means that column there.
        for table, step in reversed(changes.get(entry, ())):
            if new_name := step.column.name if isinstance(step, AddColumn) else step.new_name:
                last_name = names.pop((table, new_name), new_name)
                given.setdefault((table, new_name), last_name)
                if isinstance(step, EditColumn):
                    names[table, step.name] = last_name
        if names or any(old != new for (_, old), new in given.items()):
            renamed[entry] = _renamed(units[entry], names, given)
    return renamed


def _renamed(linked: Linked, names: _Names, given: _Names) -> Linked:
    def last(table: NodeId | None, column: str) -> str:
        return given.get((table, column)) or names.get((table, column), column)

    edges = (
        replace(edge, src_column=last(edge.src, edge.src_column), dst_column=last(edge.dst, edge.dst_column))
        for edge in linked.column_edges
    )
    return replace(linked, column_edges=tuple(edges))

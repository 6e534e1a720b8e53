"""Removes the edges of views that a later migration replaced or dropped."""

from collections import defaultdict

from msgspec.structs import replace

from lineage_pipeline.compiler.resolver.environment import Altered, Created
from lineage_pipeline.compiler.resolver.linked import Linked
from lineage_pipeline.core.model.edges import EdgeKind
from lineage_pipeline.core.model.nodes import DatasetKind, NodeId
from lineage_pipeline.stages.resolve.linking.catalog import Histories
from lineage_pipeline.stages.resolve.linking.index import Entry


def superseded_views(histories: Histories) -> dict[Entry, set[NodeId]]:
    superseded: dict[Entry, set[NodeId]] = defaultdict(set)
    for key, history in histories:
        last = {entry.series: entry for entry, change in history if entry.series and not isinstance(change, Altered)}
        for entry, change in history:
            is_view = isinstance(change, Created) and change.definition.kind is DatasetKind.VIEW
            if entry.series and is_view and last[entry.series] is not entry:
                superseded[entry].add(key.id)
    return superseded


def without_views(linked: Linked, views: set[NodeId]) -> Linked:
    edges = [
        replace(edge, feeds=tuple(node for node in edge.feeds if node not in views))
        for edge in linked.edges
        if not (edge.kind is EdgeKind.WRITES and edge.node in views)
        and not (edge.feeds and views.issuperset(edge.feeds))
    ]
    return replace(
        linked,
        edges=tuple(edges),
        column_edges=tuple(edge for edge in linked.column_edges if edge.dst not in views),
        open_stars=tuple(star for star in linked.open_stars if star.dst not in views),
    )

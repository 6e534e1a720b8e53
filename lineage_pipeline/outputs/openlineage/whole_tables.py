"""Edges as a catalog knows datasets: a partition is part of its table, and a foreign table is the one behind it."""

from collections.abc import Callable

from msgspec.structs import replace

from lineage_pipeline.core.model.edges import ColumnEdge, Edge, EdgeKind
from lineage_pipeline.core.model.families import THROUGH_LOCATION, Relative
from lineage_pipeline.core.model.nodes import NodeId
from lineage_pipeline.graph.store.generation import JobRows


def with_whole_tables(rows: JobRows, whole: Callable[[NodeId], Relative]) -> JobRows:
    """An external table's files are left out, since its `symlinks` facet names them."""
    located = {
        edge.node for edge in rows.edges if edge.kind is EdgeKind.WRITES and edge.basis.reason == THROUGH_LOCATION
    }

    def renamed(edge: Edge) -> Edge:
        feeds = {whole(node).node for node in edge.feeds if node not in located}
        return replace(edge, node=whole(edge.node).node, feeds=tuple(sorted(feeds)))

    def renamed_columns(edge: ColumnEdge) -> ColumnEdge:
        if edge.src:
            edge = replace(edge, src=whole(edge.src).node, src_column=whole(edge.src).column(edge.src_column))
        if edge.dst:
            edge = replace(edge, dst=whole(edge.dst).node, dst_column=whole(edge.dst).column(edge.dst_column))
        return edge

    edges = (renamed(edge) for edge in rows.edges if edge.basis.reason != THROUGH_LOCATION)
    column_edges = (renamed_columns(edge) for edge in rows.column_edges if edge.basis.reason != THROUGH_LOCATION)
    return replace(rows, edges=tuple(edges), column_edges=tuple(column_edges))

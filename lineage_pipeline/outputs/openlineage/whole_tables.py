"""The graph as a catalog knows datasets: a partition is part of its table, and a foreign table is the one behind it."""

from functools import cache

from msgspec.structs import replace

from lineage_pipeline.core.model.edges import ColumnEdge, Edge, EdgeKind
from lineage_pipeline.core.model.families import THROUGH_LOCATION, Families
from lineage_pipeline.core.model.graph import Graph


def with_whole_tables(graph: Graph) -> Graph:
    """An external table's files are left out, since its `symlinks` facet names them."""
    families = Families.of(graph.datasets)
    if not (members := families.members):
        return graph
    whole = cache(families.whole_table)
    located = {(e.job, e.node) for e in graph.edges if e.kind is EdgeKind.WRITES and e.basis.reason == THROUGH_LOCATION}

    def renamed(edge: Edge) -> Edge:
        feeds = {whole(node).node for node in edge.feeds if (edge.job, node) not in located}
        return replace(edge, node=whole(edge.node).node, feeds=tuple(sorted(feeds)))

    def renamed_columns(edge: ColumnEdge) -> ColumnEdge:
        if edge.src in members:
            edge = replace(edge, src=whole(edge.src).node, src_column=whole(edge.src).column(edge.src_column))
        if edge.dst in members:
            edge = replace(edge, dst=whole(edge.dst).node, dst_column=whole(edge.dst).column(edge.dst_column))
        return edge

    edges = (renamed(edge) for edge in graph.edges if edge.basis.reason != THROUGH_LOCATION)
    column_edges = (renamed_columns(edge) for edge in graph.column_edges if edge.basis.reason != THROUGH_LOCATION)
    return replace(graph, edges=tuple(edges), column_edges=tuple(column_edges))

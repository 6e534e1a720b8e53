"""The only form of the graph that writers and queries accept."""

from msgspec import Struct

from lineage_pipeline.core.model.graph import Graph


class RedactedGraph(Struct, frozen=True):
    """Made by the redaction stage. The count covers what was masked in the files and what that stage masked."""

    graph: Graph
    redaction_count: int

"""A graph whose secrets have been masked. Writers and queries accept no other."""

from msgspec import Struct

from lineage_pipeline.core.model.graph import Graph


class RedactedGraph(Struct, frozen=True):
    """The result of the redaction stage. The count includes secrets that were masked while files were read."""

    graph: Graph
    redaction_count: int

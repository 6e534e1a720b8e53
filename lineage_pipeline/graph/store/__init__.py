"""graph.sqlite: the whole graph, indexed for walks in both directions."""

from lineage_pipeline.graph.store.read import read_database
from lineage_pipeline.graph.store.write import write_database

__all__ = ["read_database", "write_database"]

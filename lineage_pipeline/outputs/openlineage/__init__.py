"""The graph as OpenLineage events, built as plain dicts: the client's classes are ten times slower."""

from lineage_pipeline.outputs.openlineage.events import build_events, iter_events

__all__ = ["build_events", "iter_events"]

"""The graph as OpenLineage events, built without the client's classes, which are ten times slower."""

from lineage_pipeline.outputs.openlineage.events import build_events, iter_events

__all__ = ["build_events", "iter_events"]

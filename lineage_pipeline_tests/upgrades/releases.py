"""Helpers for tests of upgrades."""

from lineage_pipeline.core.state.tables import cache_entries, objects, results
from lineage_pipeline.workspace.opening import open_database
from lineage_pipeline.workspace.registry import workspace_in


def next_release(folder):
    """Leaves the workspace's store as a later release finds it: with no facts or cache entries that it may use."""
    with open_database(workspace_in(folder)) as database:
        database.execute(results.update().values(code_version="earlier"))
        database.execute(cache_entries.delete())
        database.execute(objects.delete())


def lineage_of(graph):
    """The graph without the quoted text and exact places, which differ between releases."""
    return {
        *((dataset.id, dataset.kind, dataset.schema, dataset.annotations) for dataset in graph.datasets),
        *((job.id, job.kind, job.file) for job in graph.jobs),
        *((edge.job, edge.kind, edge.node, edge.feeds, edge.basis.confidence) for edge in graph.edges),
        *(
            (edge.job, edge.src, edge.src_column, edge.dst, edge.dst_column, edge.role, edge.evidence.file)
            for edge in graph.column_edges
        ),
    }

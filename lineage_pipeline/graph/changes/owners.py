"""Finds who is affected by breaking changes."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from lineage_pipeline.core.model.edges import EdgeKind
from lineage_pipeline.core.model.graph import Graph
from lineage_pipeline.core.model.nodes import NodeId
from lineage_pipeline.graph.changes.comparing import Break


def affected_owners(breaks: Sequence[Break], base: Graph, head: Graph, source_owners: Mapping[str, str]) -> list[str]:
    """Those of what was removed, of the jobs that still use it, of all that is downstream, and of their sources."""
    if not breaks:
        return []
    datasets, jobs = _downstream(breaks, head)
    datasets |= {broken.place.node for broken in breaks}
    owners, sources = set[str](), set[str]()
    for dataset in (*base.datasets, *head.datasets):
        if dataset.id in datasets:
            owners.update(dataset.annotations.owners)
            sources.update([dataset.declared_at.source] if dataset.declared_at else [])
    for job in head.jobs:
        if job.id in jobs:
            owners.update(job.annotations.owners)
            sources.add(job.source)
    return sorted(owners.union(source_owners[source] for source in sources if source in source_owners))


def _downstream(breaks: Sequence[Break], graph: Graph) -> tuple[set[NodeId], set[NodeId]]:
    """The datasets that the broken jobs fill from what was removed, and all datasets and jobs after them."""
    readers: defaultdict[NodeId, dict[NodeId, tuple[NodeId, ...]]] = defaultdict(dict)
    for edge in graph.edges:
        if edge.kind is EdgeKind.READS:
            readers[edge.node][edge.job] = edge.feeds
    jobs = {broken.job for broken in breaks if broken.job}
    waiting = [fed for broken in breaks if broken.job for fed in readers[broken.place.node].get(broken.job, ())]
    datasets = set[NodeId]()
    while waiting:
        if (dataset := waiting.pop()) not in datasets:
            datasets.add(dataset)
            jobs.update(readers[dataset])
            waiting += (fed for feeds in readers[dataset].values() for fed in feeds)
    return datasets, jobs

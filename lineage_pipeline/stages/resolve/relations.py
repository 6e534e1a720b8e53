"""Finds the jobs that other jobs run, schedule or wait for."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from lineage_pipeline.model.edges import Edge
from lineage_pipeline.model.gaps import Gap, GapCode
from lineage_pipeline.model.nodes import NodeId
from lineage_pipeline.resolver.findings import JobLink
from lineage_pipeline.stages.resolve.index import Index


def job_edges(links: Iterable[JobLink], index: Index) -> Iterator[Edge | Gap]:
    """A target is a job's name in the same source, or a label. Those in the same source hide those elsewhere."""
    jobs = {entry.job for entry in index.entries}
    labelled: dict[str, list[NodeId]] = defaultdict(list)
    for entry in index.entries:
        for label in entry.unit.labels:
            labelled[label].append(entry.job)
    for link in links:
        named, anywhere = NodeId(link.job.namespace, link.target), labelled.get(link.target, [])
        found = [named] if named in jobs else [job for job in anywhere if job.namespace == named.namespace] or anywhere
        yield from (Edge(link.job, link.kind, job, link.basis, link.evidence) for job in found if job != link.job)
        if not found and link.if_missing:
            at = link.evidence
            yield Gap(GapCode.JOB_NOT_FOUND, at.source, at.file, at.line, link.if_missing, link.job)

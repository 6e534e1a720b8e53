"""Finds the jobs that other jobs run, schedule or wait for."""

import posixpath
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from lineage_pipeline.compiler.resolver.linked import JobLink
from lineage_pipeline.core.model.confidence import LITERAL, Basis, Confidence
from lineage_pipeline.core.model.edges import Edge
from lineage_pipeline.core.model.gaps import Gap, GapCode
from lineage_pipeline.core.model.nodes import NodeId
from lineage_pipeline.stages.resolve.linking.index import Entry, Index

NEAREST = Basis(Confidence.INFERRED, "the nearest of several jobs of this name")
ELSEWHERE = Basis(Confidence.INFERRED, "the job is in another source or project, or only its name fits")


def job_edges(links: Sequence[JobLink], index: Index) -> Iterator[Edge | Gap]:
    """A target is a job's name in the same source, or a label. Those in the same source hide those elsewhere."""
    if not links:
        return
    jobs = {entry.job: entry for entry in index.entries}
    labelled: dict[str, list[Entry]] = defaultdict(list)
    for entry in index.entries:
        for label in entry.unit.labels:
            labelled[label].append(entry)
    for link in links:
        if (named := NodeId(link.job.namespace, link.target)) in jobs:
            yield from _edges(link, [named], LITERAL)
        elif label := next((label for label in (link.target, *link.fallbacks) if label in labelled), ""):
            caller = jobs[link.job].file.path if link.job in jobs else link.evidence.file
            yield from _by_label(link, caller, labelled[label], LITERAL if label == link.target else ELSEWHERE)
        elif link.if_missing:
            yield _gap(link, GapCode.JOB_NOT_FOUND, link.if_missing)


def _by_label(link: JobLink, caller: str, candidates: Sequence[Entry], basis: Basis) -> Iterator[Edge | Gap]:
    """The members of a group all count, but of those that are copies of each other only the nearest does."""
    own = [entry for entry in candidates if entry.source == link.job.namespace]
    basis = basis if own else basis.weakest(ELSEWHERE)
    namesakes: defaultdict[str, list[Entry]] = defaultdict(list)
    for entry in own or candidates:
        namesakes[(entry.unit.symbol or entry.file.path) if link.is_group else ""].append(entry)
    for entries in namesakes.values():
        nearest = _nearest(entries, caller) if own else entries
        files = sorted({(entry.source, entry.file.path) for entry in nearest})
        if len(files) > 1:
            first, second = (path if own else f"{path} in {source}" for source, path in files[:2])
            yield _gap(link, GapCode.NAME_AMBIGUOUS, f"the job that is named here could be that of {first} or {second}")
        else:
            is_sure = len(nearest) == len(entries) or files[0][1] == caller
            yield from _edges(link, [entry.job for entry in nearest], basis if is_sure else basis.weakest(NEAREST))


def _nearest(entries: Sequence[Entry], caller: str) -> Sequence[Entry]:
    """Those in the caller's own file, else those that share the most folders with it."""
    if len(entries) == 1:
        return entries
    shared = [len(posixpath.commonpath([f"/{entry.file.path}", f"/{caller}"])) for entry in entries]
    most = max(shared)
    return [entry for entry, length in zip(entries, shared, strict=True) if length == most]


def _edges(link: JobLink, jobs: Iterable[NodeId], basis: Basis) -> Iterator[Edge]:
    return (Edge(link.job, link.kind, job, link.basis.weakest(basis), link.evidence) for job in jobs if job != link.job)


def _gap(link: JobLink, code: GapCode, reason: str) -> Gap:
    at = link.evidence
    return Gap(code, at.source, at.file, at.line, reason, link.job)

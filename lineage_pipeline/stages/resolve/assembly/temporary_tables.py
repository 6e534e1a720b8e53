"""Finds the temporary tables that one job creates and another uses, where nothing in the name says that they are."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

from lineage_pipeline.compiler.resolver.findings import Linked, Temporary
from lineage_pipeline.core.model.edges import Edge, EdgeKind
from lineage_pipeline.core.model.gaps import Gap, GapCode
from lineage_pipeline.core.model.nodes import Dataset, NodeId


def shared_temporary_tables(
    units: Iterable[Linked], edges: Sequence[Edge], datasets: Mapping[NodeId, Dataset]
) -> Iterator[Gap]:
    """Two gaps for each use of an undeclared table that a job of the same session creates as a temporary one.

    Jobs share a session if one calls the other, or if a third calls both.
    """
    creations: defaultdict[NodeId, list[Temporary]] = defaultdict(list)
    for temporary in (temporary for unit in units for temporary in unit.temporary_tables):
        creations[temporary.table].append(temporary)
    uses = [e for e in edges if e.node in creations and e.node in datasets and not datasets[e.node].declared_at]
    callers: defaultdict[NodeId, set[NodeId]] = defaultdict(set)
    for edge in edges if uses else ():
        if edge.kind is EdgeKind.EXECUTES:
            callers[edge.node].add(edge.job)
    for use in uses:
        session = _with_callers(use.job, callers)
        for created in creations[use.node]:
            if created.job != use.job and not session.isdisjoint(_with_callers(created.job, callers)):
                reason = (
                    f"{use.node.name} is a temporary table of {created.job.name}, "
                    f"and its rows are not followed to or from {use.job.name}"
                )
                for job, at in ((use.job, use.evidence), (created.job, created.evidence)):
                    yield Gap(GapCode.STATEMENT_UNSUPPORTED, at.source, at.file, at.line, reason, job, use.node)


def _with_callers(job: NodeId, callers: Mapping[NodeId, set[NodeId]]) -> set[NodeId]:
    found, pending = {job}, [job]
    while pending:
        fresh = callers.get(pending.pop(), set()) - found
        found |= fresh
        pending += fresh
    return found

"""Answers `lineage producers`: which jobs write some tables, and what runs those jobs."""

from collections import deque
from collections.abc import Sequence

from lineage_pipeline.core.model.edges import Edge, EdgeKind
from lineage_pipeline.core.model.errors import SettingsError, UnknownName
from lineage_pipeline.core.model.nodes import NodeId
from lineage_pipeline.graph.query.answers import Answer, Page, cited, named
from lineage_pipeline.graph.query.blind_spots import blind_spots
from lineage_pipeline.graph.query.names import find
from lineage_pipeline.graph.store.lookup import Store

MOST_NODES = 200
_RUNS = (EdgeKind.EXECUTES, EdgeKind.SCHEDULES)


def producers(
    store: Store, names: Sequence[str], prefix: str | None, page: Page, *, compact: bool, orchestrators: bool
) -> Answer:
    """The page counts writers, and the orchestrators above them get the room that is left."""
    scope = tables_in_scope(store, names, prefix)
    writes: dict[NodeId, list[Edge]] = {}
    for edge in (edge for node in sorted(scope) for edge in store.edges_to(node, EdgeKind.WRITES)):
        writes.setdefault(edge.job, []).append(edge)
    unwritten = sorted(node.name for node in scope - {edge.node for edges in writes.values() for edge in edges})
    jobs = sorted(writes)
    shown = page.of(jobs)
    above, room = _orchestrators(store, shown) if orchestrators else [], page.limit - len(shown)
    answer: Answer = {
        "tables": len(scope),
        "producers": [_producer(store, job, writes[job], scope, compact) for job in shown],
        "producer_count": len(jobs),
        "orchestrators": above[:room],
        "orchestrator_count": len(above),
        "unwritten": unwritten[: page.limit],
        "unwritten_count": len(unwritten),
    } | page.cut(jobs)
    answer["truncated"] |= len(above) > room or len(unwritten) > page.limit
    return answer | blind_spots(store, scope, EdgeKind.WRITES, by_column=False)


def tables_in_scope(store: Store, names: Sequence[str], prefix: str | None) -> set[NodeId]:
    if not names and not prefix:
        raise SettingsError("give the names of tables, or a prefix")
    scope = {find(store, name).node for name in names}
    if prefix:
        rows = store.database.execute("SELECT namespace, name FROM nodes JOIN datasets ON node = nodes.id")
        found = {NodeId(*row) for row in rows if f".{prefix.casefold()}" in f".{row[1].casefold()}"}
        if not found:
            raise UnknownName(f"No dataset's name, or part of one, starts with {prefix}.", [])
        scope |= found
    return scope


def _producer(store: Store, job: NodeId, writes: Sequence[Edge], scope: set[NodeId], compact: bool) -> Answer:
    if compact:
        return named(job) | {"writes": [edge.node.name for edge in writes]}
    return named(job) | {
        "writes": [
            {"dataset": edge.node.name, "confidence": edge.basis.confidence.value, "evidence": cited(edge.evidence)}
            for edge in writes
        ],
        "reads": [edge.node.name for edge in store.edges_of(job, EdgeKind.READS)],
        "writes_elsewhere": [edge.node.name for edge in store.edges_of(job, EdgeKind.WRITES) if edge.node not in scope],
    }


def _orchestrators(store: Store, jobs: Sequence[NodeId]) -> list[Answer]:
    runs: dict[NodeId, list[str]] = {}
    pending, seen = deque(jobs), set(jobs)
    while pending:
        for edge in store.edges_to(pending.popleft(), *_RUNS):
            runs.setdefault(edge.job, []).append(edge.node.name)
            if edge.job not in seen:
                seen.add(edge.job)
                pending.append(edge.job)
    return [
        named(job)
        | {"runs": sorted(set(runs[job])), "topmost": all(edge.job == job for edge in store.edges_to(job, *_RUNS))}
        for job in sorted(runs)
    ]

"""Who runs a job, and what a caller leaves unfilled if that job fails."""

from collections.abc import Iterator

from lineage_pipeline.core.model.edges import Edge, EdgeKind
from lineage_pipeline.core.model.nodes import Evidence, NodeId
from lineage_pipeline.graph.query import verdicts
from lineage_pipeline.graph.store.lookup import Store


def calls_of(store: Store, job: NodeId) -> Iterator[Edge]:
    yield from store.edges_to(job, EdgeKind.EXECUTES)
    yield from firings_of(store, job)


def firings_of(store: Store, job: NodeId) -> Iterator[Edge]:
    """A write that fires a trigger runs it too."""
    for read in store.edges_of(job, EdgeKind.READS):
        writes = store.edges_to(read.node, EdgeKind.WRITES) if read.events else ()
        yield from filter(None, (verdicts.firing(write, read) for write in writes))


def outputs_stopped_by(store: Store, call: Edge) -> list[NodeId]:
    def places(write: Edge) -> Iterator[Evidence]:
        yield write.evidence
        numbers = map(store.number, (call.job, write.node))
        yield from (edge.evidence for edge in store.column_edges("job = ? AND dst = ?", *numbers))

    fed, caller = store.fed_through(call.job, call.node), store.job(call.job)
    return [
        write.node
        for write in store.edges_of(call.job, EdgeKind.WRITES)
        if write.node in fed or verdicts.is_stopped_by(call, caller, store.dataset(write.node).kind, places(write))
    ]

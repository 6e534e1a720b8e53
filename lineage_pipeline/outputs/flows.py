"""Which of a job's inputs reach which of its outputs."""

from collections import defaultdict
from collections.abc import Iterable

from msgspec import Struct

from lineage_pipeline.core.model.edges import Edge, EdgeKind
from lineage_pipeline.core.model.nodes import NodeId


class Flow(Struct, frozen=True):
    """Every input feeds every output, so a flow can be drawn as one node without implying a false edge.

    The reads of a job that feed nothing, as in a bare SELECT, form a flow with no outputs.
    """

    job: NodeId
    inputs: tuple[NodeId, ...]
    outputs: tuple[NodeId, ...]


def flows_by_job(edges: Iterable[Edge]) -> dict[NodeId, list[Flow]]:
    by_kind: defaultdict[EdgeKind, defaultdict[NodeId, list[Edge]]] = defaultdict(lambda: defaultdict(list))
    for edge in edges:
        by_kind[edge.kind][edge.job].append(edge)
    reads, writes = by_kind[EdgeKind.READS], by_kind[EdgeKind.WRITES]
    return {job: _flows(job, reads[job], writes[job]) for job in sorted(reads | writes)}


def all_flows(edges: Iterable[Edge]) -> list[Flow]:
    return [flow for flows in flows_by_job(edges).values() for flow in flows]


def _flows(job: NodeId, reads: list[Edge], writes: list[Edge]) -> list[Flow]:
    inputs_of: dict[NodeId, set[NodeId]] = {write.node: set() for write in writes}
    for read in reads:
        for output in read.feeds:
            inputs_of.setdefault(output, set()).add(read.node)
    outputs_of: defaultdict[tuple[NodeId, ...], list[NodeId]] = defaultdict(list)
    for output in sorted(inputs_of):
        outputs_of[tuple(sorted(inputs_of[output]))].append(output)
    flows = [Flow(job, inputs, tuple(outputs)) for inputs, outputs in outputs_of.items()]
    if only_read := {read.node for read in reads}.difference(*inputs_of.values()):
        flows.append(Flow(job, tuple(sorted(only_read)), ()))
    return flows

"""Groups a job's reads and writes by which inputs reach which outputs."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from msgspec import Struct

from lineage_pipeline.core.model.edges import Edge, EdgeKind
from lineage_pipeline.core.model.nodes import NodeId

_READS, _WRITES = EdgeKind.READS, EdgeKind.WRITES  # An enum's attributes are slow to look up.


class JobFlow(Struct, frozen=True, array_like=True, gc=False):
    """A group of a job's inputs and outputs.

    Every input feeds every output, so a flow can be drawn as one node without implying a false edge.

    The reads of a job that feed nothing, as in a bare SELECT, form a flow with no outputs.
    """

    job: NodeId
    inputs: tuple[NodeId, ...]
    outputs: tuple[NodeId, ...]


def all_flows(edges: Iterable[Edge]) -> list[JobFlow]:
    by_job: defaultdict[NodeId, list[Edge]] = defaultdict(list)
    for edge in edges:
        by_job[edge.job].append(edge)
    return [flow for job in sorted(by_job) for flow in flows_of(job, by_job[job])]


def flows_of(job: NodeId, edges: Sequence[Edge]) -> tuple[JobFlow, ...]:
    reads = [edge for edge in edges if edge.kind is _READS]
    inputs_of: dict[NodeId, set[NodeId]] = {edge.node: set() for edge in edges if edge.kind is _WRITES}
    for read in reads:
        for output in read.feeds:
            inputs_of.setdefault(output, set()).add(read.node)
    outputs_of: dict[tuple[NodeId, ...], list[NodeId]] = {}
    for output in sorted(inputs_of):
        outputs_of.setdefault(tuple(sorted(inputs_of[output])), []).append(output)
    flows = [JobFlow(job, inputs, tuple(outputs)) for inputs, outputs in outputs_of.items()]
    if only_read := {read.node for read in reads}.difference(*inputs_of.values()):
        flows.append(JobFlow(job, tuple(sorted(only_read)), ()))
    return tuple(flows)

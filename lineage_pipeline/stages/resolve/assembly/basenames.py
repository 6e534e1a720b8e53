"""Points out datasets that share a base name. It never merges them."""

from collections import defaultdict

from msgspec.structs import replace

from lineage_pipeline.core.model.confidence import Basis, Confidence
from lineage_pipeline.core.model.edges import Edge, EdgeKind
from lineage_pipeline.core.model.graph import Graph
from lineage_pipeline.core.model.nodes import Dataset, DatasetKind, NodeId

SAME_BASENAME = Basis(Confidence.SPECULATIVE, "the two share a base name")
# A name that more datasets share is a convention; each of them is linked to the first few only.
_MOST_ALIASES = 20


def with_possible_aliases(graph: Graph) -> Graph:
    groups: dict[tuple[bool, str], list[NodeId]] = defaultdict(list)
    for dataset in graph.datasets:
        groups[_basename(dataset)].append(dataset.id)
    cited = {edge.node: edge.evidence for edge in reversed(graph.edges)}
    datasets, links = [], []
    for dataset in graph.datasets:
        others = tuple(node for node in groups[_basename(dataset)][:_MOST_ALIASES] if node != dataset.id)
        datasets.append(replace(dataset, possible_aliases=others))
        if evidence := dataset.declared_at or cited.get(dataset.id):
            links += [
                Edge(dataset.id, EdgeKind.ASSOCIATION, other, SAME_BASENAME, evidence)
                for other in others
                if other < dataset.id
            ]
    edges = sorted([*graph.edges, *links], key=lambda edge: (edge.job, edge.kind, edge.node))
    return replace(graph, datasets=tuple(datasets), edges=tuple(edges))


def _basename(dataset: Dataset) -> tuple[bool, str]:
    is_file = dataset.kind is DatasetKind.FILE
    return is_file, dataset.id.name.rpartition("/" if is_file else ".")[2].lower()

"""Gives the datasets of a graph other names, so that it can be laid beside one that knows them by those."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from msgspec.structs import replace

from lineage_pipeline.core.model.graph import Graph
from lineage_pipeline.core.model.nodes import Dataset, NodeId


def later_names(before: Graph, after: Graph) -> dict[NodeId, NodeId]:
    """The tables that have joined a fuller name, or have lost it, each with the one name that it has afterwards.

    A new script that names its server gives `hr.staff` that server, and has not removed the table.
    """
    meanings: defaultdict[NodeId, set[NodeId]] = defaultdict(set)
    for dataset in after.datasets:
        for name in _names(dataset):
            meanings[name].add(dataset.id)
    standing = {dataset.id for dataset in after.datasets}
    gone = (dataset for dataset in before.datasets if dataset.id not in standing)
    later = {dataset.id: set[NodeId]().union(*(meanings.get(name, ()) for name in _names(dataset))) for dataset in gone}
    return {old: new.pop() for old, new in later.items() if len(new) == 1}


def _names(dataset: Dataset) -> list[NodeId]:
    return [dataset.id, *(spelling.alone for spelling in dataset.spellings if spelling.alone)]


def renamed(graph: Graph, names: Mapping[NodeId, NodeId]) -> Graph:
    def name(node: NodeId) -> NodeId:
        return names.get(node, node)

    def distinct(nodes: Iterable[NodeId]) -> tuple[NodeId, ...]:
        return tuple(dict.fromkeys(map(name, nodes)))

    def dataset(old: Dataset) -> Dataset:
        parents = tuple(replace(parent, id=name(parent.id)) for parent in old.parents)
        return replace(old, id=name(old.id), parents=parents, symlinks=distinct(old.symlinks))

    # Where two datasets become one, the declared one stands.
    by_rank = sorted(graph.datasets, key=lambda old: (old.declared_at is not None, old.id not in names))
    return replace(
        graph,
        datasets=tuple({new.id: new for new in map(dataset, by_rank)}.values()),
        edges=tuple(
            replace(edge, job=name(edge.job), node=name(edge.node), feeds=tuple(sorted(distinct(edge.feeds))))
            for edge in graph.edges
        ),
        column_edges=tuple(
            replace(edge, src=edge.src and name(edge.src), dst=edge.dst and name(edge.dst))
            for edge in graph.column_edges
        ),
        gaps=tuple(replace(gap, dataset=gap.dataset and name(gap.dataset)) for gap in graph.gaps),
        references=tuple(replace(reference, dataset=name(reference.dataset)) for reference in graph.references),
    )

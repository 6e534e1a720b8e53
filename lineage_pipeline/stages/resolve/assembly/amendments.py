"""Adds the rows that any file could bear on: those of wiki pages, stated links, observed runs and `source_columns`.

Tying these to their files would make every region the whole estate. So each scan works them out afresh from the
assembled rows, of which it decodes only those that they look at. An amended node keeps its rows as `assembled`.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from itertools import chain
from operator import attrgetter

from msgspec.structs import replace

from lineage_pipeline.core.model.edges import ColumnEdge, Edge, EdgeKind, distinct_edges
from lineage_pipeline.core.model.gaps import Gap, gap_order
from lineage_pipeline.core.model.graph import Graph
from lineage_pipeline.core.model.nodes import Dataset, NodeId
from lineage_pipeline.core.model.packed import Packed
from lineage_pipeline.graph.store.generation import JobRows
from lineage_pipeline.stages.extract.extracted import ExtractedSource
from lineage_pipeline.stages.resolve.assembly.assembling import AssemblyOptions
from lineage_pipeline.stages.resolve.assembly.associations import associations, stated_links
from lineage_pipeline.stages.resolve.assembly.basenames import possible_aliases
from lineage_pipeline.stages.resolve.assembly.contradictions import contradictions
from lineage_pipeline.stages.resolve.assembly.deployments import deployment_edges, environments
from lineage_pipeline.stages.resolve.assembly.encodings import with_encoding_doubts
from lineage_pipeline.stages.resolve.assembly.runtime import observed, observed_runs
from lineage_pipeline.stages.resolve.assembly.stated_runs import StatedRuns
from lineage_pipeline.stages.resolve.rows import NodeRows, OpenRows, owner_of

Nodes = Mapping[NodeId, NodeRows]

_NO_ROWS = NodeRows()


def as_assembled(nodes: Nodes) -> dict[NodeId, NodeRows]:
    """Takes the amendments out."""
    assembled = dict(nodes)
    for node, own in nodes.items():
        if own.assembled:
            assembled[node] = own.assembled
            if own.assembled == _NO_ROWS:
                del assembled[node]
    return assembled


def amended(nodes: Nodes, sources: Sequence[ExtractedSource], options: AssemblyOptions) -> dict[NodeId, NodeRows]:
    """The new rows of each node that is amended."""
    naming = [own.dataset.value for own in nodes.values() if own.names_others and own.dataset]
    links, runs = stated_links(sources), observed_runs(sources)
    if not (naming or links or runs or any(options) or any(source.links for source in sources)):
        return {}
    estate = _Estate(nodes)
    estate.add(gaps=contradictions(naming, estate.column_edges_into))
    edges, gaps = associations(naming, links, estate.datasets)
    doubted = with_encoding_doubts(Graph((), (), (), (), tuple(edges), (), tuple(gaps)), sources)
    estate.add(edges=doubted.edges, gaps=doubted.gaps)
    stated = StatedRuns(sources, nodes)
    estate.add(edges=stated.edges, gaps=stated.gaps)
    estate.settled_gaps = stated.settled
    datasets, gaps = observed(runs, estate.datasets, estate.inputs_of)
    estate.add(datasets=datasets, gaps=gaps)
    if options.merge_by_basename:
        datasets, edges = possible_aliases([packed.value for packed in estate.datasets.values()], estate.edges_to)
        estate.add(datasets=datasets, edges=edges)
    if options.deployments:
        # A job with no edges of its own is in the graph, and so is deployed, only while another runs it.
        called = (own.idle_job for node, own in nodes.items() if own.idle_job and estate.edges_to(node))
        estate.add(edges=deployment_edges(called, options.deployments))
        missing = (place for place in environments(options.deployments) if place.id not in estate.datasets)
        estate.add(datasets=[place for place in missing if estate.is_used(place.id)])
    return estate.amended_rows()


class _Estate:
    """The assembled rows, and what has been added to them so far. `datasets` are sorted."""

    def __init__(self, nodes: Nodes) -> None:
        self.datasets = _in_order({node: own.dataset for node, own in nodes.items() if own.dataset})
        self.settled_gaps: set[Gap] = set()
        self._nodes = nodes
        self._new_datasets: dict[NodeId, Packed[Dataset]] = {}
        self._new_edges_to: defaultdict[NodeId, list[Edge]] = defaultdict(list)
        self._new_gaps: defaultdict[NodeId, list[Gap]] = defaultdict(list)

    def add(self, *, datasets: Iterable[Dataset] = (), edges: Iterable[Edge] = (), gaps: Iterable[Gap] = ()) -> None:
        if packed := {dataset.id: Packed(Dataset, dataset) for dataset in datasets}:
            self._new_datasets |= packed
            self.datasets = _in_order(self.datasets | packed)
        for edge in edges:
            self._new_edges_to[edge.node].append(edge)
        for gap in gaps:
            self._new_gaps[owner_of(gap)].append(gap)

    def is_used(self, node: NodeId) -> bool:
        return node in self._users or node in self._new_edges_to

    def edges_to(self, node: NodeId) -> list[Edge]:
        assembled = (edge for rows in self._rows_using(node) for edge in rows.edges if edge.node == node)
        return [*assembled, *self._new_edges_to.get(node, ())]

    def column_edges_into(self, node: NodeId) -> list[ColumnEdge]:
        return [edge for rows in self._rows_using(node) for edge in rows.column_edges if edge.dst == node]

    def inputs_of(self, node: NodeId) -> set[NodeId]:
        edges = (edge for rows in self._rows_using(node) for edge in rows.edges)
        return {edge.node for edge in edges if edge.kind is EdgeKind.READS and node in edge.feeds}

    def amended_rows(self) -> dict[NodeId, NodeRows]:
        edges: defaultdict[NodeId, list[Edge]] = defaultdict(list)
        for edge in chain.from_iterable(self._new_edges_to.values()):
            edges[edge.job].append(edge)
        amended = {}
        for node in {*self._new_datasets, *edges, *self._new_gaps}:
            own = self._nodes.get(node, _NO_ROWS)
            amended[node] = replace(
                _with_edges(node, own, edges[node]) if node in edges else own,
                dataset=self.datasets.get(node),
                gaps=(
                    *(gap for gap in own.gaps if gap not in self.settled_gaps),
                    *sorted(self._new_gaps.get(node, ()), key=gap_order),
                ),
                assembled=own,
            )
        return amended

    @cached_property
    def _users(self) -> Mapping[NodeId, list[Packed[JobRows]]]:
        users = defaultdict(list)
        for own in self._nodes.values():
            if own.rows:
                for node in own.uses:
                    users[node].append(own.rows)
        return users

    def _rows_using(self, node: NodeId) -> Iterable[JobRows]:
        return map(attrgetter("value"), self._users.get(node, ()))


def _in_order(datasets: Mapping[NodeId, Packed[Dataset]]) -> dict[NodeId, Packed[Dataset]]:
    return {node: datasets[node] for node in sorted(datasets)}


def _with_edges(node: NodeId, own: NodeRows, added: Sequence[Edge]) -> NodeRows:
    opened = OpenRows.of(node, own)
    rows = opened.rows or JobRows()
    rows = replace(rows, job=rows.job or own.idle_job, edges=distinct_edges((*rows.edges, *added)))
    return replace(opened, rows=rows, idle_job=None).packed()

"""Adds the edges that carry no data: pages to the datasets that they name, stated links, and deployments."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

import msgspec
from msgspec.structs import replace

from lineage_pipeline.core.model import records
from lineage_pipeline.core.model.confidence import Basis, Confidence
from lineage_pipeline.core.model.edges import Edge, EdgeKind
from lineage_pipeline.core.model.gaps import Gap, GapCode
from lineage_pipeline.core.model.graph import Graph
from lineage_pipeline.core.model.nodes import WITHOUT_DATA, Dataset, DatasetKind, Evidence, NodeId
from lineage_pipeline.core.plan.facts import STATED_LINK
from lineage_pipeline.stages.extract.extracted import ExtractedSource

_NAMED_IN_FULL = Basis(Confidence.INFERRED, "the page names the dataset in full")
_STATED = Basis(Confidence.GROUNDED, "the system's own catalog")
_DECLARED = Basis(Confidence.GROUNDED, "the source's connection says where it is deployed")
_QUALIFIED = re.compile(r"(?<![\w$-])[\w$-]+(?:(?:\.|:?/+)[\w$-]+)+")


def with_associations(graph: Graph, sources: Sequence[ExtractedSource]) -> Graph:
    nodes, edges, gaps = {dataset.id for dataset in graph.datasets}, list(_mentions(graph)), []
    for at, link in _links(sources):
        ends = [NodeId(end.namespace, end.name) for end in (link.source, link.target)]
        if nodes.issuperset(ends):
            edges.append(Edge(ends[0], link.kind, ends[1], _STATED, at))
        else:
            reason = f"{ends[0].name} is linked to {ends[1].name}, and one of them is in no source"
            gaps.append(Gap(GapCode.REFERENCE_NOT_FOUND, at.source, at.file, at.line, reason))
    return replace(_with_edges(graph, edges), gaps=(*graph.gaps, *gaps))


def with_deployments(graph: Graph, places: Mapping[str, str]) -> Graph:
    """`places` are by source."""
    environments = {source: NodeId("environment://default", place) for source, place in places.items()}
    edges = [
        Edge(
            job.id, EdgeKind.DEPLOYED_IN, environments[job.source], _DECLARED, Evidence(job.source, job.file, job.line)
        )
        for job in graph.jobs
        if job.source in environments
    ]
    added = [
        Dataset(node, DatasetKind.ENVIRONMENT)
        for node in {edge.node for edge in edges} - {dataset.id for dataset in graph.datasets}
    ]
    return (
        replace(
            _with_edges(graph, edges), datasets=tuple(sorted([*graph.datasets, *added], key=lambda dataset: dataset.id))
        )
        if edges
        else graph
    )


def _with_edges(graph: Graph, edges: Sequence[Edge]) -> Graph:
    if not edges:
        return graph
    keyed = {(edge.job, edge.kind, edge.node): edge for edge in (*edges, *graph.edges)}
    return replace(graph, edges=tuple(keyed[key] for key in sorted(keyed)))


def _links(sources: Iterable[ExtractedSource]) -> Iterator[tuple[Evidence, records.Link]]:
    for source in sources:
        for file in source.files:
            for declaration in (
                declaration for declaration in file.facts.declarations if declaration.key == STATED_LINK
            ):
                line, link = msgspec.json.decode(declaration.value, type=tuple[int, records.Link])
                yield Evidence(source.source.name, file.path, line), link


def _mentions(graph: Graph) -> Iterator[Edge]:
    """A bare name, or a tail of one, is too often an ordinary word."""
    pages = [dataset for dataset in graph.datasets if dataset.kind is DatasetKind.PAGE]
    named: dict[str, list[NodeId]] = defaultdict(list)
    for dataset in (dataset for dataset in (graph.datasets if pages else ()) if dataset.kind not in WITHOUT_DATA):
        for name in dataset.id.name, f"{dataset.id.namespace}/{dataset.id.name}":
            named[name.lower()].append(dataset.id)
    for page in pages:
        text = page.description or ""
        for found in _QUALIFIED.finditer(text) if page.declared_at else ():
            for node in named.get(found[0].lower(), ()):
                assert page.declared_at
                snippet = " ".join(text[max(found.start() - 60, 0) : found.end() + 60].split())
                yield Edge(
                    page.id, EdgeKind.ASSOCIATION, node, _NAMED_IN_FULL, replace(page.declared_at, snippet=snippet)
                )

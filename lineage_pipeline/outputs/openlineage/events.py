"""A DatasetEvent for each dataset that holds data, then a JobEvent for each job."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import UTC, datetime

from lineage_pipeline.core.model.edges import ColumnEdge
from lineage_pipeline.core.model.graph import Graph, Source
from lineage_pipeline.core.model.nodes import UNKNOWN_SCHEMA, WITHOUT_DATA, Dataset, DatasetKind, Job, NodeId
from lineage_pipeline.core.workers.collector import collecting_seldom
from lineage_pipeline.graph.query.personal.spread import facts_by_dataset
from lineage_pipeline.graph.store.generation import Generation
from lineage_pipeline.outputs.flows import flows_by_job
from lineage_pipeline.outputs.openlineage import spec
from lineage_pipeline.outputs.openlineage.column_lineage import ColumnLineage
from lineage_pipeline.outputs.openlineage.facets import dataset_facets, job_facets, schema_facets
from lineage_pipeline.outputs.openlineage.spec import Json
from lineage_pipeline.outputs.openlineage.static_run import as_run_event
from lineage_pipeline.outputs.openlineage.whole_tables import with_whole_tables

_STREAMS = (DatasetKind.TOPIC, DatasetKind.QUEUE)


def build_events(generation: Generation, event_time: datetime, static_run: bool = False) -> list[Json]:
    """No two events share a dict or a list, so a caller may change any of them."""
    with collecting_seldom():
        return list(iter_events(generation, event_time, static_run))


def iter_events(generation: Generation, event_time: datetime, static_run: bool = False) -> Iterator[Json]:
    graph = generation.whole.graph
    builder = _EventBuilder(graph, event_time)
    yield from (builder.dataset_event(dataset) for dataset in graph.datasets if dataset.kind not in WITHOUT_DATA)
    job_events = map(builder.job_event, graph.jobs)
    yield from map(as_run_event, job_events) if static_run else job_events


def timestamp(moment: datetime) -> str:
    """RFC 3339 in UTC. A time without a zone is taken to be UTC, whatever the machine's."""
    return (moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)).isoformat()


class _EventBuilder:
    def __init__(self, graph: Graph, event_time: datetime) -> None:
        self._time = timestamp(event_time)
        self._sources = {source.name: source for source in graph.sources}
        self._schemas = {dataset.id: dataset.schema for dataset in graph.datasets}
        self._streams = {dataset.id for dataset in graph.datasets if dataset.kind in _STREAMS}
        self._personal = facts_by_dataset(graph)
        graph = with_whole_tables(graph)
        self._flows = flows_by_job(graph.edges)
        self._inputs_of: defaultdict[NodeId, set[NodeId]] = defaultdict(set)
        for flows in self._flows.values():
            for flow in flows:
                for output in flow.outputs:
                    self._inputs_of[output].update(flow.inputs)
        self._edges_into: defaultdict[NodeId | None, dict[NodeId, list[ColumnEdge]]] = defaultdict(dict)
        for edge in graph.column_edges:
            self._edges_into[edge.dst].setdefault(edge.job, []).append(edge)

    def dataset_event(self, dataset: Dataset) -> Json:
        facets = dataset_facets(dataset, self._personal.get(dataset.id, ()))
        # A facet replaces the earlier one whole, so this one has to speak for every writer.
        lineage = ColumnLineage(edge for edges in self._edges_into[dataset.id].values() for edge in edges)
        if lineage:
            facets["columnLineage"] = lineage.facet()
        if dataset.kind is DatasetKind.VIEW and (inputs := self._inputs_of.get(dataset.id)):
            facets["lineage"] = spec.facet(spec.DATASET_LINEAGE, **lineage.explicit(sorted(inputs)))
        return self._event(spec.DATASET_EVENT, dataset=_named(dataset.id, facets))

    def job_event(self, job: Job) -> Json:
        flows = self._flows.get(job.id, [])
        inputs_of = {output: flow.inputs for flow in flows for output in flow.outputs}
        inputs = [self._dataset(node) for node in sorted({node for flow in flows for node in flow.inputs})]
        outputs, entries = [], []
        for node in sorted(inputs_of):
            output = self._dataset(node)
            lineage = ColumnLineage(self._edges_into[node].get(job.id, ()))
            if lineage:
                output["facets"]["columnLineage"] = lineage.facet()
            outputs.append(output)
            target = {"namespace": node.namespace, "name": node.name, "type": "DATASET"}
            entries.append(target | lineage.explicit(inputs_of[node]))
        streaming = any(not self._streams.isdisjoint(flow.inputs) for flow in flows)
        facets = job_facets(job, self._sources.get(job.source) or Source(job.source), streaming=streaming)
        if entries:
            facets["lineage"] = spec.facet(spec.JOB_LINEAGE, entries=entries)
        return self._event(spec.JOB_EVENT, job=_named(job.id, facets), inputs=inputs, outputs=outputs)

    def _dataset(self, node: NodeId) -> Json:
        return _named(node, schema_facets(self._schemas.get(node, UNKNOWN_SCHEMA)))

    def _event(self, schema_url: str, **body: object) -> Json:
        return {"eventTime": self._time, "producer": spec.PRODUCER, "schemaURL": schema_url, **body}


def _named(node: NodeId, facets: Json) -> Json:
    return {"namespace": node.namespace, "name": node.name, "facets": facets}

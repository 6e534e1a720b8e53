"""OpenMetadata keeps one edge for each pair of datasets, and links every input of an event to every output."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from lineage_pipeline.core.model.nodes import NodeId
from lineage_pipeline.core.web.client import Client
from lineage_pipeline.outputs.delivery.profiles.columns import (
    ColumnSources,
    column_lineage_facets,
    column_sources,
    with_listed_columns,
)
from lineage_pipeline.outputs.delivery.profiles.openmetadata_api import OpenMetadataApi, entity_type_of
from lineage_pipeline.outputs.delivery.profiles.profile import Profile, Shaped, name_of, node_of, without
from lineage_pipeline.outputs.openlineage.spec import Json
from lineage_pipeline.outputs.openlineage.static_run import as_run_event


class _Edge(NamedTuple):
    """The event of the first job that has this edge, with just its two datasets, and the columns of all such jobs."""

    event: Json
    columns: ColumnSources


class OpenMetadata(Profile):
    endpoint = "api/v1/openlineage/lineage"
    version = 2  # The first had an event for each job's output, so one job replaced another's columns.
    removes_by_api = True

    def shaped(self, events: Iterable[Json]) -> Iterator[Shaped]:
        edges: dict[tuple[NodeId, NodeId], _Edge] = {}
        for event in events:
            if "job" in event:
                _add_edges(event, edges)
        for (source, target), (event, columns) in edges.items():
            [output] = event["outputs"]
            lineage = column_lineage_facets(columns)
            # Earlier releases of OpenMetadata read only `outputFacets`.
            output = output | {"facets": output["facets"] | lineage, "outputFacets": lineage}
            run = as_run_event(with_listed_columns(event | {"outputs": [output]}))
            yield Shaped("dataset", target, run, part=f"{source.namespace}/{source.name}")

    def removal(self, event: Json) -> Json:
        """It has no run, and is never posted."""
        datasets = {side: [name_of(node_of(event[side][0]))] for side in ("inputs", "outputs")}
        return {"job": name_of(node_of(event["job"])), **datasets}

    def reach_of_removal(self, event: Json) -> tuple[str, ...]:
        """Entities are found by the ends of their names, so `sales.orders` and `shop.sales.orders` may be one."""
        return tuple(event[side][0]["name"].rpartition(".")[2].lower() for side in ("inputs", "outputs"))

    def post(self, client: Client, endpoint: str, event: Json) -> bool:
        api = OpenMetadataApi(client, endpoint)
        return api.add_edge(event) if "run" in event else api.remove_edge(event)


def _add_edges(event: Json, edges: dict[tuple[NodeId, NodeId], _Edge]) -> None:
    """Other kinds of dataset are left out: OpenMetadata would take `orders.csv` for a table in the schema `orders`."""
    job = event["job"] | {"facets": without(event["job"]["facets"], "lineage")}
    inputs = {node_of(dataset): dataset for dataset in event["inputs"] if entity_type_of(dataset["namespace"])}
    entries = event["job"]["facets"].get("lineage", {}).get("entries", ())
    for output, entry in zip(event["outputs"], entries, strict=True):
        if not entity_type_of(output["namespace"]):
            continue
        target, bare = node_of(output), output | {"facets": without(output["facets"], "columnLineage")}
        sources = {source for source in map(node_of, entry["inputs"]) if source in inputs and source != target}
        for source in sorted(sources):
            pair = event | {"job": job, "inputs": [inputs[source]], "outputs": [bare]}
            edges.setdefault((source, target), _Edge(pair, defaultdict(list)))
        for column, input_fields in column_sources(output).items():
            for field in input_fields:
                if node_of(field) in sources:
                    known = edges[node_of(field), target].columns[column]
                    if all(other["field"] != field["field"] for other in known):
                        known.append(field)

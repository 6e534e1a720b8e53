"""Marquez reads column edges only from runs, and each event replaces its datasets' descriptions and columns."""

import posixpath
import re
from collections.abc import Iterable, Iterator
from typing import Any
from urllib.parse import quote

from msgspec import Struct

from lineage_pipeline.core.model.nodes import NodeId
from lineage_pipeline.core.web.client import Client
from lineage_pipeline.outputs.delivery.profiles.columns import (
    UNKNOWN_TYPE,
    is_complete,
    schema_fields,
    with_listed_columns,
)
from lineage_pipeline.outputs.delivery.profiles.profile import Profile, Shaped, look_up, node_of, without
from lineage_pipeline.outputs.openlineage import spec
from lineage_pipeline.outputs.openlineage.spec import Json
from lineage_pipeline.outputs.openlineage.static_run import as_run_event

# Stands for a producer that Marquez does not name.
_OTHER_PRODUCER = "https://github.com/MarquezProject/marquez"


class _Field(Struct):
    name: str
    type: str | None = None
    description: str | None = None


class _HeldDataset(Struct):
    """The current version of a dataset in Marquez."""

    fields: list[_Field]
    description: str | None = None
    facets: dict[str, Json] = {}

    @property
    def other_producer(self) -> str | None:
        """None if all that it says came from us."""
        producers = [str(facet.get("_producer", _OTHER_PRODUCER)) for facet in self.facets.values()]
        others = (producer for producer in producers if not producer.startswith(spec.PRODUCER_PREFIX))
        return next(others, None) if producers else _OTHER_PRODUCER


class Marquez(Profile):
    endpoint = "api/v1/lineage"

    def shaped(self, events: Iterable[Json]) -> Iterator[Shaped]:
        described: dict[NodeId, Json] = {}
        for event in events:
            if dataset := event.get("dataset"):
                described[node_of(dataset)] = without(dataset["facets"], "schema", "columnLineage", "lineage")
                yield Shaped("dataset", node_of(dataset), _with_plain_namespaces(event))
                continue
            run = with_listed_columns(event)
            for dataset in *run["inputs"], *run["outputs"]:
                dataset["facets"] |= described.get(node_of(dataset), {})
            yield Shaped("job", node_of(event["job"]), _with_plain_namespaces(as_run_event(run)))

    def removal(self, event: Json) -> Json:
        if job := event.get("job"):
            # Marquez ignores a streaming job's run that has no datasets.
            batch = {"jobType": job["facets"]["jobType"] | {"processingType": "BATCH"}}
            job = job | {"facets": without(job["facets"], "lineage") | batch}
            return as_run_event(event | {"job": job, "inputs": [], "outputs": []})
        dropped = {"lifecycleStateChange": spec.facet(spec.LIFECYCLE, lifecycleStateChange="DROP")}
        return event | {"dataset": event["dataset"] | {"facets": dropped}}

    def post(self, client: Client, endpoint: str, event: Json) -> bool:
        """Each dataset is read first, so that the event can repeat what Marquez would else forget."""
        for dataset in [event["dataset"]] if "dataset" in event else [*event["inputs"], *event["outputs"]]:
            namespace, name = quote(dataset["namespace"], safe=""), quote(dataset["name"], safe="")
            path = posixpath.join(posixpath.dirname(endpoint), "namespaces", namespace, "datasets", name)
            if held := look_up(client, path, _HeldDataset):
                if "lifecycleStateChange" in dataset["facets"] and held.other_producer:
                    return False
                dataset["facets"] |= _kept_facets(dataset, held)
        return super().post(client, endpoint, event)


def _kept_facets(dataset: Json, held: _HeldDataset) -> Json:
    facets = {}
    if held.description and "documentation" not in dataset["facets"]:
        facets["documentation"] = spec.facet(spec.DATASET_DOCUMENTATION, description=held.description)
    ours = schema_fields(dataset)
    theirs = [{"name": field.name, "type": field.type, "description": field.description} for field in held.fields]
    if producer := held.other_producer:
        # The schema stays the other producer's, which tells a later event that the dataset is not only ours.
        facets["schema"] = spec.facet(spec.SCHEMA, _producer=producer, fields=_merged(theirs, ours, theirs))
    elif theirs and not is_complete(ours):
        facets["schema"] = spec.facet(spec.SCHEMA, fields=_merged(theirs, ours))
    return facets


def _merged(*schemas: list[Json]) -> list[Json]:
    """The columns of all, in the order of their first mention. What a later schema knows of one wins."""
    columns: dict[str, Json] = {}
    for fields in schemas:
        for field in fields:
            column = columns.setdefault(field["name"], {"name": field["name"], "type": UNKNOWN_TYPE})
            column |= {key: field[key] for key in ("type", "description") if field.get(key) not in (None, UNKNOWN_TYPE)}
    return list(columns.values())


def _with_plain_namespaces(value: Any) -> Any:
    """Marquez replaces other characters in a dataset's namespace, and then no longer finds its columns' edges."""
    if isinstance(value, dict):
        return {
            key: re.sub(r"[^\w:/.@+-]", "_", item, flags=re.ASCII)
            if key == "namespace" and isinstance(item, str)
            else _with_plain_namespaces(item)
            for key, item in value.items()
        }
    return [_with_plain_namespaces(item) for item in value] if isinstance(value, list) else value

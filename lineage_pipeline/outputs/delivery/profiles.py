"""Adapts events to each catalog: the form in which it shows their columns, and how it is told of a removal."""

import copy
import re
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from lineage_pipeline.outputs.openlineage import spec
from lineage_pipeline.outputs.openlineage.spec import Json
from lineage_pipeline.outputs.openlineage.static_run import as_run_event

_LIFECYCLE = "https://openlineage.io/spec/facets/1-0-1/LifecycleStateChangeDatasetFacet.json#/$defs/LifecycleStateChangeDatasetFacet"


class Profile(NamedTuple):
    """One catalog's needs. `shaped` turns one of our events into its own, each with a key that tells them apart."""

    endpoint: str
    shaped: Callable[[Json], Iterator[tuple[str, Json]]]
    removal: Callable[[Json], Json | None] = lambda _: None


def _static_removal(event: Json) -> Json:
    """No event deletes a job or a dataset, so each of its facets is deleted."""
    side = "job" if "job" in event else "dataset"
    facets = {key: facet | {"_deleted": True} for key, facet in event[side]["facets"].items()}
    return event | {side: event[side] | {"facets": facets}} | ({"inputs": [], "outputs": []} if side == "job" else {})


def _with_schemas(event: Json) -> Json:
    """These catalogs show a column's edge only if both datasets list the column, and some want its type."""
    event = copy.deepcopy(event)
    datasets = [*event["inputs"], *event["outputs"]]
    named: dict[tuple[str, str], dict[str, None]] = {
        (dataset["namespace"], dataset["name"]): {} for dataset in datasets
    }
    for output in event["outputs"]:
        for column, field in output["facets"].get("columnLineage", {}).get("fields", {}).items():
            named[output["namespace"], output["name"]][column] = None
            for source in field["inputFields"]:
                named.get((source["namespace"], source["name"]), {})[source["field"]] = None
    for dataset in datasets:
        listed = {field["name"]: field for field in dataset["facets"].get("schema", {}).get("fields", ())}
        names = dict.fromkeys([*listed, *named[dataset["namespace"], dataset["name"]]])
        if names:
            fields = [{"name": name, "type": "UNKNOWN"} | listed.get(name, {}) for name in names]
            dataset["facets"]["schema"] = spec.facet(spec.SCHEMA, fields=fields)
    return event


def _datahub(event: Json) -> Iterator[tuple[str, Json]]:
    yield from [("", as_run_event(_with_schemas(event)))] if "job" in event else ()


def _marquez(event: Json) -> Iterator[tuple[str, Json]]:
    yield "", _with_plain_namespaces(as_run_event(_with_schemas(event)) if "job" in event else event)


def _with_plain_namespaces(value: Any) -> Any:
    if isinstance(value, dict):
        return {
            key: re.sub(r"[^\w:;=/.@+-]", "_", item, flags=re.ASCII)
            if key == "namespace" and isinstance(item, str)
            else _with_plain_namespaces(item)
            for key, item in value.items()
        }
    return [_with_plain_namespaces(item) for item in value] if isinstance(value, list) else value


def _marquez_removal(event: Json) -> Json:
    if "job" in event:
        return as_run_event(event | {"inputs": [], "outputs": []})
    return event | {
        "dataset": event["dataset"]
        | {"facets": {"lifecycleStateChange": spec.facet(_LIFECYCLE, lifecycleStateChange="DROP")}}
    }


def _openmetadata(event: Json) -> Iterator[tuple[str, Json]]:
    """It links every input of an event to every output, so each output gets an event of its own."""
    if "job" not in event:
        return
    event = _with_schemas(event)
    entries = event["job"]["facets"].get("lineage", {}).get("entries", ())
    for output, entry in zip(event["outputs"], entries, strict=True):
        feeding = {(dataset["namespace"], dataset["name"]) for dataset in entry.get("inputs", ())}
        if inputs := [dataset for dataset in event["inputs"] if (dataset["namespace"], dataset["name"]) in feeding]:
            older = (
                {"outputFacets": {"columnLineage": columns}}
                if (columns := output["facets"].get("columnLineage"))
                else {}
            )
            yield (
                f"{output['namespace']}/{output['name']}",
                as_run_event(event | {"inputs": inputs, "outputs": [output | older]}),
            )


PROFILES = {
    "static": Profile("api/v1/lineage", lambda event: iter([("", event)]), _static_removal),
    "marquez": Profile("api/v1/lineage", _marquez, _marquez_removal),
    "datahub": Profile("openapi/openlineage/api/v1/lineage", _datahub),
    "openmetadata": Profile("api/v1/openlineage/lineage", _openmetadata),
}

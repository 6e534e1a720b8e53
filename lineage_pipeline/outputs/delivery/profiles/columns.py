"""Reads the columns in an event's facets, and lists them for the catalogs that need that."""

from collections import defaultdict

from lineage_pipeline.core.model.nodes import NodeId
from lineage_pipeline.outputs.delivery.profiles.profile import node_of
from lineage_pipeline.outputs.openlineage import spec
from lineage_pipeline.outputs.openlineage.spec import Json

UNKNOWN_TYPE = "UNKNOWN"

# For each column of an output, the input fields that it comes from.
ColumnSources = dict[str, list[Json]]


def column_sources(output: Json) -> ColumnSources:
    fields = output["facets"].get("columnLineage", {}).get("fields", {})
    return {column: field["inputFields"] for column, field in fields.items()}


def column_lineage_facets(sources: ColumnSources) -> Json:
    fields = {column: {"inputFields": input_fields} for column, input_fields in sources.items()}
    return {"columnLineage": spec.facet(spec.COLUMN_LINEAGE, fields=fields)} if fields else {}


def schema_fields(dataset: Json) -> list[Json]:
    fields: list[Json] = dataset["facets"].get("schema", {}).get("fields", [])
    return fields


def is_complete(fields: list[Json]) -> bool:
    """Only a schema whose columns are all known gives their positions."""
    return bool(fields) and all("ordinal_position" in field for field in fields)


def with_listed_columns(event: Json) -> Json:
    """Each dataset's schema has every column that an edge names, and each column a type."""
    named: defaultdict[NodeId, list[str]] = defaultdict(list)
    for output in event["outputs"]:
        for column, input_fields in column_sources(output).items():
            named[node_of(output)].append(column)
            for input_field in input_fields:
                named[node_of(input_field)].append(input_field["field"])

    def listing(dataset: Json) -> Json:
        declared = {field["name"]: field for field in schema_fields(dataset)}
        names = dict.fromkeys([*declared, *named[node_of(dataset)]])
        fields = [{"name": name, "type": UNKNOWN_TYPE} | declared.get(name, {}) for name in names]
        schema = {"schema": spec.facet(spec.SCHEMA, fields=fields)} if fields else {}
        return dataset | {"facets": dataset["facets"] | schema}

    return event | {side: list(map(listing, event[side])) for side in ("inputs", "outputs")}

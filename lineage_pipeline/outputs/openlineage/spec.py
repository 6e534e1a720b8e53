"""The versions of the specification that events follow."""

from typing import Any

import msgspec

from lineage_pipeline.version import VERSION

Json = dict[str, Any]

PRODUCER_PREFIX = "urn:lineage-pipeline:"
PRODUCER = PRODUCER_PREFIX + VERSION


def _event_url(name: str) -> str:
    return f"https://openlineage.io/spec/2-0-2/OpenLineage.json#/$defs/{name}"


def _facet_url(version: str, name: str, file: str | None = None) -> str:
    return f"https://openlineage.io/spec/facets/{version}/{file or name}.json#/$defs/{name}"


DATASET_EVENT = _event_url("DatasetEvent")
JOB_EVENT = _event_url("JobEvent")
RUN_EVENT = _event_url("RunEvent")

COLUMN_LINEAGE = _facet_url("1-2-0", "ColumnLineageDatasetFacet")
DATASET_DOCUMENTATION = _facet_url("1-1-0", "DocumentationDatasetFacet")
DATASET_LINEAGE = _facet_url("1-0-0", "LineageDatasetFacet", file="LineageFacet")
DATASET_OWNERSHIP = _facet_url("1-0-1", "OwnershipDatasetFacet")
DATASET_TAGS = _facet_url("1-0-0", "TagsDatasetFacet")
DATASET_TYPE = _facet_url("1-0-1", "DatasetTypeDatasetFacet")
LIFECYCLE = _facet_url("1-0-1", "LifecycleStateChangeDatasetFacet")
SCHEMA = _facet_url("1-2-0", "SchemaDatasetFacet")
SYMLINKS = _facet_url("1-0-1", "SymlinksDatasetFacet")

JOB_DOCUMENTATION = _facet_url("1-1-0", "DocumentationJobFacet")
JOB_LINEAGE = _facet_url("1-0-0", "LineageJobFacet", file="LineageFacet")
JOB_OWNERSHIP = _facet_url("1-0-1", "OwnershipJobFacet")
JOB_TAGS = _facet_url("1-0-0", "TagsJobFacet")
JOB_TYPE = _facet_url("2-0-4", "JobTypeJobFacet")
SOURCE_CODE_LOCATION = _facet_url("1-1-0", "SourceCodeLocationJobFacet")
SQL = _facet_url("1-1-0", "SQLJobFacet")

PROCESSING_ENGINE = _facet_url("1-1-1", "ProcessingEngineRunFacet")

# Our own facet. Its schema is the JSON file beside this module.
POSSIBLE_ALIAS = "urn:lineage-pipeline:facets:1-0-0:PossibleAliasDatasetFacet#/$defs/PossibleAliasDatasetFacet"


def encoded(value: object) -> msgspec.Raw:
    """For a part that several events repeat: it is encoded once, and then copied into each."""
    return msgspec.Raw(msgspec.json.encode(value))


def facet(schema_url: str, **body: Any) -> Json:
    """Leaves out what is None: the schemas allow no nulls."""
    if None in body.values():
        body = {key: value for key, value in body.items() if value is not None}
    return {"_producer": PRODUCER, "_schemaURL": schema_url, **body}

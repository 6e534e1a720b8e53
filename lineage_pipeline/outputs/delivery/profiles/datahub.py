"""DataHub takes only RunEvents, makes URNs of their names, and puts their facets over what it has ingested."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from urllib.parse import quote

from lineage_pipeline.core.model.nodes import NodeId
from lineage_pipeline.outputs.delivery.profiles.columns import ColumnSources, column_lineage_facets, column_sources
from lineage_pipeline.outputs.delivery.profiles.profile import Profile, Shaped, name_of, node_of, without
from lineage_pipeline.outputs.openlineage import spec
from lineage_pipeline.outputs.openlineage.spec import Json
from lineage_pipeline.outputs.openlineage.static_run import as_run_event
from lineage_pipeline.version import VERSION

_PLATFORM_OF_SCHEME = {"abfss": "abs", "awsathena": "athena", "gs": "gcs", "unitycatalog": "databricks"}
# Its ingestion leaves Oracle's service and Athena's catalog out of a table's name.
_TWO_PARTS = ("athena", "oracle")
# The bucket or the host is the start of the name there.
_FILE_SYSTEMS = ("abs", "dbfs", "file", "gcs", "s3")
_RESERVED_IN_URNS = re.compile("[,()␟]")
_VALID_URI = re.compile(r"[a-z][a-z\d]*://[\w.:@-]+(?:[\w.:@/~!*'$&+=;-]|%[\dA-F]{2})*")


class DataHub(Profile):
    endpoint = "openapi/openlineage/api/v1/lineage"
    version = 2  # The first sent schemas.

    def shaped(self, events: Iterable[Json]) -> Iterator[Shaped]:
        for event in events:
            if job := event.get("job"):
                inputs = dict.fromkeys(_dataset_name(node_of(dataset)) for dataset in event["inputs"])
                renamed = {
                    "job": job | {"name": _job_name(job["name"]), "facets": without(job["facets"], "lineage")},
                    "inputs": [name_of(node) | {"facets": {}} for node in inputs],
                    "outputs": _outputs(event["outputs"]),
                }
                yield Shaped("job", node_of(job), _as_run(event | renamed))

    def removal(self, event: Json) -> Json:
        return _as_run(event | {"inputs": [], "outputs": []})


def _as_run(event: Json) -> Json:
    """The engine is the orchestrator in the job's URN. Without one, DataHub answers 500."""
    event = as_run_event(event)
    engine = spec.facet(spec.PROCESSING_ENGINE, name="lineage-pipeline", version=VERSION)
    return event | {"run": event["run"] | {"facets": {"processing_engine": engine}}}


def _outputs(outputs: list[Json]) -> list[Json]:
    """Outputs that get one name are merged, since DataHub would keep only the first."""
    merged: dict[NodeId, ColumnSources] = {}
    for output in outputs:
        sources = merged.setdefault(_dataset_name(node_of(output)), defaultdict(list))
        for column, input_fields in column_sources(output).items():
            sources[_column_name(output, column)] += (
                field | name_of(_dataset_name(node_of(field))) | {"field": _column_name(field, field["field"])}
                for field in input_fields
            )
    return [name_of(node) | {"facets": column_lineage_facets(sources)} for node, sources in merged.items()]


def _job_name(name: str) -> str:
    """What precedes the first dot names the job's flow, and must not be empty."""
    return re.sub(r"^\.", "%2E", _escaped(name))


def _dataset_name(dataset: NodeId) -> NodeId:
    """The name in the URN is that which DataHub's own ingestion gives with its default settings."""
    platform, server, name = _platform(dataset.namespace), dataset.namespace.partition("://")[2], dataset.name
    if platform in _FILE_SYSTEMS:
        root = server.partition("@")[0] if platform == "abs" else server
        return NodeId(platform, _escaped(f"{root}/{name.removeprefix('/')}".rstrip("/") if root else name))
    if platform == "bigquery":
        name = re.sub(r"_?\*$", "", name)
    parts = name.split(".")[-2:] if platform in _TWO_PARTS else name.split(".")
    name = _escaped(".".join(_folded(platform, part) for part in parts))
    # The server can be mapped to a platform instance, so it stays. But DataHub drops a dataset that makes no URI.
    namespace = f"{platform}://{server}"
    return NodeId(namespace if _VALID_URI.fullmatch(f"{namespace}/{name}") else platform, name)


def _column_name(dataset: Json, column: str) -> str:
    return _escaped(_folded(_platform(dataset["namespace"]), column))


def _platform(namespace: str) -> str:
    scheme = namespace.partition("://")[0]
    return _escaped(_PLATFORM_OF_SCHEME.get(scheme, scheme))


def _folded(platform: str, identifier: str) -> str:
    """Of Oracle's names, those that need quotes keep their case."""
    is_lowered = platform == "snowflake" or (platform == "oracle" and re.fullmatch(r"[A-Z][A-Z\d_$]*", identifier))
    return identifier.lower() if is_lowered else identifier


def _escaped(name: str) -> str:
    return _RESERVED_IN_URNS.sub(lambda reserved: quote(reserved[0]), name)

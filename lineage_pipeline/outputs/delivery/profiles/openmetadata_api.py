"""Adds and removes one edge in OpenMetadata.

Its OpenLineage endpoint replaces anyone's edge, settles for a namesake in another database, and removes none.
So the datasets and their edges are looked up first, through the routes that its own ingestion uses.
"""

import posixpath
from typing import NamedTuple

from msgspec import Struct

from lineage_pipeline.compiler.identity.engines import sql_engine_of
from lineage_pipeline.core.web.client import Client
from lineage_pipeline.core.web.messages import with_vendor_message
from lineage_pipeline.outputs.delivery.profiles.columns import ColumnSources, column_lineage_facets, column_sources
from lineage_pipeline.outputs.delivery.profiles.profile import EventRejected, look_up
from lineage_pipeline.outputs.openlineage.spec import Json
from lineage_pipeline.outputs.openlineage.static_run import RUN_ID_PREFIX

_ENTITY_TYPE_OF_SCHEME = {"abfss": "container", "gs": "container", "s3": "container", "kafka": "topic"}
_MOST_NAMESAKES = 100


class _Column(Struct):
    name: str


class _Entity(Struct, rename="camel"):
    id: str
    fully_qualified_name: str = ""
    columns: list[_Column] = []


class _Hit(Struct, rename={"entity": "_source"}):
    entity: _Entity


class _Hits(Struct):
    hits: list[_Hit]


class _Search(Struct):
    hits: _Hits


class _Details(Struct):
    description: str | None = None


class _Edge(Struct, rename="camel"):
    from_entity: str
    to_entity: str
    lineage_details: _Details | None = None

    @property
    def is_ours(self) -> bool:
        """OpenMetadata writes the run's id into the description."""
        return self.lineage_details is not None and RUN_ID_PREFIX in (self.lineage_details.description or "")


class _Lineage(Struct, rename="camel"):
    upstream_edges: list[_Edge] = []


class _Found(NamedTuple):
    """A dataset of an event, and the entities with its name. Of several, OpenMetadata picks by the namespace."""

    dataset: Json
    type: str
    entities: list[_Entity]

    @property
    def name(self) -> str:
        """A table's is in OpenMetadata's spelling."""
        if self.type != "table":
            return str(self.dataset["name"])
        return self.entities[0].fully_qualified_name[-len(_table_suffix(self.dataset)) :]


def entity_type_of(namespace: str) -> str | None:
    """None for a dataset that the OpenLineage endpoint cannot resolve, such as a local file or a dashboard."""
    return "table" if sql_engine_of(namespace) else _ENTITY_TYPE_OF_SCHEME.get(namespace.partition("://")[0])


class OpenMetadataApi:
    def __init__(self, client: Client, endpoint: str) -> None:
        self._client = client
        self._endpoint = endpoint
        self._root = posixpath.dirname(posixpath.dirname(endpoint))

    def add_edge(self, event: Json) -> bool:
        """Gives False if the two datasets have an edge from another origin."""
        source, target = self._find(event["inputs"][0]), self._find(event["outputs"][0])
        if source is None or target is None:
            self._post(event)
            return True
        if absent := [f"{found.type} {found.dataset['name']}" for found in (source, target) if not found.entities]:
            raise EventRejected(f"it has no {' and no '.join(absent)}")
        if not all(edge.is_ours for edge in self._edges_between(source, target)):
            return False
        columns, unknown = _spelled_columns(source, target)
        lineage = column_lineage_facets(columns)
        output = target.dataset | {"name": target.name, "facets": lineage, "outputFacets": lineage}
        self._post(event | {"inputs": [source.dataset | {"name": source.name}], "outputs": [output]})
        if unknown:
            raise EventRejected(f"it has no column {', '.join(unknown)}")
        return True

    def remove_edge(self, removal: Json) -> bool:
        """Gives False if the two datasets have only an edge from another origin."""
        source, target = self._find(removal["inputs"][0]), self._find(removal["outputs"][0])
        if source is None or target is None:
            raise EventRejected(f"an edge cannot be removed, since there is no {self._path('search/fieldQuery')}")
        edges = self._edges_between(source, target)
        ours = [edge for edge in edges if edge.is_ours]
        for edge in ours:
            self._client.send(
                "DELETE", self._path(f"lineage/{source.type}/{edge.from_entity}/{target.type}/{edge.to_entity}")
            )
        return bool(ours) or not edges

    def _post(self, event: Json) -> None:
        """The reply is 200 also when a dataset was not resolved."""
        response = self._client.send("POST", self._endpoint, body=event)
        reply = self._client.json(response)
        if isinstance(reply, dict) and reply.get("lineageEdgesCreated") == 0:
            failure = f"it made no edge from {event['inputs'][0]['name']} to {event['outputs'][0]['name']}"
            raise EventRejected(with_vendor_message(failure, response))

    def _find(self, dataset: Json) -> _Found | None:
        """None if the server cannot be searched."""
        entity_type = entity_type_of(dataset["namespace"]) or "table"
        if entity_type == "container":
            field, wanted = "fullPath", f"{dataset['namespace']}/{dataset['name']}"
        else:
            suffix = _table_suffix(dataset) if entity_type == "table" else _quoted(dataset["name"])
            field, wanted = "fullyQualifiedName", f"*.{suffix}"
        query = {"fieldName": field, "fieldValue": wanted, "index": f"{entity_type}_search_index"}
        search = look_up(
            self._client, self._path("search/fieldQuery"), _Search, **query, size=_MOST_NAMESAKES, deleted="false"
        )
        if search is None:
            return None
        entities = [hit.entity for hit in search.hits.hits]
        if entity_type != "container":  # A star in the name itself has matched anything.
            entities = [found for found in entities if found.fully_qualified_name.lower().endswith(wanted[1:].lower())]
        return _Found(dataset, entity_type, entities)

    def _edges_between(self, source: _Found, target: _Found) -> list[_Edge]:
        sources = {entity.id for entity in source.entities}
        edges: list[_Edge] = []
        for entity in target.entities:
            path = self._path(f"lineage/{target.type}/{entity.id}")
            lineage = look_up(self._client, path, _Lineage, upstreamDepth=1, downstreamDepth=0) or _Lineage()
            edges += (edge for edge in lineage.upstream_edges if edge.from_entity in sources)
        return edges

    def _path(self, route: str) -> str:
        return posixpath.join(self._root, route)


def _table_suffix(dataset: Json) -> str:
    """The end of the table's fully qualified name. Oracle's tables are ingested into a database named `default`."""
    parts = 2 if dataset["namespace"].startswith("oracle:") else 3
    return ".".join(dataset["name"].split(".")[-parts:])


def _quoted(name: str) -> str:
    return f'"{name}"' if "." in name else name


def _spelled_columns(source: _Found, target: _Found) -> tuple[ColumnSources, list[str]]:
    """The edge's columns as OpenMetadata spells them, and those that it lacks. Just one of those can fail the edge."""
    if {source.type, target.type} != {"table"}:
        return {}, []
    unknown: dict[str, None] = {}
    sources, targets = _spellings(source), _spellings(target)

    def spelled(found: _Found, spellings: dict[str, str], column: str) -> str | None:
        if not spellings:  # The search has left the columns out.
            return column
        if (spelling := spellings.get(column) or spellings.get(column.lower())) is None:
            unknown[f"{found.dataset['name']}.{column}"] = None
        return spelling

    columns: ColumnSources = {}
    for column, input_fields in column_sources(target.dataset).items():
        written = spelled(target, targets, column)
        for field in input_fields:
            if (read := spelled(source, sources, field["field"])) and written:
                columns.setdefault(written, []).append(field | {"name": source.name, "field": read})
    return columns, list(unknown)


def _spellings(table: _Found) -> dict[str, str]:
    """By each column's name, and by that in lower case."""
    names = [column.name for entity in table.entities for column in entity.columns]
    return {name.lower(): name for name in names} | {name: name for name in names}

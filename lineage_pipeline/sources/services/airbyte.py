"""Reads Airbyte's connections. A target table's name follows from the connection's namespace and prefix."""

import re
from collections.abc import Iterator
from typing import Any

import httpx

from lineage_pipeline.core.model import records
from lineage_pipeline.sources.connector import Content, Later, Objects, stated
from lineage_pipeline.sources.http_connector import WebConnector, segment
from lineage_pipeline.sources.services.replication import Side


class Airbyte(WebConnector):
    needs = "an application whose user may read the workspaces"

    def sign_in(self, url: str, client_id: str, client_secret: str) -> httpx.Request:
        credentials = {"client_id": client_id, "client_secret": client_secret}
        return httpx.Request("POST", url, json=credentials | self.token_terms)

    def objects(self) -> Objects:
        for connection in self.by_offset("connections", "data"):
            if self.selects(connection["workspaceId"], connection["connectionId"], connection["name"]):
                yield f"{connection['workspaceId']}/{connection['connectionId']}", Later(connection["connectionId"])

    def read(self, reference: Any) -> Content:
        return list(self._records(self.client.get(f"connections/{segment(reference)}")))

    def _records(self, given: Any) -> Iterator[records.Record]:
        job = given["connectionId"]
        origin, home = (self.client.get(f"{side}s/{segment(given[f'{side}Id'])}") for side in ("source", "destination"))
        source = Side("airbyte", origin["sourceType"], origin["name"], origin["configuration"], exact=True)
        target = Side("airbyte", home["destinationType"], home["name"], home["configuration"], exact=False)
        offered = self.client.get("streams", sourceId=given["sourceId"], destinationId=given["destinationId"])
        meta = stated(status=given.get("status"), schedule=(given.get("schedule") or {}).get("cronExpression"))
        yield records.JobRecord(job, "sync", description=given["name"], meta=meta)
        for stream in given["configurations"].get("streams", ()):
            fitting = [
                candidate
                for candidate in offered
                if candidate["streamName"] == stream["name"]
                and stream.get("namespace") in (None, candidate.get("streamnamespace"))
            ]
            namespace = stream.get("namespace") or (fitting[0].get("streamnamespace") if len(fitting) == 1 else None)
            paths = [field["fieldPath"] for field in stream.get("selectedFields") or ()] or [
                path for candidate in fitting[:1] for path in candidate["propertyFields"]
            ]
            names = {path[0]: path[0] for path in paths}
            for mapper in stream.get("mappers") or ():
                rule = mapper["mapperConfiguration"]
                if mapper["type"] == "field-renaming":
                    names = {
                        old: rule["newFieldName"] if new == rule["originalFieldName"] else new
                        for old, new in names.items()
                    }
                else:
                    names.pop(rule.get("targetField"), None)
                    yield records.NotRead(job, f"the {mapper['type']} mapping of {stream['name']} is not followed")
            table = _plain(stream.get("destinationObjectName") or (given.get("prefix") or "") + stream["name"])
            schema = (
                _namespace(given, namespace)
                or home["configuration"].get("schema")
                or home["configuration"].get("dataset_id")
            )
            copied = tuple((source.column(old), target.column(_plain(new))) for old, new in names.items())
            yield records.FlowRecord(job, source.table(namespace, stream["name"]), target.table(schema, table), copied)


def _namespace(connection: Any, of_source: str | None) -> str | None:
    if connection.get("namespaceDefinition") == "custom_format":
        return str(connection.get("namespaceFormat") or "").replace("${SOURCE_NAMESPACE}", of_source or "")
    return of_source if connection.get("namespaceDefinition") == "source" else None


def _plain(name: str) -> str:
    return re.sub(r"\W", "_", name)

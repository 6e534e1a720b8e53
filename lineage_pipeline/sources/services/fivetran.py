"""Reads Fivetran's connections.

The `schemas` endpoint lists only columns whose settings were changed, so each table's columns are fetched separately.
"""

from collections.abc import Iterator
from typing import Any

from lineage_pipeline.core.model import records
from lineage_pipeline.core.model.errors import Refused
from lineage_pipeline.sources.connector import Content, Later, Objects, stated
from lineage_pipeline.sources.http_connector import WebConnector, segment
from lineage_pipeline.sources.services.replication import Side


class Fivetran(WebConnector):
    needs = "an API key that may read connections and destinations"

    def objects(self) -> Objects:
        for connection in self.by_token("v1/connections", "data.items", "data.next_cursor", "cursor", limit=1000):
            if self.selects(connection["group_id"], connection["id"], connection["schema"]):
                yield f"{connection['group_id']}/{connection['schema']}", Later(connection["id"])

    def read(self, reference: Any) -> Content:
        return list(self._records(f"v1/connections/{segment(reference)}"))

    def _records(self, path: str) -> Iterator[records.Record]:
        given = self.client.get(path)["data"]
        home, job = self.client.get(f"v1/destinations/{segment(given['group_id'])}")["data"], given["id"]
        source = Side("fivetran", given["service"], given["schema"], given.get("config") or {}, exact=True)
        target = Side("fivetran", home["service"], home["id"], home.get("config") or {}, exact=False)
        yield records.JobRecord(
            job, "sync", meta=stated(paused=given.get("paused"), minutes=given.get("sync_frequency"))
        )
        for schema_name, schema in _enabled(self.client.get(f"{path}/schemas")["data"].get("schemas")):
            for table_name, table in _enabled(schema.get("tables")):
                try:
                    listed = self.client.get(
                        f"{path}/schemas/{segment(schema_name)}/tables/{segment(table_name)}/columns"
                    )["data"]
                except Refused as error:
                    if error.status not in (400, 404):  # Not every kind of source can list its columns.
                        raise
                    listed = table
                    yield records.NotRead(job, f"Fivetran does not list all columns of {table_name}")
                pairs = {
                    (source.column(name), target.column(column["name_in_destination"])): column.get("hashed")
                    for name, column in _enabled(listed.get("columns"))
                }
                copied, derived = (
                    tuple(pair for pair, hashed in pairs.items() if bool(hashed) is wanted) for wanted in (False, True)
                )
                ends = (
                    source.table(schema_name, table_name),
                    target.table(schema["name_in_destination"], table["name_in_destination"]),
                )
                yield records.FlowRecord(job, *ends, copied, derived)


def _enabled(named: Any) -> list[tuple[str, Any]]:
    return [(name, settings) for name, settings in sorted((named or {}).items()) if settings.get("enabled")]

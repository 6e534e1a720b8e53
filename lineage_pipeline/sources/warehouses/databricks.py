"""Reads Unity Catalog and compute from Databricks. Given a `warehouse`, also the lineage that it recorded."""

import json
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from functools import partial
from typing import Any

from lineage_pipeline.core.config.connections import Connection
from lineage_pipeline.core.model import records
from lineage_pipeline.core.model.errors import SourceError
from lineage_pipeline.core.model.nodes import DatasetKind
from lineage_pipeline.sources.connector import Objects, grouped, is_refused, quoted, stated, table_at, table_node
from lineage_pipeline.sources.http_connector import WebConnector, awaited, segment
from lineage_pipeline.sources.source import HIDDEN

_WRITES = "entity_type IS NOT NULL AND source_table_full_name IS NOT NULL AND target_table_full_name IS NOT NULL"
_RECORDED = f"""
SELECT entity_type, entity_id, source_table_full_name, target_table_full_name, source_column_name, target_column_name
FROM system.access.column_lineage WHERE {_WRITES} AND event_date >= current_date() - {{days}}
UNION
SELECT entity_type, entity_id, source_table_full_name, target_table_full_name, NULL, NULL
FROM system.access.table_lineage WHERE {_WRITES} AND event_date >= current_date() - {{days}}"""


class Databricks(WebConnector):
    needs = "USE CATALOG, USE SCHEMA and SELECT; for history, SELECT on system.access and CAN USE on the warehouse"
    outranks_code = True
    token_scope = "all-apis"

    def connection(self) -> Connection:
        return Connection("databricks", self.server)

    def objects(self) -> Objects:
        for catalog in (
            catalog["name"]
            for catalog in self._all("catalogs")
            if catalog["name"] != "system" and self.selects(catalog["name"])
        ):
            for schema in (
                schema["name"]
                for schema in self._all("schemas", catalog_name=catalog)
                if schema["name"] != "information_schema"
            ):
                for table in self._all("tables", catalog_name=catalog, schema_name=schema):
                    yield from self._table(catalog, schema, table)
        clusters = self.by_token("api/2.1/clusters/list", "clusters", "next_page_token", "page_token", page_size=100)
        for kind, found in (
            ("warehouse", self.client.get("api/2.0/sql/warehouses").get("warehouses", ())),
            ("cluster", clusters),
        ):
            for compute in (compute for compute in found if compute.get("cluster_source") not in ("JOB", "PIPELINE")):
                name = f"{kind}/{compute.get('id') or compute['cluster_id']}"
                described, meta = compute.get("name") or compute.get("cluster_name"), stated(state=compute.get("state"))
                yield (
                    name,
                    [
                        records.NodeRecord(
                            f"databricks://{self.server}", name, DatasetKind.COMPUTE, description=described, meta=meta
                        )
                    ],
                )
        yield from self._recorded() if self.service.history_days else ()

    def withheld(self, vanished: Mapping[str, bytes], listed: Collection[str]) -> Collection[str]:
        tables = {path: parts for path in vanished if len(parts := path.removesuffix(".sql").split("/")) == 4}
        return [
            path
            for path, (catalog, schema, _, name) in tables.items()
            if self.selects(catalog)
            and is_refused(
                partial(self.client.get, f"api/2.1/unity-catalog/tables/{segment(f'{catalog}.{schema}.{name}')}")
            )
        ]

    def _all(self, kind: str, **query: object) -> Iterator[Any]:
        return self.by_token(
            f"api/2.1/unity-catalog/{kind}", kind, "next_page_token", "page_token", max_results=0, **query
        )

    def _table(self, catalog: str, schema: str, table: Any) -> Objects:
        parts, query = (catalog, schema, table["name"]), table.get("view_definition")
        if table["table_type"].endswith("VIEW") or query:
            use = f"USE CATALOG {quoted(catalog, mark='`')};\nUSE SCHEMA {quoted(schema, mark='`')};\n"
            code = f"{use}CREATE VIEW {quoted(*parts, mark='`')} AS\n{query}"
            yield f"{catalog}/{schema}/views/{table['name']}.sql", code if query else HIDDEN
            return
        fields = (
            records.ColumnRecord(column["name"], column.get("type_text"), column.get("comment"))
            for column in table.get("columns", ())
        )
        node = table_node(
            self.connection(),
            parts,
            fields,
            description=table.get("comment"),
            owners=tuple(filter(None, [table.get("owner")])),
        )
        yield f"{catalog}/{schema}/tables/{table['name']}", [node]
        if generated := [
            f"ALTER TABLE {quoted(*parts, mark='`')} ADD COLUMN {quoted(column['name'], mark='`')} "
            f"{column['type_text']} GENERATED ALWAYS AS ({expression});"
            for column in table.get("columns", ())
            if (expression := _generation_expression(column))
        ]:
            yield f"{catalog}/{schema}/tables/{table['name']}.sql", "\n".join(generated)

    def _recorded(self) -> Objects:
        """It does not say whether a column was changed on its way."""
        jobs: dict[str, list[records.Record]] = defaultdict(list)
        for (kind, entity, *ends), pairs in sorted(
            grouped(self._rows(_RECORDED.format(days=self.service.history_days)), 4), key=str
        ):
            job = f"{kind.lower()}/{entity}"
            source, target = (table_at(self.connection(), *name.split(".")) for name in ends)
            derived = tuple(sorted((old.lower(), new.lower()) for old, new in pairs if old and new))
            if not jobs[job]:
                jobs[job].append(records.JobRecord(job, kind.lower()))
            jobs[job].append(records.FlowRecord(job, source, target, derived=derived))
        return ((f"history/{job}", history) for job, history in jobs.items())

    def _rows(self, statement: str) -> Iterator[list[Any]]:
        path = "api/2.0/sql/statements"
        started = self.client.post(
            path, {"statement": statement, "warehouse_id": self.service.warehouse, "wait_timeout": "30s"}
        )
        done = awaited(
            started,
            lambda now: now["status"]["state"] in ("PENDING", "RUNNING"),
            lambda now: self.client.get(f"{path}/{now['statement_id']}"),
        )
        if done["status"]["state"] != "SUCCEEDED" or done.get("manifest", {}).get("truncated"):
            raise SourceError(f"the lineage tables could not be read whole. The account needs {self.needs}")
        chunk = done.get("result")
        while chunk:
            yield from chunk.get("data_array", ())
            chunk = (link := chunk.get("next_chunk_internal_link")) and self.client.get(link)


def _generation_expression(column: Any) -> str | None:
    """`type_json` is Spark's description of the column, or of its type alone. Delta and Spark each have a key."""
    try:
        metadata = json.loads(column["type_json"])["metadata"]
    except (LookupError, TypeError, ValueError):
        return None
    expression: str | None = metadata.get("delta.generationExpression") or metadata.get("GENERATION_EXPRESSION")
    return expression

"""Reads Unity Catalog and compute from Databricks. Given a `warehouse`, also the lineage that it recorded."""

import json
import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from functools import partial
from typing import Any

import httpx

from lineage_pipeline.core.config.connections import Connection
from lineage_pipeline.core.model import records
from lineage_pipeline.core.model.errors import Refused, SourceError
from lineage_pipeline.core.model.nodes import DatasetKind
from lineage_pipeline.core.redaction import mask
from lineage_pipeline.core.web.retries import is_429
from lineage_pipeline.sdk.documents import dig
from lineage_pipeline.sources.connector import Objects, grouped, is_refused, quoted, stated, table_at, table_node
from lineage_pipeline.sources.http_connector import PAGE_SIZE, WebConnector, awaited, segment
from lineage_pipeline.sources.source import HIDDEN

_CATALOG, _STATEMENTS = "api/2.1/unity-catalog", "api/2.0/sql/statements"
_ENDS = """entity_type, entity_id, coalesce(source_table_full_name, source_path) AS source,
    coalesce(target_table_full_name, target_path) AS target"""
_RECORDED = f"""
SELECT * FROM (
  SELECT {_ENDS}, source_column_name, target_column_name
  FROM system.access.column_lineage WHERE event_date >= current_date() - {{days}}
  UNION
  SELECT {_ENDS}, NULL, NULL
  FROM system.access.table_lineage WHERE event_date >= current_date() - {{days}}
) WHERE source IS NOT NULL AND target IS NOT NULL
  AND pmod(xxhash64(entity_id, source, target), {{buckets}}) = {{bucket}}"""
_SPLIT_INTO, _MOST_BUCKETS = 4, 1024
_RATE_LIMITS = ("REQUEST_LIMIT_EXCEEDED", "RPC token bucket limit has been exceeded")


class _TooLarge(SourceError):
    """A result is over the 25 MiB that a reply may hold."""


class Databricks(WebConnector):
    needs = (
        "BROWSE on each catalog, and USE CATALOG, USE SCHEMA and SELECT for the text of views; "
        "for history, SELECT on system.access and CAN USE on the warehouse"
    )
    outranks_code = True
    token_scope = "all-apis"

    def connection(self) -> Connection:
        return Connection("databricks", self.server)

    @staticmethod
    def is_throttling(response: httpx.Response) -> bool:
        return is_429(response) or (response.is_error and any(words in response.text for words in _RATE_LIMITS))

    def objects(self) -> Objects:
        names = (catalog["name"] for catalog in self._all("catalogs"))
        yield from self.parts({name: self._catalog(name) for name in names if name != "system" and self.selects(name)})
        yield from self.part("warehouse", self._compute("warehouse", "api/2.0/sql/warehouses"))
        yield from self.part("cluster", self._compute("cluster", "api/2.1/clusters/list"))
        if self.service.history_days:
            yield from self.part("history", self._recorded())

    def withheld(self, vanished: Mapping[str, bytes], listed: Collection[str]) -> Collection[str]:
        tables = {path: parts for path in vanished if len(parts := path.removesuffix(".sql").split("/")) == 4}
        return [
            path
            for path, (catalog, schema, _, name) in tables.items()
            if self.selects(catalog) and is_refused(partial(self._ask_for_table, f"{catalog}.{schema}.{name}"))
        ]

    def _ask_for_table(self, name: str) -> None:
        self.client.get(f"{_CATALOG}/tables/{segment(name)}", include_browse=True)

    def _all(self, kind: str, **query: object) -> Iterator[Any]:
        return self.by_token(
            f"{_CATALOG}/{kind}", kind, "next_page_token", "page_token", max_results=0, include_browse=True, **query
        )

    def _catalog(self, catalog: str) -> Objects:
        names = (schema["name"] for schema in self._all("schemas", catalog_name=catalog))
        yield from self.parts(
            {f"{catalog}/{name}": self._schema(catalog, name) for name in names if name != "information_schema"}
        )

    def _schema(self, catalog: str, schema: str) -> Objects:
        for table in self._all("tables", catalog_name=catalog, schema_name=schema):
            yield from self._table(catalog, schema, table)

    def _compute(self, kind: str, path: str) -> Objects:
        for compute in self.by_token(path, f"{kind}s", "next_page_token", "page_token", page_size=PAGE_SIZE):
            if compute.get("cluster_source") not in ("JOB", "PIPELINE"):
                name = f"{kind}/{compute.get('id') or compute['cluster_id']}"
                described, meta = compute.get("name") or compute.get("cluster_name"), stated(state=compute.get("state"))
                namespace = f"databricks://{self.server}"
                yield name, [records.NodeRecord(namespace, name, DatasetKind.COMPUTE, description=described, meta=meta)]

    def _table(self, catalog: str, schema: str, table: Any) -> Objects:
        parts, query = (catalog, schema, table["name"]), table.get("view_definition")
        if table["table_type"].endswith("VIEW") or query:
            use = f"USE CATALOG {quoted(catalog, mark='`')};\nUSE SCHEMA {quoted(schema, mark='`')};\n"
            is_metric_view = table["table_type"] == "METRIC_VIEW"
            body = f"WITH METRICS LANGUAGE YAML AS $$\n{query}\n$$" if is_metric_view else f"AS\n{query}"
            code = f"{use}CREATE VIEW {quoted(*parts, mark='`')} {body}"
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
        """It does not say whether a column was changed on its way. A query of no job or notebook goes by its target."""
        jobs: dict[str, list[records.Record]] = defaultdict(list)
        for (entity_type, entity, source, target), pairs in sorted(grouped(self._lineage_rows(), 4), key=str):
            kind = (entity_type or "query").lower()
            job = f"{kind}/{entity or target}"
            derived = tuple(sorted((old.lower(), new.lower()) for old, new in pairs if old and new))
            if not jobs[job]:
                jobs[job].append(records.JobRecord(job, kind))
            jobs[job].append(records.FlowRecord(job, self._dataset(source), self._dataset(target), derived=derived))
        yield from ((f"history/{job}", history) for job, history in jobs.items())

    def _dataset(self, name: str) -> records.Ref:
        """A table, or a path. No table's name has a slash."""
        if "/" not in name:
            return table_at(self.connection(), *name.split("."))
        if address := re.fullmatch(r"(\w+://[^/]+)/?(.*)", name):
            return records.Ref(address[1], address[2] or "/")
        return records.Ref("file", name)

    def _lineage_rows(self, buckets: int = 1, bucket: int = 0) -> Iterator[list[Any]]:
        """A result that is too large is split by hash. Links to larger ones would lead to another host."""
        try:
            yield from self._rows(_RECORDED.format(days=self.service.history_days, buckets=buckets, bucket=bucket))
        except _TooLarge:
            if buckets >= _MOST_BUCKETS:
                raise
            for smaller in range(bucket, buckets * _SPLIT_INTO, buckets):
                yield from self._lineage_rows(buckets * _SPLIT_INTO, smaller)

    def _rows(self, statement: str) -> Iterator[list[Any]]:
        request = {"statement": statement, "warehouse_id": self.service.warehouse, "wait_timeout": "30s"}
        done = awaited(
            self.client.post(_STATEMENTS, request),
            lambda now: now["status"]["state"] in ("PENDING", "RUNNING"),
            lambda now: self.client.get(f"{_STATEMENTS}/{now['statement_id']}"),
        )
        cause = mask(dig(done, "status", "error", "message") or done["status"]["state"]).partition("\n")[0]
        if "Inline byte limit exceeded" in cause or dig(done, "manifest", "truncated"):
            raise _TooLarge("the lineage tables hold too many rows; lower `history_days`")
        if done["status"]["state"] != "SUCCEEDED":
            raise Refused(f"the query of the lineage tables failed: {cause}", 403 if "PERMISSION" in cause else 400)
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

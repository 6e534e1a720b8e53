"""Reads Snowflake's catalog through its SQL API. A warehouse is compute, and never part of a table's name."""

from collections import Counter
from collections.abc import Collection, Mapping
from functools import cache, cached_property

import httpx

from lineage_pipeline.compiler.sql.shapes import name_of, shape_of
from lineage_pipeline.core.config.connections import Connection
from lineage_pipeline.core.model import records
from lineage_pipeline.core.model.edges import EdgeKind
from lineage_pipeline.core.model.errors import Refused, SettingsError
from lineage_pipeline.core.model.nodes import DatasetKind
from lineage_pipeline.core.web.auth import secret
from lineage_pipeline.sources.connector import Objects, grouped, quoted, stated
from lineage_pipeline.sources.http_connector import WebConnector
from lineage_pipeline.sources.warehouses.snowflake.containers import OWN_SCHEMA, READERS, Container, place, use
from lineage_pipeline.sources.warehouses.snowflake.key_pair import KeyPair
from lineage_pipeline.sources.warehouses.snowflake.sql_api import SqlApi, StatementFailed

_LONGEST_QUERY = 100_000
_OWN_DATABASES = ("SNOWFLAKE", "SNOWFLAKE_SAMPLE_DATA")
_HISTORY = """
SELECT query_text, database_name, schema_name, user_name, warehouse_name, MAX(end_time)::string
FROM snowflake.account_usage.query_history
WHERE execution_status = 'SUCCESS' AND start_time >= DATEADD(day, -{}, CURRENT_DATE()) AND query_type IN
  ('INSERT', 'MULTI_TABLE_INSERT', 'MERGE', 'UPDATE', 'DELETE', 'COPY', 'UNLOAD', 'CREATE_TABLE_AS_SELECT')
GROUP BY ALL"""
# ACCOUNT_USAGE lists objects whatever the grants on them. It has no view of tasks or of streams.
_EXISTING = "SELECT {0}_catalog, {0}_schema, {0}_name FROM snowflake.account_usage.{0}s WHERE deleted IS NULL"
_USAGE_VIEWS = {"tables": ("table",), "views": ("table",), "routines": ("procedure", "function"), "pipes": ("pipe",)}


class Snowflake(WebConnector):
    needs = (
        "USAGE on the warehouse, the databases and their schemas, REFERENCES on tables and views, MONITOR on tasks, "
        "pipes and dynamic tables, SELECT on streams; the database roles SNOWFLAKE.OBJECT_VIEWER, to see what was "
        "dropped, and for history SNOWFLAKE.GOVERNANCE_VIEWER"
    )
    outranks_code = True

    def connection(self) -> Connection:
        return Connection("snowflake", self.server.removesuffix(".snowflakecomputing.com"))

    def auth(self) -> httpx.Auth:
        login = self.service.login
        if not login.key_file:
            return super().auth()
        if not login.username:
            raise SettingsError(f"the connection of {self.name} needs `username` beside `key_file`")
        passphrase = secret(login.password_env) if login.password_env else None
        return KeyPair(self.server, login.username, login.key_file, passphrase)

    @cached_property
    def _api(self) -> SqlApi:
        return SqlApi(self.client, self.service.warehouse, self.service.role)

    def objects(self) -> Objects:
        warehouses = {warehouse["name"]: warehouse for warehouse in self._api.shown("WAREHOUSES")}
        for name, warehouse in warehouses.items():
            at, meta = self._place("warehouse", name), stated(size=warehouse.get("size"), state=warehouse.get("state"))
            yield at.name, [records.NodeRecord(at.namespace, at.name, DatasetKind.COMPUTE, meta=meta)]
        names = (database["name"] for database in self._api.shown_in_pages("DATABASES"))
        yield from self.parts(
            {name: self._database(name) for name in names if name not in _OWN_DATABASES and self.selects(name)}
        )
        if self.service.history_days:
            yield from self.part("history", self._history(set(warehouses)))

    def withheld(self, vanished: Mapping[str, bytes], listed: Collection[str]) -> Collection[str]:
        """Snowflake answers "does not exist or not authorized", so only ACCOUNT_USAGE can show that one is gone."""

        @cache
        def existing(view: str) -> set[tuple[str, ...]] | None:
            try:
                return set(map(tuple, self._api.rows(_EXISTING.format(view))))
            except Refused:
                return None

        def may_exist(database: str, schema: str, kind: str, name: str) -> bool:
            if kind == "virtual-columns":  # If their table is still listed, so would they be.
                table = name.removesuffix(".sql")
                is_listed = f"{database}/{schema}/tables/{table}" in listed
                return not is_listed and may_exist(database, schema, "tables", table)
            name = name.partition("(")[0] if kind == "routines" else name.removesuffix(".sql")
            views = [existing(view) for view in _USAGE_VIEWS.get(kind, ())]
            return not views or any(names is None or (database, schema, name) in names for names in views)

        objects = {path: parts for path in vanished if len(parts := path.split("/", 3)) == 4}
        return [
            path
            for path, parts in objects.items()
            if parts[0] != "history" and self.selects(parts[0]) and may_exist(*parts)
        ]

    def _database(self, database: str) -> Objects:
        """Asking for a whole database takes the fewest statements. A kind that fails so is asked for by schema."""
        whole, failed_kinds = Container(self._api, self.connection(), database), []
        for kind, read in READERS.items():
            try:
                yield from list(read(whole))
            except StatementFailed:
                failed_kinds.append(kind)
        if failed_kinds:
            names = (schema["name"] for schema in self._api.shown_in_pages(f"SCHEMAS IN DATABASE {quoted(database)}"))
            yield from self.parts(
                {
                    f"{database}/{name}": self._schema(database, name, failed_kinds)
                    for name in names
                    if name != OWN_SCHEMA
                }
            )

    def _schema(self, database: str, schema: str, kinds: list[str]) -> Objects:
        container = Container(self._api, self.connection(), database, schema)
        yield from self.parts({f"{database}/{schema}/{kind}": READERS[kind](container) for kind in kinds})

    def _history(self, warehouses: set[str]) -> Objects:
        """One job for each shape of statement, with no literal."""
        rows = self._api.rows(_HISTORY.format(self.service.history_days))
        shapes = (
            (shape_of(text), len(text) >= _LONGEST_QUERY, database or "", schema or "", *rest)
            for text, database, schema, *rest in rows
        )
        counts = Counter[str]()
        for (shape, is_cut, database, schema), runs in sorted(grouped(shapes, 4)):
            counts[name := name_of(shape)] += 1
            job = f"{name}~{counts[name]}" if counts[name] > 1 else name
            users, used = sorted({run[0] for run in runs if run[0]}), sorted({run[1] for run in runs} & warehouses)
            yield (
                f"history/{job}",
                [
                    records.JobRecord(job, "query", meta={"runtime.last_run": max(run[2] for run in runs)}),
                    records.NotRead(job, "Snowflake cut its text short")
                    if is_cut
                    else records.Sql(job, use(database, schema) + shape.replace("?", ":value")),
                    *(records.EdgeRecord(job, EdgeKind.RUNS_AS, self._place("user", user)) for user in users),
                    *(
                        records.EdgeRecord(job, EdgeKind.RUNS_ON, self._place("warehouse", warehouse))
                        for warehouse in used
                    ),
                ],
            )

    def _place(self, kind: str, name: str) -> records.Ref:
        return place(self.connection(), kind, name)

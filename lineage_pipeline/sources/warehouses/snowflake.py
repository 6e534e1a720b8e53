"""Reads Snowflake's catalog through its SQL API. A warehouse is compute, and never part of a table's name."""

import json
import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from functools import cache
from typing import Any

from lineage_pipeline.compiler.sql.shapes import name_of, shape_of
from lineage_pipeline.core.config.connections import Connection
from lineage_pipeline.core.model import records
from lineage_pipeline.core.model.edges import EdgeKind
from lineage_pipeline.core.model.errors import Refused, SourceError
from lineage_pipeline.core.model.nodes import DatasetKind
from lineage_pipeline.sources.connector import Objects, grouped, quoted, stated, table_node
from lineage_pipeline.sources.http_connector import WebConnector, awaited
from lineage_pipeline.sources.source import HIDDEN

_MOST_SHOWN, _LONGEST_QUERY = 10_000, 100_000
_COLUMNS = """
SELECT c.table_schema, c.table_name, t.comment AS about, t.table_owner, c.column_name, c.data_type, c.comment
FROM {0}.information_schema.columns c JOIN {0}.information_schema.tables t USING (table_schema, table_name)
WHERE t.table_type NOT LIKE '%VIEW' ORDER BY c.table_schema, c.table_name, c.ordinal_position"""
_VIEWS = """
SELECT table_schema, table_name, view_definition
FROM {0}.information_schema.views WHERE table_schema <> 'INFORMATION_SCHEMA'"""
_ROUTINES = """
SELECT {1}_schema, {1}_name, argument_signature, data_type, {1}_language, {1}_definition
FROM {0}.information_schema.{1}s"""
_HISTORY = """
SELECT query_text, database_name, schema_name, user_name, warehouse_name, MAX(end_time)::string
FROM snowflake.account_usage.query_history
WHERE execution_status = 'SUCCESS' AND start_time >= DATEADD(day, -{}, CURRENT_DATE()) AND query_type IN
  ('INSERT', 'MULTI_TABLE_INSERT', 'MERGE', 'UPDATE', 'DELETE', 'COPY', 'UNLOAD', 'CREATE_TABLE_AS_SELECT')
GROUP BY ALL"""
# ACCOUNT_USAGE lists objects whatever the grants on them. It has no view of tasks or of streams.
_EXISTING = "SELECT {0}_catalog, {0}_schema, {0}_name FROM snowflake.account_usage.{0}s WHERE deleted IS NULL"
_USAGE_VIEWS = {"tables": ("table",), "views": ("table",), "routines": ("procedure", "function"), "pipes": ("pipe",)}
_PART = r'"(?:[^"]|"")+"|[A-Za-z_][\w$]*'
_NAME = re.compile(rf"(?:{_PART})(?:\.(?:{_PART})){{0,2}}")
_CRON = re.compile(r"\s*USING\s+CRON\s+((?:\S+\s+){4}\S+)\s+(\S+)\s*", re.IGNORECASE)


class Snowflake(WebConnector):
    needs = (
        "USAGE on the warehouse, the databases and their schemas, REFERENCES on tables and views, MONITOR on tasks, "
        "pipes and dynamic tables, SELECT on streams; the database roles SNOWFLAKE.OBJECT_VIEWER, to see what was "
        "dropped, and for history SNOWFLAKE.GOVERNANCE_VIEWER"
    )
    outranks_code = True

    def connection(self) -> Connection:
        return Connection("snowflake", self.server.removesuffix(".snowflakecomputing.com"))

    def objects(self) -> Objects:
        warehouses = {warehouse["name"]: warehouse for warehouse in self._shown("WAREHOUSES")}
        for name, warehouse in warehouses.items():
            at, meta = self._place("warehouse", name), stated(size=warehouse.get("size"), state=warehouse.get("state"))
            yield at.name, [records.NodeRecord(at.namespace, at.name, DatasetKind.COMPUTE, meta=meta)]
        for name in (database["name"] for database in self._shown("DATABASES")):
            if name not in ("SNOWFLAKE", "SNOWFLAKE_SAMPLE_DATA") and self.selects(name):
                yield from ((f"{name}/{path}", content) for path, content in self._database(name))
        yield from self._history(set(warehouses)) if self.service.history_days else ()

    def withheld(self, vanished: Mapping[str, bytes], listed: Collection[str]) -> Collection[str]:
        """Snowflake answers "does not exist or not authorized", so only ACCOUNT_USAGE can show that one is gone."""

        @cache
        def existing(view: str) -> set[tuple[str, ...]] | None:
            try:
                return set(map(tuple, self._rows(_EXISTING.format(view))))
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
        within = quoted(database)
        tables = list(grouped(self._rows(_COLUMNS.format(within)), 4))
        for (schema, name, about, owner), columns in tables:
            fields, owners = (records.ColumnRecord(*column) for column in columns), (owner,) if owner else ()
            yield (
                f"{schema}/tables/{name}",
                [table_node(self.connection(), (database, schema, name), fields, description=about, owners=owners)],
            )
        for (schema,), names in grouped((table[:2] for table, _ in tables), 1):
            yield from self._virtual_columns(database, schema, {name for (name,) in names})
        for schema, name, text in self._rows(_VIEWS.format(within)):
            yield f"{schema}/views/{name}.sql", _use(database, schema) + text if text else HIDDEN
        for kind in "procedure", "function":
            for schema, name, arguments, result, language, body in self._rows(_ROUTINES.format(within, kind)):
                header = (
                    f"CREATE {kind} {quoted(database, schema, name)}{arguments} RETURNS {result} LANGUAGE {language}"
                )
                yield (
                    f"{schema}/routines/{name}{arguments}.sql",
                    f"{_use(database, schema)}{header} AS {_string(body)};" if body else HIDDEN,
                )
        for row in self._shown(f"DYNAMIC TABLES IN DATABASE {within}"):
            schema, text = row["schema_name"], row["text"]
            yield f"{schema}/tables/{row['name']}.sql", _use(database, schema) + text if text else HIDDEN
        for row in self._shown(f"STREAMS IN DATABASE {within}"):
            schema, name, table = row["schema_name"], row["name"], row["table_name"] or ""
            code = f"CREATE STREAM {quoted(database, schema, name)} ON TABLE {table};"
            yield f"{schema}/streams/{name}.sql", code if _NAME.fullmatch(table) else HIDDEN
        for kind in "task", "pipe":
            for row in self._shown(f"{kind}S IN DATABASE {within}"):
                yield f"{row['schema_name']}/{kind}s/{row['name']}", list(self._scheduled(kind, database, row))

    def _virtual_columns(self, database: str, schema: str, tables: set[str]) -> Objects:
        """Only SHOW COLUMNS has their expressions. A schema with more columns than it gives is asked table by table."""
        columns = self._shown_columns(f"SCHEMA {quoted(database, schema)}")
        if columns is None:
            columns = []
            for name in sorted(tables):
                if (of_table := self._shown_columns(f"TABLE {quoted(database, schema, name)}")) is None:
                    yield f"{schema}/virtual-columns/{name}.sql", HIDDEN
                columns += of_table or ()
        virtual = (
            (column["table_name"], column["column_name"], column["expression"])
            for column in columns
            if column["expression"] and column["table_name"] in tables
        )
        for (name,), formulas in grouped(virtual, 1):
            table = quoted(database, schema, name)
            statements = (f"ALTER TABLE {table} ADD COLUMN {quoted(column)} AS ({text});" for column, text in formulas)
            yield f"{schema}/virtual-columns/{name}.sql", _use(database, schema) + "\n".join(statements)

    def _shown_columns(self, container: str) -> list[dict[str, Any]] | None:
        """None if they are refused or too many, which Snowflake may answer with an error or by cutting them short."""
        try:
            names, rows = self._run(f"SHOW COLUMNS IN {container}")
        except Refused as error:
            if error.is_denial:
                return None
            raise
        return None if len(rows) == _MOST_SHOWN else [dict(zip(names, row, strict=True)) for row in rows]

    def _scheduled(self, kind: str, database: str, row: dict[str, Any]) -> Iterator[records.Record]:
        home = database, row["schema_name"]
        job, cron = quoted(*home, row["name"]), _CRON.fullmatch(row.get("schedule") or "")
        meta = stated(
            **{key: row.get(key) for key in ("state", "schedule", "last_committed_on", "integration", "warehouse")}
        )
        meta |= {"cron": " ".join(cron[1].split()), "timezone": cron[2]} if cron else {}
        yield records.JobRecord(
            job, kind, description=row.get("comment") or None, owners=(row["owner"],) if row["owner"] else (), meta=meta
        )
        if "warehouse" in meta:
            yield records.EdgeRecord(job, EdgeKind.RUNS_ON, self._place("warehouse", row["warehouse"]))
        for parts in predecessors(row.get("predecessors")):
            yield records.EdgeRecord(job, EdgeKind.DEPENDS_ON, quoted(*(*home[: 3 - len(parts)], *parts)))
        yield (
            records.Sql(job, _use(*home) + row["definition"])
            if row["definition"]
            else records.NotRead(job, HIDDEN.reason)
        )

    def _history(self, warehouses: set[str]) -> Objects:
        """One job for each shape of statement, with no literal."""
        rows = self._rows(_HISTORY.format(self.service.history_days))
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
                    else records.Sql(job, _use(database, schema) + shape.replace("?", ":value")),
                    *(records.EdgeRecord(job, EdgeKind.RUNS_AS, self._place("user", user)) for user in users),
                    *(
                        records.EdgeRecord(job, EdgeKind.RUNS_ON, self._place("warehouse", warehouse))
                        for warehouse in used
                    ),
                ],
            )

    def _place(self, kind: str, name: str) -> records.Ref:
        return records.Ref(f"snowflake://{self.connection().server}", f"{kind}/{name}")

    def _shown(self, what: str) -> list[dict[str, Any]]:
        names, rows = self._run(f"SHOW {what}")
        if len(rows) >= _MOST_SHOWN:
            raise SourceError(f"SHOW {what} stops at {_MOST_SHOWN:,} rows, so its answer is not whole")
        return [dict(zip(names, row, strict=True)) for row in rows]

    def _rows(self, statement: str) -> list[list[Any]]:
        return self._run(statement)[1]

    def _run(self, statement: str) -> tuple[list[str], list[list[Any]]]:
        path, request = "api/v2/statements", stated(statement=statement, warehouse=self.service.warehouse)
        try:
            started = self.client.post(path, request)
            done = awaited(
                started,
                lambda now: "resultSetMetaData" not in now,
                lambda now: self.client.get(f"{path}/{now['statementHandle']}"),
            )
        except Refused as error:  # A statement that fails for want of a grant answers 422.
            raise Refused(
                f"{error} to {' '.join(statement.split())[:60]}", 403 if error.status == 422 else error.status
            ) from None
        about, rows = done["resultSetMetaData"], list(done["data"])
        for number in range(1, len(about.get("partitionInfo", ()))):
            rows += self.client.get(f"{path}/{done['statementHandle']}", partition=number)["data"]
        return [column["name"].lower() for column in about["rowType"]], rows


def predecessors(text: str | None) -> Iterator[tuple[str, ...]]:
    """From a JSON list of names. One that is malformed, or has more than three parts, is skipped."""
    try:
        names = json.loads(text or "[]")
    except ValueError:
        names = [text]
    for name in names if isinstance(names, list) else [text]:
        if isinstance(name, str) and _NAME.fullmatch(name):
            yield tuple(
                part[1:-1].replace('""', '"') if part[0] == '"' else part.upper() for part in re.findall(_PART, name)
            )


def _string(body: str) -> str:
    if "$$" not in f"{body}$":
        return f"$${body}$$"
    return "'" + body.replace("\\", "\\\\").replace("'", "''") + "'"


def _use(database: str, schema: str) -> str:
    if schema:
        return f"USE SCHEMA {quoted(database, schema)};\n"
    return f"USE DATABASE {quoted(database)};\n" if database else ""

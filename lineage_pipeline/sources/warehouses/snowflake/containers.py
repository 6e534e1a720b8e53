"""Reads each kind of object in a Snowflake database, or in one of its schemas."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from lineage_pipeline.core.config.connections import Connection
from lineage_pipeline.core.model import records
from lineage_pipeline.core.model.edges import EdgeKind
from lineage_pipeline.sources.connector import Content, Objects, grouped, quoted, stated, table_node
from lineage_pipeline.sources.databases.parts import read_in_parts
from lineage_pipeline.sources.definitions import under_its_name
from lineage_pipeline.sources.source import HIDDEN, failed
from lineage_pipeline.sources.warehouses.snowflake.sql_api import Row, SqlApi, StatementFailed, TooLarge, literal

OWN_SCHEMA = "INFORMATION_SCHEMA"
_COLUMNS = """
SELECT c.table_schema, c.table_name, t.comment AS about, t.table_owner, c.column_name, c.data_type, c.comment
FROM {0}.information_schema.columns c JOIN {0}.information_schema.tables t USING (table_schema, table_name)
WHERE t.table_type NOT LIKE '%VIEW' AND {1} ORDER BY c.table_schema, c.table_name, c.ordinal_position"""
_TABLES = "SELECT table_name FROM {0}.information_schema.tables WHERE table_type NOT LIKE '%VIEW' AND {1}"
_ROUTINES = """
SELECT {1}_schema, {1}_name, argument_signature, data_type, {1}_language, {1}_definition
FROM {0}.information_schema.{1}s WHERE {2}"""
_MOST_TABLES_NAMED = 1000
_PART = r'"(?:[^"]|"")+"|[A-Za-z_][\w$]*'
_NAME = re.compile(rf"(?:{_PART})(?:\.(?:{_PART})){{0,2}}")
_CRON = re.compile(r"\s*USING\s+CRON\s+((?:\S+\s+){4}\S+)\s+(\S+)\s*", re.IGNORECASE)


class Container:
    """A database, or with a `schema` only that. A database raises `TooLarge` where a schema asks in pieces."""

    def __init__(self, api: SqlApi, connection: Connection, database: str, schema: str = "") -> None:
        self._api = api
        self._connection = connection
        self._database = database
        self._schema = schema

    def tables(self) -> Objects:
        rows, failures = self._columns()
        yield from ((self._path(self._schema, "tables", name), failed(cause)) for name, cause in failures.items())
        tables = list(grouped(rows, 4))
        for (schema, name, about, owner), columns in tables:
            fields, owners = (records.ColumnRecord(*column) for column in columns), (owner,) if owner else ()
            node = table_node(
                self._connection, (self._database, schema, name), fields, description=about, owners=owners
            )
            yield self._path(schema, "tables", name), [node]
        for (schema,), names in grouped((table[:2] for table, _ in tables), 1):
            yield from self._virtual_columns(schema, {name for (name,) in names})
        for row in self._shown("DYNAMIC TABLES"):
            yield self._path(row["schema_name"], "tables", f"{row['name']}.sql"), self._definition(row)

    def views(self) -> Objects:
        """INFORMATION_SCHEMA lacks materialized views, and gives a view's text only to its owner."""
        for row in self._shown("VIEWS"):
            if row["schema_name"] != OWN_SCHEMA:
                yield self._path(row["schema_name"], "views", f"{row['name']}.sql"), self._definition(row)

    def routines(self) -> Objects:
        for kind in "procedure", "function":
            statement = _ROUTINES.format(quoted(self._database), kind, self._in_schema(f"{kind}_schema"))
            for schema, name, arguments, result, language, body in self._api.rows(statement):
                signature = quoted(self._database, schema, name) + arguments
                header = f"{use(self._database, schema)}CREATE {kind} {signature} RETURNS {result} LANGUAGE {language}"
                path = self._path(schema, "routines", f"{name}{arguments}.sql")
                yield path, f"{header} AS {_body(body)};" if body else HIDDEN

    def streams(self) -> Objects:
        for row in self._shown("STREAMS"):
            schema, name, table = row["schema_name"], row["name"], row["table_name"] or ""
            code = f"CREATE STREAM {quoted(self._database, schema, name)} ON TABLE {table};"
            yield self._path(schema, "streams", f"{name}.sql"), code if _NAME.fullmatch(table) else HIDDEN

    def tasks(self) -> Objects:
        for row in self._shown("TASKS"):
            yield self._path(row["schema_name"], "tasks", row["name"]), list(self._scheduled("task", row))

    def pipes(self) -> Objects:
        for row in self._api.shown(f"PIPES IN {self._name}"):  # It has no pages.
            yield self._path(row["schema_name"], "pipes", row["name"]), list(self._scheduled("pipe", row))

    @property
    def _name(self) -> str:
        return (
            f"SCHEMA {quoted(self._database, self._schema)}" if self._schema else f"DATABASE {quoted(self._database)}"
        )

    def _path(self, schema: str, kind: str, name: str) -> str:
        return f"{self._database}/{schema}/{kind}/{name}"

    def _in_schema(self, column: str) -> str:
        return f"{column} = {literal(self._schema)}" if self._schema else "TRUE"

    def _shown(self, kind: str) -> Iterable[Row]:
        show = self._api.shown_in_pages if self._schema else self._api.shown
        return show(f"{kind} IN {self._name}")

    def _definition(self, row: Row) -> Content:
        name = self._database, row["schema_name"], row["name"]
        return use(*name[:2]) + under_its_name(row["text"], name, dialect_name="snowflake") if row["text"] else HIDDEN

    def _columns(self) -> tuple[list[list[Any]], dict[str, str]]:
        """Their rows, and why those of any table are missing."""
        try:
            return self._columns_of(), {}
        except TooLarge:
            if not self._schema:
                raise
        tables = self._api.rows(_TABLES.format(quoted(self._database), self._in_schema("table_schema")))
        return read_in_parts([name for (name,) in tables], self._columns_of)

    def _columns_of(self, tables: Sequence[str] = ()) -> list[list[Any]]:
        if len(tables) > _MOST_TABLES_NAMED:
            raise TooLarge("too many tables for one statement")
        condition = self._in_schema("c.table_schema")
        if tables:
            condition += f" AND c.table_name IN ({', '.join(map(literal, tables))})"
        return self._api.rows(_COLUMNS.format(quoted(self._database), condition))

    def _virtual_columns(self, schema: str, tables: set[str]) -> Objects:
        """Only SHOW COLUMNS has their expressions. A schema with more columns than it gives is asked table by table."""
        columns = self._shown_columns(f"SCHEMA {quoted(self._database, schema)}")
        if columns is None:
            columns = []
            for name in sorted(tables):
                if (of_table := self._shown_columns(f"TABLE {quoted(self._database, schema, name)}")) is None:
                    yield self._path(schema, "virtual-columns", f"{name}.sql"), HIDDEN
                columns += of_table or ()
        virtual = (
            (column["table_name"], column["column_name"], column["expression"])
            for column in columns
            if column["expression"] and column["table_name"] in tables
        )
        for (name,), formulas in grouped(virtual, 1):
            table = quoted(self._database, schema, name)
            statements = (f"ALTER TABLE {table} ADD COLUMN {quoted(column)} AS ({text});" for column, text in formulas)
            code = use(self._database, schema) + "\n".join(statements)
            yield self._path(schema, "virtual-columns", f"{name}.sql"), code

    def _shown_columns(self, container: str) -> list[Row] | None:
        try:
            return self._api.shown(f"COLUMNS IN {container}")
        except StatementFailed:
            return None

    def _scheduled(self, kind: str, row: Row) -> Iterator[records.Record]:
        home = self._database, row["schema_name"]
        job, cron = quoted(*home, row["name"]), _CRON.fullmatch(row.get("schedule") or "")
        meta = stated(
            **{key: row.get(key) for key in ("state", "schedule", "last_committed_on", "integration", "warehouse")}
        )
        meta |= {"cron": " ".join(cron[1].split()), "timezone": cron[2]} if cron else {}
        yield records.JobRecord(
            job, kind, description=row.get("comment") or None, owners=(row["owner"],) if row["owner"] else (), meta=meta
        )
        if "warehouse" in meta:
            yield records.EdgeRecord(job, EdgeKind.RUNS_ON, place(self._connection, "warehouse", row["warehouse"]))
        for parts in _predecessors(row.get("predecessors")):
            yield records.EdgeRecord(job, EdgeKind.DEPENDS_ON, quoted(*(*home[: 3 - len(parts)], *parts)))
        yield (
            records.Sql(job, use(*home) + row["definition"])
            if row["definition"]
            else records.NotRead(job, HIDDEN.reason)
        )


# Each kind's reader, by the folder of its objects.
READERS = {
    "tables": Container.tables,
    "views": Container.views,
    "routines": Container.routines,
    "streams": Container.streams,
    "tasks": Container.tasks,
    "pipes": Container.pipes,
}


def place(connection: Connection, kind: str, name: str) -> records.Ref:
    """A warehouse or a user."""
    return records.Ref(f"snowflake://{connection.server}", f"{kind}/{name}")


def use(database: str, schema: str) -> str:
    if schema:
        return f"USE SCHEMA {quoted(database, schema)};\n"
    return f"USE DATABASE {quoted(database)};\n" if database else ""


def _predecessors(text: str | None) -> Iterator[tuple[str, ...]]:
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


def _body(code: str) -> str:
    return literal(code) if "$$" in f"{code}$" else f"$${code}$$"

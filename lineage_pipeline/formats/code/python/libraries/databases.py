"""Reads the SQL that code hands to a driver, a hook or a warehouse's client."""

import re

from lineage_pipeline.formats.code.python.connections import connection_of
from lineage_pipeline.formats.code.python.frames.columns import Flavour
from lineage_pipeline.formats.code.python.frames.expression_frame import Rows
from lineage_pipeline.formats.code.python.frames.expression_methods import register_view
from lineage_pipeline.formats.code.python.frames.pandas_frame import Pandas
from lineage_pipeline.formats.code.python.frames.row_fields import hand_rows_to_callbacks
from lineage_pipeline.formats.code.python.frames.storage import (
    THROUGH_VALUES,
    buffer_of,
    exact_frame,
    frame_of,
    send,
    write_to,
)
from lineage_pipeline.formats.code.python.libraries.bindings import bound_row
from lineage_pipeline.formats.code.python.libraries.files import content_of
from lineage_pipeline.formats.code.python.unrun_sql import report_unless_run
from lineage_pipeline.formats.code.python.values import MISSING, Call, Unknown, Value, flattened, frames_in, options_of
from lineage_pipeline.sdk.connections import in_schema
from lineage_pipeline.sdk.datasets.formatted_values import store_formatted_values
from lineage_pipeline.sdk.datasets.queries import Ran, SqlRunner, is_sql, is_statement, with_rows_to_come
from lineage_pipeline.sdk.documents import dig
from lineage_pipeline.sdk.model import Basis, Confidence, Connection, GapCode
from lineage_pipeline.sdk.plans import WriteMode
from lineage_pipeline.sdk.text import CONSTANT_ELSEWHERE, Text, joined, separated

# Whatever these are given is SQL.
_ALWAYS = frozenset({
    "executemany", "executescript", "exec_driver_sql", "execute_values", "execute_batch", "execute_string",
    "copy_expert", "get_first", "get_records", "get_pandas_df", "get_df", "prepareStatement", "prepareCall",
    "executeUpdate", "executeLargeUpdate", "createNativeQuery", "queryForList", "queryForObject", "queryForMap",
    "queryForRowSet", "batchUpdate", "query_and_wait", "start_query_execution", "execute_statement", "query_df",
    "executeQuery", "RunSQL", "query_arrow", "query_dataframe", "get_pandas_df_by_chunks",
})  # fmt: skip
# These have other uses, so the text or the receiver must show that SQL is meant.
_SOMETIMES = frozenset({
    "execute", "query", "run", "sql", "fetch", "fetchrow", "fetchval", "update", "addBatch", "copy", "command",
    "raw", "exec", "scalar", "scalars", "stream", "prepare", "fetch_all", "fetch_one",
})  # fmt: skip
# These give a statement whose values are bound by later calls.
_PREPARES = ("prepareStatement", "createNativeQuery", "prepare")
_SQL_KEYWORDS = ("sql", "query", "statement", "operation", "stmt", "QueryString", "Sql", "sql_text", "command")
_DATABASE_NAME = re.compile(r"cur|conn?\b|connection|engine|session|hook|\bdb|stmt|statement|jdbc", re.IGNORECASE)
# Receivers that show a method to run SQL, although its text is not known. The file's imports follow a semicolon.
_RECEIVERS = {
    "query": r"[^;]*(?:bigquery|\bbq|client.*;.*google\.cloud)",
    "run": "(?![^;]*(?:slack|http|ssh|web))[^;]*hook",
    **dict.fromkeys(("fetch", "fetchrow", "fetchval"), r"[^;]*(?:\bconn|pool)"),
}
_NAME_BOUND = re.compile(
    r"(?P<before>\b(?:from|join|into|update|table|truncate)\s+(?P<call>identifier\()?|\.)?"
    r"(?P<bind>%(?:\((?P<name>\w+)\))?s\b)(?P<after>\.)?",
    re.IGNORECASE,
)
_HELPER_NAME = re.compile(r"sql|query|exec|fetch", re.IGNORECASE)
_NEVER = re.compile(
    r"log|print|debug|info|warn|error|exception|critical|assert|echo|mogrify|format|parse|^re\.|write|explain|match|from_string|"
    r"command|^hashlib\.",
    re.IGNORECASE,
)
_AS_PANDAS = {
    "df",
    "fetchdf",
    "fetch_df",
    "to_df",
    "to_dataframe",
    "fetch_pandas_all",
    "to_pandas",
    "toPandas",
    "get_pandas_df",
    "get_df",
    "query_df",
}
# What names a BigQuery table, and by how many of its arguments.
_REFERENCES = dict.fromkeys(
    ("table", "dataset", "Table", "get_table", "create_table", "from_string"), 1
) | dict.fromkeys(("DatasetReference", "TableReference"), 2)
BY_ITS_NAME = Basis(
    Confidence.SPECULATIVE, "the SQL goes to a function that is not scanned, whose name suggests that it runs it"
)


def rule(callee: Unknown, call: Call) -> Value:
    name = callee.name
    if (name in _AS_PANDAS or name == "pl") and not call.args and (frame := exact_frame(callee)):
        return Rows(call.recorder.needs(frame), Flavour.POLARS) if name == "pl" else Pandas(call.recorder.needs(frame))
    if name == "callproc" and call.args:
        return _run(
            callee, call, [joined([Text("CALL ", call.place), call.as_text(call.get(0)), Text("()", call.place)])]
        )
    if name == "mogrify" and isinstance(statement := call.get(0), Text) and is_sql(statement):
        return statement
    if name == "register" and len(call.args) == 2 and (frame := exact_frame(call.get(1))):
        return register_view(Rows(frame, Flavour.POLARS), call)
    if name == "register" and len(call.args) == 2 and isinstance(call.get(0), Text) and _is_duckdb(callee):
        return register_view(Rows(frame_of(call.get(1), call), Flavour.POLARS), call)
    if name == "executeQuery" and not call.values:  # A prepared statement, whose SQL has been read.
        return callee.after(call)
    first = call.get(1 if name in ("execute_values", "execute_batch") else 0, *_SQL_KEYWORDS)
    given = [content_of(option, call) or option for argument in flattened([first]) for option in options_of(argument)]
    texts = [argument for argument in given if isinstance(argument, Text)]
    if name in _ALWAYS or (name in _SOMETIMES and (any(map(is_sql, texts)) or _takes_sql(callee, given, call))):
        return _run(callee, call, [call.as_text(argument) for argument in given if argument is not None])
    found = [
        value for value in call.values if isinstance(value, Text) and is_statement(value) and len(value.split()) > 3
    ]
    is_helper = _HELPER_NAME.search(name) is not None
    if not found or _NEVER.search(name if is_helper else callee.path):  # `writer.setSql` is no `write`.
        return MISSING
    if name[:1].isupper():
        report_unless_run(found, name, call)
    elif is_helper:
        return _run(callee, call, [text.weakened(BY_ITS_NAME) for text in found])
    else:
        call.recorder.report(call.place, GapCode.DYNAMIC_SQL, f"SQL is handed to {name}, which may run it")
    return MISSING


def _is_duckdb(callee: Unknown) -> bool:
    """A function may be handed the connection, and then only its name tells."""
    is_connection = callee.parent is not None and callee.parent.name in ("con", "conn", "connection")
    return is_connection or connection_of(callee).dialect == "duckdb"


def _takes_sql(callee: Unknown, given: list[Value], call: Call) -> bool:
    is_hook = any(link.name.endswith("Hook") for link in callee.chain()) and connection_of(callee).dialect
    names = " ".join(f"{link.name} {link.label}" for link in list(callee.chain())[1:])
    is_database = is_hook or (callee.name == "execute" and _DATABASE_NAME.search(names))
    if (receiver := _RECEIVERS.get(callee.name)) and not any(isinstance(value, Text) for value in given):
        signs = f"{names};{' '.join(call.machine.imported)}"
        is_database = is_database or re.match(receiver, signs, re.IGNORECASE)
    is_spring = callee.name in ("query", "update") and "jdbctemplate" in names.lower()
    return bool(given and (is_database or is_spring))


def _run(callee: Unknown, call: Call, texts: list[Text]) -> Value:
    holder = call.get(0) if callee.name in ("execute_values", "execute_batch") else callee
    connection = connection_of(holder)
    if callee.name == "start_query_execution":
        schema = dig(call.get(None, "QueryExecutionContext"), "Database") or call.get(None, "database")
        connection = in_schema(Connection("athena"), schema)
    if connection.dialect == "duckdb":
        _register_frames(texts, call)
    destination = _destination(call)
    keeps_rows = callee.name in _AS_PANDAS or destination is not None or callee.name in ("copy_expert", "sql")
    queries, ran = SqlRunner(call.recorder, call.place, connection), Ran()
    for text in texts:
        ran = queries.run_text_or_file(with_rows_to_come(_with_bound_names(text, call)), keeps_rows=keeps_rows)
        _with_parameters(ran, text, callee, call)
        store_formatted_values(call.transfers, text, ran)
    if ran.rows and destination is not None:
        call.transfers.write(call.transfers.table(destination, connection=connection), ran.rows, WriteMode.INSERT)
    elif ran.rows and callee.name == "copy_expert":
        write_to(call.get(1, "file", "filename"), ran.rows, call)
    if ran.rows and call.source.is_jvm:
        hand_rows_to_callbacks(ran.rows, call)
    frames = (ran.rows,) if ran.rows else ()
    if callee.parent and callee.name == "execute":
        callee.parent.frames, callee.parent.is_exact = frames, bool(frames)
    if ran.rows and callee.name in _AS_PANDAS:
        return Pandas(ran.rows)
    result = callee.after(call, frames=frames, is_exact=bool(frames))
    if callee.name in _PREPARES or callee.name == "copy":  # psycopg's takes its rows by `write`.
        result.sink = next((target for target, write in ran.writes if write.mode is not WriteMode.DELETE), None)
    return result


def _with_bound_names(text: Text, call: Call) -> Text:
    """A parameter in the place of a table is a name, as with psycopg's `AsIs` and Snowflake's `IDENTIFIER(%s)`."""
    given = call.get(1, "vars", "parameters", "params")
    if not isinstance(given, list | dict) or "%" not in text:
        return text
    values = given if isinstance(given, dict) else dict(enumerate(given))
    names = []
    for position, found in enumerate(_NAME_BOUND.finditer(text)):
        value = values.get(found["name"] or position)
        if (found["before"] or found["after"]) and isinstance(value, Text) and re.fullmatch(r"[\w.\"]+", value):
            is_wrapped = found["call"] and text.startswith(")", found.end())
            names.append((*((found.start("call"), found.end() + 1) if is_wrapped else found.span("bind")), value))
    return text.substituted(names, CONSTANT_ELSEWHERE)


def _with_parameters(ran: Ran, text: Text, callee: Unknown, call: Call) -> None:
    """The values that are bound to a statement feed what it writes."""
    rows = (
        call.get(2, "argslist")
        if callee.name in ("execute_values", "execute_batch")
        else call.get(1, "file", "filename", "parameters", "params")
    )
    if callee.name == "copy_expert" and ran.writes and isinstance(rows, Text):
        rows = Unknown("file", frames=(call.transfers.read(call.transfers.file(rows)),), is_exact=True)
    is_bulk = callee.name in ("executemany", "execute_values", "execute_batch", "copy_expert")
    if not is_bulk and len(call.args) > 2 and callee.name in ("execute", "update"):
        rows = list(call.args[1:])  # asyncpg, pyodbc and Spring take each value as an argument.
    for target, write in ran.writes if frames_in([buffer_of(rows), rows]) else ():
        if is_bulk and write.mode is WriteMode.INSERT and (frame := exact_frame(rows)):
            call.transfers.write(target, frame, WriteMode.INSERT, write.columns)
        elif not is_bulk and write.mode is WriteMode.INSERT and (row := bound_row(text, rows, call)):
            call.transfers.write(target, row, WriteMode.INSERT, write.columns)
        elif write.mode is WriteMode.DELETE:
            call.transfers.pour(target, frames_in([rows]))
        elif exact_frame(rows):
            call.transfers.pour(target, frames_in([rows]), THROUGH_VALUES)
        else:
            send(rows, target, call)


def _destination(call: Call) -> Text | None:
    """The table that BigQuery stores a query's rows in."""
    config = call.get(1, "job_config")
    made = config.call_of("QueryJobConfig") if isinstance(config, Unknown) else None
    given = config.assigned.get("destination") or made.get(None, "destination") if made else None
    return None if given is None else table_reference(given, call)


def table_reference(value: Value, call: Call) -> Text:
    """A name, or BigQuery's `client.dataset("a").table("b")`."""
    links = reversed(value.chain()) if isinstance(value, Unknown) else ()
    parts = [
        part
        for link in links
        if link.called and link.name in _REFERENCES
        for part in link.called.values[: _REFERENCES[link.name]]
    ]
    texts = [table_reference(part, call) for part in parts] or [call.as_text(value)]
    return separated(".", texts, CONSTANT_ELSEWHERE) if parts else texts[0]


def part_of_reference(attribute: Unknown, at: Call) -> Text | None:
    """`table.table_id`, `table.dataset_id` or `table.project` of a BigQuery table whose name is known."""
    position = {"table_id": -1, "dataset_id": -2, "project": -3}.get(attribute.name)
    if position is None or not (table := attribute.parent) or not table.call_of("table", "Table", "get_table"):
        return None
    parts = at.machine.method(table_reference(table, at), "split", at.given(Text(".", at.place)))
    return parts[position] if isinstance(parts, list) and len(parts) >= -position else None


def _register_frames(texts: list[Text], call: Call) -> None:
    """DuckDB reads a DataFrame by the name of its variable."""
    for name in {name for text in texts for name in re.findall(r"(?i)\b(?:from|join)\s+(\w+)\b(?![.(])", text)}:
        holder = call.scope.holder(name) if call.scope else None
        if holder and (frame := exact_frame(holder.variables[name])):
            register_view(Rows(frame, Flavour.POLARS), call.given(Text(name, call.place)))

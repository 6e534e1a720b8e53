"""Db2's declared temporary tables and aliases, and the commands of its command line processor."""

from lineage_pipeline.compiler.sql.procedural.dynamic import execute
from lineage_pipeline.compiler.sql.procedural.variables import rows_of_cursor
from lineage_pipeline.compiler.sql.reading import Reading
from lineage_pipeline.compiler.sql.statements.queries import insert_into, plan_of, query_statement
from lineage_pipeline.compiler.sql.statements.tables import create_table
from lineage_pipeline.compiler.sql.statements.transfers import all_of, export_to, path_at
from lineage_pipeline.compiler.sql.tokens import Cursor, Kind, find, keywords, split, words
from lineage_pipeline.core.model.nodes import DatasetKind
from lineage_pipeline.core.plan.query import Change
from lineage_pipeline.core.plan.steps import Redirect, Run, Step

_WITHOUT_LINEAGE = keywords(
    "RUNSTATS REORG REORGCHK TERMINATE BIND REBIND LABEL FREE ECHO ALLOCATE REDISTRIBUTE TRANSFER DB2START DB2STOP"
)
_CREATED_WITHOUT_LINEAGE = keywords("VARIABLE MODULE BUFFERPOOL STOGROUP THRESHOLD WORKLOAD WORK SERVICE SECURITY DB")
_SETTINGS = keywords("DB DBM DATABASE COMMAND MONITOR")


def block(cursor: Cursor, reading: Reading) -> list[Step] | None:
    """`ALTER MODULE m ADD PROCEDURE p ...` is read as `CREATE PROCEDURE m.p ...`."""
    line = cursor.token.line
    if not cursor.accept("ALTER", "MODULE"):
        return None
    module = cursor.until("ADD", "PUBLISH", "DROP")
    if not (cursor.accept_any("ADD", "PUBLISH") and (kind := cursor.accept_any("PROCEDURE", "FUNCTION"))):
        cursor.until()
        return []
    start = cursor.at
    while cursor.token.kind is not Kind.BATCH:
        cursor.take()
    head = [*words(f"CREATE {kind}", line), *module, *words(".", line)]
    routine = Cursor([*head, *cursor.tokens[start : cursor.at]])
    steps = reading.statement(routine)
    cursor.at = start + routine.at - len(head)
    return steps


def statement(cursor: Cursor, reading: Reading) -> list[Step] | None:
    line = cursor.token.line
    if cursor.accept("DECLARE", "GLOBAL", "TEMPORARY", "TABLE"):
        return create_table(cursor, reading, DatasetKind.TABLE, frozenset({"TEMPORARY"}))
    if cursor.accept("CREATE"):
        return _create(cursor, reading)
    if cursor.peek().key != "IMMEDIATE" and cursor.accept("EXECUTE"):  # PREPARE keeps the text under this name.
        return execute(cursor, reading)
    if cursor.key == "ASSOCIATE":
        return reading.not_followed(line, "a result set that is taken by its locator")
    if cursor.key == "VALUES" and (into := find(cursor.tokens, "INTO")):
        values = cursor.tokens[1:into]
        listed = inside if len(split(inside := Cursor(values).group())) > 1 and inside[0].key != "SELECT" else values
        return query_statement(Cursor([*words("SELECT", line), *listed, *cursor.tokens[into:]]), reading)
    if cursor.accept("EXPORT", "TO"):
        file = path_at(cursor, reading)
        cursor.until("SELECT", "WITH")
        return export_to(reading.line(line), plan_of(cursor.rest(), reading), file)
    if cursor.accept("IMPORT", "FROM") or cursor.accept("LOAD", "FROM") or cursor.accept("LOAD", "CLIENT", "FROM"):
        return _load(cursor, reading, reading.line(line))
    is_setting = cursor.key == "UPDATE" and cursor.peek().key in _SETTINGS and find(cursor.tokens, "SET") is None
    return [] if cursor.key in _WITHOUT_LINEAGE or is_setting else None


def _create(cursor: Cursor, reading: Reading) -> list[Step] | None:
    line = cursor.token.line
    cursor.accept("OR", "REPLACE")
    cursor.accept("PUBLIC")
    if not cursor.accept("ALIAS"):
        has_query = any(token.key == "SELECT" for token in cursor.tokens)
        return [] if cursor.key in _CREATED_WITHOUT_LINEAGE and not has_query else None
    alias = reading.new_name(cursor)
    cursor.expect("FOR")
    if cursor.accept_any("TABLE", "MODULE", "SEQUENCE") in ("MODULE", "SEQUENCE"):
        return []
    return [Redirect(reading.line(line), alias, reading.name(cursor))]


def _load(cursor: Cursor, reading: Reading, line: int) -> list[Step]:
    """`file OF DEL ... INTO t (a, b)`, or `name OF CURSOR` in the file's place."""
    is_cursor = cursor.peek().key == "OF" and cursor.peek(2).key == "CURSOR"
    rows = rows_of_cursor(reading.column_of(cursor.take()), line) if is_cursor else all_of(path_at(cursor, reading))
    cursor.until("INTO")
    cursor.expect("INTO")
    return [Run(line, Change((insert_into(reading.name(cursor), cursor.group(), rows, reading),)))]

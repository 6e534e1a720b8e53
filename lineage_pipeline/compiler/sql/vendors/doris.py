"""The tasks, loads and exports of Doris and StarRocks."""

from msgspec.structs import replace

from lineage_pipeline.compiler.sql.reading import Reading
from lineage_pipeline.compiler.sql.statements.arguments import option
from lineage_pipeline.compiler.sql.statements.queries import item_of
from lineage_pipeline.compiler.sql.statements.tables import everything_in
from lineage_pipeline.compiler.sql.statements.transfers import all_of, export_to, insert_into_function, path_at
from lineage_pipeline.compiler.sql.tokens import Cursor, Tokens, Unreadable, find, outermost, split
from lineage_pipeline.core.plan.outline import nodes_below
from lineage_pipeline.core.plan.query import Change, Location, Name, Read, Ref, Select, Write, WriteMode
from lineage_pipeline.core.plan.steps import Run, Step

_WITHOUT_LINEAGE = ("ADMIN", "SWITCH", "PAUSE", "RESUME", "STOP", "SYNC")


def block(cursor: Cursor, reading: Reading) -> list[Step] | None:
    """`SUBMIT TASK ... AS statement` and `CREATE JOB ... DO statement`."""
    if not (cursor.sees("SUBMIT", "TASK") or cursor.sees("CREATE", "JOB")):
        return None
    cursor.until("AS", "DO")
    if not cursor.accept_any("AS", "DO"):
        raise Unreadable("the statement that it runs is missing")
    return reading.statement(cursor)


def statement(cursor: Cursor, reading: Reading) -> list[Step] | None:
    line = cursor.token.line
    if cursor.sees("INSERT", "INTO", "FILES", "(") and cursor.accept("INSERT", "INTO"):
        return insert_into_function(cursor, reading)
    if cursor.accept("LOAD", "LABEL"):
        database = reading.name_parts(cursor)[:-1]
        return [load for part in split(cursor.group()) for load in _broker_load(part, database, reading)] or None
    if cursor.accept("CREATE", "ROUTINE", "LOAD"):
        return _routine_load(cursor, reading)
    if cursor.accept("EXPORT", "TABLE"):
        rows = everything_in(reading.name(cursor))
        cursor.until("TO")
        cursor.expect("TO")
        return export_to(reading.line(line), rows, path_at(cursor, reading))
    return [] if cursor.key in _WITHOUT_LINEAGE else None


def _broker_load(tokens: Tokens, database: tuple[str, ...], reading: Reading) -> list[Step]:
    """`DATA INFILE ("path") INTO TABLE t ... (a, b) SET (c = a + b)`."""
    at, paths = find(tokens, "INTO", "TABLE"), option(tokens, reading, "INFILE")
    if at is None or not paths:
        return reading.not_followed(tokens[0].line, "this part of a LOAD")
    table = _table(Cursor(tokens, at + 2), database, reading)
    lists = [start for start in outermost(tokens, at, ("(",)) if tokens[start - 1].key not in ("PARTITION", "WHERE")]
    fields = [field for start in lists for field in split(Cursor(tokens, start).group())]
    return [_load(table, reading.location(path, reading.line(tokens[0].line)), fields, reading) for path in paths]


def _routine_load(cursor: Cursor, reading: Reading) -> list[Step]:
    """`job ON t COLUMNS (a, b, c = a + b) FROM KAFKA (...)`."""
    tokens, database = cursor.tokens, reading.name_parts(cursor)[:-1]
    topics, at = option(tokens, reading, "KAFKA_TOPIC"), find(tokens, "COLUMNS", "(")
    if not (topics and cursor.accept("ON")):
        return reading.not_followed(tokens[0].line, "this CREATE ROUTINE LOAD")
    topic = reading.location(f"kafka://default/{topics[0]}", reading.line(tokens[0].line))
    fields = [] if at is None else split(Cursor(tokens, at + 1).group())
    return [_load(_table(cursor, database, reading), topic, fields, reading)]


def _table(cursor: Cursor, database: tuple[str, ...], reading: Reading) -> Name:
    """It is in the database of the load's own name."""
    name = reading.name(cursor)
    return reading.needed((*database, *name.parts)[-2:], name.line, name.span)


def _load(table: Name, source: Location, fields: list[Tokens], reading: Reading) -> Step:
    """A field from which a column is worked out is taken to be no column itself."""
    plain = [item_of(field, reading) for field in fields if len(field) == 1]
    computed = [
        replace(item_of(field[2:], reading), name=reading.column_of(field[0])) for field in fields if len(field) > 2
    ]
    used = {node.parts[-1] for node in nodes_below(tuple(computed)) if isinstance(node, Ref)}
    items = (*(item for item in plain if item.name not in used), *computed)
    rows = Select(Read(source), items) if items else all_of(source)
    return Run(source.line, Change((Write(table, WriteMode.INSERT, rows, by_name=True),)))

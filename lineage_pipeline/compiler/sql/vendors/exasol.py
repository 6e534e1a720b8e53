"""Exasol's IMPORT and EXPORT, its scripts, and OPEN SCHEMA."""

from itertools import pairwise

from lineage_pipeline.compiler.identity.engines import GENERIC
from lineage_pipeline.compiler.sql.procedural.calls import call
from lineage_pipeline.compiler.sql.reading import Reading, Remote
from lineage_pipeline.compiler.sql.statements.columns import read_column
from lineage_pipeline.compiler.sql.statements.queries import insert_into
from lineage_pipeline.compiler.sql.statements.tables import everything_in
from lineage_pipeline.compiler.sql.statements.transfers import all_of, export_to, listed_rows
from lineage_pipeline.compiler.sql.tokens import Cursor, Kind, Token, Tokens, Unreadable, find, outermost, split
from lineage_pipeline.core.model.gaps import GapCode
from lineage_pipeline.core.plan.query import Branch, Change, Elsewhere, Location, Name, Plan, Union
from lineage_pipeline.core.plan.steps import Define, Run, Step, Use

_DIALECTS = {"EXA": "exasol", "ORA": "oracle", "JDBC": GENERIC}


def statement(cursor: Cursor, reading: Reading) -> list[Step] | None:
    line = cursor.token.line
    if cursor.accept("OPEN", "SCHEMA"):
        return [Use(reading.line(line), None, reading.name_parts(cursor))]
    if cursor.accept("EXECUTE", "SCRIPT"):
        return call(cursor, reading)
    if cursor.key == "CREATE" and cursor.tokens[-1].key == "AS" and (at := find(cursor.tokens, "SCRIPT")):
        name = ".".join(reading.name_parts(Cursor(cursor.tokens, at + 1)))
        reading.note(GapCode.LANGUAGE_UNSUPPORTED, reading.line(line), f"{name} is not written in SQL")
        return []
    if any(pair == ("(", "IMPORT") for pair in pairwise(token.key for token in cursor.tokens)):
        return _with_imports_first(cursor, reading)
    if cursor.accept("IMPORT", "INTO") and cursor.key != "(":
        table, listed = reading.name(cursor), cursor.group()
        cursor.expect("FROM")
        writes = tuple(insert_into(table, listed, rows, reading) for rows in _imported(cursor.rest(), reading))
        return [Run(reading.line(line), Change(writes))] if writes else None
    if cursor.accept("EXPORT") and find(cursor.tokens, "FILE") is not None:
        rows = listed_rows(cursor, reading)
        return [step for file in _files(cursor.rest(), reading) for step in export_to(reading.line(line), rows, file)]
    return None


def _with_imports_first(cursor: Cursor, reading: Reading) -> list[Step]:
    """Each `(IMPORT [INTO (columns)] FROM ...)` fills a temporary table, which the statement then reads."""
    steps: list[Step] = []
    tokens: list[Token] = []
    while not cursor.done:
        if not cursor.sees("(", "IMPORT"):
            tokens.append(cursor.take())
            continue
        line, inner = reading.line(cursor.token.line), Cursor(cursor.group(), 1)
        listed = split(inner.group()) if inner.accept("INTO") else []
        inner.expect("FROM")
        if not (plans := _imported(inner.rest(), reading)) or any(column[0].key == "LIKE" for column in listed):
            raise Unreadable("its IMPORT has a form that is not understood", line)
        name, columns = f"#import{len(steps)}", tuple(read_column(column, reading) for column in listed)
        rows = Union(tuple(map(Branch, plans))) if len(plans) > 1 else plans[0]
        steps.append(Define(line, Name((name,), line), columns=columns, rows=rows, temporary=True))
        tokens.append(Token(Kind.QUOTED, f'"{name}"', "", line))
    return [*steps, *reading.statement(Cursor(tokens))]


def _imported(tokens: Tokens, reading: Reading) -> list[Plan]:
    """`CSV AT 'url' FILE 'name'`, or `JDBC AT connection` and then `TABLE t` or `STATEMENT 'query'`."""
    if (dialect := _DIALECTS.get(tokens[0].key)) is None:
        return list(map(all_of, _files(tokens, reading)))
    connection = Cursor(tokens, (find(tokens, "AT") or 0) + 1).token
    server = reading.column_of(connection) if connection.is_name else "{server}"  # A URL may hold a password.
    if (at := find(tokens, "TABLE")) is not None:
        return [Elsewhere(everything_in(reading.name(Cursor(tokens, at + 1))), dialect, server, "")]
    queries = _strings_after("STATEMENT", tokens)
    return [reading.query_in(reading.text_of(query), Remote(dialect, server)) for query in queries]


def _files(tokens: Tokens, reading: Reading) -> list[Location]:
    folder = "".join(f"{reading.string(url).rstrip('/')}/" for url in _strings_after("AT", tokens)[:1])
    return [
        reading.location(folder + reading.string(file), reading.line(file.line), reading.places.span(file, file))
        for file in _strings_after("FILE", tokens)
    ]


def _strings_after(word: str, tokens: Tokens) -> Tokens:
    return [tokens[at + 1] for at in outermost(tokens[:-1], keys=(word,)) if tokens[at + 1].kind is Kind.STRING]

"""Repairs for Db2's registers, durations and isolation levels, and for its queries of changed rows."""

from msgspec.structs import replace

from lineage_pipeline.compiler.sql.lowering.repairs.common import WRITES
from lineage_pipeline.compiler.sql.tokens import NUMBER, WORD, Cursor, Tokens, keywords, words

UNITS = keywords("YEAR YEARS MONTH MONTHS DAY DAYS HOUR HOURS MINUTE MINUTES SECOND SECONDS MICROSECOND MICROSECONDS")
_REGISTERS = keywords("DATE TIME TIMESTAMP SQLID SERVER SCHEMA TIMEZONE USER PATH")


def with_quoted_hashes(tokens: Tokens) -> Tokens:
    """Some parsers would take the `#` of `order#` for the start of a comment, and none takes `ship@port`."""
    return [
        replace(token, text=f'"{token.text}"') if token.kind is WORD and {"#", "@"} & {*token.text} else token
        for token in tokens
    ]


def register(cursor: Cursor) -> Tokens | None:
    """`CURRENT DATE`."""
    if cursor.peek().key not in _REGISTERS:
        return None
    line, register = cursor.take().line, cursor.take().key
    return words(f"CURRENT_{register}" if register in ("DATE", "TIME", "TIMESTAMP") else "CURRENT_USER", line)


def duration(cursor: Cursor) -> Tokens | None:
    """The unit in `began + 3 DAYS`, `began + t.term MONTHS` and `began + (a * 2) YEARS`."""
    tokens, at, depth = cursor.tokens, cursor.at - 1, 0
    if at < 1 or tokens[at].key in ("+", "-", ".", ",", "(", "AS") or cursor.peek().key == "(":
        return None
    while at > 0 and (depth or tokens[at].key == ")"):
        depth += (tokens[at].key == ")") - (tokens[at].key == "(")
        at -= 1
    while at > 1 and tokens[at - 1].key == ".":
        at -= 2
    is_added = tokens[at].key in ("+", "-") or tokens[at - 1].key in ("+", "-", ":")
    return [cursor.take()][:0] if is_added else None


def isolation(cursor: Cursor) -> Tokens | None:
    """`WITH UR`, `WITH RS USE AND KEEP UPDATE LOCKS`."""
    if cursor.peek().key not in ("UR", "CS", "RS", "RR", "NC") or cursor.peek(2).key in ("AS", "("):
        return None
    cursor.at += 7 if cursor.peek(2).key == "USE" else 2
    return []


def query_number(cursor: Cursor) -> Tokens | None:
    """`QUERYNO 12`."""
    cursor.take()
    return [] if cursor.take().kind is NUMBER else None


def row_count(cursor: Cursor) -> Tokens | None:
    """`VALUES (:a, :b) FOR :n ROWS`, for a program's arrays."""
    follows_row = cursor.peek(-1).key == ")" and cursor.accept("FOR")
    cursor.accept(":")
    cursor.take()
    return [] if follows_row and cursor.accept("ROWS") else None


def atomicity(cursor: Cursor) -> Tokens | None:
    """`ATOMIC` or `NOT ATOMIC CONTINUE ON SQLEXCEPTION`, which ends a statement for several rows."""
    is_negated = cursor.accept("NOT")
    follows_rows = is_negated or cursor.peek(-1).key in ("ROWS", ")")
    if not (follows_rows and cursor.accept("ATOMIC")):
        return None
    return [] if cursor.accept("CONTINUE", "ON", "SQLEXCEPTION") or cursor.done else None


def concatenation(cursor: Cursor) -> Tokens | None:
    """`a CONCAT b`."""
    return words("||", cursor.take().line) if cursor.peek().key != "(" or cursor.peek(-1).key == ")" else None


def next_value(cursor: Cursor) -> Tokens | None:
    line = cursor.take().line
    if not (cursor.accept("VALUE", "FOR") or cursor.accept("FOR")):
        return None
    cursor.take()
    while cursor.accept("."):
        cursor.take()
    return words("NULL", line)


def changed_rows(cursor: Cursor) -> Tokens | None:
    """`FINAL TABLE (INSERT ...)` is a CTE that returns the rows which it writes."""
    line = cursor.take().line
    if not cursor.accept("TABLE") or cursor.peek().key not in WRITES:
        return None
    change = cursor.group()
    return [*words("( WITH changed AS (", line), *change, *words("RETURNING * ) SELECT * FROM changed )", line)]

"""Repairs for MySQL's modifiers and other syntax of its own."""

from lineage_pipeline.compiler.sql.lowering.repairs.common import WRITES
from lineage_pipeline.compiler.sql.tokens import Cursor, Tokens, outermost


def star_of_delete(cursor: Cursor) -> Tokens | None:
    """`DELETE a.* FROM t a`."""
    if cursor.tokens[0].key != "DELETE" or cursor.peek().key != "*":
        return None
    return [] if cursor.at in outermost(cursor.tokens) and cursor.accept(".", "*") else None


def modifier(cursor: Cursor) -> Tokens | None:
    return [cursor.take()][:0] if cursor.peek(-1).key in (*WRITES, "REPLACE", "LOW_PRIORITY") else None


def on_empty(cursor: Cursor) -> Tokens | None:
    """What a column of JSON_TABLE is where its path finds nothing."""
    length = 2 if cursor.key == "DEFAULT" else 1
    if cursor.peek(length).key != "ON" or cursor.peek(length + 1).key not in ("EMPTY", "ERROR"):
        return None
    cursor.at += length + 2
    return []

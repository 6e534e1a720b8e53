"""Repairs for Spark's streams and directories."""

from lineage_pipeline.compiler.sql.tokens import Cursor, Kind, Tokens, split


def stream(cursor: Cursor) -> Tokens | None:
    is_wrapper = cursor.peek(-1).key in ("FROM", "JOIN") and (cursor.peek().is_name or cursor.peek().key == "(")
    return [cursor.take()][:0] if is_wrapper and cursor.peek().key not in ("WHERE", "AS", "JOIN") else None


def format_of_directory(cursor: Cursor) -> Tokens | None:
    """`DIRECTORY ['path'] USING csv [OPTIONS (...)]`, where the path may be among the options."""
    if cursor.peek(-1).key not in ("OVERWRITE", "LOCAL"):
        return None
    word, path = cursor.take(), [cursor.take()] if cursor.token.kind is Kind.STRING else []
    if not cursor.accept("USING"):
        return None
    cursor.take()
    while cursor.accept("."):
        cursor.take()
    options = split(cursor.group()) if cursor.accept("OPTIONS") else []
    return [
        word,
        *(path or (option[-1] for option in options if option and option[0].text.strip("'\"").lower() == "path")),
    ]

"""Gives a module's text the names that SQL Server's catalog has.

The text stays as it was first run. It may lack its schema, and `sp_rename` and `ALTER SCHEMA` leave the old name in it.
"""

from lineage_pipeline.compiler.sql.dialects import dialect_named
from lineage_pipeline.compiler.sql.lexer import lex
from lineage_pipeline.compiler.sql.strings import unquoted
from lineage_pipeline.compiler.sql.tokens import Cursor, Tokens
from lineage_pipeline.sources.connector import quoted

_TSQL = dialect_named("tsql")


def under_its_name(text: str, name: tuple[str, str], table: tuple[str, str] | None = None) -> str:
    """Each name is a schema and an object. `table` is the one that a trigger is on."""
    cursor = Cursor(lex(text, _TSQL, commands=False).tokens)
    cursor.until("VIEW", "PROC", "PROCEDURE", "FUNCTION", "TRIGGER")
    cursor.take()
    written = _name(cursor)
    if table and cursor.accept("ON"):
        text = _replaced(text, _name(cursor), table)
    return _replaced(text, written, name)


def _name(cursor: Cursor) -> Tokens:
    parts = []
    while cursor.token.is_name:
        parts.append(cursor.take())
        if not cursor.accept_any(".", ".."):
            break
    return parts


def _replaced(text: str, written: Tokens, name: tuple[str, str]) -> str:
    if not written or [unquoted(part, _TSQL).lower() for part in written] == [part.lower() for part in name]:
        return text
    start, end = written[0].start, written[-1].start + len(written[-1].text)
    return text[:start] + quoted(*name) + "\n" * text.count("\n", start, end) + text[end:]

"""Gives an object's stored text the names that its catalog has.

SQL Server and Snowflake keep the text as it was first run. It may lack its schema, and it has the old name after a
rename, a move to another schema or a clone.
"""

from lineage_pipeline.compiler.sql.dialects import Dialect, dialect_named
from lineage_pipeline.compiler.sql.lexer import lex
from lineage_pipeline.compiler.sql.strings import unquoted
from lineage_pipeline.compiler.sql.tokens import Cursor, Kind, Tokens
from lineage_pipeline.sources.connector import quoted


def under_its_name(
    text: str, name: tuple[str, ...], table: tuple[str, ...] | None = None, dialect_name: str = "tsql"
) -> str:
    """Each name is given in parts. `table` is the one that a trigger is on."""
    dialect = dialect_named(dialect_name)
    cursor = Cursor(lex(text, dialect, commands=False).tokens)
    cursor.until("VIEW", "TABLE", "PROC", "PROCEDURE", "FUNCTION", "TRIGGER")
    cursor.take()
    cursor.accept("IF", "NOT", "EXISTS")
    written = _name(cursor)
    if table and cursor.accept("ON"):
        text = _replaced(text, _name(cursor), table, dialect)
    return _replaced(text, written, name, dialect)


def _name(cursor: Cursor) -> Tokens:
    if cursor.sees("IDENTIFIER", "(") and cursor.peek(2).kind is Kind.STRING:
        return [cursor.take() for _ in range(4)]
    parts = []
    while cursor.token.is_name:
        parts.append(cursor.take())
        if not cursor.accept_any(".", ".."):
            break
    return parts


def _replaced(text: str, written: Tokens, name: tuple[str, ...], dialect: Dialect) -> str:
    if not written or [unquoted(part, dialect).lower() for part in written] == [part.lower() for part in name]:
        return text
    start, end = written[0].start, written[-1].start + len(written[-1].text)
    return text[:start] + quoted(*name) + "\n" * text.count("\n", start, end) + text[end:]

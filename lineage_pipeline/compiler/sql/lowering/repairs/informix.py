"""Repairs for Informix's outer joins, row limits, times and names of tables in other databases."""

from msgspec.structs import replace

from lineage_pipeline.compiler.sql.reading import pass_informix_server
from lineage_pipeline.compiler.sql.tokens import Cursor, Kind, Token, Tokens, keywords, words

TIME_UNITS = keywords("YEAR MONTH DAY HOUR MINUTE SECOND FRACTION")


def outer_tables(cursor: Cursor) -> Tokens | None:
    """`FROM a, OUTER b` and `FROM a, OUTER (b, c)`, which are joined by the WHERE clause."""
    is_table = cursor.peek().key == "(" or (cursor.peek().is_name and cursor.peek().key not in ("APPLY", "FROM", "AS"))
    if cursor.peek(-1).key not in (",", "FROM") or not is_table:
        return None
    cursor.take()
    if cursor.key != "(" or cursor.peek().key == "SELECT":
        return []
    first, *rest = cursor.group()
    return [replace(first, spaced=True), *rest]


def first_rows(cursor: Cursor) -> Tokens | None:
    """`SELECT SKIP 5 FIRST 10 UNIQUE a`."""
    kept = [cursor.take()]
    while cursor.key in ("SKIP", "FIRST", "LIMIT", "MIDDLE") and _is_count(cursor.peek(), cursor.peek(2)):
        cursor.at += 2
    return [*kept, *words("DISTINCT", cursor.take().line)] if cursor.key == "UNIQUE" else kept


def _is_count(token: Token, after: Token) -> bool:
    """A variable is one only if an item follows it: `SELECT first name FROM t` has a column `first`."""
    starts_item = after.key == "*" or (after.is_name and after.key != "FROM")
    is_variable = token.is_name and token.key not in ("AS", "FROM") and starts_item
    return is_variable or token.kind is Kind.NUMBER or token.key == "?"


def time_fields(cursor: Cursor) -> Tokens | None:
    """`YEAR TO FRACTION(3)`, as a constant where it is an argument."""
    before, line = cursor.peek(-1).key, cursor.take().line
    cursor.group()
    if not cursor.accept("TO") or not cursor.accept_any(*TIME_UNITS):
        return None
    cursor.group()
    return words("NULL", line) if before == "," else []


def units(cursor: Cursor) -> Tokens | None:
    """`2 UNITS DAY`."""
    return [] if cursor.accept("UNITS") and cursor.accept_any(*TIME_UNITS) else None


def time_literal(cursor: Cursor) -> Tokens | None:
    """`DATETIME (2024-01-01 12:00)` and `INTERVAL (3)`, whose fields follow."""
    line = cursor.take().line
    return words("NULL", line) if cursor.key == "(" and cursor.group() and cursor.key in TIME_UNITS else None


def other_database(cursor: Cursor) -> Tokens | None:
    """`db:t` and `db@server:t` get an empty owner, so that the database stays the first of three parts."""
    line = cursor.token.line
    if not (cursor.peek(-1).is_name and pass_informix_server(cursor)):
        return None
    return words("." if cursor.peek().key == "." else ". .", line)


def unique_values(cursor: Cursor) -> Tokens | None:
    """`COUNT(UNIQUE a)`."""
    return words("DISTINCT", cursor.take().line) if cursor.peek(-1).key == "(" else None


def derived_table(cursor: Cursor) -> Tokens | None:
    """`TABLE(MULTISET(SELECT ...))`."""
    if not cursor.sees("TABLE", "(", "MULTISET", "("):
        return None
    cursor.take()
    return cursor.group()[1:]


def with_standard_literals(tokens: Tokens) -> Tokens:
    """A string may have double quotes, and an owner's name single ones."""
    return [_requoted(token) if token.kind in (Kind.STRING, Kind.QUOTED) else token for token in tokens]


def _requoted(token: Token) -> Token:
    wrong, right = ('"', "'") if token.kind is Kind.STRING else ("'", '"')

    def changed(text: str) -> str:
        if not text.startswith(wrong):
            return text
        return right + text[1:-1].replace(wrong * 2, wrong).replace(right, right * 2) + right

    return replace(token, text=changed(token.text), shown=changed(token.shown))

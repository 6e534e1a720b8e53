"""Repairs for T-SQL's hints, methods and other syntax of its own."""

from itertools import pairwise

from msgspec.structs import replace

from lineage_pipeline.compiler.sql.lowering.repairs.common import WRITES
from lineage_pipeline.compiler.sql.tokens import Cursor, Kind, Tokens, find, keywords, words

UNRESERVED = keywords("LOCK LIMIT WINDOW GLOB XOR REGEXP LATERAL QUALIFY RETURNING")
_TABLE_HINTS = keywords("NOLOCK TABLOCK TABLOCKX HOLDLOCK ROWLOCK UPDLOCK PAGLOCK SERIALIZABLE KEEPIDENTITY")


def top_of_write(cursor: Cursor) -> Tokens | None:
    if cursor.peek(-1).key not in WRITES or not cursor.accept("TOP", "("):
        return None
    cursor.at -= 1
    cursor.group()
    cursor.accept("PERCENT")
    return []


def compound_assignment(cursor: Cursor) -> Tokens | None:
    """`a += b` is `a = a + b`."""
    if cursor.peek().key != "=" or cursor.peek().spaced or not cursor.peek(-1).is_name:
        return None
    start = cursor.at - (3 if cursor.peek(-2).key == "." else 1)
    target, operator = cursor.tokens[start : cursor.at], cursor.take()
    return [cursor.take(), *target, operator]


def xml_namespaces(cursor: Cursor) -> Tokens | None:
    if not cursor.sees("WITH", "XMLNAMESPACES"):
        return None
    opener = cursor.take()
    cursor.take()
    cursor.group()
    return [opener] if cursor.accept(",") else []


def table_hints(cursor: Cursor) -> Tokens | None:
    if cursor.peek().key != "(" or cursor.peek(2).key not in _TABLE_HINTS:
        return None
    cursor.take()
    return cursor.group()[:0]


def bare_table_hints(cursor: Cursor) -> Tokens | None:
    is_hint = cursor.peek().key in _TABLE_HINTS and cursor.peek(2).key in (")", ",") and cursor.peek(-1).is_name
    return cursor.group()[:0] if is_hint else None


def identity(cursor: Cursor) -> Tokens | None:
    """`IDENTITY(INT, 1, 1)` numbers the rows of a SELECT INTO."""
    line = cursor.take().line
    return words("NULL", line) if cursor.key == "(" and cursor.group() else None


def keyword_as_alias(cursor: Cursor) -> Tokens | None:
    """`lock` in `SELECT lock.id FROM locks lock`. T-SQL does not reserve it, and sqlglot does."""
    word = cursor.take()
    is_alias = any(token.key == word.key and after.key == "." for token, after in pairwise(cursor.tokens))
    return [replace(word, kind=Kind.QUOTED, text=f"[{word.text}]", key="")] if is_alias else None


def old_system_function(cursor: Cursor) -> Tokens | None:
    return [cursor.take()][:0] if cursor.peek(-1).key == "FROM" else None


def first_from_of_delete(cursor: Cursor) -> Tokens | None:
    """`DELETE FROM a FROM t a`."""
    is_doubled = cursor.peek(-1).key == "DELETE" and find(cursor.tokens, "FROM", start=cursor.at + 1) is not None
    return [cursor.take()][:0] if is_doubled else None


def bulk_rowset(cursor: Cursor) -> Tokens | None:
    """`OPENROWSET(BULK 'path', ...) WITH (...)` reads a file."""
    if not cursor.sees("OPENROWSET", "(", "BULK"):
        return None
    name, path = cursor.take(), next((token for token in cursor.group() if token.kind is Kind.STRING), None)
    if cursor.accept("WITH"):
        cursor.group()
    return [replace(name, text="read_bulk"), *words("(", name.line), path, *words(")", path.line)] if path else None

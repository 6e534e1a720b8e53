"""Repairs for Oracle's syntax, and for PL/SQL inside a statement."""

from msgspec.structs import replace

from lineage_pipeline.compiler.sql.tokens import Cursor, Kind, Tokens, words

_CURSOR_ATTRIBUTES = {"FOUND", "NOTFOUND", "ROWCOUNT", "ISOPEN", "BULK_ROWCOUNT"}


def cursor_attribute(cursor: Cursor) -> Tokens | None:
    if cursor.peek(1).key != "%" or cursor.peek(2).key not in _CURSOR_ATTRIBUTES:
        return None
    line = cursor.token.line
    cursor.at += 3
    return words("NULL", line)


def quoted_link(cursor: Cursor) -> Tokens | None:
    """`"Owls"@"aviary"` becomes one name, as `owls@aviary` is."""
    if cursor.token.kind is not Kind.QUOTED or not cursor.peek(2).is_name:
        return None
    table, _, link = cursor.take(), cursor.take(), cursor.take()
    return [replace(table, text=table.text[:-1] + "@" + link.text.strip('"') + '"')]


def trigger_row(cursor: Cursor) -> Tokens | None:
    if cursor.peek().key not in ("NEW", "OLD"):
        return None
    colon = cursor.take()
    return [replace(cursor.take(), spaced=colon.spaced)]


def member_of(cursor: Cursor) -> Tokens | None:
    """To lineage, a test of a collection is any comparison."""
    line = cursor.token.line
    cursor.accept("NOT")
    return words("=", line) if cursor.accept("MEMBER", "OF") or cursor.accept("SUBMULTISET", "OF") else None


def partitioned_join(cursor: Cursor) -> Tokens | None:
    """`t PARTITION BY (a) RIGHT JOIN u` only adds rows."""
    if not cursor.accept("PARTITION", "BY") or not cursor.group():
        return None
    return [] if cursor.key in ("LEFT", "RIGHT", "ON") else None


def delete_of_merge(cursor: Cursor) -> Tokens | None:
    """Oracle's `UPDATE SET ... DELETE WHERE c` is a branch of its own."""
    if cursor.tokens[0].key != "MERGE" or not cursor.accept("DELETE", "WHERE"):
        return None
    condition = cursor.until("WHEN", "LOG")
    return [*words("WHEN MATCHED AND", condition[0].line), *condition, *words("THEN DELETE", condition[-1].line)]


def set_after_subquery(cursor: Cursor) -> Tokens | None:
    """sqlglot would take this SET for the subquery's alias."""
    is_bare = cursor.peek(-1).key == ")" and [token.key for token in cursor.tokens[:2]] == ["UPDATE", "("]
    return [*words("changed", cursor.token.line), cursor.take()] if is_bare else None


def whole_record(cursor: Cursor) -> Tokens | None:
    """PL/SQL's `VALUES r` inserts the fields of a record."""
    if not cursor.peek().is_name:
        return None
    line, record = cursor.take().line, cursor.take()
    cursor.group()
    return [*words("SELECT", line), record, *words(". *", record.line)]

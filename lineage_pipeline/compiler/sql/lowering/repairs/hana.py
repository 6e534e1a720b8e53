"""Repairs for SAP HANA's table variables, and for its clauses that move no data."""

from msgspec.structs import replace

from lineage_pipeline.compiler.sql.tokens import Cursor, Kind, Tokens, keywords, split, words

REGULAR_EXPRESSIONS = keywords("SUBSTR_REGEXPR SUBSTRING_REGEXPR REPLACE_REGEXPR LOCATE_REGEXPR OCCURRENCES_REGEXPR")
_BETWEEN_ARGUMENTS = ("START", "AFTER", "FLAG", "IN", "WITH", "FROM", "OCCURRENCE", "GROUP", "ALL")


def qualifying_variable(cursor: Cursor) -> Tokens | None:
    """In `:lt.a`, the table variable is the name of an input."""
    if not cursor.peek().is_name or cursor.peek(2).key != ".":
        return None
    colon = cursor.take()
    return [replace(cursor.take(), spaced=colon.spaced)]


def view_parameters(cursor: Cursor) -> Tokens | None:
    """`v (PLACEHOLDER."$$day$$" => :day)` and `v ('PLACEHOLDER' = ('$$day$$', '1'))` read the view."""
    return cursor.group()[:0] if cursor.peek().text.strip("'").upper() == "PLACEHOLDER" else None


def dummy(cursor: Cursor) -> Tokens | None:
    """The table of one row."""
    is_qualified = cursor.peek(-1).key == "." and cursor.peek(-2).key == "SYS"
    return words("DUAL", cursor.take().line) if is_qualified or cursor.peek(-1).key == "FROM" else None


def upsert_condition(cursor: Cursor) -> Tokens | None:
    """`UPSERT t VALUES (...) WHERE id = 1` picks the row to replace."""
    is_upsert = cursor.tokens[0].key in ("UPSERT", "REPLACE") and not any(t.key == "SELECT" for t in cursor.tokens)
    return cursor.rest()[:0] if is_upsert else None


def library_member(cursor: Cursor) -> Tokens | None:
    """`lib:split(a)`."""
    is_member = cursor.peek(-1).is_name and not cursor.token.spaced and cursor.peek(2).key == "("
    return words(".", cursor.take().line) if is_member else None


def system_variable(cursor: Cursor) -> Tokens | None:
    """`::SQL_ERROR_CODE` and `::ROWCOUNT`."""
    cursor.take()
    return words("NULL", cursor.take().line)


def flag(cursor: Cursor) -> Tokens | None:
    """`a LIKE_REGEXPR 'b' FLAG 'i'`."""
    if cursor.peek(-2).key != "LIKE_REGEXPR" or cursor.peek().kind is not Kind.STRING:
        return None
    cursor.at += 2
    return []


def regular_expression(cursor: Cursor) -> Tokens | None:
    """`REPLACE_REGEXPR('a+' IN b WITH c OCCURRENCE ALL)` has words between its arguments.

    Its name loses its key, so that only its arguments are repaired again.
    """
    function = replace(cursor.take(), key="")
    if not (arguments := split(cursor.group(), *_BETWEEN_ARGUMENTS)):
        return None
    listed = [token for argument in arguments for token in (*words(",", argument[0].line), *argument)]
    return [function, *words("(", function.line), *listed[1:], *words(")", listed[-1].line)]

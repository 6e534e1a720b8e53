"""Repairs for Teradata's abbreviated keywords, column attributes and intervals."""

from msgspec.structs import replace

from lineage_pipeline.compiler.sql.lowering.repairs.common import Repair
from lineage_pipeline.compiler.sql.tokens import Cursor, Kind, Tokens, find, keywords, words

_TERADATA_TYPES = keywords(
    "BYTEINT SMALLINT INT INTEGER BIGINT DECIMAL DEC FLOAT CHAR VARCHAR DATE TIME TIMESTAMP CASESPECIFIC CS UPPERCASE"
)
_BEFORE_BRACKETS = keywords("SELECT SEL VALUES IN AND OR WHERE ON WHEN THEN ELSE BY AS BETWEEN INDEX")


def spelled_out(word: str) -> Repair:
    def repair(cursor: Cursor) -> Tokens | None:
        if cursor.at and cursor.peek(-1).key in (".", ",", "AS") and word != "SELECT":
            return None
        return [replace(cursor.take(), text=word, key=word)]

    return repair


def interval_fields(cursor: Cursor) -> Tokens | None:
    """`(a - b) DAY(4) TO SECOND` says how to show the difference."""
    if cursor.peek(-1).key != ")" or cursor.peek().key not in ("(", "TO"):
        return None
    cursor.take()
    cursor.group()
    if cursor.accept("TO"):
        cursor.take()
        cursor.group()
    return []


def attributes(cursor: Cursor) -> Tokens | None:
    """Teradata's `a (FORMAT '9(4)')` and `a (INTEGER)` convert a value, and `a (NAMED b)` names it."""
    before, first, second = cursor.peek(-1), cursor.peek().key, cursor.peek(2)
    is_value = before.key not in _BEFORE_BRACKETS and (before.key == ")" or before.kind is not Kind.SYMBOL)
    if first in ("FORMAT", "TITLE"):
        is_attribute = second.kind is Kind.STRING
    else:
        is_attribute = first == "NAMED" or (
            first in _TERADATA_TYPES and cursor.token.spaced and second.key in ("(", ")", ",")
        )
    if not (is_value and is_attribute and second.kind is not Kind.BATCH):
        return None
    inside = cursor.group()
    named = find(inside, "NAMED")
    return [] if named is None else [*words("AS", inside[named].line), *inside[named + 1 : named + 2]]

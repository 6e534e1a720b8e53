"""Reduces a statement to its shape, without the literals and comments that may hold users' values."""

import re
from collections.abc import Callable
from typing import TypeVar, cast

from lineage_pipeline.core.text.source_text import SourceText

Statement = TypeVar("Statement", bound=str)

_COMMENT = r"(?P<comment>--[^\n]*|/\*.*?(?:\*/|\Z))"
_ESCAPED = r"'(?:[^'\\]|''|\\.)*+'?"
_NUMBER = r"(?<![\w$.])[-$]?\d[\w.]*"
_MYSQL_LITERALS = re.compile(
    rf"""{_COMMENT}|(?P<name>`[^`]*`)|(?:\b[NnXxBb])?{_ESCAPED}|"(?:[^"\\]|\\.)*+"?|{_NUMBER}""", re.DOTALL
)
_LITERALS = re.compile(
    rf"""{_COMMENT}|(?P<name>`[^`]*`|"[^"]*")|\b[Ee]{_ESCAPED}|(?:\b[NnXxBb])?'(?:[^']|'')*+'?|"""
    rf"(?P<tag>\$(?!\d)\w*\$).*?(?:(?P=tag)|\Z)|{_NUMBER}",
    re.DOTALL,
)
_LISTS = re.compile(r"\?(?:\s*,\s*\?)++(?=\s*\))")
_LATER_ROWS = re.compile(r"(?i)(?<=values)\s*\([^()]*\)(?P<later>(?:\s*,\s*\([^()]*\))+)")
_DOUBLE_QUOTED = re.compile(r'"[^"]*"')
# A run of blanks that is more than one space, or stands at an end.
_SPARE_BLANKS = re.compile(r"(?P<at_an_end>^\s+|[\s;]++$)|\s{2,}|[^\S ]")
_TABLE = re.compile(
    r"(?i)\b(?:into|update|table|view|from|call|copy|truncate(?! table))\s+(?:if not exists\s+)?(?!\()([\w.\"`\[\]]+)"
)
_JOINED = re.compile(r"\b(?:join|using)\s+([\w.\"`\[\]]+)")


def shape_of(statement: Statement, *, is_mysql: bool = False) -> Statement:
    """A `SourceText` keeps its places, which takes longer."""
    literals = _MYSQL_LITERALS if is_mysql else _LITERALS
    shape = _replaced(statement, literals, lambda found: " " if found["comment"] else found["name"] or "?")
    shape = _replaced(shape, _SPARE_BLANKS, lambda found: "" if found["at_an_end"] else " ")
    return _replaced(shape, _LATER_ROWS, lambda found: "", "later")


def without_quoted_values(message: Statement) -> Statement:
    """In an application's message, double quotes may hold a value."""
    return _replaced(message, _DOUBLE_QUOTED, lambda found: found[0] if found[0][1:-1].isidentifier() else "?")


def _replaced(
    text: Statement, pattern: re.Pattern[str], new: Callable[[re.Match[str]], str], last_group: str | int = 0
) -> Statement:
    """With each match replaced, from the start of `last_group` on."""
    if not isinstance(text, SourceText):
        return cast(
            Statement, pattern.sub(lambda found: text[found.start() : found.start(last_group)] + new(found), text)
        )
    results = ((found, new(found)) for found in pattern.finditer(text))
    return text.substituted((*found.span(last_group), value) for found, value in results if value != found[0])


def key_of(shape: str) -> str:
    """The same for shapes that differ only in case, or in the length of a list."""
    return _LISTS.sub("?", shape).lower()


def footprint_of(shape: str) -> tuple[str, ...]:
    """Its verb and all its tables."""
    lowered = shape.lower()
    return lowered.split()[0], *sorted({*_TABLE.findall(lowered), *_JOINED.findall(lowered)})


def name_of(shape: str) -> str:
    """Its verb and its first table. Empty where it has no table."""
    table = _TABLE.search(shape)
    return re.sub(r"[^\w. ]", "", f"{shape.split()[0]} {table[1]}").lower() if table else ""

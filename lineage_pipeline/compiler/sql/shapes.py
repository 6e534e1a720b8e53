"""A statement without its literals and comments, which hold users' values."""

import re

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
_ROWS = re.compile(r"(?i)(?<=values)\s*(\([^()]*\))(?:\s*,\s*\([^()]*\))+")
_TABLE = re.compile(
    r"(?i)\b(?:into|update|table|view|from|call|copy|truncate(?! table))\s+(?:if not exists\s+)?(?!\()([\w.\"`\[\]]+)"
)
_JOINED = re.compile(r"\b(?:join|using)\s+([\w.\"`\[\]]+)")


def shape_of(statement: str, *, is_mysql: bool = False) -> str:
    bare = (_MYSQL_LITERALS if is_mysql else _LITERALS).sub(
        lambda found: " " if found["comment"] else found["name"] or "?", statement
    )
    return _ROWS.sub(r" \1", " ".join(bare.split())).rstrip("; ")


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

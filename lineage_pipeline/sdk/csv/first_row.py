"""Decides whether a file's first row is a header. A row of data must never be published as column names."""

import re
from collections.abc import Sequence

from lineage_pipeline.core.redaction.personal import is_like_a_password, is_personal_value, is_sensitive

_LONGEST_NAME = 128
_ABBREVIATION = 3
_TYPED = re.compile(r"[-+$€£]?[\d.,:/ TZ+-]+%?|\S+@\S+\.\S+|\w+://.*|0x[\da-f]+|true|false|null", re.IGNORECASE)
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_COLUMN_WORD = re.compile(
    r"(?:id|key|code|name|type|kind|status|state|date|time|day|month|year|value|amount|count|total|number|num|no|flag|"
    r"description|desc|label|title|category|group|class|level|source|target|table|column|field|schema|url|path|file|"
    r"country|city|region|county|address|text|note|comment|unit|price|rate|score|version|term|concept|model)s?",
    re.IGNORECASE,
)
_SNAKE_CASE = re.compile(r"[a-z]+(?:_[a-z]+)+|[A-Z]+(?:_[A-Z]+)+")


def is_data(cell: str) -> bool:
    """No column is called so."""
    is_password = is_like_a_password(cell) and not cell.isidentifier()
    return bool(_TYPED.fullmatch(cell)) or len(cell) > _LONGEST_NAME or is_personal_value(cell) or is_password


def is_header(cells: Sequence[str], rows: Sequence[Sequence[str]]) -> bool:
    """It stands over numbers or dates, has words that columns have, or is written otherwise than all rows below."""
    columns = {
        cell: [value for row in rows if at < len(row) and (value := row[at].strip())]
        for at, cell in enumerate(cells)
        if cell
    }
    if any(values and all(map(_TYPED.fullmatch, values)) for values in columns.values()):
        return True
    if _half([cell in values for cell, values in columns.items()]):
        return False
    if _half([_is_usual(cell) for cell in columns]):
        return True
    if not rows:
        # Plain words alone, as in `admin,swordfish`, may be the file's one row of data.
        has_a_name = any(_is_usual(cell) or _SNAKE_CASE.fullmatch(cell) for cell in columns)
        are_words = all(cell.isidentifier() and not is_like_a_password(cell) for cell in columns)
        return are_words and (has_a_name or all(len(cell) <= _ABBREVIATION for cell in columns))
    in_snake_case = [bool(_SNAKE_CASE.fullmatch(cell)) and "_" not in "".join(below) for cell, below in columns.items()]
    is_one_case = all(map(str.islower, columns)) or all(map(str.isupper, columns))
    stands_out = is_one_case and all(_is_capitalised(value) for values in columns.values() for value in values)
    return len(rows) > 1 and (_half(in_snake_case) or stands_out)


def _half(signs: Sequence[bool]) -> bool:
    return sum(signs) * 2 >= len(signs)


def _is_usual(cell: str) -> bool:
    words = _WORD.findall(cell)
    return bool(words) and (bool(_COLUMN_WORD.fullmatch(words[-1])) or (len(words) < 4 and is_sensitive(cell)))


def _is_capitalised(value: str) -> bool:
    return value[0].isupper() and not value.isupper()

"""Lays large data out so that it compresses well and a browser parses it quickly. `packed.js` reads it.

A table is kept by field rather than by row. A field of plain references holds each one's step from the one before,
and all strings are one text with their lengths.
"""

from collections.abc import Sequence
from itertools import chain
from operator import itemgetter, sub
from typing import Any

_NOTHING = -1


def packed(views: dict[str, Any]) -> dict[str, Any]:
    tables = {name: _by_field(**table) for name, table in views["tables"].items()}
    strings = {"text": "".join(views["strings"]), "lengths": list(map(_length_in_javascript, views["strings"]))}
    return views | {"tables": tables, "strings": strings}


def _by_field(fields: dict[str, str], rows: Sequence[Sequence[Any]]) -> dict[str, Any]:
    columns = [_column(list(map(itemgetter(at), rows)), refers_to) for at, refers_to in enumerate(fields.values())]
    return {"fields": fields, "columns": columns}


def _column(cells: list[Any], refers_to: str) -> dict[str, list[Any]]:
    if refers_to == "value" or not cells or isinstance(cells[0], list):
        return {"cells": cells}
    if None in cells:
        cells = [_NOTHING if cell is None else cell for cell in cells]
    return {"steps": list(map(sub, cells, chain([0], cells)))}


def _length_in_javascript(text: str) -> int:
    return len(text) if text.isascii() else len(text.encode("utf-16-le")) // 2

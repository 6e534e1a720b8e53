"""Power Query and DAX that a service gave, as they may be stored until they are read.

Most of their strings are names of columns, so only those that are sure to be data are masked.
"""

import re
from collections.abc import Iterator
from typing import Any

from lineage_pipeline.sdk.datasets.queries import is_sql
from lineage_pipeline.sdk.redaction import is_personal_value, is_sensitive
from lineage_pipeline.sdk.sql.dialects import dialect_named
from lineage_pipeline.sdk.sql.literals import SOME_NUMBER, Edit, edited, mark_data

_TOKEN = re.compile(
    r"""(?P<comment>(?://|--)[^\n]*|/\*.*?\*/)|(?P<name>\#"[^"]*"|'[^'\n]*'|\[[\w ]+\])|(?P<string>"(?:[^"]|"")*+")|"""
    r"""(?P<function>[\w.#]+)\s*\(|(?P<word>[^\W\d][\w.]*)|(?P<number>\d[\d.]*)|(?P<symbol>\S)""",
    re.DOTALL,
)
# How many braces deep the values stand among these functions' arguments.
_ROW_DEPTHS = {"#table": 2, "table.fromrows": 2, "datatable": 2, "table.fromrecords": 1, "binary.fromtext": 0}


def model_without_data(value: Any, key: str = "") -> Any:
    """A model in the layout of a .bim file, with the data taken out of each expression."""
    if key in ("expression", "filterExpression") and value:
        return without_data("\n".join(value)).split("\n") if isinstance(value, list) else without_data(value)
    if isinstance(value, dict):
        return {name: model_without_data(inner, name) for name, inner in value.items()}
    return [model_without_data(inner) for inner in value] if isinstance(value, list) else value


def dataflow_without_data(exported: Any) -> Any:
    """Only what is read of an export. The rest has the signed addresses of its stored rows."""
    entities = [
        {key: entity[key] for key in ("$type", "name", "attributes") if key in entity}
        for entity in exported.get("entities", ())
    ]
    return {"pbi:mashup": {"document": without_data(exported["pbi:mashup"]["document"])}, "entities": entities}


def without_data(code: str) -> str:
    return edited(code, list(_edits(code)))


def _edits(code: str) -> Iterator[Edit]:
    calls: list[tuple[str, int]] = []  # Each open bracket's function, with the braces that were open before it.
    braces, is_compared = 0, False
    for token in _TOKEN.finditer(code):
        text, kind = token[0], token.lastgroup
        if kind == "comment":
            yield Edit(*token.span(), "")
        elif kind == "function" or text == "(":
            calls.append(((token["function"] or "").lower(), braces))
        elif text == ")":
            del calls[-1:]
        elif text in "{}":
            braces += 1 if text == "{" else -1
        elif kind in ("string", "number"):
            in_row = any(braces - outer >= _ROW_DEPTHS[name] for name, outer in calls[-2:] if name in _ROW_DEPTHS)
            if kind == "number":
                yield from [Edit(*token.span(), SOME_NUMBER)] if (in_row or is_compared) and len(text) > 2 else []
            elif is_sql(text[1:-1]):
                yield from _in_sql(token)
            elif in_row or is_compared or (is_personal_value(text) and not {"/", "\\"} & set(text)):
                yield Edit(token.start() + 1, token.end() - 1)
        if kind == "name":
            is_compared = text[0] == "[" and is_sensitive(text)
        elif text not in ("=", "<", ">"):
            is_compared = False


def _in_sql(string: re.Match[str]) -> Iterator[Edit]:
    """`#(lf)` ends a comment, so it becomes a line break of the same length."""
    sql = string[0][1:-1].replace("#(lf)", "\n    ").replace('""', '" ')
    offset = string.start() + 1
    for start, end, new in mark_data(sql, dialect_named("tsql"), commands=False, depth=1, is_cautious=True).edits:
        if '"' not in sql[start:end]:
            yield Edit(offset + start, offset + end, new)

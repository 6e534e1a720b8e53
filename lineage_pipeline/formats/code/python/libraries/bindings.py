"""Rows that a loop stores one by one, as `execute("INSERT INTO t (a, b) VALUES (%s, %s)", (row[0], row["b"]))`."""

import re
from itertools import islice

from lineage_pipeline.formats.code.python.frames.columns import formula_of, with_remarks
from lineage_pipeline.formats.code.python.frames.storage import exact_frame
from lineage_pipeline.formats.code.python.values import Call, Unknown, Value
from lineage_pipeline.sdk.frames.formulas import Formula, column, computed
from lineage_pipeline.sdk.model import Role
from lineage_pipeline.sdk.recording.recorder import Frame
from lineage_pipeline.sdk.text import Text

_VALUES = re.compile(r"\bvalues\s*\(", re.IGNORECASE)
_TOKEN = re.compile(r"'[^']*'|--.*|%s|[?()\[\],]")
_ROWS = ("fetchall", "fetchmany", "get_records", "execute", "cursor", "collect", "rows", "xcom")
_NO_FIELDS = ("Index", "shape", "cursor_description")


def bound_row(statement: Text, values: Value, call: Call) -> Frame | None:
    """The row that the statement inserts, if its placeholders take these values in order."""
    places = _places(statement)
    values = [values] if _field(values) else values  # pyodbc takes a lone value without a tuple.
    if not places or not isinstance(values, list) or len(values) < sum(count for count, _ in places):
        return None
    fields = [_field(value) for value in values]
    widths: dict[Frame, int] = {}
    for frame, key in filter(None, fields):
        widths[frame] = max(widths.get(frame, 0), key + 1 if isinstance(key, int) else 0)
    numbered = {
        frame: call.relational.renamed_in_order(frame, [f"field {n}" for n in range(width)])
        for frame, width in widths.items()
        if width
    }

    def formula(value: Value, field: tuple[Frame, int | Text] | None) -> Formula:
        if field is None:
            return formula_of(value, call)
        frame, key = field
        return (
            column(f"field {key}", call.place, numbered[frame])
            if isinstance(key, int)
            else column(key, call.place, frame)
        )

    given, formulas = iter(map(formula, values, fields)), []
    for number, (count, code) in enumerate(places, 1):
        parts = list(islice(given, count))
        value = parts[0] if code in ("%s", "?") else computed(code, (Role.TRANSFORMATION, parts))
        formulas.append(value.named(f"value {number}"))
    return with_remarks(call.relational.select(None, formulas), formulas, call)


def _places(statement: str) -> list[tuple[int, str]]:
    """For each item of its one row of VALUES, how many placeholders it has, and its code."""
    opening = _VALUES.search(statement)
    if opening is None or re.search(r"%s|\?", statement[: opening.start()]):
        return []
    places, start, count, depth = [], opening.end(), 0, 0
    for token in _TOKEN.finditer(statement, start):
        count += token[0] in ("%s", "?")
        depth += (token[0] in ("(", "[")) - (token[0] in (")", "]"))
        if depth < 0 or (depth == 0 and token[0] == ","):
            places.append((count, statement[start : token.start()].strip()))
            start, count = token.end(), 0
        if depth < 0:
            return [] if statement[start:].lstrip().startswith(",") else places
    return []


def named_field(value: Unknown, at: Call) -> Value:
    """`row.amount` is `row["amount"]` in the rows of `itertuples`, Spark's `collect` and pyodbc. Else None."""
    row = value.parent
    if row is None or (frame := _frame_of(row)) is None or value.name.startswith("_") or value.name in _NO_FIELDS:
        return None
    name = at.written(value.name)
    at.relational.mention(frame, [column(name, at.place, frame)])
    return row.item(name, at)


def _frame_of(row: Unknown) -> Frame | None:
    """That of which a loop has taken this row."""
    return exact_frame(row.parent) if row.name == "element" and row.parent and row.parent.name in _ROWS else None


def _field(value: Value) -> tuple[Frame, int | Text] | None:
    """Of `row[key]`, where the row is one of a query's."""
    if not isinstance(value, Unknown) or value.name != "__getitem__" or not value.called or not value.parent:
        return None
    key, frame = value.called.get(0), _frame_of(value.parent)
    return (frame, key) if frame and (isinstance(key, Text) or (type(key) is int and 0 <= key < 2000)) else None

"""Rows that a loop stores one by one, as `execute("INSERT INTO t (a, b) VALUES (%s, %s)", (row[0], row["b"]))`."""

import re

from lineage_pipeline.formats.program.formulas import Formula, column
from lineage_pipeline.formats.program.recorder import Frame
from lineage_pipeline.formats.program.text import Text
from lineage_pipeline.formats.python.frames.columns import formula_of, with_remarks
from lineage_pipeline.formats.python.frames.storage import exact_frame
from lineage_pipeline.formats.python.values import Call, Unknown, Value

_ONLY_PLACEHOLDERS = re.compile(r"\bvalues\s*\(((?:\s*(?:%s|\?)\s*,?)++)\)", re.IGNORECASE)
_PLACEHOLDER = re.compile(r"%s|\?")
_ROWS = ("fetchall", "fetchmany", "get_records", "execute", "cursor", "collect", "rows")


def bound_row(statement: Text, values: Value, call: Call) -> Frame | None:
    """The row that the statement inserts, if each value has a placeholder of its own and no other is used."""
    found = _ONLY_PLACEHOLDERS.search(statement)
    if not found or not isinstance(values, list):
        return None
    if not len(values) == len(_PLACEHOLDER.findall(found[1])) == len(_PLACEHOLDER.findall(statement)):
        return None
    fields = [_field(each) for each in values]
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

    formulas = [formula(*pair).named(f"value {n}") for n, pair in enumerate(zip(values, fields, strict=True), 1)]
    return with_remarks(call.relational.select(None, formulas), formulas, call)


def _field(value: Value) -> tuple[Frame, int | Text] | None:
    """Of `row[key]`, where the row is one of a query's."""
    if not isinstance(value, Unknown) or value.name != "__getitem__" or not value.called or not value.parent:
        return None
    key, row = value.called.get(0), value.parent
    frame = exact_frame(row.parent) if row.name == "element" and row.parent and row.parent.name in _ROWS else None
    return (frame, key) if frame and (isinstance(key, Text) or (type(key) is int and 0 <= key < 2000)) else None

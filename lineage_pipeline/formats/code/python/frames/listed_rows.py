"""Keeps the rows of a frame that code spells out, since a loop over them may name tables."""

from lineage_pipeline.formats.code.python.values import Call, Unknown, Value
from lineage_pipeline.sdk.recording.recorder import Frame
from lineage_pipeline.sdk.text import Text

_MOST_ROWS = 500


class _ListedRows(dict[Frame, list[dict[Value, Value]]]):
    pass


def note_listed_rows(frame: Frame, data: Value, names: list[Text] | None, at: Call) -> None:
    """`data` may be a list of tuples, of dicts or of `Row(...)`."""
    rows = [_fields(row, names) for row in data] if isinstance(data, list) and len(data) <= _MOST_ROWS else []
    if rows and all(rows):
        at.machine.state(_ListedRows)[frame] = rows


def listed_rows(frame: Frame, at: Call) -> list[dict[Value, Value]] | None:
    return at.machine.state(_ListedRows).get(frame)


def _fields(row: Value, names: list[Text] | None) -> dict[Value, Value]:
    if isinstance(row, Unknown) and row.name == "Row" and row.called:
        row = dict(row.called.kwargs)
    if isinstance(row, list) and names:
        row = dict(zip(names, row, strict=False))
    is_spelled = isinstance(row, dict) and all(value is None or isinstance(value, Text | int) for value in row.values())
    return row if is_spelled else {}

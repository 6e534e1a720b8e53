"""Reads a CSV file of the tree that lists tables or jobs, so that a loop over its rows yields each."""

import csv
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from lineage_pipeline.formats.code.python.libraries import dataframes
from lineage_pipeline.formats.code.python.libraries.definitions import PIPELINE_WORD, may_list_tables, note_definitions
from lineage_pipeline.formats.code.python.values import MISSING, Call, CompleteList, Thing, Unknown, Value
from lineage_pipeline.sdk.datasets.queries import file_text
from lineage_pipeline.sdk.files.paths import code_file
from lineage_pipeline.sdk.text import CONSTANT_ELSEWHERE, Text

_HEADER = re.compile(PIPELINE_WORD, re.IGNORECASE)


def rule(callee: Unknown, call: Call) -> Value:
    path = callee.path
    if path not in ("csv.DictReader", "csv.reader", "pandas.read_csv"):
        return MISSING
    given = call.get(0, "f", "filepath_or_buffer")
    written = given.path_text if isinstance(given, Unknown) else given
    if not isinstance(written, Text) or (rows := _rows(written, call)) is None:
        return MISSING
    file, (header, *others) = rows
    records: list[Value] = [_record(header, row, call) for row in others]
    if path == "pandas.read_csv":
        return _Table(file, records, partial(dataframes.rule, callee, call))
    note_definitions(file, len(records), call)
    return CompleteList(records if path == "csv.DictReader" else (list(row.values()) for row in records))


def _rows(written: Text, call: Call) -> tuple[str, list[list[Text]]] | None:
    file = code_file(call.recorder, written, call.place) if may_list_tables(written) else None
    if file is None or (text := file_text(call.recorder, file)) is None:
        return None
    delimiter = call.get(None, "delimiter", "sep")
    lines = text.weakened(CONSTANT_ELSEWHERE).lines()
    reader = csv.reader(lines, delimiter=str(delimiter) if isinstance(delimiter, Text) and len(delimiter) == 1 else ",")
    rows: list[list[Text]] = []
    try:
        for cells in filter(None, reader):
            if not rows and not any(_HEADER.fullmatch(cell.strip()) for cell in cells):
                return None
            rows.append(_placed(cells, lines[reader.line_num - 1]))
    except csv.Error:
        return None
    return (file, rows) if rows[1:] else None


def _placed(cells: list[str], line: Text) -> list[Text]:
    placed, position = [], 0
    for cell in cells:
        placed.append(line.part(position).changed(cell))
        position = max(line.find(cell, position), position) + len(cell)
    return placed


def _record(header: list[Text], row: list[Text], call: Call) -> dict[Value, Value]:
    record: dict[Value, Value] = {}
    for name, cell in zip(header, row, strict=False):
        call.machine.store(record, name, cell)
    return record


@dataclass(eq=False)
class _Table(Thing):
    """A pandas frame of such a file. It gives its rows to a loop, and is an ordinary frame in any other use."""

    file: str
    records: list[Value]
    read: Callable[[], Value]

    def method(self, name: str, call: Call) -> Value:
        if name in ("fillna", "dropna", "copy", "astype", "reset_index", "drop_duplicates"):
            return self
        if name not in ("iterrows", "itertuples") and (name, call.get(0, "orient")) != ("to_dict", "records"):
            return call.machine.method(self.read(), name, call)
        note_definitions(self.file, len(self.records), call)
        return CompleteList(map(list, enumerate(self.records)) if name == "iterrows" else self.records)

"""A CSV file states its own columns, in its header. Its rows are never kept."""

import csv
import io
import re
from itertools import pairwise

from lineage_pipeline.identity.engines import GENERIC
from lineage_pipeline.model.nodes import Column, DatasetKind
from lineage_pipeline.model.settings import ReadOptions
from lineage_pipeline.plan.facts import FileFacts, Unit
from lineage_pipeline.plan.steps import Body, Define
from lineage_pipeline.redaction import mask

_SAMPLE = 64_000
_MOST_TITLE_LINES = 10
_LONGEST_NAME = 128
_DELIMITERS = ",;\t|"
_DATA = re.compile(r"[-+$€£]?[\d.,:/ TZ+-]+%?|\S+@\S+\.\S+|\w+://.*|true|false|null", re.IGNORECASE)


def extract(text: str, options: ReadOptions) -> FileFacts:
    line, names = header(text)
    columns = tuple(Column(mask(name)) for name in names)
    step = Define(line, None, DatasetKind.FILE, columns, complete=bool(columns))
    return FileFacts((Unit("declaration", Body(GENERIC, (step,)).encode()),))


def header(text: str) -> tuple[int, list[str]]:
    """The first row that is as wide as the rows after it, unless it looks like data. Titles may stand above it."""
    rows = max((_rows(text[:_SAMPLE], delimiter) for delimiter in _DELIMITERS), key=_width)
    width = _width(rows)
    for (line, row), (_, below) in zip(rows[:_MOST_TITLE_LINES], [*rows[1:], (0, [])], strict=False):
        cells = [" ".join(cell.split()) for cell in row]
        is_title = width > 2 and sum(map(bool, cells)) == 1
        if len(cells) < width or is_title or _groups(cells, below) or cells[0].lower().startswith("sep="):
            continue
        while cells and not cells[-1]:
            cells.pop()
        names = [cell or f"_col{at}" for at, cell in enumerate(cells, 1)]
        is_data = any(_DATA.fullmatch(name) or len(name) > _LONGEST_NAME for name in names)
        return line, [] if is_data or len(set(names)) < len(names) else names
    return 1, []


def _groups(cells: list[str], below: list[str]) -> bool:
    """Merged cells over the real header leave blanks between their labels."""
    has_blanks = any(left and not cell and any(cells[at + 1 :]) for at, (left, cell) in enumerate(pairwise(cells), 1))
    return has_blanks and len(below) == len(cells) and all(cell.strip() and not _DATA.fullmatch(cell) for cell in below)


def _rows(text: str, delimiter: str) -> list[tuple[int, list[str]]]:
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    rows = []
    for row in reader:
        if any(cell.strip() for cell in row):
            rows.append((reader.line_num, row))
        if len(rows) > 2 * _MOST_TITLE_LINES:
            break
    return rows


def _width(rows: list[tuple[int, list[str]]]) -> int:
    """The commonest width, where a row of that width is among the first."""
    widths = [len(row) for _, row in rows]
    return max(widths, key=lambda width: (widths.count(width), width), default=0)

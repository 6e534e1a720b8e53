"""Splits unread code into words. If a table's name is not among them, that code cannot use the table by name."""

import re
import zlib

from lineage_pipeline.compiler.identity.holes import without_holes
from lineage_pipeline.core.model.nodes import Dataset, DatasetKind

# These are also found inside longer words, as in `dbWriteTable`, `SqlCommand` and `contains_pii`.
DATA_MARKS = frozenset({"select", "insert", "merge", "table", "sql", "jdbc", "odbc", "csv", "parquet"})
PII_MARK = "pii"
# Stands for the name of a table that the code puts together, and so need not spell.
HOLE_MARK = "{}"
MARKS = DATA_MARKS | {PII_MARK, HOLE_MARK}

_WORD = re.compile(r"[^\W\d]\w*")
# A placeholder, or the end of a string that more is added to, where SQL has a table: `FROM {t}`, `"FROM x_" + t`.
_BUILT_NAME = re.compile(
    r"""\b(?:from|join|into|update|table)[ \t]+[\w.`"\[\]]{0,200}(?:[$#]?\{|[$&%][\w(]|(?<=[ \t._])["'][ \t]*[+,.&|])"""
)


def words_of(text: str) -> set[str]:
    """`SELECT 1 FROM "HR".staff` gives select, from, hr and staff."""
    pieces = set(text.casefold().split())  # Most occur many times, and this is far quicker than the pattern.
    return set(_WORD.findall(" ".join(pieces)))


def checksum(word: str) -> int:
    """What is stored in place of a word that may be no name."""
    return zlib.crc32(word.casefold().encode(errors="replace"))


def marks_of(text: str) -> set[str]:
    folded = text.casefold()
    marks = {mark for mark in MARKS - {HOLE_MARK} if mark in folded}
    return marks | {HOLE_MARK} if marks & DATA_MARKS and _BUILT_NAME.search(folded) else marks


def base_words(dataset: Dataset) -> set[str]:
    """What any code that names it must spell: `staff` of `hr.staff`, `pay` and `csv` of `/in/pay.csv`."""
    name = without_holes(dataset.id.name)
    parts = name.split("." if dataset.kind in (DatasetKind.TABLE, DatasetKind.VIEW) else "/")
    return next(filter(None, map(words_of, reversed(parts))), set())

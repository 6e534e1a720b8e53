"""Follows the rows that a client saves: after `SPOOL file` or `\\o file`, each query writes to that file."""

import re

from lineage_pipeline.compiler.sql.reading import Reading
from lineage_pipeline.core.plan.query import Change, Write, WriteMode
from lineage_pipeline.core.plan.steps import Include, Run, Step

# Each lasts until the next.
REDIRECTS = frozenset({"\\o", "\\out", ".output", "spool", "!spool", ":out"})
_NO_EXPORT = re.compile(r"^(?:off|out|stdout|stderr|/dev/null)$|\.(?:log|lst)$|^\{\w*log\w*\}$|\blogs?/", re.IGNORECASE)
_NO_DATA_FILE = re.compile(r"^\||\.sql$", re.IGNORECASE)


def is_export(path: str) -> bool:
    return bool(path) and not _NO_EXPORT.search(path)


def redirect(command: str, path: str, line: int, reading: Reading) -> list[Step]:
    """Rows that are piped to a program, or that make a script, are a gap."""
    reading.file.saves_rows_to = None
    if _NO_DATA_FILE.search(path):
        return reading.not_followed(line, command)
    if is_export(path):
        reading.file.saves_rows_to = reading.location(path, line)
    return []


def with_rows_saved(steps: list[Step], reading: Reading) -> list[Step]:
    """The steps of one statement at the script's top level."""
    if (file := reading.file.saves_rows_to) is None or not steps:
        return steps
    if isinstance(last := steps[-1], Run) and last.returns and not isinstance(last.plan, Change):
        return [*steps[:-1], Run(last.line, Change((Write(file, WriteMode.OVERWRITE, last.plan),)))]
    if isinstance(last, Include):
        return [*steps, *reading.not_followed(file.line, "saving the rows of another script")]
    return steps

"""Quotes the SQL that a settings file holds, and none of the settings that share its lines."""

from collections.abc import Iterable, Iterator
from itertools import pairwise

from lineage_pipeline.sdk.recording.quoted import Quoted
from lineage_pipeline.sdk.recording.recorder import Recorder
from lineage_pipeline.sdk.text import Text


def quote_only(recorder: Recorder, statements: Iterable[Text]) -> None:
    """Makes these the text that evidence quotes."""
    lines = [piece for statement in statements for line in statement.lines() for piece in _unfolded(line)]
    recorder.builder.quote("", Quoted.of_code(lines))


def _unfolded(line: Text) -> Iterator[Text]:
    """YAML and INI fold many lines into one, which is cut apart again, but never inside a string or a comment."""
    start = 0
    for (blank_at, blank), (offset, span) in pairwise(line.runs):
        is_fold = line[blank_at:offset].isspace() and span.verbatim and blank.line < blank.end_line == span.line
        if is_fold and not _is_open(line[start:offset]):
            yield line.part(start, offset)
            start = offset
    yield line.part(start)


def _is_open(code: str) -> bool:
    return bool(code.count("'") % 2 or code.count('"') % 2) or "--" in code

"""Text edits that replace data with a mask, and keep the line numbers."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from lineage_pipeline.core.redaction import MASK
from lineage_pipeline.core.text.source_text import Replacement

# `***` would not parse in a number's place, so this stands there until it is shown. It is valid as bits and hex.
SOME_NUMBER = "10110100101101001011"
_LINE_BREAK = re.compile(r"[\r\n]")


class Edit(NamedTuple):
    """Replaces `text[start:end]` with `new`."""

    start: int
    end: int
    new: str = MASK


def edited(text: str, edits: Sequence[Edit], offset: int = 0) -> str:
    """Line breaks stay, so that lines keep their numbers. The edits count from `offset` before `text`."""
    if len(edits) == 1 and "\n" not in text and "\r" not in text:  # as for most tokens
        return text[: edits[0].start - offset] + edits[0].new + text[edits[0].end - offset :]
    pieces, position = list[str](), 0
    for start, end, new in replacements(text, edits, offset):
        pieces += text[position:start], new
        position = end
    return "".join([*pieces, text[position:]])


def replacements(text: str, edits: Sequence[Edit], offset: int = 0) -> Iterator[Replacement]:
    """The edits in order, each with the line breaks that it replaces. One that starts inside another is left out."""
    position = 0
    for start, end, new in sorted(edits, key=lambda edit: (edit.start, -edit.end)):
        if start - offset >= position:
            position = end - offset
            yield start - offset, position, new + "".join(_LINE_BREAK.findall(text, start - offset, position))


def readable(text: str) -> str:
    """Withheld numbers as people see them."""
    return text.replace(SOME_NUMBER, MASK)

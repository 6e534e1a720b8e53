"""The pieces of a file that are kept: cited lines, a job's SQL, and its description."""

import re
from collections.abc import Callable, Iterable, Mapping

from lineage_pipeline.core.redaction import mask
from lineage_pipeline.core.redaction.prose import is_prose, masked_prose

_LONGEST_SNIPPET = 240
_LONGEST_SQL = 60_000
_LONGEST_DESCRIPTION = 1_000
_CUT = "\n-- (cut short)"
_OPENING_COMMENT = re.compile(r"\s*(?:(?P<lines>(?:--[^\n]*\n)+)|/\*(?P<block>.*?)\*/)", re.DOTALL)
_DECORATION = re.compile(r"^[\s*=#/-]+|[\s*=#-]+$")

Span = tuple[int, int]


class Quoter:
    """`shown` gives each of `count` lines, from 0, without data and secrets. Comments are found in the `original`.

    Where the text is only the code in a file, `text_lines` give each line of the file its line in the text.
    """

    def __init__(
        self, shown: Callable[[int], str], count: int, original: str = "", text_lines: Mapping[int, int] | None = None
    ) -> None:
        self._shown = shown
        self._count = count
        self._original = original.split("\n")
        self._text_lines = text_lines

    def snippet(self, line: int) -> str:
        at = self._in_text(line)
        return _snippet(self._shown(at - 1)) if 0 < at <= self._count else ""

    def statements(self, spans: Iterable[Span]) -> str | None:
        ends = ((self._in_text(first), min(self._in_text(last), self._count)) for first, last in spans)
        numbers = sorted({number for first, last in ends if first for number in range(first, last + 1)})
        text = "\n".join(filter(None, (self._shown(number - 1).rstrip() for number in numbers)))
        return (text if len(text) <= _LONGEST_SQL else _cut(text, _LONGEST_SQL) + _CUT) or None

    def opening_comment(self) -> str | None:
        found = _OPENING_COMMENT.match("\n".join(self._original[:60]))
        return _prose(found["lines"] or found["block"]) if found else None

    def comment_above(self, line: int) -> str | None:
        first = min(line - 1, len(self._original))
        while first > 0 and self._original[first - 1].lstrip().startswith("--"):
            first -= 1
        return _prose("\n".join(self._original[first : line - 1]))

    def _in_text(self, line: int) -> int:
        return line if self._text_lines is None else self._text_lines.get(line, 0)


def _snippet(line: str) -> str:
    text = line.strip()
    return text if len(text) <= _LONGEST_SNIPPET else _cut(text, _LONGEST_SNIPPET) + " …"


def _prose(comment: str) -> str | None:
    lines = (_DECORATION.sub("", line[:_LONGEST_DESCRIPTION]) for line in mask(comment).split("\n"))
    text = "\n".join(filter(None, lines))
    return (
        _cut(masked_prose(text[: 2 * _LONGEST_DESCRIPTION]), _LONGEST_DESCRIPTION) if text and is_prose(text) else None
    )


def _cut(text: str, length: int) -> str:
    return text[:length].rstrip()

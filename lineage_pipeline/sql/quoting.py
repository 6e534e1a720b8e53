"""The pieces of a masked file that are kept: cited lines, a job's SQL, and its description."""

import re
from collections.abc import Iterable, Sequence

_LONGEST_SNIPPET = 240
_LONGEST_SQL = 60_000
_LONGEST_DESCRIPTION = 1_000
_CUT = "\n-- (cut short)"
_OPENING_COMMENT = re.compile(r"\s*(?:(?P<lines>(?:--[^\n]*\n)+)|/\*(?P<block>.*?)\*/)", re.DOTALL)
_NOT_PROSE = re.compile(
    r"copyright|licen[sc]e|;\s*$|\bselect\b.*\bfrom\b|^[+!]|^(?:noqa|sqlfluff|liquibase)", re.I | re.M
)
_DECORATION = re.compile(r"^[\s*=#/-]+|[\s*=#-]+$")

Span = tuple[int, int]


class Quoter:
    """`data_lines` hold rows of data, which are nobody's business."""

    def __init__(self, masked: str, data_lines: Sequence[Span]) -> None:
        self._lines = masked.split("\n")
        for first, last in data_lines:
            self._lines[first - 1 : last] = [""] * (last - first + 1)

    def snippet(self, line: int) -> str:
        text = "".join(self._lines[line - 1 : line]).strip()
        return text if len(text) <= _LONGEST_SNIPPET else _cut(text, _LONGEST_SNIPPET) + " …"

    def statements(self, spans: Iterable[Span]) -> str | None:
        numbers = sorted({number for first, last in spans for number in range(first, min(last, len(self._lines)) + 1)})
        text = "\n".join(filter(None, (self._lines[number - 1].rstrip() for number in numbers)))
        return (text if len(text) <= _LONGEST_SQL else _cut(text, _LONGEST_SQL) + _CUT) or None

    def opening_comment(self) -> str | None:
        found = _OPENING_COMMENT.match("\n".join(self._lines[:60]))
        return _prose((found["lines"] or found["block"]).split("\n")) if found else None

    def comment_above(self, line: int) -> str | None:
        first = min(line - 1, len(self._lines))
        while first > 0 and self._lines[first - 1].lstrip().startswith("--"):
            first -= 1
        return _prose(self._lines[first : line - 1])


def _prose(lines: Iterable[str]) -> str | None:
    text = "\n".join(filter(None, (_DECORATION.sub("", line[:_LONGEST_DESCRIPTION]) for line in lines)))
    return _cut(text, _LONGEST_DESCRIPTION) if text and not _NOT_PROSE.search(text) else None


def _cut(text: str, length: int) -> str:
    return text[:length].rstrip()

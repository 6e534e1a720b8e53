"""Extracts the pieces of a SQL file that are stored: cited lines, a job's SQL, and its description."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property

from lineage_pipeline.core.plan.snippets import Snippets, spans_in
from lineage_pipeline.core.redaction import mask
from lineage_pipeline.core.redaction.prose import is_prose, masked_prose
from lineage_pipeline.core.text.source_text import SourceText
from lineage_pipeline.core.text.span import Span

_LONGEST_SNIPPET = 240
_LONGEST_SQL = 60_000
_LONGEST_DESCRIPTION = 1_000
_CUT = "\n-- (cut short)"
_OPENING_COMMENT = re.compile(r"\s*(?:(?P<lines>(?:--[^\n]*\n)+)|/\*(?P<block>.*?)\*/)", re.DOTALL)
_DECORATION = re.compile(r"^[\s*=#/-]+|[\s*=#-]+$")


class CodeLines:
    """Where the lines of code are, in a file that holds other things too. They are numbered from 1."""

    def __init__(self, lines: Sequence[SourceText]) -> None:
        self._lines = lines

    def on(self, line: int) -> Sequence[tuple[int, int]]:
        """For each line of code on this line of the file, the position at which it starts there, and its number."""
        return self._starts.get(line, ())

    @cached_property
    def _starts(self) -> dict[int, list[tuple[int, int]]]:
        starts: dict[int, dict[int, int]] = defaultdict(dict)
        for number, line in enumerate(self._lines, 1):
            for _, span in line.runs:
                starts[span.line][number] = min(span.position, starts[span.line].get(number, span.position))
        return {line: sorted((at, number) for number, at in found.items()) for line, found in starts.items()}


class Quoter:
    """`shown` gives each of `count` lines, from 0, without data and secrets. Comments are found in the `original`.

    Where the text is only the code in a file, `code_lines` say where it is, and snippets may start with `captions`.
    """

    def __init__(
        self,
        shown: Callable[[int], str],
        count: int,
        original: str = "",
        code_lines: CodeLines | None = None,
        captions: Sequence[str] = (),
    ) -> None:
        self._shown = shown
        self._count = count
        self._original = original.split("\n")
        self._code_lines = code_lines
        self._captions = captions

    def snippets(self, lines: Iterable[int], steps: object = ()) -> Snippets:
        """Of several lines of code on one line of the file, only those are quoted that the `steps` cite."""
        if not self._code_lines:
            return {line: self._snippet(line) if 0 < line <= self._count else "" for line in sorted(lines)}
        snippets: Snippets = {}
        positions: dict[int, set[int]] = {}
        for line in sorted(lines):
            starts = self._starts(line)
            if len(starts) > 1:
                positions[line] = set()
            snippets[line] = self._snippet(starts[0][1]) if len(starts) == 1 else ""
        for span in spans_in(steps) if positions else ():
            if span.line in positions:
                positions[span.line].add(span.position)
        for line, cited in positions.items():
            starts = self._starts(line)
            found = {starts[_index_at(starts, position)] for position in cited or [0]}
            snippets[line] = tuple((position, self._snippet(number)) for position, number in sorted(found))
        return snippets

    def statements(self, spans: Iterable[Span]) -> str | None:
        numbers = sorted({number for span in spans for number in self._numbers(span)})
        text = "\n".join(filter(None, [self._shown(number - 1).rstrip() for number in numbers]))
        return (text if len(text) <= _LONGEST_SQL else _cut(text, _LONGEST_SQL) + _CUT) or None

    def opening_comment(self) -> str | None:
        found = _OPENING_COMMENT.match("\n".join(self._original[:60]))
        return _prose(found["lines"] or found["block"]) if found else None

    def comment_above(self, line: int) -> str | None:
        first = min(line - 1, len(self._original))
        while first > 0 and self._original[first - 1].lstrip().startswith("--"):
            first -= 1
        return _prose("\n".join(self._original[first : line - 1]))

    def _starts(self, line: int) -> Sequence[tuple[int, int]]:
        return self._code_lines.on(line) if self._code_lines else ()

    def _numbers(self, span: Span) -> Iterable[int]:
        """Those of the lines of code that the span touches."""
        if not self._code_lines:
            return range(max(span.line, 1), min(span.end_line, self._count) + 1)
        numbers: list[int] = []
        for line in range(span.line, span.end_line + 1):
            starts = self._starts(line)
            first = _index_at(starts, span.position) if line == span.line else 0
            last = _index_at(starts, span.end_position - 1) if line == span.end_line and span.end_position else None
            numbers += (number for _, number in starts[first : None if last is None else last + 1])
        return numbers

    def _snippet(self, number: int) -> str:
        return (self._captions[number - 1] if self._captions else "") + _snippet(self._shown(number - 1))


def _index_at(starts: Sequence[tuple[int, int]], position: int) -> int:
    return max(bisect_right(starts, (position + 1,)) - 1, 0)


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

"""Where the tokens of a piece of SQL are in its file."""

import re
from bisect import bisect_left, bisect_right

from lineage_pipeline.compiler.sql.tokens import WORD, Kind, Token, Tokens
from lineage_pipeline.core.text.source_text import SourceText
from lineage_pipeline.core.text.span import Span


class Places:
    """Maps offsets in a piece of SQL to lines and spans in its file.

    Lines are those of the host file, which a span names by `path` or not at all.

    Text from another file counts as on the host's line before it, while its spans lead to that other file.
    """

    def __init__(self, text: SourceText, path: str = "") -> None:
        self.text = text
        self._offsets: list[int] = []
        self._lines: list[int] = []
        origin = text.runs[0][1]
        self._is_whole_file = len(text.runs) == 1 and origin == Span(1, 1, 1, 1, verbatim=True)
        if self._is_whole_file:
            self._offsets, self._lines = text.line_starts, list(range(1, len(text.line_starts) + 1))
            return
        starts, ends = text.line_starts, [*(offset for offset, _ in text.runs[1:]), len(text) + 1]
        for (offset, span), end in zip(text.runs, ends, strict=True):
            if not span.file or span.file == path:
                later = starts[bisect_right(starts, offset) : bisect_left(starts, end)] if span.verbatim else []
                self._offsets += (offset, *later)
                self._lines += range(span.line, span.line + len(later) + 1)

    def line_at(self, offset: int) -> int:
        return self._lines[max(bisect_right(self._offsets, offset) - 1, 0)] if self._lines else 1

    def renumber(self, tokens: Tokens) -> None:
        """Gives each token its line in the file."""
        if self._is_whole_file:
            return
        offsets, lines = self._offsets[1:], self._lines or [1]
        for token in tokens:
            token.line = lines[bisect_right(offsets, token.start)]

    def last_line(self, token: Token) -> int:
        return self.line_at(token.start + len(token.text) - 1) if token.start >= 0 else token.line

    def span(self, first: Token, last: Token) -> Span:
        """From one token through another."""
        if first.start < 0:
            return Span(first.line)
        end = max(first.start + len(first.text), last.start + len(last.text))
        return self.text.span(first.start, min(end, len(self.text)))

    def extent(self, line: int, start: Span | None, last: Token) -> Span:
        """A statement's lines. It has a position at each end that is known on that line."""
        end, last_line = self.span(last, last), self.last_line(last)
        position = start.position if start and start.line == line else 0
        return Span(line, position, last_line, end.end_position if end.end_line == last_line else 0)

    def name(self, token: Token, name: str, from_end: int = 0) -> Span:
        """Where a token spells a name: `orders` in `"orders"`, in `'shop.orders'`, or in `orders@link`.

        If it does so several times, `from_end` counts back from the last. If not at all, the name is generated there.
        """
        start, length = token.start, len(name)
        if token.kind is WORD and start >= 0 and len(token.text) == length and token.key == name.upper():
            if self._is_whole_file:  # Most names are, and this saves a search.
                position = start - self._offsets[token.line - 1] + 1
                return Span(token.line, position, token.line, position + length, True)
            return self.text.span(start, start + length)
        if start < 0 or not name:
            return Span(token.line)
        end = start + len(token.text)
        if token.kind is Kind.QUOTED and self.text[start + 1 : end - 1].lower() == name.lower():
            return self.text.span(start + 1, end - 1)
        if token.kind in (Kind.WORD, Kind.NUMBER) and length > len(token.text):  # BigQuery's `daily-sales`
            start, end = max(end - length, 0), start + length
        pattern = re.compile(rf"(?<!\w){re.escape(name)}(?!\w)", re.IGNORECASE)
        found = list(pattern.finditer(self.text[start:end]))[::-1][from_end : from_end + 1]
        if not found:
            return self.span(token, token).generated()
        return self.text.span(start + found[0].start(), start + found[0].end())

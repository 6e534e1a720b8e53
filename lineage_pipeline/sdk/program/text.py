"""Strings that remember where each part was written, and how far they can be trusted."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from lineage_pipeline.core.model.confidence import LITERAL, Basis, Confidence

CONSTANT_ELSEWHERE = Basis(Confidence.INFERRED, "the name comes from a constant or a setting")
TEMPLATED = Basis(Confidence.INFERRED, "a literal name in a template", interpolated=True)
FORMATTED = Basis(Confidence.SPECULATIVE, "the text is built by string formatting", interpolated=True)
FROM_ENVIRONMENT = Basis(Confidence.SPECULATIVE, "the name is a default that the environment can override", True)
UNRESOLVED = Basis(Confidence.SPECULATIVE, "part of the text is only known at run time", interpolated=True)

LONGEST_TEXT = 2_000_000
_NO_SETTINGS = frozenset[str]()
_OPENING = re.compile(r"""[\s+(]*(?:[a-zA-Z]{0,2}["']{1,3})?[\s|]*([^"'\\{}$]{1,40})""")


class TooMuchWork(Exception):
    pass


class Place(NamedTuple):
    file: str
    line: int


Marks = tuple[tuple[int, Place], ...]


class Text(str):
    """`marks` give the place of the characters from each offset on. An unknown part is a word from `Holes`.

    `settings` are the files that lent it values, and those values as `file#key`. It is `whole_file` while it is a
    file's text, unchanged.
    """

    __slots__ = ("basis", "marks", "settings", "whole_file")

    marks: Marks
    basis: Basis
    settings: frozenset[str]
    whole_file: str | None

    def __new__(cls, value: str, at: Place | Marks, basis: Basis = LITERAL) -> Text:
        text = str.__new__(cls, value)
        text.marks, text.basis = ((0, at),) if isinstance(at, Place) else at, basis
        text.settings, text.whole_file = _NO_SETTINGS, None
        return text

    @property
    def place(self) -> Place:
        return self.marks[0][1]

    def place_at(self, offset: int) -> Place:
        return self.marks[max(bisect_right(self.marks, offset, key=lambda mark: mark[0]) - 1, 0)][1]

    def doubted(self, basis: Basis) -> Text:
        doubted = self._like(self, self.marks, basis)
        doubted.whole_file = self.whole_file
        return doubted

    def at(self, place: Place) -> Text:
        """As a part of what stands on another line. A text of many lines keeps its own."""
        return self if len(self.marks) > 1 else self._like(self, ((0, place),))

    def part(self, start: int, end: int | None = None) -> Text:
        if len(self.marks) == 1:
            return self._like(self[start:end], ((0, self.place),))
        start, end, _ = slice(start, end).indices(len(self))
        inner = ((offset - start, place) for offset, place in self.marks if start < offset < end)
        return self._like(self[start:end], ((0, self.place_at(start)), *inner))

    def changed(self, value: str) -> Text:
        """After an edit that keeps the lines, such as a change of case or of indentation."""
        if len(value) == len(self) or len(self.marks) == 1:
            return self._like(value, self.marks)
        if (start := self.find(value)) >= 0:
            return self.part(start, start + len(value))
        starts = zip(_line_starts(value), _line_starts(self), strict=False)
        return self._like(value, tuple((new, self.place_at(old)) for new, old in starts))

    def substituted(self, replacements: Iterable[tuple[int, int, str]], basis: Basis = LITERAL) -> Text:
        """Each is a start, an end and what stands there instead, in order."""
        pieces, position = [], 0
        for start, end, new in replacements:
            place = self.place_at(start)
            pieces += [self.part(position, start), new.at(place) if isinstance(new, Text) else Text(new, place)]
            position = end
        return joined([*pieces, self.part(position)], basis) if pieces else self

    def _like(self, value: str, marks: Marks, basis: Basis = LITERAL) -> Text:
        text = Text(value, marks, self.basis.weakest(basis))
        text.settings = self.settings
        return text


def joined(pieces: Sequence[Text], basis: Basis = LITERAL) -> Text:
    marks: list[tuple[int, Place]] = []
    length, settings = 0, _NO_SETTINGS
    for piece in pieces:
        settings = settings | piece.settings if piece.settings else settings
        for offset, place in piece.marks if piece else ():
            if not marks or marks[-1][1] != place:
                marks.append((length + offset, place))
        length, basis = length + len(piece), basis.weakest(piece.basis)
        if length > LONGEST_TEXT:
            raise TooMuchWork
    text = Text("".join(pieces), tuple(marks) or pieces[0].place, basis)
    text.settings = settings
    return text


def separated(separator: str, parts: Sequence[Text], basis: Basis = LITERAL) -> Text:
    """As `str.join`, of one part or more."""
    return joined([piece for part in parts for piece in (Text(separator, part.place), part)][1:], basis)


def running_from(value: str, place: Place, basis: Basis = LITERAL) -> Text:
    """A text whose lines are those of the file, from `place` on."""
    return on_lines(value, place.file, range(place.line, place.line + value.count("\n") + 1), basis)


def on_lines(value: str, file: str, lines: Iterable[int], basis: Basis = LITERAL) -> Text:
    marks = zip(_line_starts(value), (Place(file, line) for line in lines), strict=False)
    return Text(value, tuple(marks), basis)


def aligned(value: str, file: str, written: Sequence[tuple[int, str]]) -> Text:
    """A literal that is `written` on several numbered lines, with escapes or as pieces side by side."""
    if value.count("\n") == len(written) - 1:
        return on_lines(value, file, (line for line, _ in written))
    marks, position = [(0, Place(file, written[0][0]))], 1
    for line, code in written[1:]:
        opening = _OPENING.match(code)
        if opening and (words := opening[1].strip()) and (found := value.find(words, position)) >= 0:
            marks.append((found, Place(file, line)))
            position = found + len(words)
    return Text(value, tuple(marks))


def as_lines(text: Text) -> tuple[str, str, list[int]]:
    """The file that holds most of a text, the text broken where its pieces meet, and that file's line for each line."""
    ends = [*(offset for offset, _ in text.marks[1:]), len(text)]
    weights: dict[str, int] = {}
    for (offset, place), end in zip(text.marks, ends, strict=True):
        weights[place.file] = weights.get(place.file, 0) + end - offset
    file = max(weights, key=weights.__getitem__)
    own = Text(text, tuple(mark for mark in text.marks if mark[1].file == file))
    breaks = (offset for offset, _ in own.marks[1:] if 0 < offset < len(text) and _can_break(text, offset))
    starts = sorted({*_line_starts(text), *breaks})
    lines = [text[start:end].removesuffix("\n") for start, end in zip(starts, [*starts[1:], len(text)], strict=True)]
    numbers = [own.place_at(at + len(line) - len(line.lstrip())).line for at, line in zip(starts, lines, strict=True)]
    return file, "\n".join(lines), numbers


def _can_break(text: str, offset: int) -> bool:
    before = text[text.rfind("\n", 0, offset) + 1 : offset]
    is_inside = before.count("'") % 2 or before.count('"') % 2 or "--" in before or before.lstrip().startswith("\\")
    return " " in text[offset - 1 : offset + 1] and not is_inside


def _line_starts(value: str) -> list[int]:
    return [0, *(found.end() for found in re.finditer("\n", value))]

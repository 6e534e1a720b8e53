"""Fits lines to the terminal. A name or a path is never broken, so that it can be copied or clicked."""

import shutil
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest

from lineage_pipeline.cli.terminal import printable, say

_WIDTH_OF_A_PIPE = 120
_LEAST_WIDTH, _LEAST_CELL = 40, 24
_GUTTER = "  "


def width() -> int:
    return max(shutil.get_terminal_size((_WIDTH_OF_A_PIPE, 0)).columns, _LEAST_WIDTH)


def wrapped(text: str, room: int, indent: str = "", hanging: str = "") -> list[str]:
    return textwrap.wrap(
        printable(text),
        room,
        initial_indent=indent,
        subsequent_indent=indent + hanging,
        break_long_words=False,
        break_on_hyphens=False,
    )


def say_wrapped(text: str, indent: int = 0, *, hanging: int = 4, colour: str | None = None) -> None:
    """Further lines are indented more."""
    for line in wrapped(text, width(), " " * indent, " " * hanging):
        say(line, colour=colour)


def aligned(rows: Sequence[Sequence[str]], indent: int) -> Iterator[str]:
    """A table, under its heading row. The widest cells wrap. If that is not enough, each row becomes a paragraph."""
    room, columns = width() - indent, list(zip(*rows, strict=True))
    widths = [max(map(len, cells)) for cells in columns]
    words = [max((len(word) for cell in cells for word in cell.split()), default=1) for cells in columns]
    least = [max(word, min(whole, _LEAST_CELL)) for word, whole in zip(words, widths, strict=True)]
    gutters = len(_GUTTER) * (len(columns) - 1)
    if sum(least) + gutters > room and len(columns) > 1:
        for first, *cells in rows[1:]:
            named = (f"{heading}={cell}" for heading, cell in zip(rows[0][1:], cells, strict=True) if cell != "-")
            yield from wrapped(_GUTTER.join((first, *named)), room, hanging="    ")
        return
    excess = sum(widths) + gutters - room
    for at in sorted(range(len(widths)), key=lambda at: least[at] - widths[at]):
        cut = max(min(excess, widths[at] - least[at]), 0)
        widths[at], excess = widths[at] - cut, excess - cut
    for row in rows:
        parts = ([cell] if len(cell) <= size else wrapped(cell, size) for cell, size in zip(row, widths, strict=True))
        for line in zip_longest(*parts, fillvalue=""):
            yield _GUTTER.join(cell.ljust(size) for cell, size in zip(line, widths, strict=True)).rstrip()


def shortened(text: str, room: int) -> str:
    text = " ".join(text.split())
    return text if len(text) <= room else f"{text[: room - 1]}…"


def listing(items: Iterable[str], most: int | None = None, separator: str = ", ") -> str:
    """Each once: `a, b and 3 more`. One more is as short as its count."""
    distinct = list(dict.fromkeys(items))
    if most is None or len(distinct) <= most + 1:
        return separator.join(distinct)
    return f"{separator.join(distinct[:most])} and {len(distinct) - most:,} more"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"

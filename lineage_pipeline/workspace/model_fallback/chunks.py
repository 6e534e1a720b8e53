"""Cuts a text into pieces that fit the model's context."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

WHOLE_BYTES, WHOLE_LINES = 5_000_000, 20_000
CHUNK_LINES, OVERLAP = 2_000, 50
# Fewer than any tokeniser of code gives on average, so that an estimate errs on the high side.
_BYTES_PER_TOKEN = 2.5


class Chunk(NamedTuple):
    first_line: int
    last_line: int
    text: str


def tokens_in(text: str) -> int:
    return int(len(text.encode()) / _BYTES_PER_TOKEN) + 1


def chunks(lines: Sequence[str], room: int) -> Iterator[Chunk]:
    """`room` is in tokens. A line that is too long for it alone is cut."""
    numbered = [f"{number}|{line}"[:room] for number, line in enumerate(lines, 1)]
    whole = "\n".join(numbered)
    if len(lines) <= WHOLE_LINES and len(whole.encode()) <= WHOLE_BYTES and tokens_in(whole) <= room:
        yield Chunk(1, len(lines), whole)
        return
    start = end = 0
    while end < len(lines):
        end, used = start + 1, tokens_in(numbered[start])
        while end < min(start + CHUNK_LINES, len(lines)) and (used := used + tokens_in(numbered[end])) <= room:
            end += 1
        yield Chunk(start + 1, end, "\n".join(numbered[start:end]))
        start = end - min(OVERLAP, (end - start) // 2)

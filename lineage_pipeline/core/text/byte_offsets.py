"""Python's `ast` and tree-sitter count the bytes of UTF-8, while spans count characters."""

import re
from bisect import bisect_left, bisect_right
from itertools import accumulate

_NOT_ASCII = re.compile(r"[^\0-\x7f]")


class ByteOffsets:
    """In `é = 1`, the sign is at byte 3, and `ByteOffsets("é = 1").character(3)` is 2."""

    def __init__(self, text: str) -> None:
        self._wide = [] if text.isascii() else [found.start() for found in _NOT_ASCII.finditer(text)]
        # How many more bytes than characters there are before each wide character, and after the last.
        self._extra = [0, *accumulate(len(text[at].encode("utf-8", "replace")) - 1 for at in self._wide)]
        self._byte_ends = [at + 1 + extra for at, extra in zip(self._wide, self._extra[1:], strict=True)]

    def character(self, byte: int, after: int = 0) -> int:
        """The offset of the character that stands this many bytes after the character at offset `after`."""
        if not self._wide:
            return after + byte
        byte += after + self._extra[bisect_left(self._wide, after)]
        return byte - self._extra[bisect_right(self._byte_ends, byte)]

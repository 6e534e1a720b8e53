"""Numbers distinct values, so that compact outputs can store each value once and refer to it by number."""

from typing import TypeVar

_T = TypeVar("_T")


class Numbering(dict[_T, int]):
    """`numbering[value]` counts from 0 in order of first use, which is also the order of iteration."""

    def __missing__(self, value: _T) -> int:
        number = self[value] = len(self)
        return number

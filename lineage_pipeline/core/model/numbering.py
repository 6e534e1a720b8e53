"""Numbers distinct values, so that compact outputs can store each value once and refer to it by number."""

from collections import defaultdict
from itertools import count
from typing import TypeVar

_T = TypeVar("_T")


class Numbering(defaultdict[_T, int]):
    """`numbering[value]` counts from 0 in order of first use, which is also the order of iteration."""

    def __init__(self) -> None:
        super().__init__(count().__next__)

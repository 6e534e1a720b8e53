"""What rendering gives."""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Rendering:
    """`lines` gives, for each line of the text, the line of the file that it came from."""

    text: str
    lines: Sequence[int]


class TemplateFailure(Exception):
    def __init__(self, line: int, reason: str) -> None:
        super().__init__(reason)
        self.line = line

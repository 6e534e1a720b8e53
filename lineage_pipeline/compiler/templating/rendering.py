"""What rendering gives."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

# The text of a template that another includes or imports by this name, if it is among the files.
Load = Callable[[str], str | None]


def load_nothing(name: str) -> None:
    return None


@dataclass(frozen=True)
class Rendering:
    """`lines` gives, for each line of the text, the line of the file that it came from."""

    text: str
    lines: Sequence[int]


class TemplateFailure(Exception):
    def __init__(self, line: int, reason: str) -> None:
        super().__init__(reason)
        self.line = line

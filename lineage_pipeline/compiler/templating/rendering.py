"""What every kind of template shares: how it finds others, and how it fails."""

from collections.abc import Callable

from lineage_pipeline.core.text.source_text import SourceText

# The text of a template that another includes or imports by this name, if it is among the files.
Load = Callable[[str], SourceText | None]


def load_nothing(name: str) -> None:
    return None


class TemplateFailure(Exception):
    """`line` counts in the template's own text."""

    def __init__(self, line: int, reason: str) -> None:
        super().__init__(reason)
        self.line = line

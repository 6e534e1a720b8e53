"""Placeholder words for the values that a template leaves unknown.

A parser must see such a hole as a plain word, or as part of one. Afterwards the word becomes `{label}`.
"""

import re

from lineage_pipeline.compiler.identity.holes import hole
from lineage_pipeline.core.redaction import MASK

_WORD = re.compile(r"zqhole(\d+)x", re.IGNORECASE)
_SHOWN = re.compile(r"\{([^{}]*)\}")


class Holes:
    def __init__(self) -> None:
        self._numbers: dict[str, int] = {}
        self._labels: list[str] = []
        self._optional: dict[str, int] = {}

    def add(self, label: str) -> str:
        if label not in self._numbers:
            self._numbers[label] = len(self._labels)
            self._labels.append(hole(self.restore(label)))
        return f"zqhole{self._numbers[label]}x"

    def add_distinct(self, label: str) -> str:
        """A word of its own, though other holes have the same label."""
        self._labels.append(hole(self.restore(label)))
        return f"zqhole{len(self._labels) - 1}x"

    def add_optional(self, label: str) -> str:
        """For a value that is empty unless it is given. `zoo{suffix}` is `zoo`, while `sales_{region}` lacks a part."""
        if label not in self._optional:
            self.add_distinct(label)
            self._optional[label] = len(self._labels) - 1
        return f"zqhole{self._optional[label]}x"

    def words_in(self, text: str) -> list[str]:
        return [found[0].lower() for found in _WORD.finditer(text)]

    def hide(self, text: str) -> str:
        return _SHOWN.sub(lambda found: self.add(found[1]), text)

    def restore(self, text: str) -> str:
        return _WORD.sub(self._label, text) if self._labels else text

    def masked(self, text: str) -> str:
        return _WORD.sub(MASK, text)

    def is_whole(self, text: str) -> bool:
        return bool(self._labels) and _WORD.fullmatch(text) is not None

    def occurs_in(self, text: str) -> bool:
        return bool(self._labels) and _WORD.search(text) is not None

    def _label(self, found: re.Match[str]) -> str:
        number = int(found[1])
        if self._optional and number in self._optional.values():
            before, after = found.string[: found.start()], found.string[found.end() :]
            if before[-1:].isalnum() or (after[:1].isalnum() and not _WORD.match(after)):
                return ""
        return self._labels[number] if number < len(self._labels) else found[0]

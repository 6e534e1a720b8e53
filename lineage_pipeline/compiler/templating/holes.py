"""Placeholder words for the values that a template leaves unknown.

A parser must see such a hole as a plain word, or as part of one. Afterwards the word becomes `{label}`.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from lineage_pipeline.compiler.identity.holes import hole
from lineage_pipeline.core.redaction import MASK
from lineage_pipeline.core.text.source_text import SourceText

_WORD = re.compile(r"zqhole(\d+)x", re.IGNORECASE)
_SHOWN = re.compile(r"\{([^{}]*)\}")
# The first part of a path that starts from the file itself, and so is known relative to the source's root.
ROOT = "\ue000"
# What is left of a word or of the root if either has reached an output, even in part or quoted for a URL.
LEAKED_MARKER = re.compile(r"zqh|qhole|hole\d+x|\ue000|\\ue000|%EE%80%80", re.IGNORECASE)
_FIRST_SIGN = 0xF0000
_SIGN = re.compile("[\U000f0000-\U000ffffd]")


def hole_words_in(text: str) -> list[str]:
    return [found[0].lower() for found in _WORD.finditer(text)]


def around_holes(text: str, change: Callable[[str], Any]) -> Any:
    """What `change` gives if each hole is one character that it cannot touch, as in `name.strip("x")`."""
    words = [found[0] for found in _WORD.finditer(text)]
    if not words or _SIGN.search(text):
        return change(str(text))
    signs = {word: chr(_FIRST_SIGN + number) for number, word in enumerate(dict.fromkeys(words))}
    back = {ord(sign): word for word, sign in signs.items()}
    result = change(_WORD.sub(lambda found: signs[found[0]], text))
    if isinstance(result, list | tuple):
        return [part.translate(back) for part in result]
    return result.translate(back) if isinstance(result, str) else result


def outside_holes(text: str, matches: Iterable[re.Match[str]]) -> Iterator[re.Match[str]]:
    """The matches that neither start nor end inside a hole."""
    inside = {offset for word in _WORD.finditer(text) for offset in range(word.start() + 1, word.end())}
    return (found for found in matches if inside.isdisjoint(found.span()))


def may_cut(text: str, start: int | None, end: int | None) -> bool:
    """Whether `text[start:end]` is known. A hole has no length, so no offset may be counted across one."""
    if not (words := list(_WORD.finditer(text))):
        return True
    before, after = words[0].start(), len(text) - words[-1].end()
    return all(-after <= offset <= before for offset in (start, end) if offset is not None)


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
        return hole_words_in(text)

    def hide(self, text: str) -> str:
        return _SHOWN.sub(lambda found: self.add(found[1]), text)

    def restore(self, text: str) -> str:
        if ROOT in text:
            text = text.replace(f"{ROOT}/", "").replace(ROOT, ".")
        return _WORD.sub(self._label, text) if self._labels else text

    def restored_in(self, text: SourceText) -> SourceText:
        """As `restore`, keeping the places."""
        return text.sub(_WORD, self._label) if self._labels else text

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

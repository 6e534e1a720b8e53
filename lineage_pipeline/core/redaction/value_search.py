"""Finds given values in stored bytes, however those quote or escape them, and masks them in text."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from lineage_pipeline.core.redaction.secret import MASK

_ONLY_WORDS = bytes(byte if byte > 127 or chr(byte).isalnum() else 32 for byte in range(256)).lower()
_LETTER = r"[0-9A-Za-z\x80-\U0010ffff]"
_NUMBER, _OPENED = re.compile(r"[\d.]+"), re.compile(r"""['"][%+(]*\Z""")
_CLOSING = r"""[%_ .)!?]*\\*['"]"""
_DIGITS = re.compile(rb"\d+")
# What stands before a literal in code. JSON's own strings and numbers follow `[`, `,` or `:`, and are no literals.
_BEFORE_STORED_STRING = re.compile(rb"""(?:'|\\"|[\s=(]")[%_ (#@+-]*\Z""")
_BEFORE_STORED_NUMBER = re.compile(rb"""(?:[\s=<>('%+*/\xa0-\xbf]-?|\\[nt"]|\xd9.)\Z""")
# Up to this many words, looking for each is quicker than splitting the bytes into words.
_FEW = 32


class Sought(NamedTuple):
    """A value counts as found where all its words are, in any case: `O'Hara` in `'O''Hara'`, but not in `O'Harare`.

    One that is sought `as_literal` must be a whole string or number: `Jo` in `= 'Jo'`, but not in `jo.id`.
    """

    value: str
    as_literal: bool = False


class ValueSearch:
    def __init__(self, sought: Iterable[Sought]) -> None:
        self._words = {one: words for one in sought if (words := _words(one.value.encode(errors="replace")))}
        self._by_longest_word: defaultdict[bytes, list[Sought]] = defaultdict(list)
        for one, words in self._words.items():
            self._by_longest_word[max(words, key=len)].append(one)
        self._all_words = set[bytes]().union(*self._words.values())
        self._numbers = {words[0] for words in self._words.values() if len(words) == 1 and words[0].isdigit()}

    def __bool__(self) -> bool:
        return bool(self._words)

    @property
    def sought(self) -> set[Sought]:
        return set(self._words)

    def discard(self, sought: Iterable[Sought]) -> None:
        for one in sought:
            word = max(self._words.pop(one), key=len)
            self._by_longest_word[word].remove(one)
            if not self._by_longest_word[word]:
                del self._by_longest_word[word]

    def shown_in(self, rows: bytes) -> set[Sought]:
        """Those that the bytes surely hold."""
        return self._found(rows.lower(), ends_are_clear=True)

    def found_in(self, stored: bytes) -> set[Sought]:
        """Those that the bytes may hold. In MessagePack, what follows a string's last digit can read as more."""
        return self._found(stored.lower(), ends_are_clear=False)

    def masked(self, text: str, *, is_code: bool) -> str:
        """Code keeps its length, so that positions in it hold, and a number in it becomes a string.

        A part of a name stays, as `unknown` does in `unknown_member`.
        """

        def withheld(found: re.Match[str]) -> str:
            opening, value = found["opening"], found["value"]
            if not is_code:
                return opening + MASK
            is_bare_number = _NUMBER.fullmatch(value) and not _OPENED.search(
                text, max(found.start("value") - 3, 0), found.start("value")
            )
            breaks = "\n" * value.count("\n")
            return opening + (f"'{MASK}'" if is_bare_number else MASK).ljust(len(value) - len(breaks)) + breaks

        present = self._with_all_words_in(text.encode(errors="replace").lower())
        for one in sorted(present, key=lambda one: (-len(one.value), one)):
            words = r"[\W_]+?[nt]?".join(re.escape(word.decode()) for word in self._words[one])
            if one.as_literal and not _NUMBER.fullmatch(one.value):
                pattern = rf"""(?P<opening>['"][%_ (#@+-]*)(?P<value>{words})(?={_CLOSING})"""
            else:
                pattern = rf"(?P<opening>(?<!{_LETTER})(?<!{_LETTER}_)|(?<=\\[nt]))(?P<value>{words})(?!_?{_LETTER})"
            text = re.sub(pattern, withheld, text, flags=re.IGNORECASE)
        return text

    def _found(self, lowered: bytes, *, ends_are_clear: bool) -> set[Sought]:
        return {
            one
            for one in self._with_all_words_in(lowered, ends_are_clear=ends_are_clear)
            if not one.as_literal or _has_literal(lowered, self._words[one], ends_are_clear=ends_are_clear)
        }

    def _with_all_words_in(self, lowered: bytes, *, ends_are_clear: bool = True) -> Iterator[Sought]:
        by_word = self._by_longest_word
        if len(by_word) > _FEW or any(word in lowered for word in by_word):
            present = self._all_words.intersection(_words(lowered))
            if self._numbers and not ends_are_clear:
                digits = b" ".join(set(_DIGITS.findall(lowered)))
                present.update(number for number in self._numbers if number in digits)
            candidates = (one for word in by_word.keys() & present for one in by_word[word])
            yield from (one for one in candidates if present.issuperset(self._words[one]))


def _words(data: bytes) -> list[bytes]:
    return data.replace(b"\\n", b" ").replace(b"\\t", b" ").translate(_ONLY_WORDS).split()


def _has_literal(stored: bytes, words: list[bytes], *, ends_are_clear: bool) -> bool:
    """The value is looked for first, since a pattern that starts with a word is found quickly."""
    if b"".join(words).isdigit():
        before, after = _BEFORE_STORED_NUMBER, rb"(?!\w)" if ends_are_clear else b""
    else:
        before, after = _BEFORE_STORED_STRING, _CLOSING.encode()
    found = re.finditer(rb"[\W_]+?[nt]?".join(map(re.escape, words)) + after, stored)
    return any(before.search(stored, max(value.start() - 8, 0), value.start()) for value in found)

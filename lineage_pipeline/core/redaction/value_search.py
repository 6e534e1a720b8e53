"""Finds given values in stored bytes, however those quote or escape them, and masks them in text."""

import re
from collections import defaultdict
from collections.abc import Iterable

from lineage_pipeline.core.redaction.secret import MASK

_ONLY_WORDS = bytes(byte if byte > 127 or chr(byte).isalnum() else 32 for byte in range(256)).lower()
_LETTER = r"[0-9A-Za-z\x80-\U0010ffff]"
_NUMBER, _OPENED = re.compile(r"[\d.]+"), re.compile(r"""['"][%+(]*\Z""")
# Up to this many words, looking for each is quicker than splitting the bytes into words.
_FEW = 32
# Anything shorter turns up in all sorts of bytes by chance, and tells nothing.
_SHORTEST_WORD, _SHORTEST_NUMBER = 3, 5


class ValueSearch:
    """A value counts as found where all its words are, in any case.

    So `O'Hara` is found in `'O''Hara'`, and not in `O'Harare`.
    """

    def __init__(self, values: Iterable[str]) -> None:
        self._words = {value: _words(value.encode(errors="replace")) for value in values if _is_telling(value)}
        self._by_longest_word: defaultdict[bytes, list[str]] = defaultdict(list)
        for value, words in self._words.items():
            self._by_longest_word[max(words, key=len)].append(value)

    def __bool__(self) -> bool:
        return bool(self._words)

    @property
    def values(self) -> set[str]:
        return set(self._words)

    def discard(self, values: Iterable[str]) -> None:
        for value in values:
            word = max(self._words.pop(value), key=len)
            self._by_longest_word[word].remove(value)
            if not self._by_longest_word[word]:
                del self._by_longest_word[word]

    def found_in(self, data: bytes) -> set[str]:
        sought, data = self._by_longest_word, data.lower()
        if len(sought) <= _FEW and not any(word in data for word in sought):
            return set()
        present = set(_words(data))
        candidates = (value for word in sought.keys() & present for value in sought[word])
        return {value for value in candidates if present.issuperset(self._words[value])}

    def masked(self, text: str, *, is_code: bool) -> str:
        """Code keeps its length, so that positions in it hold, and a number in it becomes a string.

        A part of a name stays, as `unknown` does in `unknown_member`.
        """

        def withheld(found: re.Match[str]) -> str:
            if not is_code:
                return MASK
            is_bare_number = _NUMBER.fullmatch(found[0]) and not _OPENED.search(
                text, max(found.start() - 3, 0), found.start()
            )
            breaks = "\n" * found[0].count("\n")
            return (f"'{MASK}'" if is_bare_number else MASK).ljust(len(found[0]) - len(breaks)) + breaks

        for value in sorted(self.found_in(text.encode(errors="replace")), key=lambda value: (-len(value), value)):
            words = r"[\W_]+?[nt]?".join(re.escape(word.decode()) for word in self._words[value])
            alone = rf"(?:(?<!{_LETTER})(?<!{_LETTER}_)|(?<=\\[nt])){words}(?!_?{_LETTER})"
            text = re.sub(alone, withheld, text, flags=re.IGNORECASE)
        return text


def _words(data: bytes) -> list[bytes]:
    return data.replace(b"\\n", b" ").replace(b"\\t", b" ").translate(_ONLY_WORDS).split()


def _is_telling(value: str) -> bool:
    letters = b"".join(_words(value.encode(errors="replace")))
    return len(letters) >= (_SHORTEST_NUMBER if letters.isdigit() else _SHORTEST_WORD)

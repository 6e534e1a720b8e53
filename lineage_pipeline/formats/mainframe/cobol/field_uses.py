"""Finds each place where a program names a field, also in statements that move no data."""

from collections.abc import Iterable, Iterator
from itertools import pairwise

from lineage_pipeline.formats.mainframe.cobol.data import Data
from lineage_pipeline.formats.mainframe.cobol.procedure import VERBS
from lineage_pipeline.formats.mainframe.cobol.source import Token, lexed

_ASSIGNING_VERBS = ("COMPUTE", "INITIALIZE", "ACCEPT", "SET")
# In these statements, the fields after the word are given a value.
_BEFORE_TARGETS = {"MOVE": "TO", "ADD": "TO", "SUBTRACT": "FROM"}
_AFTER_TARGETS = ("=", "EQUAL", "FROM", "TO", "BY", "ON", "WHEN", "ELSE", "WITH", "KEY")


def note_uses(tokens: Iterable[Token], data: Data) -> None:
    words, verb, assigns, depth = list(_with_host_variables(tokens)), "", False, 0
    for at, token in enumerate(words):
        word = token.word
        depth += (word == "(") - (word == ")")
        if word in VERBS or word == ".":
            verb, assigns, depth = word, word in _ASSIGNING_VERBS, 0
        elif word in ("INTO", "GIVING", _BEFORE_TARGETS.get(verb)):
            assigns = True
        elif word in _AFTER_TARGETS:
            assigns = False
        elif word in data.items and (item := data.find(word, list(_qualifiers(words, at)))):
            (item.assignments if assigns and not depth else item.uses).append(token.text)


def _with_host_variables(tokens: Iterable[Token]) -> Iterator[Token]:
    """In SQL, only a word after a colon is a field. Any other may be a column of the same name."""
    for token in tokens:
        yield token
        inner = list(lexed(token.body)) if token.word == "EXEC" and token.body else []
        is_sql = bool(inner) and inner[0].word == "SQL"
        for before, word in pairwise(inner):
            if is_sql and (before.word, word.word) == ("INTO", ":"):
                yield before
            elif not is_sql or before.word == ":" or word.word == "FROM":
                yield word


def _qualifiers(words: list[Token], at: int) -> Iterator[str]:
    while at + 2 < len(words) and words[at + 1].word in ("OF", "IN"):
        at += 2
        yield words[at].word

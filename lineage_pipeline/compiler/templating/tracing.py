"""Follows the text of a Jinja template through variables, filters and macros, so that it keeps its places.

In `{% set column = 'amount' %} SELECT {{ column | upper }}`, the printed `AMOUNT` is cited at the tag that prints it,
and is spelled in the string. Until a tag prints it, such a value is cited `NOWHERE`.
"""

import re
from collections.abc import Iterable, Iterator
from typing import TypeVar

from lineage_pipeline.core.text.source_text import SourceText
from lineage_pipeline.core.text.span import Span

_T = TypeVar("_T")

NOWHERE = Span(0)
# The number of inputs times the length of the result, past which they are not looked for in it.
_LONGEST_SEARCH = 50_000_000
_WORD_CHARACTER = re.compile(r"\w")


class Traceable:
    """A value other than a string whose `str()` may have places, such as a table that dbt's `ref` has found."""


def as_text(value: object) -> str:
    """`str(value)`, which keeps the places of a string."""
    return value if type(value) is SourceText else str(value)


def concatenated(values: Iterable[str]) -> str:
    """`"".join(values)`, with the places of those that have any."""
    texts = list(values)
    if SourceText not in map(type, texts):
        return "".join(texts)
    return SourceText.joined([_traced(text) for text in texts])


def printed(text: str, tag: Span) -> SourceText:
    """The text as a tag prints it. What a `{% set %}` block has captured is still cited where it is written.

    So is a `ref()` on a later line of a long call. On the tag's own line, the tag says more.
    """
    if not isinstance(text, SourceText):
        return SourceText.generated(text, tag)
    return SourceText(text, tuple([(at, span.cited_at(tag) if _is_in(span, tag) else span) for at, span in text.runs]))


def _is_in(span: Span, tag: Span) -> bool:
    """Whether the span is nowhere, or starts inside the tag on its first line."""
    if span.verbatim or span.line != tag.line or span.file != tag.file:
        return not span.line
    return tag.position < span.position and (span.line, span.position) < (tag.end_line, tag.end_position)


def unprinted(text: str, use: Span) -> SourceText:
    """A value that is used as code, such as a hook. It is cited where it is spelled, and otherwise at `use`."""
    runs = _traced(text).runs
    return printed(SourceText(text, tuple((at, span if span.line else span.spelling) for at, span in runs)), use)


def retraced(result: _T, inputs: Iterable[object]) -> _T | SourceText:
    """What a function has made of its inputs, with the places of those that it kept whole, in any letter case.

    So `', '.join(['a', 'b'])` knows where `a` and `b` are written. What two inputs could have given has no place.
    """
    if not isinstance(result, str) or type(result) is not str or not result:
        return result
    texts, folded = list(_texts(inputs)), _folded(result)
    if SourceText not in map(type, texts) or len(texts) * len(result) > _LONGEST_SEARCH:
        return result
    origins: dict[str, SourceText | None] = {}
    for text in texts:
        if (key := _folded(text.strip())) in folded and _WORD_CHARACTER.search(key):
            traced = _traced(text).stripped()
            earlier = origins.setdefault(key, traced)
            if earlier is not None and earlier.runs != traced.runs:
                origins[key] = None
    found = sorted(_occurrences(folded, origins))
    kept = ((start, end, origins[key]) for start, end, key in found)
    return _traced(result).substituted(
        (start, end, SourceText(result[start:end], origin.runs)) for start, end, origin in kept if origin
    )


def split_from(text: SourceText, parts: list[str]) -> Iterator[SourceText]:
    """The parts that `text.split()` has given, with their places."""
    end = 0
    for part in parts:
        start = text.find(part, end)
        end = start + len(part)
        yield text.part(start, end)


def _traced(text: str) -> SourceText:
    return text if isinstance(text, SourceText) else SourceText.generated(text, NOWHERE)


def _texts(values: Iterable[object], depth: int = 0) -> Iterator[str]:
    for value in values:
        if isinstance(value, str):
            yield value
        elif depth < 3 and isinstance(value, list | tuple | dict):
            yield from _texts([*value, *value.values()] if isinstance(value, dict) else value, depth + 1)
        elif isinstance(value, Traceable):
            yield str(value)


def _folded(text: str) -> str:
    """In lower case, unless that would change its length."""
    return lower if len(lower := text.lower()) == len(text) else text


def _occurrences(text: str, wanted: Iterable[str]) -> Iterator[tuple[int, int, str]]:
    """Where each stands as whole words. The longest are found first, so that `a` is not found inside `sum(a)`."""
    taken = bytearray(len(text))
    for key in sorted(wanted, key=len, reverse=True):
        start = text.find(key)
        while start >= 0:
            end = start + len(key)
            if not _splits_word(text, start) and not _splits_word(text, end) and taken.find(1, start, end) < 0:
                taken[start:end] = b"\1" * len(key)
                yield start, end, key
            start = text.find(key, end)


def _splits_word(text: str, at: int) -> bool:
    return at > 0 and bool(_WORD_CHARACTER.match(text, at - 1) and _WORD_CHARACTER.match(text, at))

"""Tells which of the values that linking has judged the store must not keep, and how to look for them there."""

import re
from collections.abc import Container, Iterable, Iterator, Mapping
from functools import cache
from itertools import chain
from typing import Any, NamedTuple

import msgspec

from lineage_pipeline.core.model.nodes import NodeId
from lineage_pipeline.core.plan.facts import FileFacts
from lineage_pipeline.core.plan.steps import Body
from lineage_pipeline.core.redaction.value_search import Sought, ValueSearch

# Anything shorter turns up in all sorts of bytes by chance.
_SHORTEST_WORD, _LONG_NUMBER = 3, re.compile(r"\d{5}")


class JudgedValues(NamedTuple):
    """Stored values that only linking could judge, each with the files in whose rows or links it was found.

    Some turned out to be `data`, or `words` of it. Others are given to a client's variable, as by `\\set`, or
    to a routine as a possible name, and are `unused`.
    """

    data: Mapping[str, set[NodeId]]
    words: Mapping[str, set[NodeId]]
    unused: Mapping[str, set[NodeId]]

    def hidden(self, published: Iterable[bytes], known: Container[str] = ()) -> set[Sought]:
        """What to take out of the store, besides the `known` values.

        A value is sought by its words. If it is short, or the `published` rows use those words, as for a column `price`
        beside the surname `'Price'`, it is sought as a literal. A literal that they show too, as a label, is no secret.
        """
        by_words = (Sought(value) for value in {*self.data, *self.words, *self.unused} if _is_telling(value))
        as_literals = (Sought(value, as_literal=True) for value in self.data)
        if not (search := ValueSearch(one for one in chain(by_words, as_literals) if one.value not in known)):
            return set()
        for rows in chain([_plan_words()], published):
            search.discard(search.shown_in(rows))
            if not search:
                break
        hidden = search.sought
        return {one for one in hidden if not (one.as_literal and Sought(one.value) in hidden)}

    def files_of(self, value: str) -> set[NodeId]:
        return set[NodeId]().union(*(files.get(value, ()) for files in self))


def _is_telling(value: str) -> bool:
    """The parts of a date are not: any of them may be a position."""
    if any(map(str.isalpha, value)):
        return len("".join(filter(str.isalnum, value)).encode()) >= _SHORTEST_WORD
    return _LONG_NUMBER.search(value) is not None


@cache
def _plan_words() -> bytes:
    """The words that facts are encoded with. A nickname may be `Star`, and every `SELECT *` is one."""

    def words(schema: Any) -> Iterator[str]:
        if isinstance(schema, dict):
            yield from (*schema.get("enum", ()), *schema.get("properties", ()))
            schema = list(schema.values())
        for part in schema if isinstance(schema, list) else ():
            yield from words(part)

    return msgspec.json.encode([True, False, None, *words(msgspec.json.schema(tuple[FileFacts, Body]))])

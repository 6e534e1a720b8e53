"""Rewrites every string inside frozen structs, whatever their fields."""

from collections.abc import Callable
from enum import Enum
from functools import cache
from itertools import chain, compress, islice
from operator import attrgetter, is_not
from typing import Any, TypeVar

from msgspec import Struct
from msgspec.structs import fields, replace

_T = TypeVar("_T")
_HOLDS_NO_TEXT = (Enum, int, float, type(None))


@cache
def _fields_with_text(kind: type[Struct]) -> list[str]:
    """All but those that are declared to be a number or an enum."""
    return [
        field.name
        for field in fields(kind)
        if not (isinstance(field.type, type) and issubclass(field.type, _HOLDS_NO_TEXT))
    ]


class StringRewriter:
    """Calls `rewrite` once per distinct string, and keeps every object in which nothing changes.

    It works a field at a time over all objects of a type, so the loops over a large graph run in C.
    """

    def __init__(self, rewrite: Callable[[str], str]) -> None:
        self._rewrite = rewrite
        self._seen: set[str] = set()
        self._changes: dict[str, str] = {}

    def apply(self, value: _T) -> _T:
        rewritten: _T = self._values([value])[0]
        return rewritten

    def _values(self, values: list[Any]) -> list[Any]:
        """Like the methods below, returns the very list that it was given if nothing changes."""
        types = set(map(type, values))
        if len(types) == 1:
            return self._of_type(types.pop(), values)
        result = values
        for kind in types:
            positions = [position for position, value in enumerate(values) if type(value) is kind]
            group = [values[position] for position in positions]
            if (rewritten := self._of_type(kind, group)) is not group:
                result = list(result)
                for position, value in zip(positions, rewritten, strict=True):
                    result[position] = value
        return result

    def _of_type(self, kind: type, values: list[Any]) -> list[Any]:
        if issubclass(kind, _HOLDS_NO_TEXT):
            return values
        if kind is str:
            return self._strings(values)
        if issubclass(kind, Struct):
            return self._structs(kind, values)
        if kind in (tuple, list, frozenset):
            return self._collections(kind, values, [*chain.from_iterable(values)])
        if kind is dict:
            return self._collections(kind, values, [item for value in values for item in value.items()])
        raise TypeError(f"cannot look inside a {kind.__name__}")

    def _strings(self, values: list[str]) -> list[str]:
        distinct = set(values)
        for text in distinct - self._seen:
            if (rewritten := self._rewrite(text)) != text:
                self._changes[text] = rewritten
        self._seen |= distinct
        if self._changes.keys().isdisjoint(distinct):
            return values
        return [self._changes.get(text, text) for text in values]

    def _structs(self, kind: type[Struct], values: list[Struct]) -> list[Struct]:
        if not kind.__struct_config__.gc and self._all_stay(kind, values):
            return values
        shared = dict(zip(map(id, values), values, strict=True))
        if len(shared) < len(values):
            distinct = list(shared.values())
            if (rewritten := self._structs(kind, distinct)) is distinct:
                return values
            shared = dict(zip(shared, rewritten, strict=True))
            return [shared[id(value)] for value in values]
        result = values
        for field in kind.__struct_fields__:
            before = list(map(attrgetter(field), values))
            if (after := self._values(before)) is not before:
                result = list(result)
                for position in compress(range(len(values)), map(is_not, before, after)):
                    result[position] = replace(result[position], **{field: after[position]})
        return result

    def _all_stay(self, kind: type[Struct], values: list[Struct]) -> bool:
        """The structs that come in millions, those outside the collector, repeat few values in each field."""
        distinct = ([*set(map(attrgetter(field), values))] for field in _fields_with_text(kind))
        return all(self._values(item) is item for item in distinct)

    def _collections(self, kind: type, values: list[Any], members: list[Any]) -> list[Any]:
        if (rewritten := self._values(members)) is members:
            return values
        remaining = iter(rewritten)
        rebuilt = (kind(islice(remaining, len(value))) for value in values)
        return [old if new == old else new for old, new in zip(values, rebuilt, strict=True)]

"""Evaluates the methods of lists and dicts, under their Python, Java and Scala names. Tuples and sets are lists."""

import re
from dataclasses import dataclass

from lineage_pipeline.formats.code.python.optionals import Absent
from lineage_pipeline.formats.code.python.values import (
    MOST_ALTERNATIVES,
    Call,
    CompleteDict,
    CompleteList,
    Count,
    CountedList,
    Either,
    Thing,
    Unknown,
    Value,
    dotted,
    flattened,
    frames_in,
    listed,
    merged,
    merged_cases,
    strings,
    subject_of,
)
from lineage_pipeline.sdk.environments import Environment, environment_of
from lineage_pipeline.sdk.templating import may_cut
from lineage_pipeline.sdk.text import Text, joined

MOST_ELEMENTS = 5_000
_TO_MAP = re.compile(r"Map$|^(?:grouping|partitioning)By")
_CHANGE_LENGTH = ("append", "insert", "extend", "remove", "pop", "clear")
_UNCHANGED = {
    "copy",
    "stream",
    "toList",
    "toSeq",
    "toArray",
    "toMap",
    "toSet",
    "toVector",
    "toIterator",
    "iterator",
    "parallelStream",
    "view",
    "asJava",
    "asScala",
    "distinct",
    "par",
    "collect",
}


class DefaultDict(dict[Value, Value]):
    """`collections.defaultdict`, which calls its `factory` for a key that is missing."""

    factory: Value = None


def key_of(value: Value) -> Value:
    return Unknown("key") if isinstance(value, list | dict) else value


def attribute(owner: Value, name: str, at: Call) -> Value:
    """Settings are often read by attribute, and Scala needs no brackets."""
    if isinstance(owner, dict) and name in owner:
        return owner[name]
    return method(owner, name, at.given()) if at.source.is_jvm else Unknown(name, frames=frames_in([owner]))


def item(owner: Value, key: Value, at: Call) -> Value:
    key = int(key) if isinstance(key, Count) else key
    if isinstance(key, slice):
        if isinstance(owner, list):
            return CompleteList(owner[key]) if isinstance(owner, CompleteList) else owner[key]
        is_known = isinstance(owner, Text) and not key.step and may_cut(owner, key.start, key.stop)
        return owner.part(key.start or 0, key.stop) if is_known else Unknown("part")
    if isinstance(owner, Text) and type(key) is int and -len(owner) <= key < len(owner):
        return item(owner, slice(key, key + 1 or None), at)
    if isinstance(owner, DefaultDict) and key_of(key) not in owner and isinstance(key, Text | int):
        at.machine.store(owner, key, at.invoke(owner.factory))
    if isinstance(owner, dict):
        if key_of(key) in owner:
            return owner[key]
        if (production := _production_among(owner)) is not None:
            return owner[production]
        is_open = isinstance(key, Thing) or (isinstance(key, Text) and at.recorder.holes.occurs_in(key))
        if is_open and 0 < len(owner) <= MOST_ALTERNATIVES:
            subject = subject_of(key) or object()  # `SOURCES[env]` and `TARGETS[env]` pick together.
            equals = at.machine.assumptions.equals
            return merged_cases([(value, equals(subject, name)) for name, value in owner.items()], at)
    elif isinstance(owner, list) and type(key) is int and -len(owner) <= key < len(owner):
        return owner[key]
    elif isinstance(owner, list) and 0 < len(owner) <= (1 if type(key) is int else MOST_ALTERNATIVES):
        return merged(owner, at)  # A lone element may stand for many. A position past several is none of them.
    return Unknown(str(key) if isinstance(key, Text) else "item", frames=frames_in([owner]))


def _production_among(mapping: dict[Value, Value]) -> Value:
    """Of settings by environment, only production's are read, so that each table has one node."""
    if not 1 < len(mapping) <= MOST_ALTERNATIVES or not all(isinstance(key, Text) and key.isalpha() for key in mapping):
        return None
    by_environment = {environment_of(key): key for key in mapping}
    has_others = Environment.DEVELOPMENT in by_environment or Environment.STAGING in by_environment
    return by_environment.get(Environment.PRODUCTION) if has_others else None


def method(owner: Value, name: str, call: Call) -> Value:
    if name == "toMap" and isinstance(owner, list) and (pairs := as_dict(owner)):
        return pairs
    if name == "collect" and isinstance(collector := call.get(0), Unknown) and _TO_MAP.search(collector.name):
        return Unknown("map", frames=frames_in([owner]))
    if name in _UNCHANGED and isinstance(owner, list | dict):
        return CompleteList(owner) if isinstance(owner, CompleteList) else owner.copy()
    if isinstance(owner, dict):
        return _dict_method(owner, name, call)
    return _list_method(owner, name, call) if isinstance(owner, list) else Unknown(name)


def pairs_of(mapping: dict[Value, Value]) -> list[Value]:
    return _like(mapping)([key, value] for key, value in mapping.items())


def _like(mapping: dict[Value, Value]) -> type[list[Value]]:
    return CompleteList if isinstance(mapping, CompleteDict) else list


def as_dict(value: Value) -> dict[Value, Value]:
    if isinstance(value, dict):
        return dict(value)
    return {key_of(pair[0]): pair[1] for pair in listed(value) if isinstance(pair, list) and len(pair) == 2}


def _dict_method(owner: dict[Value, Value], name: str, call: Call) -> Value:
    key = call.get(0)
    match name:
        case "get" | "pop" | "setdefault" | "getOrElse" | "getOrDefault" | "getProperty":
            if isinstance(key, Either):
                return call.machine.each_way(call, lambda way: _dict_method(owner, name, way))
            is_open = isinstance(key, Text) and call.recorder.holes.occurs_in(key) and name != "setdefault"
            if not isinstance(key, Thing) and key_of(key) not in owner and not (is_open and owner):
                return _default(owner, name, call)
            return (
                owner.pop(key, None) if name == "pop" and key_of(key) in owner else call.machine.item(owner, key, call)
            )
        case "items" | "entrySet":
            return pairs_of(owner)
        case "keys" | "keySet":
            return _like(owner)(owner)
        case "values":
            return _like(owner)(owner.values())
        case "load" if call.source.is_jvm:
            return dotted("Properties.load").call(call.given(owner, key))
        case "update" | "putAll" | "put" | "setProperty":
            added = {key_of(key): call.get(1)} if name in ("put", "setProperty") else as_dict(key) | dict(call.kwargs)
            for added_key, value in added.items():
                call.machine.store(owner, added_key, value)
            return None
        case "forEach":
            return [call.invoke(key, *pair) for pair in pairs_of(owner)]
        case "mapValues":
            return {own_key: call.invoke(key, value) for own_key, value in owner.items()}
        case "filterKeys" | "filter" | "filterNot":
            return owner
        case "foreach" | "map" | "flatMap" | "foldLeft" | "zipWithIndex":
            return _list_method(pairs_of(owner), name, call)
    return Unknown(name, frames=frames_in([owner]))


def _default(owner: dict[Value, Value], name: str, call: Call) -> Value:
    """For a key that is missing. An empty mapping may have been filled by code that was not followed."""
    key, default = call.get(0), call.get(1)
    if name == "setdefault":
        call.machine.store(owner, key_of(key), default)
        return default
    if not owner and not isinstance(owner, CompleteDict):
        return merged([default, Unknown(str(key))], call)
    if isinstance(owner, CompleteDict) and isinstance(default, list | dict) and not default:
        return CompleteList() if isinstance(default, list) else CompleteDict()
    return default


def _list_method(owner: list[Value], name: str, call: Call) -> Value:
    first = call.get(0)
    if isinstance(owner, CountedList):
        if name in ("length", "size") and owner.length is not None:
            return owner.length
        if name in _CHANGE_LENGTH:
            owner.length = None
    match name:
        case "append" | "add" | "insert" | "extend" | "update" | "addAll":
            many = name in ("extend", "update", "addAll")
            owner += call.machine.some_elements(first, call) if many else call.args[-1:]
            del owner[MOST_ELEMENTS + call.machine.definitions :]
            return None
        case "union":
            return [*owner, *(member for other in call.args for member in call.machine.some_elements(other, call))]
        case "difference" | "intersection":
            return among(owner, first, call, is_in=name == "intersection")
        case "remove":
            owner[:] = [item for item in owner if not isinstance(item, Text) or item != first]
            return None
        case "get" | "pop" | "head" | "last" | "getKey" | "getValue" | "_1" | "_2":
            positions = {"head": 0, "getKey": 0, "_1": 0, "getValue": 1, "_2": 1}
            return item(owner, positions.get(name, -1 if first is None else first), call)
        case "foreach" | "forEach" | "map":
            return [call.invoke(first, item) for item in call.machine.some_elements(owner, call)]
        case "flatMap":
            return _concatenated(_list_method(owner, "map", call))
        case "flatten" if call.source.is_jvm:
            return _concatenated(owner)
        case "zipWithIndex":
            return [[element, position] for position, element in enumerate(owner)]
        case "zip" if isinstance(first, list):
            return [list(pair) for pair in zip(owner, first, strict=False)]
        case "reverse" if call.source.is_jvm:
            return owner[::-1]
        case "sort" | "reverse":
            return None
        case "take" | "drop" if type(first) is int:
            return owner[:first] if name == "take" else owner[first:]
        case "lift" if type(first) is int:
            return owner[first] if 0 <= first < len(owner) else Absent("item")
        case "tail":
            return owner[1:]
        case "filter" | "filterNot" | "withFilter" | "sorted" | "sortBy":
            return list(owner)
        case "reduce" | "reduceLeft" if owner:
            result = owner[0]
            for element in owner[1:]:
                result = call.invoke(first, result, element)
            return result
        case "toDF":
            return Unknown("spark").method("createDataFrame", call.given(owner, flattened(call.args)))
        case "foldLeft":
            return Fold(call.machine.some_elements(owner, call), first)
        case "mkString" if owner:
            separator = call.as_text(first or "")
            return joined([piece for item in owner for piece in (separator, call.as_text(item))][1:])
    return Unknown(name, frames=frames_in([owner]))


def among(members: list[Value], others: Value, at: Call, *, is_in: bool) -> list[Value]:
    """The members that may be among the others, or that may not."""
    known = at.machine.elements(others, at)
    if is_in and (not known or strings(known) is None):
        return list(members)
    return [member for member in members if not isinstance(member, Text) or (member in (known or ())) is is_in]


def _concatenated(groups: list[Value]) -> list[Value]:
    members = (pairs_of(group) if isinstance(group, dict) else listed(group) for group in groups)
    return [member for group in members for member in group if not isinstance(member, Absent)][:MOST_ELEMENTS]


@dataclass(eq=False)
class Fold(Thing):
    """Scala's `foldLeft(start)`, which is given its function next."""

    members: list[Value]
    start: Value

    def call(self, call: Call) -> Value:
        result, function = self.start, call.get(0)
        takes_pair = len(getattr(function, "parameters", ())) == 1  # As `{ case (sum, member) => ... }` does.
        for member in self.members:
            result = call.invoke(function, [result, member]) if takes_pair else call.invoke(function, result, member)
        return result

"""Calls, and the values that take them. They stay together, as each is written in terms of the others."""

from __future__ import annotations

import ast
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field, replace
from typing import Any, Protocol, TypeVar

from msgspec import Struct

from lineage_pipeline.formats.code.python.conditions import (
    Assumptions,
    Condition,
)
from lineage_pipeline.formats.code.python.source import Source
from lineage_pipeline.sdk.datasets.transfers import End, Transfers
from lineage_pipeline.sdk.frames.relational import Relational
from lineage_pipeline.sdk.recording.recorder import Frame, RecordedJob, Recorder
from lineage_pipeline.sdk.source_text import Span
from lineage_pipeline.sdk.text import Text

Value = Any
# What a rule gives for a call that is not its own, and what a missing variable is worth.
MISSING: Value = object()
_LONGEST_CHAIN = 40
_MOST_FRAMES = 24
_SAME_VALUE = ("lower", "upper", "strip", "casefold", "toLowerCase", "toUpperCase", "trim", "toString")
_DATES = frozenset({"strftime", "isoformat", "today", "now", "utcnow", "date", "to_date_string"})
CONTAINERS = (list, dict)

_State = TypeVar("_State")


class Libraries(Protocol):
    """What is known of code outside the scanned files."""

    def call(self, callee: Unknown, call: Call) -> Value: ...

    def attribute(self, value: Unknown, at: Call) -> Value: ...

    def decorate(self, decorator: Value, function: Value, at: Call) -> Value: ...

    def instantiated(self, instance: Value, call: Call) -> Value: ...


class Variables(Protocol):
    """The scope in which a call is made."""

    variables: dict[str, Value]

    @property
    def module(self) -> Variables: ...

    def holder(self, name: str) -> Variables | None: ...


class Evaluator(Protocol):
    """What values and the libraries' rules may ask of the evaluator. `machine.Machine` implements and explains it."""

    recorder: Recorder
    libraries: Libraries
    assumptions: Assumptions
    imported: set[str]
    deferred: list[Callable[[], None]]
    closing: list[Callable[[], None]]
    own_line: int
    guesses_arguments: bool
    definitions: int
    lambdas: dict[Any, RecordedJob]
    import_member: Callable[[str, str, Call], Value]
    evaluate_in: Callable[[str, Sequence[ast.expr], Call], Value]

    def state(self, kind: type[_State]) -> _State: ...

    def line_of(self, call: Call) -> int: ...

    def spend(self, steps: int = 1) -> None: ...

    def thinned(self, at: Call, options: Sequence[Value]) -> list[Value]: ...

    def store(self, variables: dict[Any, Value], key: object, value: Value) -> None: ...

    def keeping_own_jobs(self) -> AbstractContextManager[None]: ...

    def outside_branches(self) -> AbstractContextManager[None]: ...

    def each_way(self, call: Call, work: Callable[[Call], Value], callee: Unknown | None = None) -> Value: ...

    def invoke(self, callee: Value, call: Call) -> Value: ...

    def run_function(self, function: Value, args: tuple[Value, ...], call: Call) -> Value: ...

    def method(self, owner: Value, name: str, call: Call) -> Value: ...

    def attribute(self, owner: Value, name: str, at: Call) -> Value: ...

    def item(self, owner: Value, key: Value, at: Call) -> Value: ...

    def set_item(self, owner: Value, key: Value, value: Value, at: Call) -> None: ...

    def elements(self, value: Value, at: Call) -> list[Value] | None: ...

    def some_elements(self, value: Value, at: Call) -> list[Value]: ...


class Call(Struct, frozen=True):
    """A call, or any other operation, at its place in the code. Nearly every step makes one, so it is a `Struct`."""

    machine: Evaluator
    source: Source
    node: ast.AST
    place: Span
    args: tuple[Value, ...] = ()
    kwargs: Mapping[str, Value] = {}
    scope: Variables | None = None

    @property
    def recorder(self) -> Recorder:
        return self.machine.recorder

    @property
    def relational(self) -> Relational:
        return Relational(self.machine.recorder, self.place)

    @property
    def transfers(self) -> Transfers:
        return Transfers(self.machine.recorder, self.place)

    @property
    def code(self) -> Text:
        return self.source.code(self.node)

    @property
    def name(self) -> str:
        """Of the method or the function, as it is written here."""
        function = getattr(self.node, "func", self.node)
        return str(getattr(function, "attr", None) or getattr(function, "id", ""))

    @property
    def values(self) -> list[Value]:
        return [*self.args, *self.kwargs.values()]

    def get(self, position: int | None, *names: str) -> Value:
        """An argument by one of its names, else by its position. None if it is not given."""
        if kwargs := self.kwargs:
            for name in names:
                if name in kwargs:
                    return narrowed(kwargs[name])
        return narrowed(self.args[position]) if position is not None and 0 <= position < len(self.args) else None

    def text(self, position: int | None, *names: str) -> Text | None:
        value = self.get(position, *names)
        return None if value is None else self.as_text(value)

    def as_text(self, value: Value, label: str = "") -> Text:
        """As `str` would give it, with a hole for what is unknown."""
        if isinstance(value, Text):
            return value
        if isinstance(value, Thing):
            return value.as_text(self, label)
        if isinstance(value, list | dict):
            return self.recorder.hole(label or "values", self.place)
        if isinstance(value, str | int | float):
            return Text(str(value), self.place)
        # Nobody means the word None, so code that was not followed sets it.
        return self.recorder.hole(label or "value", self.place)

    def written(self, name: str) -> Text:
        """A name that the code gives here, such as the attribute in `df.amount`, with its place."""
        return name if isinstance(name, Text) else self.source.attribute(name, self.node)

    def given(self, /, *args: Value, **kwargs: Value) -> Call:
        return Call(self.machine, self.source, self.node, self.place, args, kwargs, self.scope)

    def invoke(self, callee: Value, *args: Value) -> Value:
        return self.machine.invoke(callee, self.given(*args))


class Thing:
    """The base of values that have attributes or can be called. Unknown attributes derive from the same `frames`."""

    frames: tuple[Frame, ...] = ()

    def __init_subclass__(cls) -> None:
        """A dataclass would print all that it can reach, which takes minutes and may hold secrets."""
        cls.__repr__ = Thing.__repr__  # type: ignore[method-assign]

    def __repr__(self) -> str:
        return f"<{getattr(self, 'name', type(self).__name__)}>"

    def attribute(self, name: str, at: Call) -> Value:
        return Unknown(name, frames=self.frames)

    def set_attribute(self, name: str, value: Value, at: Call) -> None:
        pass

    def method(self, name: str, call: Call) -> Value:
        return call.machine.invoke(self.attribute(name, call), call)

    def call(self, call: Call) -> Value:
        return Unknown("result", frames=frames_in([self, *call.values]))

    def item(self, key: Value, at: Call) -> Value:
        return Unknown(key if isinstance(key, str) else "item", frames=self.frames)

    def set_item(self, key: Value, value: Value, at: Call) -> None:
        pass

    def operate(self, operator: str, left: Value, right: Value, at: Call) -> Value:
        """It is one of the operands. MISSING leaves the operation to the other."""
        return MISSING

    def elements(self, at: Call) -> list[Value] | None:
        return None

    def any_element(self, at: Call) -> Value:
        """What stands for all of them, where they cannot be listed."""
        return Unknown("element", frames=self.frames)

    def enter(self, at: Call) -> Value:
        return self

    def leave(self, at: Call) -> None:
        pass

    def truth(self) -> bool | None:
        return None

    def as_text(self, at: Call, label: str) -> Text:
        return at.recorder.hole(label or "value", at.place, self.frames)

    def narrowed(self) -> Value:
        return self

    def united(self, others: list[Any], at: Call) -> Value:
        """One value for several of this type that branches leave; or MISSING to keep them apart."""
        return MISSING


@dataclass(eq=False)
class Unknown(Thing):
    """A value that is known only by how the code got it: a chain of names and calls, such as `boto3.client()`.

    It `is_exact` while it holds the rows of its one frame as they are. What is written to it goes to its `sink`.
    An open file has its `path_text`, and `assigned` are the attributes that code has set.
    The outcome of a test is true just where `holds_if` holds. One that `is_blended` stands for others too.
    What an object of the scanned code inherits from a library's class is a `member_of` that object.
    """

    name: str
    parent: Unknown | None = None
    called: Call | None = None
    frames: tuple[Frame, ...] = ()
    is_exact: bool = False
    sink: End | None = None
    label: str = ""
    path_text: Text | None = None
    assigned: dict[str, Value] = field(default_factory=dict)
    holds_if: Condition | None = None
    is_blended: bool = False
    member_of: Value = None
    _path: str | None = field(default=None, init=False)

    def chain(self) -> list[Unknown]:
        """From the last link to the first."""
        links, link = [self], self.parent
        while link is not None and len(links) < _LONGEST_CHAIN:
            links.append(link)
            link = link.parent
        return links

    @property
    def path(self) -> str:
        """It is kept, since most rules ask for it."""
        if self._path is None:
            self._path = ".".join([link.name for link in reversed(self.chain())])
        return self._path

    def link(self, *names: str) -> Unknown | None:
        link: Unknown | None = self
        for _ in range(_LONGEST_CHAIN):
            if link is None or link.name in names:
                return link
            link = link.parent
        return None

    def call_of(self, *names: str) -> Call | None:
        for link in self.chain():
            if link.called and link.name in names:
                return link.called
        return None

    def after(self, call: Call, *, frames: tuple[Frame, ...] | None = None, is_exact: bool = False) -> Unknown:
        """What calling it gives."""
        frames = frames_in([self, *call.values]) if frames is None else frames
        return Unknown(self.name, self.parent, call, frames, is_exact, self.sink)

    def attribute(self, name: str, at: Call) -> Value:
        if name in self.assigned:
            return self.assigned[name]
        if self.called and self.name[:1].isupper():  # Most classes keep their arguments, as `Bucket("b").name` does.
            stated = self.called.get(0 if (self.name, name) == ("Bucket", "name") else None, name)
            if isinstance(stated, Text) or (stated is not None and self.name.endswith(("Namespace", "Spec"))):
                return stated
        return at.machine.libraries.attribute(
            Unknown(name, self, None, self.frames, self.is_exact, self.sink), at.given()
        )

    def set_attribute(self, name: str, value: Value, at: Call) -> None:
        at.machine.store(self.assigned, name, value)

    def method(self, name: str, call: Call) -> Value:
        return Unknown(name, self, None, self.frames, self.is_exact, self.sink).call(call)

    def call(self, call: Call) -> Value:
        return call.machine.libraries.call(self, call)

    def item(self, key: Value, at: Call) -> Value:
        return self.method("__getitem__", at.given(key))

    def set_item(self, key: Value, value: Value, at: Call) -> None:
        self.method("__setitem__", at.given(key, value))

    def elements(self, at: Call) -> list[Value] | None:
        """The lines of an open file, if it is one of the tree's that holds code or lists tables."""
        lines = self.method("readlines", at.given()) if self.path_text else None
        return lines if isinstance(lines, list) else None

    def any_element(self, at: Call) -> Value:
        return Unknown("element", self, frames=self.frames)

    def as_text(self, at: Call, label: str) -> Text:
        return at.recorder.hole(self.label or label or self.description(), at.place, self.frames)

    def description(self) -> str:
        """`region.lower()` is called `region`, and `event["day"]` is called `day`."""
        if self.called and self.name in ("__getitem__", "get") and isinstance(key := self.called.get(0), Text):
            return key
        if self.called and self.parent and self.name in (*_SAME_VALUE, "__getitem__"):
            name = self.parent.label or self.parent.description()
            return name if self.name in _SAME_VALUE else f"part of {name.removeprefix('part of ')}"
        return "date" if self.called and self.name in _DATES else self.name

    def united(self, others: list[Unknown], at: Call) -> Value:
        frames = frames_in([self, *others])
        best = max([self, *others], key=lambda link: link.parent is not None or link.called is not None)
        best.is_blended = True
        return best if frames == best.frames else replace(best, frames=frames, is_exact=False)


def narrowed(value: Value) -> Value:
    """The only option that fits here, if there is just one."""
    return value.narrowed() if isinstance(value, Thing) else value


def frames_in(values: Iterable[Value], depth: int = 3) -> tuple[Frame, ...]:
    """The frames that the values are made from."""
    found: list[Frame] = []
    for value in values:
        if isinstance(value, Thing):
            found += value.frames
        elif isinstance(value, CONTAINERS) and depth:
            found += frames_in(value.values() if isinstance(value, dict) else value, depth - 1)
    return tuple(dict.fromkeys(found))[-_MOST_FRAMES:] if found else ()


def dotted(name: str) -> Unknown:
    """What a library's module or member is."""
    link = None
    for part in name.split("."):
        link = Unknown(part, link)
    assert link is not None
    return link

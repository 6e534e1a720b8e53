"""The values that the evaluator works with. Strings are `Text`; numbers, None, lists and dicts are themselves."""

from __future__ import annotations

import ast
import re
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field, replace
from typing import Any, Protocol, TypeVar

from msgspec import Struct

from lineage_pipeline.formats.code.python.conditions import (
    ALWAYS,
    Assumptions,
    Condition,
    any_of,
    are_compatible,
    both,
    exclusive,
)
from lineage_pipeline.formats.code.python.source import Source
from lineage_pipeline.sdk.datasets.transfers import End, Transfers
from lineage_pipeline.sdk.frames.relational import Relational
from lineage_pipeline.sdk.recording.recorder import Frame, RecordedJob, Recorder
from lineage_pipeline.sdk.redaction import mask
from lineage_pipeline.sdk.source_text import Span
from lineage_pipeline.sdk.text import UNRESOLVED, Text

Value = Any
# A value, and what must hold for it to be the one.
Case = tuple[Value, Condition]
# What a rule gives for a call that is not its own, and what a missing variable is worth.
MISSING: Value = object()
MOST_ALTERNATIVES = 8
_LONGEST_CHAIN = 40
_MOST_FRAMES = 24
_SAME_VALUE = ("lower", "upper", "strip", "casefold", "toLowerCase", "toUpperCase", "trim", "toString")
_DATES = frozenset({"strftime", "isoformat", "today", "now", "utcnow", "date", "to_date_string"})
_INPUT = re.compile(r"\b(?:getResolvedOptions|sys\.argv|notebook\.run)\b")
_SCALARS = (str, int, float)
_CONTAINERS = (list, dict)

_State = TypeVar("_State")


class CompleteList(list[Value]):
    """A list that no unknown code fills, such as a folder's listing. If it is empty, a loop over it does nothing."""


class CompleteDict(dict[Value, Value]):
    """The same for a mapping, such as one in a settings file."""


COMPLETE = (CompleteList, CompleteDict)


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
        if value is None:  # Nobody means the word, so code that was not followed sets it.
            return self.recorder.hole(label or "value", self.place)
        return Text(str(value), self.place)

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

    def any_element(self, at: Call) -> Value:
        return Unknown("element", self, frames=self.frames)

    def as_text(self, at: Call, label: str) -> Text:
        return at.recorder.hole(self.label or label or self._description(), at.place, self.frames)

    def _description(self) -> str:
        """`region.lower()` is called `region`, and `event["day"]` is called `day`."""
        if self.called and self.name in ("__getitem__", "get") and isinstance(key := self.called.get(0), Text):
            return key
        if self.called and self.parent and self.name in (*_SAME_VALUE, "__getitem__"):
            name = self.parent.label or self.parent._description()
            return name if self.name in _SAME_VALUE else f"part of {name.removeprefix('part of ')}"
        return "date" if self.called and self.name in _DATES else self.name

    def united(self, others: list[Unknown], at: Call) -> Value:
        frames = frames_in([self, *others])
        best = max([self, *others], key=lambda link: link.parent is not None or link.called is not None)
        best.is_blended = True
        return best if frames == best.frames else replace(best, frames=frames, is_exact=False)


class Either(Thing):
    """One of several values, as branches leave them. Only the cases that fit the evaluator's assumptions count."""

    def __init__(self, cases: Sequence[Case], assumptions: Assumptions) -> None:
        self._cases = cases
        self._assumptions = assumptions
        self.frames = frames_in([option for option, _ in cases])
        self.is_open_name = sum(isinstance(option, Text) for option, _ in cases) > 1
        assumptions.has_open_names |= self.is_open_name

    @property
    def cases(self) -> Sequence[Case]:
        assumed = self._assumptions.current
        fitting = [case for case in self._cases if are_compatible(assumed, case[1])] if assumed else None
        return fitting or self._cases

    @property
    def options(self) -> list[Value]:
        return [option for option, _ in self.cases]

    def each(self, work: Callable[[Value], Value], at: Call, *, with_none: bool = False) -> Value:
        """Does the work for each option, under that option's condition."""
        results = []
        for option, condition in self.cases:
            if with_none or option is not None:
                with self._assumptions.assuming(condition):
                    results.append((work(option), condition))
        return merged_cases(results, at) if results else Unknown("value")

    def attribute(self, name: str, at: Call) -> Value:
        return self.each(lambda option: at.machine.attribute(option, name, at), at)

    def set_attribute(self, name: str, value: Value, at: Call) -> None:
        def assign(option: Value) -> None:
            if isinstance(option, Thing):
                option.set_attribute(name, narrowed(value), at)

        self.each(assign, at)

    def method(self, name: str, call: Call) -> Value:
        return self.each(lambda option: call.machine.method(option, name, call), call)

    def call(self, call: Call) -> Value:
        return self.each(lambda option: call.machine.invoke(option, call), call)

    def item(self, key: Value, at: Call) -> Value:
        return self.each(lambda option: at.machine.item(option, key, at), at)

    def set_item(self, key: Value, value: Value, at: Call) -> None:
        self.each(lambda option: at.machine.set_item(option, key, narrowed(value), at), at)

    def elements(self, at: Call) -> list[Value] | None:
        known = [found for option in self._some if (found := at.machine.elements(option, at)) is not None]
        return [element for found in known for element in found] if known else None

    def enter(self, at: Call) -> Value:
        return self.each(lambda option: option.enter(at) if isinstance(option, Thing) else option, at)

    def as_text(self, at: Call, label: str) -> Text:
        return at.as_text(self._some[0], label) if len(self._some) == 1 else super().as_text(at, label)

    @property
    def _some(self) -> list[Value]:
        return [option for option in self.options if option is not None]


def options_of(value: Value) -> list[Value]:
    return value.options if isinstance(value, Either) else [value]


def cases_of(value: Value) -> Sequence[Case]:
    return value.cases if isinstance(value, Either) else [(value, ALWAYS)]


def narrowed(value: Value) -> Value:
    """The only option that fits here, if there is just one."""
    return cases[0][0] if type(value) is Either and len(cases := value.cases) == 1 else value


def subject_of(value: Value) -> Hashable | None:
    """What is the same in two tests of one unknown value, as in `env == "live"` and later `env != "live"`."""
    if isinstance(value, Text):
        return str(value), value.runs[0][1].spelling
    if not isinstance(value, Unknown) or value.frames or value.is_blended:
        return None
    if value.parent and not value.called:
        return (owner := subject_of(value.parent)) and (owner, value.name)
    return value.name if value.name.isupper() and not value.called else value  # The environment is read anew each time.


def merged(values: Iterable[Value], at: Call) -> Value:
    return merged_cases([(value, ALWAYS) for value in values], at)


def any_choice(choices: Value, at: Call) -> Value:
    """One of the few strings that a parameter is allowed. None if they are many or unknown."""
    options = at.machine.elements(choices, at) or []
    if not 0 < len(options) <= MOST_ALTERNATIVES or not all(isinstance(option, Text) for option in options):
        return None
    subject = object()
    return merged_cases([(option, at.machine.assumptions.equals(subject, option)) for option in options], at)


def merged_cases(cases: Sequence[Case], at: Call) -> Value:
    """One value for all of them. Frames and unknown values are united, and strings stay apart."""
    if len(cases) == 1 and cases[0][0] is not MISSING:
        return cases[0][0]
    distinct: dict[object, Case] = {}
    for value, outer in cases:
        options = cases_of(value)
        for option, inner in [case for case in options if are_compatible(outer, case[1])] or options:
            if option is MISSING:
                continue
            key, condition = (type(option), option) if isinstance(option, _SCALARS) else id(option), both(outer, inner)
            known = distinct.get(key)
            distinct[key] = (known[0], any_of([known[1], condition])) if known else (option, condition)
    if len(distinct) == 1:
        return next(iter(distinct.values()))[0]
    by_type: dict[type, list[Case]] = {}
    for case in distinct.values():
        by_type.setdefault(type(case[0]), []).append(case)
    kept = [case for alike in by_type.values() for case in (_united(alike, at) if alike[1:] else alike)]
    if len(kept) > MOST_ALTERNATIVES:
        conditions = {id(option): condition for option, condition in kept}
        options = at.machine.thinned(at, [option for option, _ in kept])
        kept = [(option, conditions.get(id(option), ALWAYS)) for option in options]
    if len(kept) < 2:
        return kept[0][0] if kept else None
    if len(kept) == 2 and (given := _input_or_empty([option for option, _ in kept])):
        return empty_unless_given(given.label or given._description(), at)
    apart = exclusive([condition for _, condition in kept])
    return Either([(case[0], condition) for case, condition in zip(kept, apart, strict=True)], at.machine.assumptions)


def _input_or_empty(options: Sequence[Value]) -> Unknown | None:
    """The input in `options["db"] if "--db" in sys.argv else ""`, where the empty string is only its default."""
    if not any(isinstance(option, Text) and not option for option in options):
        return None
    inputs = (option for option in options if type(option) is Unknown and not option.frames)
    return next((option for option in inputs if _INPUT.search(option.path)), None)


def empty_unless_given(name: str, call: Call) -> Text:
    """An empty default adds nothing to a name such as `zoo{suffix}`. As a whole part of one, it has to be given."""
    if name in call.recorder.options.variables:
        return call.recorder.hole(name, call.place)
    holes = call.recorder.holes
    return Text(holes.add_optional(mask(holes.restore(str(name)))), call.place, UNRESOLVED)


def _united(cases: list[Case], at: Call) -> list[Case]:
    first, *others = (option for option, _ in cases)
    if isinstance(first, Frame):
        united = at.relational.either([first, *others])
    else:
        united = first.united(others, at) if isinstance(first, Thing) else MISSING
    if united is MISSING:
        return cases
    parts: list[Case] = [(getattr(option, "frame", option), condition) for option, condition in cases]
    frame = getattr(united, "frame", united)
    if isinstance(frame, Frame) and any(condition and part is not frame for part, condition in parts):
        at.machine.assumptions.note_merged_frame(frame, parts)
    return [(united, any_of([condition for _, condition in cases]))]


def frames_in(values: Iterable[Value], depth: int = 3) -> tuple[Frame, ...]:
    """The frames that the values are made from."""
    found: list[Frame] = []
    for value in values:
        if isinstance(value, Thing):
            found += value.frames
        elif isinstance(value, _CONTAINERS) and depth:
            found += frames_in(value.values() if isinstance(value, dict) else value, depth - 1)
    return tuple(dict.fromkeys(found))[-_MOST_FRAMES:] if found else ()


def listed(value: Value) -> list[Value]:
    """A list's elements, or a lone value as one."""
    return value if isinstance(value, list) else [] if value is None else [value]


def flattened(values: Iterable[Value]) -> list[Value]:
    return [element for value in values for item in listed(value) for element in listed(item)]


def strings(value: Value) -> list[Text] | None:
    """A name or a list of names, if all are known."""
    found = flattened([value])
    return found if all(isinstance(item, Text) and "zqhole" not in item for item in found) else None


def dotted(name: str) -> Unknown:
    """What a library's module or member is."""
    link = None
    for part in name.split("."):
        link = Unknown(part, link)
    assert link is not None
    return link

"""A value that branches leave open, and how the values of several branches merge into one."""

from __future__ import annotations

import re
from collections.abc import Callable, Hashable, Iterable, Sequence

from lineage_pipeline.formats.code.python.conditions import (
    ALWAYS,
    Assumptions,
    Condition,
    any_of,
    are_compatible,
    both,
    exclusive,
)
from lineage_pipeline.formats.code.python.values.things import MISSING, Call, Thing, Unknown, Value, frames_in, narrowed
from lineage_pipeline.sdk.recording.recorder import Frame
from lineage_pipeline.sdk.redaction import mask
from lineage_pipeline.sdk.text import UNRESOLVED, Text

# A value, and what must hold for it to be the one.
Case = tuple[Value, Condition]
MOST_ALTERNATIVES = 8
_INPUT = re.compile(r"\b(?:getResolvedOptions|sys\.argv|notebook\.run)\b")
_SCALARS = (str, int, float)


class Either(Thing):
    """One of several values, as branches leave them. Only the cases that fit the evaluator's assumptions count."""

    def __init__(self, cases: Sequence[Case], assumptions: Assumptions) -> None:
        self._cases = cases
        self._assumptions = assumptions
        self._assumed, self._cases_if_assumed = ALWAYS, cases
        # The options may be long lists, and most DAG files make no frame at all.
        self.frames = frames_in([option for option, _ in cases]) if assumptions.recorder.frame_count else ()
        self.is_open_name = sum(isinstance(option, Text) for option, _ in cases) > 1
        assumptions.has_open_names |= self.is_open_name

    @property
    def cases(self) -> Sequence[Case]:
        if (assumed := self._assumptions.current) is not self._assumed:
            self._assumed, self._cases_if_assumed = assumed, _fitting(self._cases, assumed)
        return self._cases_if_assumed

    @property
    def options(self) -> list[Value]:
        return [option for option, _ in self.cases]

    def narrowed(self) -> Value:
        return cases[0][0] if len(cases := self.cases) == 1 else self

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


def _fitting(cases: Sequence[Case], condition: Condition) -> Sequence[Case]:
    """All of them, if none fits."""
    if not condition:
        return cases
    return [case for case in cases if are_compatible(condition, case[1])] or cases


def options_of(value: Value) -> list[Value]:
    return value.options if isinstance(value, Either) else [value]


def cases_of(value: Value) -> Sequence[Case]:
    return value.cases if isinstance(value, Either) else [(value, ALWAYS)]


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
        options = _fitting(value.cases, outer) if isinstance(value, Either) else cases_of(value)
        for option, inner in options:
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
    if int in by_type and Unknown in by_type:
        # Where a counter or an offset starts from makes no name of its own.
        by_type[Unknown] += [(by_type[Unknown][0][0], condition) for _, condition in by_type.pop(int)]
    kept = [case for alike in by_type.values() for case in (_united(alike, at) if alike[1:] else alike)]
    if len(kept) > MOST_ALTERNATIVES:
        conditions = {id(option): condition for option, condition in kept}
        options = at.machine.thinned(at, [option for option, _ in kept])
        kept = [(option, conditions.get(id(option), ALWAYS)) for option in options]
    if len(kept) < 2:
        return kept[0][0] if kept else None
    if len(kept) == 2 and (given := _input_or_empty([option for option, _ in kept])):
        return empty_unless_given(given.label or given.description(), at)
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

"""The evaluator's state: its budget, what branches change, and the operations that every value has."""

from __future__ import annotations

import ast
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from itertools import islice
from typing import Any, TypeVar

from lineage_pipeline.formats.code.python import containers, string_methods
from lineage_pipeline.formats.code.python.conditions import (
    ALWAYS,
    Assumptions,
    Condition,
    any_of,
    are_compatible,
    both,
    exclusive,
    negated,
)
from lineage_pipeline.formats.code.python.functions import Function, Instance, Scope, loaded
from lineage_pipeline.formats.code.python.idle_calls import IdleCalls
from lineage_pipeline.formats.code.python.values import (
    COMPLETE,
    CONTAINERS,
    MISSING,
    MOST_ALTERNATIVES,
    Call,
    Case,
    Either,
    Libraries,
    Thing,
    Unknown,
    Value,
    cases_of,
    frames_in,
    merged_cases,
    narrowed,
    subject_of,
)
from lineage_pipeline.sdk.budget import TooMuchWork
from lineage_pipeline.sdk.datasets.queries import is_sql
from lineage_pipeline.sdk.model import GapCode
from lineage_pipeline.sdk.recording.recorder import RecordedJob, Recorder
from lineage_pipeline.sdk.redaction import Naming, classify
from lineage_pipeline.sdk.source_text import covering
from lineage_pipeline.sdk.text import Text

MOST_STEPS = 400_000
# A factory's work grows with the definitions that it reads.
STEPS_FOR_A_DEFINITION = 3_000
# Code that goes on this long without a new job or statement is no factory, but a tool such as a linter.
_MOST_IDLE_STEPS = 800_000
_STEPS_BETWEEN_CHECKS = 50_000
_DEEPEST_CALL = 14
_DEEPEST_RECURSION = 6
_DEEPEST_NAME = 3
_MOST_SEARCHED = 200
_MOST_WAYS = 2 * MOST_ALTERNATIVES

T = TypeVar("T")
Store = dict[Any, Value]


def _members(values: list[Value]) -> list[Value]:
    members: list[Value] = []
    for value in values:
        if isinstance(value, CONTAINERS):
            members += value.values() if isinstance(value, dict) else value
    return members


class _Given:
    """The arguments of a call that is running."""

    def __init__(self, values: list[Value]) -> None:
        self._values = values

    @cached_property
    def _parts(self) -> set[int]:
        held = [member for value in self._values if isinstance(value, Instance) for member in value.attributes.values()]
        parts = _members([*self._values, *held])
        parts += _members(parts)
        return {id(part) for part in parts if isinstance(part, Text | list | dict | Instance)} - set(
            map(id, self._values)
        )

    def leads_to(self, values: list[Value]) -> bool:
        """Whether one of the values is a part of these, as where code walks nested settings. Such a walk ends."""
        return not self._parts.isdisjoint(map(id, values))


class Machine:
    """The evaluator of one file.

    `deferred` is work for after the file's top level, such as the bodies of tasks.

    `lambdas` are those that nothing has called so far, with the job that made each.
    `definitions` counts those that the code has listed or loaded, such as one JSON file for each table.
    `import_member` gives what `from module import name` does, or with no name the module.
    `evaluate_in` gives the value of any of these expressions of a file, and runs only what they need of it.
    `imported` holds the first part, and the first two parts, of the name of each module that the code imports.
    """

    def __init__(self, recorder: Recorder, libraries: Libraries, body_of: Callable[[Function, Scope], None]) -> None:
        self.recorder = recorder
        self.libraries = libraries
        self.assumptions = Assumptions(recorder)
        self._run_body = body_of
        self.running: list[Function] = []
        self._given: list[_Given] = []
        self.defined: list[Function] = []
        self.imported: set[str] = set()
        self.followed: set[tuple[str, str]] = set()
        self.lambdas: dict[Function, RecordedJob] = {}
        self.deferred: list[Callable[[], None]] = []
        self.closing: list[Callable[[], None]] = []
        self.own_line = 1
        self.guesses_arguments = False
        self.steps = 0
        self.definitions = 0
        self.evaluate_in: Callable[[str, Sequence[ast.expr], Call], Value] = lambda path, nodes, at: None
        self.import_member: Callable[[str, str, Call], Value] = lambda module, name, at: Unknown(name)
        self._journals: list[dict[tuple[int, object], tuple[Store, Value]]] = []
        self._states: dict[type, Any] = {}
        self._progress = (0, 0, 0)
        self._idle_steps = self._unchecked_steps = 0

    def state(self, kind: type[T]) -> T:
        """A library's memory for this file."""
        found: T = self._states.get(kind) or self._states.setdefault(kind, kind())
        return found

    def line_of(self, call: Call) -> int:
        """The line of the file being read that has led to a call."""
        return call.place.line if call.place.file == self.recorder.tree.path else self.own_line

    @property
    def most_steps(self) -> int:
        is_factory = self._idle_steps <= _MOST_IDLE_STEPS
        return MOST_STEPS + STEPS_FOR_A_DEFINITION * self.definitions if is_factory else MOST_STEPS

    def spend(self, steps: int = 1) -> None:
        self.steps += steps
        if self.steps > MOST_STEPS:
            self._unchecked_steps += steps
            if self._unchecked_steps >= _STEPS_BETWEEN_CHECKS:
                self._check_progress()
            if self.steps > self.most_steps:
                raise TooMuchWork

    def _check_progress(self) -> None:
        jobs = self.recorder.jobs.values()
        progress = self.definitions, len(jobs) + len(self.deferred), sum(len(job.steps) for job in jobs)
        self._idle_steps = self._idle_steps + self._unchecked_steps if progress == self._progress else 0
        self._progress, self._unchecked_steps = progress, 0

    def thinned(self, at: Call, options: Sequence[Value]) -> list[Value]:
        """As many as a value may have. An unknown one stands for dropped names, so that their use gives a gap."""
        if any(isinstance(option, Text) and is_sql(option) for option in options):
            reason = f"branches build this SQL in more than {MOST_ALTERNATIVES} ways, and only some are read"
            self.recorder.report(at.place, GapCode.EVALUATION_LIMIT, reason)
            return covering(options, MOST_ALTERNATIVES, lambda option: option)
        kept = [*options[: MOST_ALTERNATIVES - 1], options[-1]]
        if any(isinstance(option, Text) for option in options[MOST_ALTERNATIVES - 1 : -1]):
            kept.append(self.recorder.hole("further values", at.place))
        return kept

    def store(self, variables: Store, key: object, value: Value) -> None:
        """What has a secret's name is unknown from here on, so it can reach no output."""
        if isinstance(value, Text) and isinstance(key, str) and classify(key) is Naming.SECRET:
            value = Unknown(key)
        if self._journals:
            self._journals[-1].setdefault((id(variables), key), (variables, variables.get(key, MISSING)))
        variables[key] = value

    def outcomes(self, test: Value) -> Sequence[Condition]:
        """What holds where a test of unknown outcome is true, and what holds where it is false."""
        sides = [ALWAYS, ALWAYS]
        if isinstance(test, Either):
            sides = [
                any_of([condition for option, condition in test.cases if truth(option) is not excluded])
                for excluded in (False, True)
            ]
        elif isinstance(test, Unknown) and test.holds_if and not test.is_blended:
            sides = [test.holds_if, negated(test.holds_if)]
        elif (subject := subject_of(test)) is not None:
            sides = [{(subject, bool): 1}, {(subject, bool): ~1}]
        return exclusive(sides)

    def branches(self, arms: Iterable[tuple[Callable[[], bool], Condition]], at: Call) -> bool:
        """Runs each arm from the same state, and unites what those that go on leave. Says whether any does."""
        outcomes = []
        for arm, condition in self.recorder.as_alternatives(arms):
            journal: dict[tuple[int, object], tuple[Store, Value]] = {}
            self._journals.append(journal)
            try:
                with self.assumptions.assuming(condition):
                    goes_on = arm()
            finally:
                self._journals.pop()
            changes = {slot: (store, store.get(slot[1], MISSING)) for slot, (store, _) in journal.items()}
            for (_, key), (store, before) in journal.items():
                store[key] = before
                if before is MISSING:
                    del store[key]
            outcomes.append((goes_on, changes, condition))
        going_on = [(changes, condition) for goes_on, changes, condition in outcomes if goes_on]
        # An arm that returns still leaves its marks on objects, where no other arm touches them.
        for slot, (store, _) in {
            slot: change for _, changes, _ in outcomes for slot, change in changes.items()
        }.items():
            before = store.get(slot[1], MISSING)
            left = [(changes.get(slot, (store, before))[1], condition) for changes, condition in going_on]
            if all(value is MISSING for value, _ in left):
                left = [(changes[slot][1], condition) for _, changes, condition in outcomes if slot in changes]
            self.store(store, slot[1], merged_cases(_loaded_if_several(left), at))
        if len(going_on) < len(outcomes):  # After `if live: return`, the rest of the function is not live.
            rest = any_of([condition for _, condition in going_on])
            self.assumptions.current = both(self.assumptions.current, rest)
        return bool(going_on)

    @contextmanager
    def outside_branches(self) -> Iterator[None]:
        """A module is loaded once, whichever branch first asks for it."""
        journals, self._journals = self._journals, []
        assumed, self.assumptions.current = self.assumptions.current, ALWAYS
        try:
            yield
        finally:
            self._journals, self.assumptions.current = journals, assumed

    @contextmanager
    def keeping_own_jobs(self) -> Iterator[None]:
        """The functions that are followed meanwhile stay jobs of their own too."""
        followed, self.followed = self.followed, set()
        try:
            yield
        finally:
            self.followed = followed

    def each_way(self, call: Call, work: Callable[[Call], Value], callee: Unknown | None = None) -> Value:
        """Does the work for each choice that branches left open and that one run can make.

        The choices are among the arguments, the names inside them, and those that earlier calls gave the `callee`.
        """
        values = call.values
        inner = _open_names(values, callee) if self.assumptions.has_open_names else []
        if not inner and Either not in map(type, values):
            return work(call)
        choices = [[case for case in cases_of(value) if case[0] is not None] or [(None, ALWAYS)] for value in values]
        ways = self._ways([*choices, *(name.cases for name in inner)])
        if inner and len(ways) > _MOST_WAYS:
            ways = self._ways(choices)
        count, recorded, results = len(call.args), len(self.recorder.job.steps), []
        for chosen, condition in self.recorder.as_alternatives(ways[:_MOST_WAYS]):
            with self.assumptions.assuming(condition):
                way = call.given(*chosen[:count], **dict(zip(call.kwargs, chosen[count:], strict=False)))
                results.append((result := work(way), condition))
            if result is MISSING and Either not in map(type, values):  # No rule knows the call.
                break
        if len(self.recorder.job.steps) > recorded and len(ways) > _MOST_WAYS:
            reason = f"branches make this call in more than {len(results)} ways, and only that many are read"
            self.recorder.report(call.place, GapCode.EVALUATION_LIMIT, reason)
        return MISSING if all(result is MISSING for result, _ in results) else merged_cases(results, call)

    @staticmethod
    def _ways(choices: Sequence[Sequence[Case]]) -> list[tuple[list[Value], Condition]]:
        """One case of each choice, such that all fit together. It stops once there are too many."""
        ways: list[tuple[list[Value], Condition]] = [([], ALWAYS)]
        for cases in choices:
            longer = (
                ([*chosen, option], both(assumed, condition))
                for chosen, assumed in ways
                for option, condition in cases
                if are_compatible(assumed, condition)
            )
            ways = list(islice(longer, _MOST_WAYS + 1)) or [([*ways[0][0], option], ALWAYS) for option, _ in cases]
        return ways

    def invoke(self, callee: Value, call: Call) -> Value:
        self.spend()
        return callee.call(call) if isinstance(callee, Thing) else Unknown("result", frames=frames_in(call.values))

    def run_function(self, function: Function, args: tuple[Value, ...], call: Call) -> Value:
        """Follows the body of a function that the scanned code defines. A recursive call is followed if it descends."""
        outer = [self._given[depth] for depth, running in enumerate(self.running) if running.node is function.node]
        if outer and not (len(outer) < _DEEPEST_RECURSION and outer[-1].leads_to([*args, *call.kwargs.values()])):
            return Unknown(function.name, frames=frames_in(call.values))
        if len(self.running) >= _DEEPEST_CALL:
            reason = f"calls nest too deeply to follow {function.name}"
            self.recorder.report(call.place, GapCode.EVALUATION_LIMIT, reason)
            return Unknown(function.name, frames=frames_in(call.values))
        if (key := IdleCalls.key(function, args, call)) is None:
            return self._follow(function, args, call)
        idle, steps = self.state(IdleCalls), self.recorder.job.steps
        if (result := idle.result(key)) is MISSING:
            before = len(steps), len(self.deferred)
            result = self._follow(function, args, call)
            idle.note(key, result, has_recorded=before != (len(steps), len(self.deferred)))
        return result

    def _follow(self, function: Function, args: tuple[Value, ...], call: Call) -> Value:
        scope = function.scope_for(args, call, caller_is_unknown=self.guesses_arguments and not self.running)
        if not self.recorder.muted:
            self.followed.add(function.key)
        self.lambdas.pop(function, None)
        outer_given = self._given
        self._given = [*outer_given[: len(self.running)], _Given([*args, *call.kwargs.values()])]
        self.running.append(function)
        assumed, route = self.assumptions.current, self.recorder.route
        if self.recorder.routes is not None and isinstance(call.node, ast.Call):
            self.recorder.route = [*route, call.place]
        try:
            self._run_body(function, scope)
        finally:
            self.running.pop()
            self._given = outer_given
            self.recorder.route = route
            self.assumptions.current = assumed
        if scope.yields:
            return scope.yields[0] if function.marks & {"contextmanager", "asynccontextmanager"} else scope.yields
        return merged_cases(scope.returns, call)

    def method(self, owner: Value, name: str, call: Call) -> Value:
        if isinstance(owner, Thing):
            return owner.method(name, call)
        if isinstance(owner, Text):
            return self.each_way(call, lambda way: string_methods.method(owner, name, way))
        if owner is None:  # The call would fail, so code that was not followed has set it.
            return Unknown("value").method(name, call)
        return containers.method(owner, name, call)

    def attribute(self, owner: Value, name: str, at: Call) -> Value:
        if isinstance(owner, Thing):
            return narrowed(owner.attribute(name, at))
        if isinstance(owner, Text):
            return string_methods.attribute(owner, name, at)
        return containers.attribute(owner, name, at)

    def item(self, owner: Value, key: Value, at: Call) -> Value:
        if isinstance(owner, Thing):
            return owner.item(key, at)
        if isinstance(key, Either):
            return key.each(lambda option: containers.item(owner, option, at), at, with_none=True)
        return narrowed(containers.item(owner, key, at))

    def set_item(self, owner: Value, key: Value, value: Value, at: Call) -> None:
        if isinstance(owner, Thing):
            owner.set_item(key, value, at)
        elif isinstance(owner, dict):
            self.store(owner, containers.key_of(key), value)
        elif isinstance(owner, list) and type(key) is int and -len(owner) <= key < len(owner):
            owner[key] = value

    def elements(self, value: Value, at: Call) -> list[Value] | None:
        """None where they are unknown."""
        if isinstance(value, Thing):
            return value.elements(at)
        return list(value) if isinstance(value, CONTAINERS) else None

    def some_elements(self, value: Value, at: Call) -> list[Value]:
        """One unknown element stands for those of an unknown collection, or of one that other code may fill."""
        if (found := self.elements(value, at)) or isinstance(value, COMPLETE):
            return found or []
        return [value.any_element(at) if isinstance(value, Thing) else Unknown("element")]


def _loaded_if_several(cases: list[Case]) -> list[Case]:
    """A name that is worked out on first use can stay so only while it has one value."""
    is_one = len({id(value) for value, _ in cases if value is not MISSING}) < 2
    return cases if is_one else [(loaded(value), condition) for value, condition in cases]


def _open_names(values: Sequence[Value], callee: Unknown | None) -> list[Either]:
    """The strings of several values inside lists and dicts, and in earlier calls, as in `bucket(name).blob`."""
    found: dict[Either, None] = {}
    earlier = [link.called.values for link in callee.chain() if link.called] if callee else []
    pending = [*values, *earlier]
    for _ in range(_DEEPEST_NAME):
        if not (members := _members(pending)):
            break
        found |= {member: None for member in members if type(member) is Either and member.is_open_name}
        pending = members[:_MOST_SEARCHED]
    return [name for name in found if len(name.cases) > 1]


def truth(value: Value) -> bool | None:
    """None where it is unknown. An empty container may be filled by code that was not followed."""
    if isinstance(value, Either):
        found = set(map(truth, value.options))
        return found.pop() if len(found) == 1 else None
    if isinstance(value, Thing):
        return value.truth()
    if isinstance(value, Text):
        return None if value.basis.confidence == "speculative" else bool(value)
    return bool(value) or (None if isinstance(value, CONTAINERS) and not isinstance(value, COMPLETE) else False)

"""Follows code that loops over `df.columns`, whose names are not known until the frame is linked."""

from __future__ import annotations

import ast
from dataclasses import dataclass, field

from lineage_pipeline.formats.code.python.values import MISSING, Call, Thing, Unknown, Value, strings
from lineage_pipeline.sdk.frames.formulas import Everything, Formula, Use, unknown_value
from lineage_pipeline.sdk.model import Role
from lineage_pipeline.sdk.recording.recorder import Frame
from lineage_pipeline.sdk.text import UNRESOLVED, Text

_SAME_NAME = ("lower", "upper", "strip", "toLowerCase", "toUpperCase", "trim")


@dataclass(eq=False)
class ColumnNames(Thing):
    """The value of `df.columns`. Changing the case of the names leaves it as it is."""

    of: Frame

    def attribute(self, name: str, at: Call) -> Value:
        return self if name in ("str", "values", "names", "toSeq", "toList") else Unknown(name)

    def method(self, name: str, call: Call) -> Value:
        if name in ("map", "foldLeft") and call.source.is_jvm:
            return call.machine.method([EachName(self.of, 0)], name, call)
        return self if name in (*_SAME_NAME, "tolist", "to_list", "copy") else Unknown(name)

    def any_element(self, at: Call) -> Value:
        """A loop with no tests is followed, and a comprehension whose tests are `name != ...` or `name not in ...`."""
        if isinstance(at.node, ast.For) and not any(isinstance(inner, ast.If | ast.Try) for inner in ast.walk(at.node)):
            return EachName(self.of, 0)
        tests = at.node.ifs if isinstance(at.node, ast.comprehension) else [at.node]
        only_leaves_out = all(
            isinstance(test, ast.Compare)
            and isinstance(test.left, ast.Name)
            and isinstance(test.ops[0], ast.NotEq | ast.NotIn)
            for test in tests
        )
        return EachName(self.of, len(tests)) if only_leaves_out else Unknown("element")


@dataclass(eq=False)
class EachName(Thing):
    """Any name of a frame's columns but those `without`, once no tests on it are `pending`.

    In a text it is a hole of its own, its `word`, by which it is known again in a column's name.
    """

    of: Frame
    pending: int
    without: tuple[str, ...] = ()
    word: str = ""

    @property
    def is_followed(self) -> bool:
        return self.pending == 0

    def attribute(self, name: str, at: Call) -> Value:
        return self.method(name, at.given())

    def method(self, name: str, call: Call) -> Value:
        return self if name in _SAME_NAME and not call.args else Unknown(name)

    def operate(self, operator: str, left: Value, right: Value, at: Call) -> Value:
        if self.pending and left is self and (left_out := strings(right)):
            self.without, self.pending = (*self.without, *left_out), self.pending - 1
        return MISSING

    def as_text(self, at: Call, label: str) -> Text:
        if not self.word:
            names = at.machine.state(_Words).names
            self.word = at.recorder.holes.add(f"column_{len(names) + 1}")
            names[self.word] = self
        return Text(self.word, at.place, UNRESOLVED)


@dataclass
class _Words:
    names: dict[str, EachName] = field(default_factory=dict)


def names_all_columns(value: Value) -> bool:
    """As `df.columns` and `[c.lower() for c in df.columns]` do."""
    only = value[0] if isinstance(value, list) and len(value) == 1 else value
    return isinstance(only, ColumnNames) or (isinstance(only, EachName) and only.is_followed and not only.without)


def named_as_in(other: Frame, frame: Frame, at: Call, without: tuple[str, ...] = ()) -> list[Everything]:
    """The frame's columns that have the other's names. Whether one that was set since is among them is not known."""
    unknown = Everything(each_from=unknown_value(at.place))
    if not is_made_from(other, frame):
        return [unknown]
    since = _ancestors(frame) - _ancestors(other)
    changed = sorted({name for later in since for name in later.sets} - {*without})
    kept = Everything(None if other is frame else other, (*without, *changed), mentions=False)
    return [kept, unknown] if changed else [kept]


def for_each_column(formula: Formula, frame: Frame, at: Call) -> Everything | None:
    """What a formula amounts to that makes each column from itself alone, as `trim(col(c)).alias(c)` does."""
    any_name = at.machine.state(_Words).names.get(formula.name)
    if any_name is None or not any_name.is_followed or not is_made_from(any_name.of, frame):
        return None
    owners = {_owner(use, any_name, frame) for use in formula.uses}
    roles = {use.role for use in formula.uses} & {Role.IDENTITY, Role.TRANSFORMATION, Role.AGGREGATION}
    if len(owners) != 1 or (owner := owners.pop()) is None or not roles:
        return None
    is_bare = any(use.frame is None and use.target == (any_name.word,) for use in formula.uses)
    if is_bare and named_as_in(owner, frame, at, any_name.without)[-1].each_from:
        return None
    return Everything(
        None if owner is frame else owner,
        any_name.without,
        computed_as="" if roles == {Role.IDENTITY} else formula.text,
        role=Role.AGGREGATION if Role.AGGREGATION in roles else Role.TRANSFORMATION,
        mentions=False,
    )


def _owner(use: Use, any_name: EachName, frame: Frame) -> Frame | None:
    if not isinstance(use.target, tuple) or use.target[-1] != any_name.word:
        return None
    if len(use.target) == 1:
        return any_name.of if use.frame in (None, any_name.of) else None
    aliased = frame.aliases.get(use.target[0])
    return aliased if aliased and any_name.of in (aliased, *aliased.inputs) else None


def is_made_from(other: Frame, frame: Frame) -> bool:
    return other is frame or other in _ancestors(frame)


def _ancestors(frame: Frame) -> set[Frame]:
    seen, pending = {frame}, [frame]
    while pending:
        new = [source for source in pending.pop().inputs if source not in seen]
        seen.update(new)
        pending += new
    return seen

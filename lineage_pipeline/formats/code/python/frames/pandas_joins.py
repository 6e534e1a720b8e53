"""Follows the pandas methods that combine frames, such as `merge` and `concat`."""

from __future__ import annotations

from lineage_pipeline.formats.code.python.frames.columns import Column
from lineage_pipeline.formats.code.python.frames.pandas_frame import Pandas
from lineage_pipeline.formats.code.python.frames.storage import frame_of
from lineage_pipeline.formats.code.python.values import Call, Value, listed, strings
from lineage_pipeline.sdk.frames.formulas import Formula, column, computed
from lineage_pipeline.sdk.model import Role
from lineage_pipeline.sdk.plans import Side
from lineage_pipeline.sdk.recording.recorder import Frame
from lineage_pipeline.sdk.text import Text

_SIDES = {"left": Side.LEFT, "right": Side.RIGHT, "outer": Side.FULL, "left_anti": Side.SEMI}


def as_pandas(value: Value, call: Call) -> Pandas:
    if isinstance(value, Pandas):
        return value
    if isinstance(value, Column):
        return Pandas(call.relational.select(None, [value.formula]), series=value.formula.name)
    return Pandas(frame_of(value, call))


def merge(self: Pandas, call: Call) -> Value:
    right, how = as_pandas(call.get(0, "right"), call), call.get(1, "how")
    keys = strings(call.get(2, "on"))
    sides = [
        table.index if call.get(None, f"{side}_index") is True else strings(call.get(None, f"{side}_on"))
        for side, table in (("left", self), ("right", right))
    ]
    pairs = list(zip(sides[0] or (), sides[1] or (), strict=False))
    suffixes = call.get(None, "suffixes")
    joined = _joined(
        self, right, how, [*(keys or ()), *(a for a, b in pairs if a == b)], pairs, suffixes or ["_x", "_y"], call
    )
    if indicator := call.get(None, "indicator"):
        flag = Formula(name=indicator if isinstance(indicator, Text) else "_merge", text="which sides have the row")
        joined = call.relational.with_columns(joined, [flag])
    if keys is None or None in sides:
        joined = call.relational.remarked(joined, "the keys of this merge are not known")
    return Pandas(joined)


def join(self: Pandas, call: Call) -> Value:
    right = as_pandas(call.get(0, "other"), call)
    pairs = list(zip(strings(call.get(1, "on")) or self.index, right.index, strict=False))
    suffixes = [call.get(None, "lsuffix"), call.get(None, "rsuffix")]
    keys = [a for a, b in pairs if a == b]
    return Pandas(_joined(self, right, call.get(2, "how") or "left", keys, pairs, suffixes, call), self.index)


def spatial_join(self: Pandas, call: Call) -> Value:
    right = as_pandas(call.get(0, "df", "right_df", "right"), call)
    shapes = [column("geometry", call.place, side.frame) for side in (self, right)]
    others = call.relational.drop(right.frame, ["geometry"], mentions=False)
    on = [computed("the geometries meet", (Role.TRANSFORMATION, shapes))]
    return Pandas(call.relational.join(self.frame, others, on=on, suffixes=("_left", "_right")))


def _joined(
    left: Pandas, right: Pandas, how: Value, keys: list[str], pairs: list[tuple[str, str]], suffixes: Value, call: Call
) -> Frame:
    relational = call.relational
    on = [
        computed(
            f"{a} = {b}",
            (Role.TRANSFORMATION, [*relational.columns([a], left.frame), *relational.columns([b], right.frame)]),
        )
        for a, b in pairs
        if a != b
    ]
    ends = [suffix if isinstance(suffix, Text) else "" for suffix in listed(suffixes)]
    is_natural = (
        not keys
        and not pairs
        and how != "cross"
        and not {"on", "left_on", "left_index"} & call.kwargs.keys()
        and call.name == "merge"
    )
    side = _SIDES.get(how, Side.INNER) if isinstance(how, str) else Side.INNER
    return relational.join(
        left.frame, right.frame, side, keys=keys, on=on, natural=is_natural, suffixes=() if is_natural else ends
    )


def append(self: Pandas, call: Call) -> Pandas:
    return self.like(
        call.relational.union([self.frame, *(as_pandas(other, call).frame for other in listed(call.get(0, "other")))])
    )


def update(self: Pandas, call: Call) -> None:
    self.become(append(self, call), call)

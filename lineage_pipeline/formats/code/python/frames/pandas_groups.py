"""Follows pandas' `groupby`, and the aggregations after it."""

from __future__ import annotations

from dataclasses import dataclass, replace

from lineage_pipeline.formats.code.python.frames.columns import AGGREGATES, formula_of, plain
from lineage_pipeline.formats.code.python.frames.pandas_frame import Pandas
from lineage_pipeline.formats.code.python.functions import Function
from lineage_pipeline.formats.code.python.values import Call, Thing, Unknown, Value, listed, strings
from lineage_pipeline.sdk.frames.formulas import Everything, Formula, computed
from lineage_pipeline.sdk.model import Role
from lineage_pipeline.sdk.text import Text

# These give a value for each row, and not for each group.
_OVER_GROUPS = frozenset({
    "transform", "cumsum", "cummax", "cummin", "cumprod", "cumcount", "ngroup", "rank", "shift", "diff", "pct_change",
    "ffill", "bfill", "fillna",
})  # fmt: skip


def grouped(owner: Pandas, call: Call) -> Value:
    keys = [_key(key, call) for key in listed(call.get(0, "by", "level", "index"))]
    return Groups(owner.like(owner.frame), keys, call.get(None, "as_index") is not False)


def _key(value: Value, call: Call) -> Formula:
    if isinstance(value, Unknown) and value.name == "Grouper" and value.called:
        value = value.called.get(None, "key")
    return formula_of(value if not isinstance(value, int) else Unknown("level"), call, as_name=True)


@dataclass(eq=False)
class Groups(Thing):
    """The result of `groupby`. `picked` is one column's name, several, or None for all."""

    owner: Pandas
    keys: list[Formula]
    as_index: bool
    picked: Value = None

    def __post_init__(self) -> None:
        self.frames = self.owner.frames

    def item(self, key: Value, at: Call) -> Value:
        return replace(self, picked=key if isinstance(key, list) else at.as_text(key))

    def attribute(self, name: str, at: Call) -> Value:
        return self.item(at.written(name), at)

    def elements(self, at: Call) -> list[Value]:
        return [[Unknown("key"), self.owner]]

    def method(self, name: str, call: Call) -> Value:
        is_one = isinstance(self.picked, Text)
        if name in _OVER_GROUPS and (is_one or name in ("cumcount", "ngroup")):
            values = [self.owner.column(self.picked, call).formula] if is_one else []
            role = Role.AGGREGATION if name == "transform" or name.startswith("cum") else Role.TRANSFORMATION
            return self.owner.derived(
                computed(call.code, (role, values), (Role.WINDOW, self.keys), name=self.picked or "")
            )
        if name in ("head", "tail", "nth", "filter", "sample", "get_group"):
            return self.owner.where(Role.FILTER, self.keys, call)
        if name in ("rolling", "expanding", "resample"):
            return self
        if name == "size":
            return self.result(
                [Formula(name="size" if not self.as_index else "0", text=call.code)], call, is_series=True
            )
        if name in ("agg", "aggregate") and (outputs := self._aggregates(call)):
            return self.result(outputs, call, is_series=is_one and not call.kwargs and len(outputs) == 1)
        if plain(name) in AGGREGATES or name in ("agg", "aggregate", "unique") or (name == "apply" and is_one):
            if self.picked is None:
                others = Everything(
                    without=tuple(key.name for key in self.keys), computed_as=call.code, role=Role.AGGREGATION
                )
                return self.result([others], call)
            if wanted := strings(self.picked):
                return self.result(
                    [self.aggregate(column, column, f"{name}({column})", call) for column in wanted], call, is_one
                )
        return self.owner.opaque(f"groupby().{name}", call)

    def aggregate(self, source: Value, name: str, text: str, call: Call) -> Formula:
        return computed(text, (Role.AGGREGATION, [formula_of(source, call, as_name=True)]), name=name)

    def result(self, outputs: list[Formula] | list[Everything], call: Call, is_series: bool = False) -> Pandas:
        conditions = [(Role.GROUP_BY, key) for key in self.keys]
        named = {output.name for output in outputs if isinstance(output, Formula)}
        keys = [key for key in self.keys if key.name not in named]
        frame = call.relational.select(self.owner.frame, [*keys, *outputs], conditions)
        first = outputs[0]
        series = first.name if is_series and self.as_index and isinstance(first, Formula) else None
        return Pandas(frame, [key.name for key in keys] if self.as_index else (), series)

    def _aggregates(self, call: Call) -> list[Formula]:
        """Named, or from a dict of columns and functions."""
        outputs, given = [], call.get(0, "func")
        for name, value in call.kwargs.items() if given is None else ():
            if isinstance(value, Unknown) and value.called:
                value = [value.called.get(0, "column"), value.called.get(1, "aggfunc")]
            source, function = value if isinstance(value, list) and len(value) == 2 else (self.picked, value)
            outputs.append(self.aggregate(source or Unknown("column"), name, f"{_name_of(function)}({source})", call))
        for source, functions in given.items() if isinstance(given, dict) else ():
            several = len(listed(functions)) > 1
            for function in map(_name_of, listed(functions)):
                name = f"{source}_{function}" if several else call.as_text(source)
                outputs.append(self.aggregate(source, name, f"{function}({source})", call))
        if isinstance(given, list) and isinstance(self.picked, Text):
            outputs += (
                self.aggregate(self.picked, function, f"{function}({self.picked})", call)
                for function in map(_name_of, given)
            )
        return outputs


def _name_of(function: Value) -> str:
    return function.name if isinstance(function, Function | Unknown) else str(function)

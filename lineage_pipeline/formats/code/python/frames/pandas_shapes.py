"""Follows the pandas methods that reshape a frame, such as `melt` and `pivot`."""

from __future__ import annotations

from lineage_pipeline.formats.code.python.frames.pandas_frame import Pandas
from lineage_pipeline.formats.code.python.frames.pandas_groups import Groups
from lineage_pipeline.formats.code.python.values import Call, Value, strings
from lineage_pipeline.sdk.frames.formulas import Everything, Formula, computed
from lineage_pipeline.sdk.model import Role


def value_counts(self: Pandas, call: Call) -> Value:
    keys = call.relational.columns([self.series] if self.series else strings(call.get(0, "subset")) or self.picked)
    counts = computed(call.code, name="count")
    return (
        Groups(self, keys, as_index=True).result([counts], call, is_series=True)
        if keys
        else self.opaque("value_counts", call)
    )


def melt(self: Pandas, call: Call) -> Value:
    kept, values = strings(call.get(0, "id_vars")), strings(call.get(1, "value_vars"))
    if kept is None or not values:
        return self.opaque("melt", call)
    name, value = (
        call.text(None, f"{word}_name") or default for word, default in (("var", "variable"), ("value", "value"))
    )
    melted = computed("melt", (Role.TRANSFORMATION, call.relational.columns(values)), name=value)
    return Pandas(
        call.relational.select(self.frame, [*call.relational.columns(kept), Formula(name=name, text="melt"), melted])
    )


def pivot(self: Pandas, call: Call) -> Value:
    keys, values = strings(call.get(None, "index")), strings(call.get(None, "values"))
    across = strings(call.get(None, "columns"))
    if not keys or not values or across is None:
        return self.opaque("pivot", call)
    groups = Groups(self, call.relational.columns(keys), as_index=True)
    if not across:
        return groups.result([groups.aggregate(value, value, f"pivot({value})", call) for value in values], call)
    spread = computed(
        "pivot",
        (Role.AGGREGATION, call.relational.columns(values)),
        (Role.CONDITIONAL, call.relational.columns(across)),
    )
    return Pandas(groups.result([Everything(each_from=spread)], call).frame, keys)


def dissolve(self: Pandas, call: Call) -> Value:
    keys = call.relational.columns(strings(call.get(0, "by")) or ())
    return Groups(self, keys, call.get(None, "as_index") is not False).method("first", call)

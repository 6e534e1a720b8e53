"""Delta Lake's `DeltaTable`: its reads, updates, clones and merges."""

import re

from lineage_pipeline.formats.code.python.containers import as_dict
from lineage_pipeline.formats.code.python.frames.columns import Flavour, plain
from lineage_pipeline.formats.code.python.frames.expression_frame import Rows, as_rows
from lineage_pipeline.formats.code.python.libraries.spark_connectors import as_spark_means, session_table
from lineage_pipeline.formats.code.python.values import MISSING, Call, Unknown, Value
from lineage_pipeline.sdk.datasets.transfers import End
from lineage_pipeline.sdk.frames.formulas import Everything, Formula
from lineage_pipeline.sdk.plans import WriteMode

_CHANGES = ("delete", "update", "updateexpr", "restoretoversion", "restoretotimestamp")


def rule(word: str, callee: Unknown, call: Call) -> Value:
    """`word` is the method's plain name."""
    if word not in ("execute", "todf", "clone", *_CHANGES) or (table := _delta_table(callee, call)) is None:
        return MISSING
    if merge := callee.call_of("merge"):
        if word != "execute":
            return MISSING
        _merge(table, merge, callee, call)
    elif word == "todf":
        return Rows(call.transfers.read(table), Flavour.SPARK)
    elif word == "clone":
        name = call.as_text(call.get(0, "target"))
        copy = _at_path(name, call) if "/" in name else session_table(name, callee, call)
        call.transfers.write(copy, call.transfers.read(table), WriteMode.OVERWRITE)
    elif word in _CHANGES:
        call.transfers.touch(table)
    else:
        return MISSING
    return None


def _at_path(path: Value, call: Call) -> End:
    return call.transfers.file(call.as_text(as_spark_means(path, call)))


def _delta_table(callee: Unknown, call: Call) -> End | None:
    if named := callee.call_of("forName"):
        return session_table(named.text(1, "tableOrViewName") or named.text(0), callee, call)
    is_built = callee.link("DeltaTable") and callee.call_of("create", "createIfNotExists", "createOrReplace", "replace")
    if is_built and (named := callee.call_of("tableName")):
        return session_table(named.text(0), callee, call)
    located = callee.call_of("forPath") or (callee.call_of("location") if is_built else None)
    return _at_path(located.get(len(located.args) - 1, "path"), call) if located else None


def _merge(target: End, merge: Call, callee: Unknown, call: Call) -> None:
    alias = callee.call_of("alias", "as")
    source, existing = as_rows(merge.get(0, "source"), call, Flavour.SPARK), call.transfers.frame(target)
    existing = merge.relational.aliased(existing, alias.as_text(alias.get(0))) if alias else existing
    condition = source.conditions([merge.get(1, "condition")], merge)
    both = source.like(merge.relational.join(source.frame, existing, on=condition))
    for link in reversed(list(callee.chain())):
        action, word = link.called, plain(link.name)
        if action and re.search("update|insert|delete", word) and link.call_of("merge"):
            given = next((as_dict(value) for value in action.values if isinstance(value, dict)), {})
            outputs: list[Formula | Everything] = [
                formula.named(action.as_text(name).rpartition(".")[2])
                for name, value in given.items()
                for formula in both.conditions([value], action)[:1]
            ]
            rows = action.relational.select(both.frame, [Everything(source.frame)] if word.endswith("all") else outputs)
            action.transfers.write(target, rows, WriteMode.UPDATE if given else WriteMode.INSERT)

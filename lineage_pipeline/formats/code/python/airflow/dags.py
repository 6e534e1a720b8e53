"""Follows how DAG files create DAGs, task groups and TaskFlow tasks."""

from __future__ import annotations

from dataclasses import dataclass, replace
from itertools import pairwise

from msgspec import structs

from lineage_pipeline.formats.code.python.airflow import context
from lineage_pipeline.formats.code.python.airflow.operators import mapped, run_command
from lineage_pipeline.formats.code.python.airflow.tasks import Dag, Group, Open, Task, order
from lineage_pipeline.formats.code.python.functions import Function
from lineage_pipeline.formats.code.python.values import MISSING, Call, Thing, Unknown, Value, flattened, merged
from lineage_pipeline.sdk.text import Text


def rule(callee: Unknown, call: Call) -> Value:
    name = callee.name
    if name in ("get", "__getitem__"):
        return context.rule(callee, call)
    if name == "xcom_push":
        call.machine.state(Open).pushed.setdefault(call.as_text(call.get(0, "key")), []).append(call.get(1, "value"))
        return None
    if name == "xcom_pull":
        # Where several tasks push under one key, which of them is meant is not followed.
        if len(pushed := call.machine.state(Open).pushed.get(call.as_text(call.get(None, "key")), [])) == 1:
            return pushed[0]
        wanted = [call.as_text(task_id) for task_id in flattened([call.get(0, "task_ids")])]
        named = [task for task in call.machine.state(Open).tasks.values() if task.name in wanted]
        own = {task.dag for task in call.machine.state(Open).tasks.values() if task.job is call.recorder.job}
        found = [task.result() for task in [task for task in named if task.dag in own] or named]
        return merged(found, call) if found and call.get(None, "key") in (None, "return_value") else MISSING
    if callee.called or not (name == "DAG" or callee.path.startswith("airflow")):
        return MISSING
    if name == "DAG":
        return Dag(call.as_text(call.get(0, "dag_id")), call)
    if name == "TaskGroup":
        return Group(call.as_text(call.get(0, "group_id")), call)
    if name in ("chain", "chain_linear", "cross_downstream"):
        for before, after in pairwise(call.args):
            is_parallel = name == "chain" and isinstance(before, list) and isinstance(after, list)
            for pair in zip(before, after, strict=False) if is_parallel else [(before, after)]:
                order(*pair, call)
        return None
    return MISSING


def decorate(decorator: Unknown, function: Function, at: Call) -> Value:
    link = decorator.link("dag", "task", "task_group", "asset") if decorator.path.startswith("airflow") else None
    if link is None:
        return MISSING
    made = Decorated(link.name, decorator.name, function, decorator.called or at.given())
    return made.call(at.given()) if link.name == "asset" else made


@dataclass(eq=False)
class Decorated(Thing):
    """A function under `@dag`, `@task` or `@task_group`. `variant` is what follows the dot, as in `@task.bash`."""

    kind: str
    variant: str
    function: Function
    options: Call
    fixed: Call | None = None

    def attribute(self, name: str, at: Call) -> Value:
        return self.function if name == "function" else Unknown(name)

    def method(self, name: str, call: Call) -> Value:
        if name == "override":
            return replace(self, options=self.options.given(**{**self.options.kwargs, **call.kwargs}))
        if name == "partial":
            return replace(self, fixed=call)
        if name in ("expand", "expand_kwargs"):
            return self._made(call, mapped(call, name))
        return super().method(name, call)

    def call(self, call: Call) -> Value:
        return self._made(call, [call])

    def _made(self, call: Call, runs: list[Call]) -> Value:
        options, function = self.options, self.function
        name = options.text(0, f"{self.kind.removeprefix('task_')}_id") or function.name
        if self.kind in ("dag", "task_group"):
            block = (
                Dag(name, structs.replace(options, place=call.place) if options.source is not call.source else options)
                if self.kind == "dag"
                else Group(name, options)
            )
            block.enter(call)
            try:
                results = [function.call(run) for run in runs]
            finally:
                block.leave(call)
            return block if self.kind == "dag" or results[0] is None else results[0]

        def work(given: Call) -> Value:
            fixed = dict(self.fixed.kwargs) if self.fixed else {}
            if "params" not in function.parameters[: len(given.args)]:
                fixed.setdefault("params", context.params_of_task(given))
            ways = (
                [given.given(*given.args, **given.get(None, "op_kwargs"))]
                if runs == [call]
                else mapped(
                    given.given(*given.args, **given.get(None, "op_kwargs")),
                    "expand" if call.kwargs else "expand_kwargs",
                )
            )
            results = [function.call(way.given(*way.args, **{**fixed, **way.kwargs, "**": None})) for way in ways]
            result = merged(results, given)
            if self.variant == "bash" and isinstance(result, Text):
                run_command(result, given)
            return result if runs == [call] else results

        return Task(
            name, call.given(*call.args, **{**options.kwargs, "op_kwargs": dict(call.kwargs)}), work, is_numbered=True
        )

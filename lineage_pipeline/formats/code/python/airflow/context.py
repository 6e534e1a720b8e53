"""What a running task knows: its `params`, the configuration of its run, and what fills its templates."""

import ast
import re
from dataclasses import dataclass, field
from functools import cache

from lineage_pipeline.formats.code.python.airflow.variables import in_template, variable
from lineage_pipeline.formats.code.python.containers import as_dict
from lineage_pipeline.formats.code.python.functions import Function
from lineage_pipeline.formats.code.python.parameters.inputs import overridable
from lineage_pipeline.formats.code.python.values import MISSING, Call, Unknown, Value, dotted
from lineage_pipeline.sdk.documents import dig
from lineage_pipeline.sdk.model import Confidence
from lineage_pipeline.sdk.recording.recorder import RecordedJob
from lineage_pipeline.sdk.redaction import Naming, classify
from lineage_pipeline.sdk.templating import Default
from lineage_pipeline.sdk.text import CONSTANT_ELSEWHERE, Text

_CALL = re.compile(r"(?P<name>[\w.]+)\((?P<arguments>[^()]*)\)(?P<keys>(?:\.\w+)*)")
_CONTEXTS = ("context", "get_current_context")


@dataclass
class _Params:
    by_task: dict[RecordedJob, dict[Value, Value]] = field(default_factory=dict)


def set_params(of_dag: Value, of_task: Value, call: Call) -> None:
    """Whoever triggers a run may replace those of the DAG, and any that is a `Param`."""

    def default(name: Value, value: Value) -> Value:
        value = value.called.get(0, "default") if _is_param(value) else value
        return value if isinstance(value, dict) else overridable(call.as_text(name), value, call)

    params = {name: default(name, value) for name, value in as_dict(of_dag).items()}
    params |= {name: default(name, value) if _is_param(value) else value for name, value in as_dict(of_task).items()}
    call.machine.state(_Params).by_task[call.recorder.job] = params


def _is_param(value: Value) -> bool:
    return isinstance(value, Unknown) and value.name == "Param" and value.called is not None


def params_of_task(call: Call) -> Value:
    return call.machine.state(_Params).by_task.get(call.recorder.job) or Unknown("params")


def rule(callee: Unknown, call: Call) -> Value:
    """`Variable.get`, `context["params"]` and `dag_run.conf.get("table", "orders")`."""
    if (owner := callee.parent) is None:
        return MISSING
    if owner.name == "Variable" and call.get(0, "key") is not None:
        return call.machine.each_way(call, variable)
    if owner.name in _CONTEXTS and call.get(0) == "params":
        return params_of_task(call)
    if owner.name == "conf" and (run := owner.parent) and isinstance(default := call.get(1), Text | list):
        is_run = run.name == "dag_run" or (run.called is not None and run.called.get(0) == "dag_run")
        return overridable(call.as_text(call.get(0)), default, call) if is_run else MISSING
    return MISSING


def identifier(attribute: Unknown, at: Call) -> Text | None:
    """`context["dag"].dag_id` or `ti.task_id` in a running task."""
    owner, variables = attribute.parent, at.recorder.job.variables
    if owner is None or attribute.name not in ("dag_id", "task_id") or not isinstance(variables, TaskVariables):
        return None
    if (owner.called.get(0) if owner.called else owner.name) not in ("dag", "dag_run", "task", "ti", "task_instance"):
        return None
    label = "dag.dag_id" if attribute.name == "dag_id" else "task.task_id"
    return Text(variables[label], at.place, CONSTANT_ELSEWHERE) if label in variables else None


class TaskVariables(dict[str, Value]):
    """What fills a task's templates. A Variable is looked up, and a macro is called, when a template asks for it."""

    def __init__(self, known: dict[str, Value], macros: Value, call: Call) -> None:
        super().__init__(known)
        self._macros = as_dict(macros)
        self._call = call
        self._asked_for = cache(self._value)

    def __bool__(self) -> bool:
        return True

    def __contains__(self, label: object) -> bool:
        return super().__contains__(label) or self._asked_for(str(label)) is not MISSING

    def __missing__(self, label: str) -> Value:
        if (value := self._asked_for(label)) is MISSING:
            raise KeyError(label)
        return value

    def _value(self, label: str) -> Value:
        if label in self._call.recorder.options.variables:
            return MISSING
        if label.startswith("task."):  # An argument of the operator, unless it is a template itself.
            value = self._call.get(None, label.removeprefix("task."))
            is_plain = isinstance(value, Text) and "{" not in value and classify(label) is not Naming.SECRET
            value = value if is_plain else MISSING
        else:
            value = in_template(label, self._call) if label.startswith("var.") else self._of_call(label)
        is_default = isinstance(value, Text) and value.basis.confidence is Confidence.SPECULATIVE
        return Default(value) if is_default else value

    def _of_call(self, label: str) -> Value:
        """A macro's result, or another task's, as in `table('orders')` and `ti.xcom_pull(task_ids='a').path`."""
        call, found = self._call, _CALL.fullmatch(label)
        if found is None:
            return MISSING
        is_pull = found["name"].endswith(".xcom_pull")
        if not is_pull and found["name"] not in self._macros:
            return MISSING
        value: Value = MISSING
        if (given := _literal_arguments(found["arguments"], call)) is not None and is_pull:
            value = dotted(found["name"]).call(given)
        elif given is not None and isinstance(macro := self._macros[found["name"]], Function):
            with call.recorder.recording(None):
                value = macro.call(given)
        if isinstance(value := dig(value, *found["keys"].split(".")[1:]), Text):
            return value
        is_ours = not is_pull and not found["keys"] and isinstance(self._macros[found["name"]], Function)
        return call.recorder.hole(found["name"], call.place) if is_ours else MISSING


def _literal_arguments(written: str, call: Call) -> Call | None:
    def literal(node: ast.expr) -> Value:
        value = ast.literal_eval(node)
        if isinstance(value, list):
            return [call.as_text(item) for item in value]
        return call.as_text(value) if isinstance(value, str) else value

    try:
        node = ast.parse(f"f({written})", mode="eval").body
        if not isinstance(node, ast.Call):
            return None
        return call.given(*map(literal, node.args), **{str(named.arg): literal(named.value) for named in node.keywords})
    except (ValueError, SyntaxError, TypeError):
        return None

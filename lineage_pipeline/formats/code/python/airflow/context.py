"""What a running task knows: its `params`, the configuration of its run, and what fills its templates."""

import ast
from dataclasses import dataclass, field
from functools import cache

from lineage_pipeline.formats.code.python.airflow.variables import in_template
from lineage_pipeline.formats.code.python.containers import as_dict
from lineage_pipeline.formats.code.python.functions import Function
from lineage_pipeline.formats.code.python.parameters.inputs import overridable
from lineage_pipeline.formats.code.python.values import MISSING, Call, Unknown, Value
from lineage_pipeline.sdk.model import Confidence
from lineage_pipeline.sdk.recording.recorder import RecordedJob
from lineage_pipeline.sdk.redaction import Naming, classify
from lineage_pipeline.sdk.templating import Default
from lineage_pipeline.sdk.text import Text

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
    """`context["params"]`, and `dag_run.conf.get("table", "orders")`."""
    if (owner := callee.parent) is None:
        return MISSING
    if owner.name in _CONTEXTS and call.get(0) == "params":
        return params_of_task(call)
    if owner.name == "conf" and (run := owner.parent) and isinstance(default := call.get(1), Text | list):
        is_run = run.name == "dag_run" or (run.called is not None and run.called.get(0) == "dag_run")
        return overridable(call.as_text(call.get(0)), default, call) if is_run else MISSING
    return MISSING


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
            value = in_template(label, self._call) if label.startswith("var.") else self._of_macro(label)
        is_default = isinstance(value, Text) and value.basis.confidence is Confidence.SPECULATIVE
        return Default(value) if is_default else value

    def _of_macro(self, label: str) -> Value:
        """For a call with literal arguments, such as `table('orders')`."""
        name, bracket, arguments = label.partition("(")
        if not bracket or not isinstance(macro := self._macros.get(name), Function):
            return MISSING
        try:
            given = ast.literal_eval(f"[{arguments.removesuffix(')')}]")
        except (ValueError, SyntaxError):
            return MISSING
        call = self._call
        with call.recorder.recording(None):
            value = call.invoke(macro, *(call.as_text(item) if isinstance(item, str) else item for item in given))
        return value if isinstance(value, Text) else MISSING

"""Hands each call, attribute and decorator that has to do with parameters to the module that knows it."""

from dataclasses import replace

from lineage_pipeline.formats.code.python.functions import Function, Partial
from lineage_pipeline.formats.code.python.parameters import argv, commands, environment, jvm_options, parsers
from lineage_pipeline.formats.code.python.parameters.inputs import inputs_of
from lineage_pipeline.formats.code.python.values import MISSING, Call, Unknown, Value

_MODULES = (argv, parsers, commands, environment, jvm_options)
# Every call to a library comes by here, and nearly all leave after this one look-up.
_RULES = {
    name: tuple(other.rule for other in _MODULES if name in other.NAMES) for module in _MODULES for name in module.NAMES
}


def rule(callee: Unknown, call: Call) -> Value:
    call.machine.recorder.reach(call.place)
    for known in _RULES.get(callee.name, ()):
        if (result := known(callee, call)) is not MISSING:
            return result
    return MISSING


def attribute(value: Unknown, at: Call) -> Value:
    return argv.attribute(value, at) if value.name == "argv" else parsers.attribute(value, at)


def note_callbacks(call: Call) -> None:
    """A library that is handed a function will call it, as `foreachBatch` and absl's `app.run` do."""
    if call.recorder.received and not call.recorder.muted:
        inputs_of(call).callbacks += filter(None, map(_as_function, call.values))
    elif not call.recorder.muted:
        # An inner function of another file has its maker's arguments only here.
        for value in call.values:
            if isinstance(value, Function) and value.scope.function and value.source.path != call.recorder.tree.path:
                call.machine.lambdas.setdefault(value, call.recorder.job)


def _as_function(value: Value) -> Function | None:
    """What a partial has been given stands in for the function's defaults."""
    if isinstance(value, Partial) and isinstance(function := value.callee, Function):
        names = function.parameters[function.receiver is not MISSING :]
        given = dict(zip(names, value.first.args, strict=False)) | dict(value.first.kwargs)
        return replace(function, defaults=function.defaults | given)
    return value if isinstance(value, Function) else None

"""Makes a job of each Prefect flow that a factory defines, as in `orders = make_flow("orders")`."""

from lineage_pipeline.formats.code.python.functions import Function
from lineage_pipeline.formats.code.python.values import MISSING, Call, Unknown, Value
from lineage_pipeline.sdk.text import Text


def decorate(decorator: Unknown, function: Function, at: Call) -> Value:
    """Unless other code calls it first, it runs in the end with its defaults, like a lambda that nothing calls."""
    recorder = at.recorder
    is_made_by_a_factory = decorator.path in ("prefect.flow", "prefect.flows.flow") and function.scope.function
    if not is_made_by_a_factory or recorder.muted or recorder.received:
        return MISSING
    name = decorator.called.get(None, "name") if decorator.called else None
    symbol = name if isinstance(name, Text) and not recorder.holes.occurs_in(name) else function.symbol
    at.machine.lambdas[function] = recorder.named_job(symbol, "function", at.machine.line_of(at))
    return function

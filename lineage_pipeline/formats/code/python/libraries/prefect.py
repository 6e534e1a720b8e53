"""Prefect's flows: those that a factory defines, as in `orders = make_flow("orders")`, and their deployments."""

from functools import partial

from lineage_pipeline.formats.code.python.functions import Function
from lineage_pipeline.formats.code.python.libraries.settings import settings_in
from lineage_pipeline.formats.code.python.values import MISSING, Call, Unknown, Value, listed
from lineage_pipeline.sdk.datasets.queries import file_text
from lineage_pipeline.sdk.documents import dig
from lineage_pipeline.sdk.text import Text


def decorate(decorator: Unknown, function: Function, at: Call) -> Value:
    """Unless other code calls it first, it runs in the end with its defaults, like a lambda that nothing calls."""
    recorder = at.recorder
    if decorator.path not in ("prefect.flow", "prefect.flows.flow") or recorder.muted or recorder.received:
        return MISSING
    if not function.scope.function:
        at.machine.deferred += (partial(_run, function, given, at) for given in _deployed_with(function, at))
        return function
    name = decorator.called.get(None, "name") if decorator.called else None
    symbol = name if isinstance(name, Text) and not recorder.holes.occurs_in(name) else function.symbol
    at.machine.lambdas[function] = recorder.named_job(symbol, "function", at.machine.line_of(at))
    return function


def _deployed_with(flow: Function, at: Call) -> list[dict[str, Value]]:
    """The parameters of each deployment and each of its schedules in a `prefect.yaml`, if any of them has some."""
    found: list[dict[str, Value]] = []
    for path in at.recorder.tree.find("prefect.yaml"):
        text = file_text(at.recorder, path)
        if text is None or f":{flow.name}" not in text:
            continue
        for deployment in listed(dig(settings_in(text, at), "deployments")):
            file, _, name = str(dig(deployment, "entrypoint")).removeprefix("./").rpartition(":")
            if name == flow.name and f"/{flow.source.path}".endswith(f"/{file}"):
                schedules = listed(dig(deployment, "schedules")) or [None]
                found += (_parameters(deployment) | _parameters(schedule) for schedule in schedules)
    return found if any(found) else []


def _parameters(owner: Value) -> dict[str, Value]:
    """One that is a template is filled by Prefect's server."""
    stated = dig(owner, "parameters")
    return {
        name: Unknown(name, label=name) if isinstance(value, Text) and "{{" in value else value
        for name, value in (stated.items() if isinstance(stated, dict) else ())
        if isinstance(name, str)
    }


def _run(flow: Function, parameters: dict[str, Value], at: Call) -> None:
    with at.recorder.recording(at.recorder.named_job(flow.symbol, "function", flow.node.lineno)):
        flow.call(at.given(**parameters, **{"**": None}))

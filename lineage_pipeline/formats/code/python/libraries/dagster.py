"""Dagster's assets: each is a job, which depends on those that it declares."""

from functools import partial

from lineage_pipeline.formats.code.python.functions import Function
from lineage_pipeline.formats.code.python.values import MISSING, Call, Unknown, Value, flattened
from lineage_pipeline.sdk.model import EdgeKind
from lineage_pipeline.sdk.text import Text

_NOT_INPUTS = ("context", "config", "self")


def decorate(decorator: Unknown, function: Function, at: Call) -> Value:
    if not decorator.path.startswith("dagster") or decorator.name not in ("asset", "multi_asset", "graph_asset"):
        return MISSING
    if not at.recorder.muted:
        at.machine.deferred.append(partial(_run, function, decorator.called or at.given(), at))
    function.declared_name = _own_keys(function, decorator.called or at.given())[0]
    return function


def _own_keys(function: Function, options: Call) -> list[str]:
    outs = options.get(None, "outs")
    named = [*(outs if isinstance(outs, dict) else ()), *flattened([options.get(None, "specs")])]
    return [*filter(None, map(_key, named))] or [_key(options.get(None, "key", "name")) or function.name]


def _key(value: Value) -> str | None:
    """The last part of an asset's key."""
    if isinstance(value, Function):
        return value.declared_name or value.name
    if isinstance(value, Unknown):
        return _key(value.called.get(0, "key", "asset", "path")) if value.called else value.name
    if isinstance(value, list):
        return _key(value[-1]) if value else None
    return value.rpartition("/")[2] if isinstance(value, Text) else None


def _run(function: Function, options: Call, at: Call) -> None:
    recorder, keys = at.recorder, _own_keys(function, options)
    job = recorder.named_job(keys[0] if len(keys) == 1 else function.symbol, "asset", at.machine.line_of(at))
    job.labels += [f"dagster:{key}" for key in keys]
    job.description = options.text(None, "description")
    job.annotations = recorder.annotations(
        owner for owner in flattened([options.get(None, "owners")]) if isinstance(owner, Text)
    )
    ins = options.get(None, "ins")
    ins = ins if isinstance(ins, dict) else {}
    specs = (
        spec.called for spec in flattened([options.get(None, "specs")]) if isinstance(spec, Unknown) and spec.called
    )
    declared = [
        dependency
        for owner in (options, *specs)
        for dependency in flattened([owner.get(None, "deps", "non_argument_deps")])
    ]
    parameters = [name for name in function.parameters if name not in _NOT_INPUTS]
    with recorder.recording(job):
        for key in filter(None, map(_key, declared)):
            recorder.relate(
                options.place, EdgeKind.DEPENDS_ON, f"dagster:{key}", f"no scanned file defines the asset {key}"
            )
        for name in parameters:  # A resource is a parameter too, so one that names no asset is no gap.
            recorder.relate(at.place, EdgeKind.DEPENDS_ON, f"dagster:{_key(ins.get(name)) or name}")
        at.invoke(function)

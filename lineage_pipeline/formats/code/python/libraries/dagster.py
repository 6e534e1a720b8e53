"""Dagster's assets: each is a job, which depends on those that it declares and gets what they return."""

from __future__ import annotations

from dataclasses import dataclass, field

from lineage_pipeline.formats.code.python.functions import Function
from lineage_pipeline.formats.code.python.libraries import dagster_resources, dagster_storage
from lineage_pipeline.formats.code.python.libraries.dagster_keys import AssetContext, AssetKey, key_of, prefixed
from lineage_pipeline.formats.code.python.values import MISSING, Call, Unknown, Value, flattened
from lineage_pipeline.sdk.model import EdgeKind
from lineage_pipeline.sdk.recording.recorder import RecordedJob
from lineage_pipeline.sdk.text import Text

_DECORATORS = ("asset", "multi_asset", "graph_asset")
_NOT_INPUTS = ("context", "config", "self")


@dataclass
class _Assets:
    """Those of the file, by the last part of each key."""

    by_name: dict[str, list[_Asset]] = field(default_factory=dict)


def rule(callee: Unknown, call: Call) -> Value:
    if callee.name not in ("AssetKey", "from_user_string", *_DECORATORS) or not callee.path.startswith("dagster"):
        return MISSING
    if callee.name not in _DECORATORS:
        return key_of(call.get(0, "path"), call) or MISSING
    if len(call.args) == 1 and isinstance(function := call.args[0], Function):  # As in `asset(name="a")(load)`.
        return decorate(callee if callee.called else callee.after(call), function, call)
    return MISSING


def decorate(decorator: Unknown, function: Function, at: Call) -> Value:
    if not decorator.path.startswith("dagster") or decorator.name not in _DECORATORS:
        return dagster_resources.decorate(decorator, function, at)
    options = decorator.called or at.given()
    asset = _Asset(function, options, at, _outputs(function, options))
    function.declared = key = next(iter(asset.outputs.values()))[0]
    if at.recorder.muted:
        return function
    if at.machine.guesses_arguments and at.recorder.holes.occurs_in(key.name):
        asset.job = at.recorder.job  # A factory that nothing here calls. Its callers have the assets.
    for key, _ in asset.outputs.values():
        at.machine.state(_Assets).by_name.setdefault(key.name, []).append(asset)
    at.machine.deferred.append(asset.run_once)
    return function


def _outputs(function: Function, options: Call) -> dict[str, tuple[AssetKey, Call]]:
    """The key and the options of each output, by its name."""
    found: dict[str, tuple[AssetKey, Call]] = {}
    outs = options.get(None, "outs")
    for name, out in outs.items() if isinstance(outs, dict) else ():
        stated = out.called if isinstance(out, Unknown) and out.called else options.given()
        found[str(name)] = _own_key(options.as_text(name), stated), stated
    for spec in flattened([options.get(None, "specs")]):
        if isinstance(spec, Unknown) and spec.called and (key := key_of(spec, options)):
            found["__".join(key.path)] = key, spec.called
    name = options.text(None, "name") or Text(function.name, function.source.place(function.node.lineno))
    return found or {"result": (_own_key(name, options), options)}


def _own_key(name: Text, options: Call) -> AssetKey:
    return key_of(options.get(None, "key"), options) or prefixed(options.get(None, "key_prefix"), name, options)


@dataclass(eq=False)
class _Asset:
    function: Function
    options: Call
    at: Call
    outputs: dict[str, tuple[AssetKey, Call]]
    job: RecordedJob | None = None
    results: dict[str, Value] | None = None

    def run_once(self) -> None:
        """An asset that another takes as input runs first, wherever it stands in the file."""
        if self.results is not None:
            return
        self.results, at = {}, self.at
        with at.recorder.recording(self.job or self._own_job()):
            inputs = self._inputs()
            self._note_dependencies(inputs)
            arguments = {name: self._loaded(key) for name, key in inputs.items()}
            keys = {name: key for name, (key, _) in self.outputs.items()}
            if "context" in self.function.parameters:
                arguments["context"] = AssetContext(keys, inputs, self.options)
            given = {name: value for name, value in arguments.items() if value is not MISSING}
            self.results = self._by_output(self.function.call(at.given(**given, **{"**": None})))
            for name, value in self.results.items():
                dagster_storage.store(value, *self.outputs[name], at)

    def _own_job(self) -> RecordedJob:
        """It is named by the last part of its key, unless that is not its alone."""
        recorder, options = self.at.recorder, self.options
        first, *others = keys = [key for key, _ in self.outputs.values()]
        is_shared = len(self.at.machine.state(_Assets).by_name[first.name]) > 1
        symbol = (options.text(None, "name") or self.function.symbol) if others else first.name
        job = recorder.named_job(first.whole if is_shared else symbol, "asset", self.at.machine.line_of(self.at))
        job.labels += dict.fromkeys(f"dagster:{name}" for key in keys for name in (key.name, key.whole))
        job.description = options.text(None, "description")
        owners = (owner for owner in flattened([options.get(None, "owners")]) if isinstance(owner, Text))
        job.annotations = recorder.annotations(owners)
        return job

    def _inputs(self) -> dict[str, AssetKey]:
        """A resource is a parameter too, and so is among them. It names no asset."""
        ins, at = self.options.get(None, "ins"), self.at
        ins = ins if isinstance(ins, dict) else {}
        found = {}
        for name in dict.fromkeys((*self.function.parameters, *(name for name in ins if isinstance(name, str)))):
            stated = given.called if isinstance(given := ins.get(name), Unknown) and given.called else at.given()
            if name not in _NOT_INPUTS:
                found[name] = key_of(stated.get(0, "key"), at) or _own_key(Text(name, at.place), stated)
        return found

    def _note_dependencies(self, inputs: dict[str, AssetKey]) -> None:
        owners = {id(call): call for call in (self.options, *(stated for _, stated in self.outputs.values()))}
        declared = flattened(owner.get(None, "deps", "non_argument_deps") for owner in owners.values())
        for key in filter(None, (key_of(dependency, self.at) for dependency in declared)):
            self._depend_on(key, self.options, f"no scanned file defines the asset {key.name}")
        for key in inputs.values():
            self._depend_on(key, self.at, "")

    def _depend_on(self, key: AssetKey, at: Call, missing: str) -> None:
        """Its prefix may be added where the assets are loaded, so the last part alone is tried too."""
        by_name = [f"dagster:{key.name}"] if key.path[1:] else []
        at.recorder.relate(at.place, EdgeKind.DEPENDS_ON, f"dagster:{key.whole}", missing, fallbacks=by_name)

    def _loaded(self, key: AssetKey) -> Value:
        """What the I/O manager reads. With none that is known, it is what the other asset has returned."""
        candidates = self.at.machine.state(_Assets).by_name.get(key.name, [])
        fitting = [
            (asset, name)
            for asset in candidates
            for name, (own, _) in asset.outputs.items()
            if own.path[-len(key.path) :] == key.path and asset is not self
        ]
        if len(fitting) != 1:
            is_asset = key.path[1:] or self.function.may_take_a_frame(key.name)
            if is_asset:
                return dagster_storage.load(key, self.options, self.at)
            return dagster_resources.own_resource(key.name, self.at) or MISSING
        asset, name = fitting[0]
        if (stored := dagster_storage.load(*asset.outputs[name], self.at)) is not MISSING:
            return stored
        asset.run_once()
        return (asset.results or {}).get(name) or MISSING

    def _by_output(self, returned: Value) -> dict[str, Value]:
        """An asset returns or yields its values, bare or in an `Output`."""
        names = list(self.outputs)
        is_yielded = isinstance(returned, list) and any(map(_output_call, returned))
        values = returned if is_yielded or (names[1:] and isinstance(returned, list)) else [returned]
        found = {}
        for position, value in enumerate(values):
            output = _output_call(value)
            name = (output and output.text(1, "output_name")) or names[min(position, len(names) - 1)]
            if name in names and (output or not is_yielded):
                found[str(name)] = output.get(0, "value") if output else value
        return found


def _output_call(value: Value) -> Call | None:
    return value.called if isinstance(value, Unknown) and value.name == "Output" else None

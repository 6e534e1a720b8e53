"""The keys of Dagster's assets, and the context that tells an asset or an I/O manager which key it works on."""

from __future__ import annotations

from dataclasses import dataclass

from lineage_pipeline.formats.code.python.functions import Function
from lineage_pipeline.formats.code.python.values import Call, Thing, Unknown, Value, listed
from lineage_pipeline.sdk.text import CONSTANT_ELSEWHERE, Text, separated

_SEPARATORS = {"to_user_string": "/", "to_python_identifier": "__"}


@dataclass(eq=False)
class AssetKey(Thing):
    path: list[Text]

    @property
    def name(self) -> Text:
        return self.path[-1]

    @property
    def whole(self) -> str:
        return "/".join(self.path)

    def truth(self) -> bool:
        return True

    def attribute(self, name: str, at: Call) -> Value:
        parts = [part.weakened(CONSTANT_ELSEWHERE) for part in self.path]
        return parts if name in ("path", "parts") else Unknown(name)

    def item(self, key: Value, at: Call) -> Value:
        """It used to be a tuple whose one member is the path."""
        return self.attribute("path", at)

    def method(self, name: str, call: Call) -> Value:
        if name in _SEPARATORS:
            return separated(_SEPARATORS[name], self.path, CONSTANT_ELSEWHERE)
        return AssetKey([*_parts(call.get(0), call), *self.path]) if name == "with_prefix" else Unknown(name)


def key_of(value: Value, at: Call) -> AssetKey | None:
    """Of anything that may stand for an asset: a string, a list, its function, or an `AssetSpec` or `AssetDep`."""
    if isinstance(value, AssetKey):
        return value
    if isinstance(value, Function):
        return value.declared or AssetKey([Text(value.name, at.place)])
    if isinstance(value, Unknown):
        if value.called:
            return key_of(value.called.get(0, "key", "asset", "path"), at)
        return AssetKey([at.as_text(value) if value.label and not value.parent else Text(value.name, at.place)])
    return AssetKey(parts) if isinstance(value, Text | list) and (parts := _parts(value, at)) else None


def prefixed(prefix: Value, name: Text, at: Call) -> AssetKey:
    return AssetKey([*_parts(prefix, at), name])


def _parts(value: Value, at: Call) -> list[Text]:
    is_joined = isinstance(value, Text) and "/" in value
    parts = at.machine.method(value, "split", at.given(Text("/", at.place))) if is_joined else value
    return [at.as_text(part) for part in listed(parts)]


@dataclass(eq=False)
class AssetContext(Thing):
    """The keys of an asset's `outputs` and `inputs` by their names, and its decorator's `options`."""

    outputs: dict[str, AssetKey]
    inputs: dict[str, AssetKey]
    options: Call

    def attribute(self, name: str, at: Call) -> Value:
        keys = list(self.outputs.values())
        if name in ("asset_key", "key") and len(keys) == 1:
            return keys[0]
        if name in ("selected_asset_keys", "keys"):
            return keys
        if name in ("assets_def", "upstream_output", "op_execution_context"):
            return self
        if name in ("metadata", "definition_metadata") and isinstance(
            stated := self.options.get(None, "metadata"), dict
        ):
            return stated
        if name in ("has_asset_partitions", "has_partition_key") and self.options.get(None, "partitions_def"):
            return True
        if name == "has_asset_key":
            return True
        return Unknown(name, Unknown("context", label="context"))

    def method(self, name: str, call: Call) -> Value:
        keys = {"asset_key_for_output": self.outputs, "asset_key_for_input": self.inputs}.get(name)
        if keys and (key := keys.get(call.text(0, "output_name", "input_name") or "result")):
            return key
        if name == "get_asset_identifier" and isinstance(key := self.attribute("asset_key", call), AssetKey):
            return key.attribute("path", call)
        return super().method(name, call)

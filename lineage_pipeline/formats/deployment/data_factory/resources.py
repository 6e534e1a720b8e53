"""Finds the definitions that a pipeline refers to, in a factory's or a workspace's Git folder, and their parameters."""

import posixpath
from collections.abc import Mapping
from functools import lru_cache

from lineage_pipeline.formats.deployment.data_factory.expressions import Scope, Unknown, Value
from lineage_pipeline.sdk.documents import PlacedMapping, dig, load_json, section, text_at
from lineage_pipeline.sdk.files.paths import nearest
from lineage_pipeline.sdk.model import Unparsable
from lineage_pipeline.sdk.recording.recorder import Recorder
from lineage_pipeline.sdk.redaction import Naming, classify
from lineage_pipeline.sdk.text import FROM_ENVIRONMENT, Text


@lru_cache(maxsize=64)
def document(text: str, path: str) -> PlacedMapping:
    """Raises `Unparsable`. Many activities use one dataset, and many pipelines run one."""
    return section(load_json(text, path))


def resource_file(recorder: Recorder, folder: str, name: str) -> str | None:
    """`dataset/NAME.json`, in whichever spelling of that folder is the nearest."""
    tails = (f"{spelling}/{name}.json" for spelling in (folder, f"{folder}s"))
    return nearest([path for tail in tails for path in recorder.tree.find(tail)], recorder.tree.path) if name else None


def properties_of(recorder: Recorder, path: str | None) -> PlacedMapping:
    """Empty for a file that is missing or does not parse."""
    if path is None:
        return PlacedMapping()
    recorder.builder.settings_used.add(path)
    try:
        return section(document(recorder.tree.text(path) or "", path), "properties")
    except Unparsable:
        return PlacedMapping()


def referenced(scope: Scope, folder: str, reference: PlacedMapping) -> tuple[PlacedMapping, dict[str, Value]]:
    """A dataset's or a linked service's properties, and the values of its parameters."""
    path = resource_file(scope.recorder, folder, scope.text(reference.get("referenceName"), reference.place))
    properties = properties_of(scope.recorder, path)
    return properties, with_defaults(section(properties, "parameters"), scope.value(section(reference, "parameters")))


def with_defaults(declared: PlacedMapping, given: Mapping[str, Value]) -> dict[str, Value]:
    """A parameter with a secret's name has no value."""
    values = {name: _overridable(name, dig(declared, name, "defaultValue")) for name in declared}
    values |= {name: value for name, value in given.items() if value is not None}
    return {name: Unknown(name) if classify(name) is Naming.SECRET else value for name, value in values.items()}


def _overridable(name: str, default: object) -> Value:
    if isinstance(default, list) and default:
        return [_overridable(name, member) for member in default]
    if isinstance(default, dict) and default:
        return {key: member and _overridable(key, member) for key, member in default.items()}
    return default.weakened(FROM_ENVIRONMENT) if isinstance(default, Text) and default else Unknown(name)


def global_parameters(recorder: Recorder) -> dict[str, Value]:
    folder = posixpath.join(posixpath.dirname(posixpath.dirname(recorder.tree.path)), "factory")
    factories = (properties_of(recorder, path) for path in recorder.tree.below(folder, ".json")[:1])
    stated = next((section(factory, "globalParameters") for factory in factories), PlacedMapping())
    return with_defaults(PlacedMapping(), {name: _overridable(name, dig(stated, name, "value")) for name in stated})


class _FabricItems:
    def __init__(self) -> None:
        self.folders: dict[str, str] | None = None


def fabric_item(recorder: Recorder, logical_id: str) -> str | None:
    """The folder of the notebook or the pipeline whose `.platform` file has this id."""
    items = recorder.shared(_FabricItems)
    if items.folders is None:
        items.folders = {}
        for path in recorder.tree.matching(r"\.(?:notebook|datapipeline)/\.platform$"):
            try:
                key = text_at(document(recorder.tree.text(path) or "", path), "config", "logicalId")
            except Unparsable:
                continue
            items.folders[str(key)] = posixpath.dirname(path)
    return items.folders.get(logical_id)

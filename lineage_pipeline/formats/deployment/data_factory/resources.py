"""Finds the definitions that a pipeline refers to, in its ARM template or its Git folder, and their parameters."""

import posixpath
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from lineage_pipeline.formats.deployment.data_factory.expressions import Scope, Unknown, Value
from lineage_pipeline.sdk.documents import PlacedMapping, dig, entries, load_json, section, text_at
from lineage_pipeline.sdk.files.paths import nearest
from lineage_pipeline.sdk.model import Unparsable
from lineage_pipeline.sdk.recording.recorder import RecordedJob, Recorder
from lineage_pipeline.sdk.redaction import Naming, classify
from lineage_pipeline.sdk.source_text import Span
from lineage_pipeline.sdk.text import FROM_ENVIRONMENT, Text


class Resource(NamedTuple):
    """`kind` is the name of its folder in Git, in lower case."""

    kind: str
    name: str

    @property
    def symbol(self) -> str:
        return f"{self.kind}/{self.name}"


GLOBAL_PARAMETERS = Resource("globalparameter", "default")
_FABRIC_ITEM = r"\.(?:notebook|datapipeline|dataflow|lakehouse|warehouse|sqldatabase)/\.platform$"


class Run(NamedTuple):
    """A `job` starts a resource of its own template with parameters, by way of the `callers`."""

    job: RecordedJob
    place: Span
    resource: Resource
    given: Mapping[str, Text]
    callers: tuple[Resource, ...]


@dataclass
class Template:
    """The ARM template being read, which is empty for any other file. Its `runs` wait to be recorded."""

    resources: dict[Resource, PlacedMapping] = field(default_factory=dict)
    runs: list[Run] = field(default_factory=list)
    running: tuple[Resource, ...] = ()
    run_as_they_are: set[Resource] = field(default_factory=set)


@lru_cache(maxsize=64)
def document(text: str, path: str) -> PlacedMapping:
    """Raises `Unparsable`. Many activities use one dataset, and many pipelines run one."""
    return section(load_json(text, path))


def resource_file(recorder: Recorder, folder: str, name: str) -> str | None:
    """`dataset/NAME.json`, in whichever spelling of that folder is the nearest."""
    tails = (f"{spelling}/{name}.json" for spelling in (folder, f"{folder}s"))
    return nearest([path for tail in tails for path in recorder.tree.find(tail)], recorder.tree.path) if name else None


def pipeline_file(recorder: Recorder, name: str) -> str | None:
    """In Fabric, its `name` is an id."""
    if path := resource_file(recorder, "pipeline", name):
        return path
    folder = fabric_item(recorder, name)
    return folder and f"{folder}/pipeline-content.json"


def document_at(recorder: Recorder, path: str | None) -> PlacedMapping:
    """Empty for a file that is missing or does not parse."""
    if path is None:
        return PlacedMapping()
    recorder.builder.settings_used.add(path)
    try:
        return document(recorder.tree.text(path) or "", path)
    except Unparsable:
        return PlacedMapping()


def properties_of(recorder: Recorder, folder: str, name: str) -> PlacedMapping:
    in_template = recorder.shared(Template).resources.get(Resource(folder.lower(), name))
    return in_template or section(document_at(recorder, resource_file(recorder, folder, name)), "properties")


def referenced(scope: Scope, folder: str, reference: PlacedMapping) -> tuple[PlacedMapping, dict[str, Value]]:
    """A dataset's or a linked service's properties, and the values of its parameters."""
    properties = properties_of(scope.recorder, folder, scope.text(reference.get("referenceName"), reference.place))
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
    factory = document_at(recorder, next(iter(recorder.tree.below(folder, ".json")), None))
    in_template = recorder.shared(Template).resources.get(GLOBAL_PARAMETERS)
    stated = in_template or section(factory, "properties", "globalParameters")
    return with_defaults(PlacedMapping(), {name: _overridable(name, dig(stated, name, "value")) for name in stated})


def library_variables(recorder: Recorder, pipeline: PlacedMapping) -> dict[str, Value]:
    """Those that a Fabric pipeline takes from variable libraries, with the values of the default set."""
    values: dict[str, Value] = {}
    for name, use in section(pipeline, "libraryVariables").items():
        files = recorder.tree.find(f"{text_at(use, 'libraryName')}.VariableLibrary/variables.json")
        variables = entries(document_at(recorder, nearest(files, recorder.tree.path)), "variables")
        stated = {text_at(variable, "name"): variable.get("value") for variable in variables}
        values[name] = _overridable(name, stated.get(text_at(use, "variableName")))
    return with_defaults(PlacedMapping(), values)


class _FabricItems:
    def __init__(self) -> None:
        self.folders: dict[str, str] | None = None


def fabric_item(recorder: Recorder, logical_id: str) -> str | None:
    """The folder of the item whose `.platform` file has this id."""
    items = recorder.shared(_FabricItems)
    if items.folders is None:
        items.folders = {}
        for path in recorder.tree.matching(_FABRIC_ITEM):
            try:
                key = text_at(document(recorder.tree.text(path) or "", path), "config", "logicalId")
            except Unparsable:
                continue
            items.folders[str(key)] = posixpath.dirname(path)
    return items.folders.get(logical_id)

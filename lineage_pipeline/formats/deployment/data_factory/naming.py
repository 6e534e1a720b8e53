"""Tells which of a pipeline's parameters may change a name, there or in the pipelines below it.

Most only label log rows and messages. Passing those on would have every nested pipeline read again for each trigger.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from lineage_pipeline.formats.deployment.data_factory.expressions import INTERPOLATION
from lineage_pipeline.formats.deployment.data_factory.resources import Resource, Template, document, pipeline_file
from lineage_pipeline.sdk.documents import PlacedMapping, dig, entries, section, text_at
from lineage_pipeline.sdk.model import Unparsable, reachable
from lineage_pipeline.sdk.recording.recorder import Recorder

MOVES_NO_DATA = frozenset({
    "Wait", "Fail", "Filter", "Validation", "GetMetadata", "Delete", "WebActivity", "WebHook", "Office365Outlook",
    "Office365Email", "Teams", "MicrosoftTeams", "PBISemanticModelRefresh",
})  # fmt: skip
_BODIES = ("activities", "ifTrueActivities", "ifFalseActivities", "defaultActivities", "cases")
_WITHOUT_NAMES = (*_BODIES, "userProperties", "description", "requestBody", "additionalHeaders", "additionalColumns")
_PARAMETER = re.compile(r"\.parameters\b\??(?:\.([\w-]+)|\['([^']*)'\])?", re.IGNORECASE)
_VARIABLE = re.compile(r"\bvariables\(\s*'([^']*)'", re.IGNORECASE)
_VARYING = re.compile(r"\.parameters\b|\b(?:variables|item)\(", re.IGNORECASE)
_SQL_TOKEN = re.compile(
    rf"{INTERPOLATION.pattern}|--.*|(?P<string>'(?:{INTERPOLATION.pattern}|[^']|'')*+')|(?P<word>\w+|;)", re.IGNORECASE
)
_BEFORE_VALUES = ("where", "values")
_AFTER_VALUES = (";", "from", "join", "into", "exec", "execute", "call", "set", "declare", "with", "identifier")
_EVERY_PARAMETER = ""


class _Parameter(NamedTuple):
    pipeline: str
    name: str


class _Uses(NamedTuple):
    """The parameters that a pipeline uses itself, and by name those of other pipelines that each is `passed` to."""

    own: set[str]
    passed: dict[str, set[_Parameter]]


@dataclass
class _Known:
    uses: dict[str, _Uses] = field(default_factory=dict)
    verdicts: dict[_Parameter, bool] = field(default_factory=dict)


def may_change_a_name(recorder: Recorder, pipeline: str, parameter: str) -> bool:
    known, start = recorder.shared(_Known), _Parameter(str(pipeline), parameter.lower())

    def uses(of: _Parameter) -> _Uses:
        if of.pipeline not in known.uses:
            known.uses[of.pipeline] = _uses_of(recorder, of.pipeline)
        return known.uses[of.pipeline]

    if start not in known.verdicts:
        reached = {start} | reachable([start], lambda giver: uses(giver).passed.get(giver.name, ()))
        known.verdicts[start] = any({taker.name, _EVERY_PARAMETER} & uses(taker).own for taker in reached)
    return known.verdicts[start]


def may_depend_on_caller(activity: PlacedMapping) -> bool:
    """Any other activity does the same for every caller, and so stays the pipeline's own task."""
    return any(map(_VARYING.search, _naming_texts(activity)))


def child_of(settings: PlacedMapping) -> object:
    """The pipeline that an activity runs. Fabric names its own by their ids, and a factory's by their names."""
    return dig(settings, "pipeline", "referenceName") or settings.get("pipelineId") or settings.get("pipelineName")


def _uses_of(recorder: Recorder, pipeline: str) -> _Uses:
    if properties := recorder.shared(Template).resources.get(Resource("pipeline", pipeline)):
        return _uses_in(properties)
    path = pipeline_file(recorder, pipeline)
    return _uses_in_file(recorder.tree.text(path) or "", path) if path else _Uses(set(), {})


@lru_cache(maxsize=512)
def _uses_in_file(text: str, path: str) -> _Uses:
    try:
        return _uses_in(section(document(text, path), "properties"))
    except Unparsable:
        return _Uses(set(), {})


def _uses_in(pipeline: PlacedMapping) -> _Uses:
    activities = list(_activities_in(pipeline))
    assigned: defaultdict[str, list[str]] = defaultdict(list)
    for activity in activities:
        if variable := text_at(activity, "typeProperties", "variableName"):
            assigned[variable.lower()] += _naming_texts(dig(activity, "typeProperties", "value"))

    def assignments_behind(text: str) -> Iterator[str]:
        return (value for name in _VARIABLE.findall(text) for value in assigned.get(name.lower(), ()))

    def parameters_in(setting: object) -> set[str]:
        texts = set(_naming_texts(setting))
        texts |= reachable(texts, assignments_behind)
        return {"".join(spellings).lower() for text in texts for spellings in _PARAMETER.findall(text)}

    own: set[str] = set()
    passed: defaultdict[str, set[_Parameter]] = defaultdict(set)
    for activity in activities:
        settings = section(activity, "typeProperties")
        child = child_of(settings)
        if isinstance(child, str) and "@" not in child:
            for argument, value in section(settings, "parameters").items():
                for name in parameters_in(value):
                    passed[name].add(_Parameter(str(child), argument.lower()))
        elif "variableName" not in settings:
            own |= parameters_in(activity)
    return _Uses(own | ({_EVERY_PARAMETER} & passed.keys()), dict(passed))


def _activities_in(owner: PlacedMapping) -> Iterator[PlacedMapping]:
    for inner in (inner for key in _BODIES for inner in entries(owner, key)):
        if text_at(inner, "type") not in MOVES_NO_DATA:
            yield inner
            yield from _activities_in(section(inner, "typeProperties") or inner)


def _naming_texts(setting: object) -> Iterator[str]:
    """The strings with expressions in them, less the parts that can only be values."""
    if isinstance(setting, str) and "@" in setting:
        yield _without_sql_values(setting) if "@{" in setting else setting
    elif isinstance(setting, list):
        yield from (text for member in setting for text in _naming_texts(member))
    elif isinstance(setting, dict):
        # A script's own `parameters` are bound by the driver.
        skipped = (*_WITHOUT_NAMES, "parameters") if "text" in setting else _WITHOUT_NAMES
        yield from _naming_texts([member for key, member in setting.items() if key not in skipped])


def _without_sql_values(text: str) -> str:
    """Drops the quoted strings after WHERE and VALUES. Any other may be a path, or a table for a procedure."""
    kept, among_values = [], False
    for token in _SQL_TOKEN.finditer(text):
        if word := token["word"]:
            among_values = word.lower() in _BEFORE_VALUES or (among_values and word.lower() not in _AFTER_VALUES)
        elif not (token["string"] and among_values):
            kept.append(token[0])
    return " ".join(kept)

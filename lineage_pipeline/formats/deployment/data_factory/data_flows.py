"""Mapping data flows: which sources feed which sinks. Their columns are not followed."""

import re
from collections.abc import Mapping

from lineage_pipeline.formats.deployment.data_factory.copies import read_rows, written_end
from lineage_pipeline.formats.deployment.data_factory.expressions import Scope, Unknown, Value
from lineage_pipeline.formats.deployment.data_factory.resources import with_defaults
from lineage_pipeline.formats.deployment.data_factory.stores import Store, linked_store, store_of
from lineage_pipeline.sdk.datasets.queries import SqlRunner
from lineage_pipeline.sdk.datasets.transfers import Transfers
from lineage_pipeline.sdk.documents import PlacedMapping, entries, listed, section, text_at, texts
from lineage_pipeline.sdk.recording.recorder import Frame
from lineage_pipeline.sdk.source_text import Span
from lineage_pipeline.sdk.text import FROM_ENVIRONMENT, Text, separated

_STRING = r"'(?:[^'\\]|\\.)*'"
_END_OF_STEP = re.compile(r"~>\s*(\w+)(?:@\([^)]*\))?")
_START_OF_STEP = re.compile(r"^(?P<inputs>[\w@, ]*?)(?P<kind>\w+)\(", re.MULTILINE)
_OPTION = re.compile(
    r"\b(?P<key>query|tableName|schemaName|fileSystem|container|folderPath|fileName|wildcardPaths|"
    rf"partitionFileNames|preSQLs|postSQLs):\s*(?P<value>{_STRING}|[(\[](?:{_STRING}|[^'\n])*[)\]])"
)
_PARAMETER = re.compile(rf"^\s*(\w+) as \w+(?: \(({_STRING})\))?,?$", re.MULTILINE)
_ESCAPE = re.compile(r"\\(.)")
_ESCAPES = {"n": "\n", "r": "", "t": " ", "'": "''"}


def record_flow(scope: Scope, settings: PlacedMapping, given: Mapping[str, Text]) -> None:
    """`given` has the flow's parameters, and those of its datasets as `source.parameter`."""
    if not (lines := texts(settings, "scriptLines") or texts(settings, "script")):
        return
    script = separated("\n", lines)
    scope = scope.having(**_parameters(script, given))
    ends = {str(text_at(end, "name")): end for key in ("sources", "sinks") for end in entries(settings, key)}
    feeding: dict[str, list[Frame]] = {}
    start = 0
    for last in _END_OF_STEP.finditer(script):
        step, name, start = script.part(start, last.start()), last[1], last.end()
        if (first := _START_OF_STEP.search(step)) is None:
            continue
        inputs = [word.partition("@")[0] for word in first["inputs"].replace(",", " ").split()]
        frames = feeding[name] = list(dict.fromkeys(frame for key in inputs for frame in feeding.get(key, ())))
        end = ends.get(name, PlacedMapping())
        if end.keys() & {"dataset", "linkedService"}:
            options = {found["key"]: _option(scope, step.group(found, "value")) for found in _OPTION.finditer(step)}
            store = _store(scope, end, options, given, step.group(first, "kind").place)
            if first["kind"] == "source":
                feeding[name] = [read_rows(store, PlacedMapping(query=options.get("query")))]
            else:
                _write(store, frames, options)


def _parameters(script: Text, given: Mapping[str, Text]) -> dict[str, Value]:
    head = script.part(0, script.find("}") + 1 if script.startswith("parameters") else 0)
    defaults = {
        found[1]: head.group(found, 2).part(1, -1).weakened(FROM_ENVIRONMENT) or Unknown(found[1])
        for found in _PARAMETER.finditer(head)
    }
    return {f"${name}": value for name, value in with_defaults(PlacedMapping(), {**defaults, **given}).items()}


def _option(scope: Scope, code: Text) -> Value:
    if '"' in re.sub(_STRING, "", code):  # A string with expressions in it.
        return Unknown("value")
    return scope.evaluate(code.sub(_ESCAPE, lambda found: _ESCAPES.get(found[1], found[1])))


def _store(
    scope: Scope, end: PlacedMapping, options: dict[str, Value], given: Mapping[str, Text], place: Span
) -> Store:
    prefix = f"{text_at(end, 'name')}."
    if dataset := section(end, "dataset"):
        passed = PlacedMapping({key.removeprefix(prefix): given[key] for key in given if key.startswith(prefix)})
        store = store_of(scope, PlacedMapping(dataset | {"parameters": passed}), PlacedMapping(), place)
    else:
        store = linked_store(scope, PlacedMapping(linkedServiceName=section(end, "linkedService")), place)
        store.settings = dict(options)
    if paths := listed(options.get("wildcardPaths")):
        store.settings |= {"wildcardFolderPath": paths[0], "wildcardFileName": Text("*", place)}
    elif names := listed(options.get("partitionFileNames")):
        store.settings["wildcardFileName"] = names[0]
    return store


def _write(store: Store, frames: list[Frame], options: dict[str, Value]) -> None:
    recorder = store.scope.recorder
    if target := written_end(store):
        Transfers(recorder, store.place).pour(target, frames, "the columns of a mapping data flow are not followed")
    for sql in (*listed(options.get("preSQLs")), *listed(options.get("postSQLs"))):
        SqlRunner(recorder, store.place, store.connection).run(store.scope.as_text(sql, store.place))

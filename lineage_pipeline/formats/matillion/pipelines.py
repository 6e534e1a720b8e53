"""YAML pipelines and JSON exports in one shape, that of the YAML."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from lineage_pipeline.formats.program.documents import Mapping, dig, entries, listed, section, text_at, texts
from lineage_pipeline.formats.program.text import Place, Text

ENVIRONMENT_DEFAULT = "[Environment Default]"

# An export names no types, so a component is known by its parameters. The first that fits counts.
_TYPES = {
    "table-iterator": "Table Name, Break on Failure",
    "iterator": "Break on Failure",
    "table-input": "Table Name, Column Names",
    "multi-table-input": "Pattern, Column Names",
    "table-update": "Target Table Name, Update Strategy",
    "load": "Target Table Name, S3 Object Prefix",
    "unload": "Table Name, S3 Object Prefix",
    "table-output": "Target Table Name",
    "export": "Source Table, Target Table",
    "extract": "Target Table",
    "aggregate": "Aggregations",
    "calculator": "Calculations",
    "convert-type": "Conversions",
    "fixed-flow": "Columns, Values",
    "distinct": "Columns",
    "filter": "Filter Conditions",
    "join": "Main Table, Joins",
    "rename": "Column Mapping",
    "sql": "SQL Query",
    "unite": "Method, Cast Types",
    "window-calculation": "Functions",
    "run-transformation": "Transformation Job",
    "run-orchestration": "Orchestration Job",
    "sql-executor": "SQL Script",
    "python-script": "Script, Interpreter",
    "bash-script": "Script",
    "create-table": "New Table Name",
    "truncate-table": "Tables to Truncate",
    "delete-tables": "Tables, Ignore Missing",
    "schema-copy": "Tables to copy",
}


@dataclass(eq=False)
class Component:
    """Parameters are under their names in lower case, with letters and digits alone."""

    name: str
    type: str
    place: Place
    parameters: dict[str, Any]
    sources: list[str] = field(default_factory=list)

    def rows(self, *names: str) -> list[list[Text]]:
        given = next(filter(None, (self.parameters.get(name.lower()) for name in names)), None)
        rows = (
            [cell if isinstance(cell, Text) else Text("", self.place) for cell in listed(row)] for row in listed(given)
        )
        return [[*row, *[Text("", self.place)] * 3] for row in rows if any(row)]

    def column(self, *names: str) -> list[Text]:
        return [row[0] for row in self.rows(*names)]

    def get(self, *names: str) -> Text:
        found = (each for name in names for each in self.column(name) if each != ENVIRONMENT_DEFAULT)
        return next(found, Text("", self.place))


@dataclass
class Pipeline:
    """`name` is empty where the file is one pipeline."""

    name: str
    place: Place
    dialect: str | None
    components: list[Component]
    defaults: dict[str, Text]


def from_yaml(document: Mapping) -> Pipeline:
    components, names = [], set[str]()
    for name, each in section(document, "pipeline", "components").items():
        parameters = dict(_flattened(section(each, "parameters")))
        names.add(str(text_at(each, "parameters", "outputId")).partition("-")[0])
        if isinstance(each, Mapping) and dig(each, "skipped") is not True:
            sources = [str(source) for source in texts(each, "sources")]
            components.append(
                Component(name, re.sub(r"-v\d+$", "", text_at(each, "type")), each.place, parameters, sources)
            )
    variables = section(document, "pipeline", "variables")
    dialect = next((name for name in ("databricks", "redshift") if name in names), "snowflake")
    return Pipeline(
        "",
        document.place,
        dialect,
        components,
        {name: text_at(each, "defaultValue") for name, each in variables.items()},
    )


def from_export(document: Mapping) -> Iterator[Pipeline]:
    names, folders = dict[str, Text](), [section(document, "jobsTree")]
    while folders:
        folder = folders.pop()
        names.update((str(job.get("id")), text_at(job, "name")) for job in entries(folder, "jobs"))
        folders += entries(folder, "children")
    jobs = [
        (job, names.get(str(job.get("id")), ""))
        for kind in ("orchestrationJobs", "transformationJobs")
        for job in entries(document, kind)
    ]
    jobs += [(section(each, "jobObject"), text_at(each, "info", "name")) for each in entries(document, "objects")]
    jobs += [(section(document, "job"), text_at(document, "info", "name"))] * ("job" in document)
    shared = {str(text_at(each, "name")): text_at(each, "value") for each in entries(document, "variables")}
    dialect = (
        text_at(document, "dbEnvironment")
        or text_at(document, "environment")
        or text_at(document, "info", "dbEnvironment")
    )
    for job, name in jobs:
        components = {
            key: _component(each)
            for key, each in section(job, "components").items()
            if dig(each, "activationStatus") != "DISABLED"
        }
        for link in section(job, "connectors").values():
            source, target = (components.get(str(dig(link, end))) for end in ("sourceID", "targetID"))
            if source and target:
                target.sources.append(source.name)
        own = {name: text_at(each, "value") for name, each in section(job, "variables").items()}
        known = str(dialect) if dialect in ("redshift", "snowflake", "bigquery") else None
        yield Pipeline(name or str(job.get("id")), job.place, known, list(components.values()), {**shared, **own})


def _component(given: Any) -> Component:
    parameters = {
        str(text_at(each, "name")): [
            [text_at(cell, "value") for cell in section(row, "values").values()]
            for row in section(each, "elements").values()
        ]
        for each in section(given, "parameters").values()
    }
    fitting = (name for name, needed in _TYPES.items() if parameters.keys() >= set(needed.split(", ")))
    place, kind = section(given).place, next(fitting, "start" if len(parameters) < 2 else "")
    component = Component("", kind, place, {_key(name): rows for name, rows in parameters.items()})
    component.name = str(component.get("name"))
    return component


def _flattened(parameters: Mapping) -> Iterator[tuple[str, Any]]:
    """A connector's settings are grouped under its name. Those of its input are told from those of its output."""
    for name, value in parameters.items():
        if isinstance(value, Mapping) and ("-input-" in name or "-output-" in name):
            yield from ((("source" if "-input-" in name else "") + _key(key), inner) for key, inner in value.items())
        else:
            yield _key(name), value


def _key(name: str) -> str:
    return re.sub(r"[\W_]", "", name).lower()

"""Matillion: the YAML pipelines of its cloud, and the JSON exports of Matillion ETL. Each pipeline is a job."""

import re
from collections.abc import Callable
from itertools import chain
from typing import Any

from lineage_pipeline.core.model.settings import ReadOptions as ReadOptions
from lineage_pipeline.core.plan.facts import FileFacts
from lineage_pipeline.core.redaction.names import Naming, classify
from lineage_pipeline.formats.etl.matillion.components import Step
from lineage_pipeline.formats.etl.matillion.pipelines import Pipeline, from_export, from_yaml
from lineage_pipeline.sdk.context import Context
from lineage_pipeline.sdk.documents import load_json, load_yaml, section
from lineage_pipeline.sdk.program.components import in_order
from lineage_pipeline.sdk.program.recorder import Recorder
from lineage_pipeline.sdk.program.text import CONSTANT_ELSEWHERE, Text
from lineage_pipeline.sdk.tree import Tree

_VARIABLE = re.compile(r"\$\{([^{}]*)\}")
_WAREHOUSE = re.compile(
    r'"name"\s*:\s*"(?:(?P<snowflake>Warehouse)|(?P<bigquery>Dataset)|(?P<redshift>Sort Key Options))"'
)
_MOST_NEIGHBOURS = 10
_SETTERS = ("variablesToIterate", "variableToIterate", "setVariables", "setScalarVariables", "scalarVariableMapping")


def read(text: str, context: Context) -> FileFacts:
    recorder = context.recorder
    recorder.finds_unplaced = True
    if text.lstrip().startswith("{"):
        assumed = (
            _warehouse(text, context.tree) if context.options.dialect_detected or not context.options.dialect else None
        )
        pipelines, recorder.job.kind = list(from_export(section(load_json(text, context.path)), assumed)), "function"
    else:
        pipelines = [from_yaml(section(load_yaml(text, context.path)))]
    changing = {
        name for pipeline in pipelines for name in _changed_variables(pipeline)
    } | context.options.variables.keys()
    for pipeline in pipelines:
        job = recorder.named_job(pipeline.name, "pipeline", pipeline.place.line)
        job.kind, job.labels = "pipeline", [f"matillion:{pipeline.name}"] * bool(pipeline.name)
        known = {name: value for name, value in pipeline.defaults.items() if name not in changing}
        by_name = {component.name: component for component in pipeline.components}
        with recorder.recording(job):
            for name in in_order({name: component.sources for name, component in by_name.items()}):
                component = by_name[name]
                component.parameters = {
                    key: _filled(value, _values(known, recorder)) for key, value in component.parameters.items()
                }
                Step(component, pipeline, recorder).run()
    return recorder.facts()


def _warehouse(text: str, tree: Tree) -> str | None:
    """A job that is kept in Git does not name it, but its parameters or its neighbours' give it away."""
    others = (tree.text(path) or "" for path in tree.below("", ".transformation")[:_MOST_NEIGHBOURS])
    found = next(filter(None, map(_WAREHOUSE.search, chain([text], others))), None)
    return found.lastgroup if found else None


def _changed_variables(pipeline: Pipeline) -> list[str]:
    """One that a component only hands on under its own name does not change."""
    rows = (row for component in pipeline.components for key in _SETTERS for row in component.rows(key))
    iterated = (
        component.rows("columnMapping", "columnMapping1")
        for component in pipeline.components
        if component.type == "table-iterator"
    )
    return [*(row[0] for row in rows if row[1] != f"${{{row[0]}}}"), *(row[1] for rows in iterated for row in rows)]


def _values(known: dict[str, Text], recorder: Recorder) -> Callable[[str, Text], Text]:
    def value(name: str, within: Text) -> Text:
        default = known.get(name) if classify(name) is not Naming.SECRET else None
        return Text(default, within.place, CONSTANT_ELSEWHERE) if default else recorder.hole(name, within.place)

    return value


def _filled(given: Any, value: Callable[[str, Text], Text]) -> Any:
    if isinstance(given, Text):
        return given.substituted((*found.span(), value(found[1], given)) for found in _VARIABLE.finditer(given))
    return [_filled(item, value) for item in given] if isinstance(given, list) else given

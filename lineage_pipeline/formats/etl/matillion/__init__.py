"""Matillion: the YAML pipelines of its cloud, and the JSON exports of Matillion ETL. Each pipeline is a job."""

import re
from collections.abc import Mapping
from functools import partial
from itertools import chain
from typing import Any

from lineage_pipeline.formats.etl.matillion.orchestration import ACTIONS
from lineage_pipeline.formats.etl.matillion.outputs import OUTPUTS, add_output
from lineage_pipeline.formats.etl.matillion.pipelines import Pipeline, from_export, from_yaml
from lineage_pipeline.formats.etl.matillion.step import Step
from lineage_pipeline.formats.etl.matillion.transformations import TRANSFORMATIONS
from lineage_pipeline.sdk.context import Context
from lineage_pipeline.sdk.dataflow import Action, DataFlow, Opaque, Union
from lineage_pipeline.sdk.documents import load_json, load_yaml, section
from lineage_pipeline.sdk.model import GapCode
from lineage_pipeline.sdk.plans import FileFacts
from lineage_pipeline.sdk.recording.recorder import Recorder
from lineage_pipeline.sdk.redaction import Naming, classify
from lineage_pipeline.sdk.text import CONSTANT_ELSEWHERE, Text
from lineage_pipeline.sdk.tree import Tree

_ENVIRONMENT_DEFAULTS = re.compile(
    r'(?<![.\w"`])(?:["`]?\$\{environment_(?:default_)?(?:database|schema)\}["`]?(?:\.|$))+'
)
_VARIABLE = re.compile(r"\$\{([^{}]*)\}")
_WAREHOUSE = re.compile(
    r'"name"\s*:\s*"(?:(?P<snowflake>Warehouse)|(?P<bigquery>Dataset)|(?P<redshift>Sort Key Options))"'
)
_MOST_NEIGHBOURS = 10
_SETTERS = ("variablesToIterate", "variableToIterate", "setVariables", "setScalarVariables", "scalarVariableMapping")
_WITHOUT_DATA = re.compile(
    r"start|and|or|if|end-\w+|retry|(\w+-)?iterator|begin|commit|rollback|delete-tables|alter-warehouse|"
    r"send-email|print-variables|update-scalar|append-to-grid|remove-from-grid|sns-message|webhook-post|"
    r"sqs-message|create-file-format|table-metadata-to-grid"
)


def read(text: str, context: Context) -> FileFacts:
    recorder, options = context.recorder, context.options
    if text.lstrip().startswith("{"):
        assumed = _warehouse(text, context.tree) if options.dialect_detected or not options.dialect else None
        export = section(load_json(text, context.path))
        pipelines, recorder.job.kind = list(from_export(export, assumed)), "function"
    else:
        pipelines = [from_yaml(section(load_yaml(text, context.path)))]
    changing = {name for pipeline in pipelines for name in _changed_variables(pipeline)} | options.variables.keys()
    for pipeline in pipelines:
        job = recorder.named_job(pipeline.name, "pipeline", pipeline.place.line)
        job.kind, job.labels = "pipeline", [f"matillion:{pipeline.name}"] if pipeline.name else []
        defaults = {name: value for name, value in pipeline.defaults.items() if name not in changing}
        flow = DataFlow(recorder)
        with recorder.recording(job):
            for settings in pipeline.components:
                settings.parameters = {
                    key: _filled(value, defaults, recorder) for key, value in settings.parameters.items()
                }
                rows = _add_component(Step(settings, pipeline.dialect, flow, recorder))
                flow.add(Union(settings.place, [rows], name=settings.name))
            flow.record()
    return recorder.facts()


def _add_component(step: Step) -> str:
    """Returns the stream of its rows, if it has one."""
    settings, kind = step.settings, step.settings.type
    if settings.uses_grid and kind in OUTPUTS:
        reason = "a grid variable gives the columns, so they are not followed"
        step.recorder.report(step.place, GapCode.OPERATION_UNSUPPORTED, reason)
    elif settings.uses_grid and settings.sources:
        return step.add(Opaque(step.place, settings.sources, f"{kind}, whose columns a grid variable gives,"))
    if kind in OUTPUTS:
        return add_output(step)
    if mapper := TRANSFORMATIONS.get(kind):
        return mapper(step)
    if action := ACTIONS.get("extract" if kind.startswith("modular-") or kind.endswith("-query") else kind):
        return step.add(Action(step.place, partial(action, step)))
    if _WITHOUT_DATA.fullmatch(kind):
        return ""
    return step.add(Opaque(step.place, settings.sources, kind or settings.name))


def _warehouse(text: str, tree: Tree) -> str | None:
    """A job that is kept in Git does not name it, but its parameters or its neighbours' give it away."""
    others = (tree.text(path) or "" for path in tree.below("", ".transformation")[:_MOST_NEIGHBOURS])
    found = next(filter(None, map(_WAREHOUSE.search, chain([text], others))), None)
    return found.lastgroup if found else None


def _changed_variables(pipeline: Pipeline) -> list[str]:
    """One that a component only hands on under its own name does not change."""
    rows = (row for component in pipeline.components for key in _SETTERS for row in component.rows(key))
    iterators = (component for component in pipeline.components if component.type == "table-iterator")
    iterated = (row for iterator in iterators for row in iterator.rows("columnMapping", "columnMapping1"))
    return [*(row[0] for row in rows if row[1] != f"${{{row[0]}}}"), *(row[1] for row in iterated)]


def _filled(given: Any, defaults: Mapping[str, Text], recorder: Recorder) -> Any:
    """With each `${variable}` replaced by its default, or by a hole."""
    if isinstance(given, list):
        return [_filled(item, defaults, recorder) for item in given]
    if not isinstance(given, Text) or "${" not in given:
        return given

    def value(found: re.Match[str]) -> Text:
        default = defaults.get(found[1]) if classify(found[1]) is not Naming.SECRET else None
        return default.weakened(CONSTANT_ELSEWHERE) if default else recorder.hole(found[1], given.span(*found.span()))

    # Components leave the environment's default out, so SQL that spells it must give the same name.
    return given.sub(_ENVIRONMENT_DEFAULTS, lambda _: "").sub(_VARIABLE, value)

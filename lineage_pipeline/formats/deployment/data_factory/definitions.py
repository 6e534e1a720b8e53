"""Records a pipeline, a data flow, a trigger or a SQL script, from a file of its own or from an ARM template."""

from collections.abc import Iterator, Mapping
from graphlib import CycleError, TopologicalSorter

from lineage_pipeline.formats.deployment.data_factory.expressions import Scope
from lineage_pipeline.formats.deployment.data_factory.flows import record_flow
from lineage_pipeline.formats.deployment.data_factory.launches import run_pipeline
from lineage_pipeline.formats.deployment.data_factory.pipelines import Pipeline, Reading
from lineage_pipeline.formats.deployment.data_factory.resources import (
    Resource,
    Template,
    global_parameters,
    library_variables,
    with_defaults,
)
from lineage_pipeline.formats.deployment.jobs import defined_job
from lineage_pipeline.sdk.connections import from_settings
from lineage_pipeline.sdk.datasets.queries import SqlRunner
from lineage_pipeline.sdk.documents import PlacedMapping, entries, section, text_at
from lineage_pipeline.sdk.model import GapCode
from lineage_pipeline.sdk.recording.recorder import Recorder
from lineage_pipeline.sdk.text import Text

JOB_KINDS = ("trigger", "pipeline", "dataflow", "sqlscript", "notebook")
_MOST_RUNS = 5_000


def record_definition(
    recorder: Recorder, properties: PlacedMapping, given: Mapping[str, Text], reading: Reading
) -> None:
    scope, kind = Scope(recorder), text_at(properties, "type")
    if query := text_at(properties, "content", "query"):
        database = text_at(properties, "content", "currentConnection", "databaseName")
        SqlRunner(recorder, query.place, from_settings({"database": database}, "tsql")).run(query)
    elif "activities" in properties:
        Pipeline(reading).run(_scope_of(properties, given, recorder), entries(properties, "activities"), set())
    elif kind == "WranglingDataFlow" or "cells" in properties:
        reason = f"the code of this {'Power Query' if kind else 'notebook'} is not read"
        recorder.report(properties.place, GapCode.OPERATION_UNSUPPORTED, reason)
    elif kind != "Flowlet" and reading is not Reading.WITHOUT_CALLERS_PART:
        record_flow(scope, section(properties, "typeProperties"), given)
    for start in (*entries(properties, "pipelines"), *entries(properties, "pipeline")):
        run_pipeline(scope, text_at(start, "pipelineReference", "referenceName"), section(start, "parameters"))


def record_template(recorder: Recorder, template: Template) -> None:
    """Callers come first: what they all do with their own parameters is not recorded again without any."""
    bound, runs_left = set[Resource](), _MOST_RUNS
    for resource in _callers_first(template.resources):
        properties = template.resources[resource]
        is_bound = resource in bound and resource not in template.run_as_they_are
        with defined_job(recorder, resource.symbol, properties.place.line, kind="workflow"):
            record_definition(recorder, properties, {}, Reading.WITHOUT_CALLERS_PART if is_bound else Reading.WHOLE)
        while template.runs:
            run, runs_left = template.runs.pop(), runs_left - 1
            with recorder.recording(run.job):
                if runs_left < 0 or run.resource in run.callers:
                    reason = f"{run.resource.name} runs itself, or is run too often, to be followed with these values"
                    recorder.report(run.place, GapCode.EVALUATION_LIMIT, reason)
                    continue
                bound.add(run.resource)
                template.running = (*run.callers, run.resource)
                record_definition(recorder, template.resources[run.resource], run.given, Reading.FOR_CALLER)
        template.running = ()


def _scope_of(pipeline: PlacedMapping, given: Mapping[str, Text], recorder: Recorder) -> Scope:
    parameters = with_defaults(section(pipeline, "parameters"), given)
    outer = {"globalParameters": global_parameters(recorder), "libraryVariables": library_variables(recorder, pipeline)}
    names = {"pipeline": {"parameters": parameters, **outer}}
    return Scope(recorder, names, with_defaults(section(pipeline, "variables"), {}))


def _callers_first(resources: Mapping[Resource, PlacedMapping]) -> list[Resource]:
    jobs = {resource: list(_started_by(resources[resource])) for resource in resources if resource.kind in JOB_KINDS}
    try:
        return [resource for resource in TopologicalSorter(jobs).static_order() if resource in jobs][::-1]
    except CycleError:
        return sorted(jobs, key=lambda resource: JOB_KINDS.index(resource.kind))


def _started_by(setting: object) -> Iterator[Resource]:
    if isinstance(setting, dict):
        if (kind := text_at(setting, "type")) in ("PipelineReference", "DataFlowReference"):
            yield Resource(kind.removesuffix("Reference").lower(), text_at(setting, "referenceName"))
        setting = list(setting.values())
    for member in setting if isinstance(setting, list) else ():
        yield from _started_by(member)

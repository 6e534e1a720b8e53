"""The activities that start other work with parameters: notebooks, Spark jobs, data flows and pipelines."""

from lineage_pipeline.formats.deployment.data_factory.copies import place_of
from lineage_pipeline.formats.deployment.data_factory.expressions import Scope, Value
from lineage_pipeline.formats.deployment.data_factory.flows.language import evaluate
from lineage_pipeline.formats.deployment.data_factory.naming import child_of, may_change_a_name
from lineage_pipeline.formats.deployment.data_factory.resources import (
    Resource,
    Run,
    Template,
    fabric_item,
    pipeline_file,
    properties_of,
    resource_file,
)
from lineage_pipeline.sdk.documents import PlacedMapping, dig, listed, section
from lineage_pipeline.sdk.files.binding import run_script
from lineage_pipeline.sdk.files.jobs import run_class, run_job
from lineage_pipeline.sdk.model import EdgeKind, GapCode
from lineage_pipeline.sdk.parameters import Parameters
from lineage_pipeline.sdk.source_text import Span
from lineage_pipeline.sdk.text import Text


def run_notebook(scope: Scope, activity: PlacedMapping) -> None:
    settings, place = section(activity, "typeProperties"), place_of(activity)
    given = Parameters(named=_named(scope, section(settings, "baseParameters") or section(settings, "parameters")))
    if key := scope.text(settings.get("notebookId"), place):
        folder = fabric_item(scope.recorder, key)
        files = [path for path in scope.recorder.tree.below(folder) if "-content." in path] if folder else []
        _run_file(scope, place, next(iter(files), None), key, given)
    else:
        path = scope.text(settings.get("notebookPath") or dig(settings, "notebook", "referenceName"), place)
        run_job(scope.recorder, place, path, given, is_notebook=True)


def run_spark_job(scope: Scope, activity: PlacedMapping) -> None:
    """Databricks' Python and JAR activities, and Synapse's job definitions, whose settings an activity overrides."""
    recorder, place = scope.recorder, place_of(activity)
    own = section(activity, "typeProperties")
    definition = properties_of(recorder, "sparkJobDefinition", scope.text(dig(own, "sparkJob", "referenceName"), place))
    stated = section(definition, "jobProperties") | {key: own[key] for key in own if own[key]}
    words = listed(scope.value(stated.get("parameters") or stated.get("args")))
    given = Parameters([scope.as_text(word, place) for word in words])
    if main_class := scope.text(stated.get("mainClassName") or stated.get("className"), place):
        run_class(recorder, place, main_class, given)
    else:
        run_job(recorder, place, scope.text(stated.get("pythonFile") or stated.get("file"), place), given)


def run_data_flow(scope: Scope, activity: PlacedMapping) -> None:
    settings = section(activity, "typeProperties")
    reference, place = section(settings, "dataflow") or section(settings, "dataFlow"), place_of(activity)
    named = {
        name: _flow_argument(scope, value) for name, value in _named(scope, section(reference, "parameters")).items()
    }
    for end in section(reference, "datasetParameters"):
        values = _named(scope, section(reference, "datasetParameters", end))
        named |= {f"{end}.{name}": value for name, value in values.items()}
    name = scope.text(reference.get("referenceName"), place)
    if not _run_in_template(scope, place, Resource("dataflow", name), named):
        _run_file(scope, place, resource_file(scope.recorder, "dataflow", name), name, Parameters(named=named))


def _flow_argument(scope: Scope, code: Text) -> Text:
    """It is an expression of the flow's. A query that was put between quotes may have quotes of its own."""
    if code.startswith("'") or not {'"', "("} & set(code):
        return code.stripped("'")
    return scope.as_text(evaluate(scope, code), code.place)


def refresh_dataflow(scope: Scope, activity: PlacedMapping) -> None:
    """One of Fabric's, which is written in Power Query. Each of its stored queries is a job."""
    place = place_of(activity)
    key = scope.text(dig(activity, "typeProperties", "dataflowId"), place)
    folder = fabric_item(scope.recorder, key)
    missing = f"the dataflow {folder or key} is run, and no file gives it a query that stores rows"
    scope.recorder.relate(place, EdgeKind.EXECUTES, f"dataflow:{folder}/mashup.pq", missing, is_group=True)


def run_child(scope: Scope, activity: PlacedMapping) -> None:
    settings = section(activity, "typeProperties")
    run_pipeline(scope, scope.text(child_of(settings), place_of(activity)), section(settings, "parameters"))


def run_pipeline(scope: Scope, name: Text, parameters: PlacedMapping) -> None:
    recorder = scope.recorder
    named = _named(scope, parameters, [key for key in parameters if may_change_a_name(recorder, name, key)])
    if not _run_in_template(scope, name.place, Resource("pipeline", name), named):
        _run_file(scope, name.place, pipeline_file(recorder, name), name, Parameters(named=named))


def _run_in_template(scope: Scope, place: Span, resource: Resource, given: dict[str, Text]) -> bool:
    """Whether the ARM template at hand has it."""
    recorder, template = scope.recorder, scope.recorder.shared(Template)
    if resource not in template.resources:
        return False
    recorder.relate(place, EdgeKind.EXECUTES, f"{recorder.tree.path}#{resource.symbol}")
    if given:
        template.runs.append(Run(recorder.job, place, resource, given, template.running))
    else:
        template.run_as_they_are.add(resource)
    return True


def _named(scope: Scope, parameters: PlacedMapping, only: list[str] | None = None) -> dict[str, Text]:
    """Switches and unknown values alone can name nothing, so they are not worth reading the other job again."""
    values = {name: scope.value(parameters[name]) for name in (parameters if only is None else only)}
    if not any(_may_name(value, scope) for value in values.values()):
        return {}
    return {name: scope.as_text(value, parameters.place) for name, value in values.items() if value is not None}


def _may_name(value: Value, scope: Scope) -> bool:
    if isinstance(value, Text):
        return value.lower() not in ("", "true", "false") and not scope.recorder.holes.is_whole(value)
    return isinstance(value, list | dict) and bool(value)


def _run_file(scope: Scope, place: Span, path: str | None, name: Text, parameters: Parameters) -> None:
    if path:
        run_script(scope.recorder, place, path, parameters, name.basis)
    else:
        scope.recorder.report(place, GapCode.JOB_NOT_FOUND, f"{name} is run, and is not among the files")

"""The pipelines, data flows, triggers and SQL scripts of Azure Data Factory, Synapse and Fabric, as Git holds them."""

from contextlib import suppress

from lineage_pipeline.formats.deployment.data_factory.data_flows import record_flow
from lineage_pipeline.formats.deployment.data_factory.expressions import Scope
from lineage_pipeline.formats.deployment.data_factory.launches import run_pipeline
from lineage_pipeline.formats.deployment.data_factory.pipelines import Pipeline
from lineage_pipeline.formats.deployment.data_factory.resources import document, global_parameters, with_defaults
from lineage_pipeline.sdk.connections import from_settings
from lineage_pipeline.sdk.context import Context
from lineage_pipeline.sdk.datasets.queries import SqlRunner
from lineage_pipeline.sdk.documents import PlacedMapping, entries, section, text_at
from lineage_pipeline.sdk.model import Unparsable
from lineage_pipeline.sdk.recording.recorder import Recorder
from lineage_pipeline.sdk.text import Text


def read(text: str, context: Context) -> None:
    _record(context.recorder, document(text, context.path), has_tasks=True)


def follow(recorder: Recorder) -> None:
    """A file that does not parse has that gap by itself."""
    with suppress(Unparsable):
        _record(recorder, document(str(recorder.text), recorder.tree.path), has_tasks=False)


def _record(recorder: Recorder, definition: PlacedMapping, *, has_tasks: bool) -> None:
    properties, scope = section(definition, "properties"), Scope(recorder)
    if query := text_at(properties, "content", "query"):
        database = text_at(properties, "content", "currentConnection", "databaseName")
        SqlRunner(recorder, query.place, from_settings({"database": database}, "tsql")).run(query)
        return
    recorder.job.kind = "workflow"
    given = dict(recorder.received.named()) if recorder.received else {}
    if "activities" in properties:
        activities = entries(properties, "activities")
        Pipeline(has_tasks=has_tasks).run(_scope_of(properties, given, recorder), activities, set())
    record_flow(scope, section(properties, "typeProperties"), given)
    for start in (*entries(properties, "pipelines"), *entries(properties, "pipeline")):
        run_pipeline(scope, text_at(start, "pipelineReference", "referenceName"), section(start, "parameters"))


def _scope_of(pipeline: PlacedMapping, given: dict[str, Text], recorder: Recorder) -> Scope:
    parameters = with_defaults(section(pipeline, "parameters"), given)
    names = {"pipeline": {"parameters": parameters, "globalParameters": global_parameters(recorder)}}
    return Scope(recorder, names, with_defaults(section(pipeline, "variables"), {}))

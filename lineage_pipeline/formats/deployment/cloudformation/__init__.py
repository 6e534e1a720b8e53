"""CloudFormation's and SAM's templates. A Glue job, a Python function or a state machine in one is a job."""

import posixpath
import re
from collections.abc import Callable

from lineage_pipeline.formats.deployment.cloudformation.intrinsics import Template
from lineage_pipeline.formats.deployment.jobs import defined_job, finish, named_values, run_glue_script
from lineage_pipeline.formats.deployment.step_functions import record_states
from lineage_pipeline.sdk.connections import in_schema
from lineage_pipeline.sdk.context import Context
from lineage_pipeline.sdk.datasets.queries import SqlRunner
from lineage_pipeline.sdk.datasets.transfers import Transfers
from lineage_pipeline.sdk.documents import PlacedMapping, dig, load_yaml, section, text_at
from lineage_pipeline.sdk.files.jobs import run_function
from lineage_pipeline.sdk.model import Connection, GapCode
from lineage_pipeline.sdk.parameters import Parameters
from lineage_pipeline.sdk.recording.recorder import Recorder
from lineage_pipeline.sdk.text import Text

_MOVES_DATA = re.compile(
    r"AWS::(?:Glue::Crawler|DMS::ReplicationTask|KinesisFirehose::DeliveryStream|Batch::JobDefinition|EMR::Step|"
    r"ECS::TaskDefinition|AppFlow::Flow|DataSync::Task|DataBrew::Job|DataPipeline::Pipeline|Pipes::Pipe)"
)


def read(text: str, context: Context) -> None:
    recorder, document = context.recorder, section(load_yaml(text, context.path, keeps_tags=True))
    template = Template(document, recorder)
    shared = section(template.value(section(document, "Globals", "Function"), document.place))
    for key in section(document, "Resources"):
        resource = section(document, "Resources", key)
        kind = text_at(resource, "Type")
        if reader := _READERS.get(kind):
            properties = section(template.value(resource.get("Properties"), resource.place))
            name = key if isinstance(key, Text) else Text(key, resource.place)
            reader(recorder, name, _with_globals(properties, shared) if "Serverless::F" in kind else properties)
        elif _MOVES_DATA.fullmatch(kind):
            recorder.report(kind.place, GapCode.OPERATION_UNSUPPORTED, f"what the {kind} {key} moves is not followed")
    finish(context)


def _with_globals(own: PlacedMapping, shared: PlacedMapping) -> PlacedMapping:
    variables = section(shared, "Environment", "Variables") | section(own, "Environment", "Variables")
    return PlacedMapping(shared | own | {"Environment": {"Variables": variables}})


def _glue_job(recorder: Recorder, key: Text, job: PlacedMapping) -> None:
    name, place = text_at(job, "Name") or key, key.place
    arguments = named_values(section(job, "DefaultArguments") | section(job, "NonOverridableArguments"), place)
    with defined_job(recorder, key, place.line, label=f"glue:{name}"):
        run_glue_script(recorder, place, text_at(job, "Command", "ScriptLocation"), {"--JOB_NAME": name} | arguments)


def _function(recorder: Recorder, key: Text, function: PlacedMapping) -> None:
    """One in another language than Python is a gap in its own files."""
    handler, place = text_at(function, "Handler"), key.place
    if not text_at(function, "Runtime").startswith("python") or not handler:
        return
    module = handler.rpartition(".")[0]
    folder = text_at(function, "CodeUri") or text_at(function, "Code")
    path = Text(posixpath.normpath(posixpath.join(folder, f"{module.replace('.', '/')}.py")), handler.place)
    given = Parameters(environment=named_values(dig(function, "Environment", "Variables"), place))
    with defined_job(recorder, key, place.line, label=f"lambda:{text_at(function, 'FunctionName') or key}"):
        if code := text_at(function, "InlineCode") or text_at(function, "Code", "ZipFile"):
            recorder.run_python(code)
        else:
            run_function(recorder, place, path, handler.part(len(module) + 1), given)


def _state_machine(recorder: Recorder, key: Text, machine: PlacedMapping) -> None:
    """A definition in a file of its own is read there."""
    with defined_job(recorder, key, key.place.line, kind="workflow"):
        if states := section(machine, "Definition"):
            record_states(recorder, states, key, key.place, lambda start: None)
        elif "DefinitionString" in machine:
            recorder.report(key.place, GapCode.OPERATION_UNSUPPORTED, "a definition in a string is not read")


def _glue_table(recorder: Recorder, key: Text, table: PlacedMapping) -> None:
    transfers, stated = Transfers(recorder, key.place), section(table, "TableInput")
    if location := text_at(stated, "StorageDescriptor", "Location"):
        name = transfers.table(text_at(table, "DatabaseName"), text_at(stated, "Name"), connection=Connection("spark"))
        with defined_job(recorder, key, key.place.line, kind="statement"):
            transfers.define_external(name, [transfers.file(location)])


def _athena_query(recorder: Recorder, key: Text, query: PlacedMapping) -> None:
    connection = in_schema(Connection("athena"), text_at(query, "Database"))
    with defined_job(recorder, key, key.place.line, kind="statement"):
        SqlRunner(recorder, key.place, connection).run(text_at(query, "QueryString"))


_READERS: dict[str, Callable[[Recorder, Text, PlacedMapping], None]] = {
    "AWS::Glue::Job": _glue_job,
    "AWS::Glue::Table": _glue_table,
    "AWS::Athena::NamedQuery": _athena_query,
    **dict.fromkeys(("AWS::Lambda::Function", "AWS::Serverless::Function"), _function),
    **dict.fromkeys(("AWS::StepFunctions::StateMachine", "AWS::Serverless::StateMachine"), _state_machine),
}

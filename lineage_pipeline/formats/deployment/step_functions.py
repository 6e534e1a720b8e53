"""AWS Step Functions' state machines. Each state that starts other work is a job."""

import re
from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

from lineage_pipeline.formats.deployment.jobs import defined_job, finish, listed_values, named_values, words
from lineage_pipeline.sdk.connections import in_schema
from lineage_pipeline.sdk.context import Context
from lineage_pipeline.sdk.datasets.queries import SqlRunner
from lineage_pipeline.sdk.documents import PlacedMapping, dig, entries, listed, load_yaml, section, text_at, texts
from lineage_pipeline.sdk.files.jobs import run_job
from lineage_pipeline.sdk.model import Connection, EdgeKind, GapCode
from lineage_pipeline.sdk.parameters import Parameters
from lineage_pipeline.sdk.recording.recorder import Recorder
from lineage_pipeline.sdk.source_text import Span
from lineage_pipeline.sdk.text import FORMATTED, Text

_ACTION = re.compile(r":states:::(?:aws-sdk:)?([\w-]+:\w+)")
_LAST_NAME = re.compile(r"(?:function:|stateMachine:|-definition/|^(?!arn:))([^:]+)")
_PLACEHOLDER = re.compile(r"\$\{([\w.:]+)\}|\{%.*?%\}")
_INTRINSIC = re.compile(r"States\.(Format|Array)\((.*)\)", re.DOTALL)
_STRING_OR_MARK = re.compile(r"'(?:[^'\\]|\\.)*'|[(),]")
_FORMAT_MARK = re.compile(r"\{\}|\\'")
# The kind of job that each action starts, and the parameter that names it.
_STARTS = {
    "glue:startJobRun": ("glue", "JobName"),
    "glue:startCrawler": ("glue crawler", "Name"),
    "lambda:invoke": ("lambda", "FunctionName"),
    "ecs:runTask": ("ecs", "TaskDefinition"),
    "batch:submitJob": ("batch", "JobDefinition"),
    "states:startExecution": ("state machine", "StateMachineArn"),
    "sfn:startExecution": ("state machine", "StateMachineArn"),
}
_MOVES_DATA = re.compile(
    r"s3:(?:copy|put|get)Object|dynamodb:(?:put|update|get|scan|query|export|batch)|rds:startExport|"
    r"athena:startQuery|\w+data:\w*[eE]xecuteStatement|elasticmapreduce:addStep|emr-?serverless:startJobRun|"
    r"(?:databrew|sagemaker|databasemigration|datasync|appflow|emr-containers|eks):(?:start|create|run)"
)


class Overrides(NamedTuple):
    """What one start of a job changes: Glue's `arguments`, or a container's `command` and `environment`."""

    arguments: Mapping[str, Text] = {}
    command: tuple[Text, ...] = ()
    environment: Mapping[str, Text] = {}


class Start(NamedTuple):
    kind: str
    name: Text
    overrides: Overrides


def read(text: str, context: Context) -> None:
    machine = section(load_yaml(text, context.path))
    recorder = context.recorder
    recorder.job.kind = "workflow"
    record_states(recorder, machine, "", None, lambda start: None)
    finish(context)


def record_states(
    recorder: Recorder, machine: PlacedMapping, prefix: str, place: Span | None, run: Callable[[Start], None]
) -> None:
    """The current job is the machine. `run` follows a job that a state starts with overrides.

    `place` stands for the states of a machine that is written in another file.
    """
    states = dict(_states(machine))
    working = {name: state for name, state in states.items() if _does_work(state)}
    symbols = {name: f"{prefix}.{name}" if prefix else name for name in working}
    earlier = _predecessors(states, working)
    for name, state in working.items():
        own = state.place if place is None or state.place.file == recorder.tree.path else place
        with defined_job(recorder, symbols[name], own.line) as job:
            for other in earlier[name]:
                recorder.relate(own, EdgeKind.DEPENDS_ON, f"{recorder.tree.path}#{symbols[other]}")
            if start := _start(state, recorder):
                missing = f"the {start.kind} job {start.name} is not among the files"
                recorder.relate(own, EdgeKind.EXECUTES, f"{start.kind}:{start.name}", missing)
                run(start)
            else:
                _run_directly(_action(state), _parameters(state, recorder), own, recorder)
        recorder.relate(own, EdgeKind.SCHEDULES, recorder.job_name(job))


def starts_in(machine: PlacedMapping, recorder: Recorder) -> list[Start]:
    return [start for _, state in _states(machine) if (start := _start(state, recorder))]


def _inner_machines(state: PlacedMapping) -> list[PlacedMapping]:
    return [*entries(state, "Branches"), *entries(state, "ItemProcessor"), *entries(state, "Iterator")]


def _states(machine: PlacedMapping) -> Iterator[tuple[str, PlacedMapping]]:
    for name in section(machine, "States"):
        yield name, (state := section(machine, "States", name))
        for inner in _inner_machines(state):
            yield from _states(inner)


def _predecessors(states: Mapping[str, PlacedMapping], working: Mapping[str, object]) -> dict[str, list[str]]:
    """The working states that come right before each, with any waits and choices between them."""
    following = {name: [*_next_states(state)] for name, state in states.items()}
    for name, state in states.items():
        if branches := _inner_machines(state):
            for last, inner in (pair for branch in branches for pair in section(branch, "States").items()):
                following[last] += following[name] if dig(inner, "End") else []
            following[name] = [text_at(branch, "StartAt") for branch in branches]
    earlier: dict[str, list[str]] = {name: [] for name in working}
    for name in working:
        seen, pending = {name}, list(following[name])
        while pending:
            if (later := pending.pop()) not in seen:
                seen.add(later)
                if later in working:
                    earlier[later].append(name)
                else:
                    pending += following.get(later, ())
    return earlier


def _next_states(state: PlacedMapping) -> Iterator[Text]:
    yield from (name for owner in (state, *entries(state, "Choices")) for name in texts(owner, "Next"))
    yield from texts(state, "Default")


def _action(state: PlacedMapping) -> str:
    """A resource that is no service's action is a Lambda function."""
    resource = text_at(state, "Resource")
    return found[1] if (found := _ACTION.search(resource)) else "lambda:invoke" if resource else ""


def _does_work(state: PlacedMapping) -> bool:
    action = _action(state)
    return action in _STARTS or _MOVES_DATA.match(action) is not None


def _parameters(state: PlacedMapping, recorder: Recorder) -> PlacedMapping:
    return section(_evaluated(state.get("Parameters") or state.get("Arguments"), recorder))


def _evaluated(value: object, recorder: Recorder) -> object:
    """A key that ends in `.$` takes its value from the input, so that is a hole."""
    if isinstance(value, Text):
        return value.sub(_PLACEHOLDER, lambda found: recorder.hole(found[1] or "input", value.place))
    if isinstance(value, list):
        return [_evaluated(item, recorder) for item in value]
    if not isinstance(value, dict):
        return value
    result = PlacedMapping()
    for key, item in value.items():
        item = _evaluated(item, recorder)
        result[key.removesuffix(".$")] = _from_input(item, recorder) if key.endswith(".$") else item
    return result


def _from_input(path: object, recorder: Recorder) -> object:
    """A literal, a path into the input, or `States.Format` or `States.Array` of those."""
    if not isinstance(path, Text):
        return path
    if path.startswith("'"):
        return path.part(1, len(path) - 1)
    if (call := _INTRINSIC.fullmatch(path)) is None:
        return recorder.hole((re.findall(r"\$\.?.*?\.?(\w+)$", path) or ["input"])[0], path.place)
    arguments = [_from_input(argument, recorder) for argument in _arguments(path.group(call, 2))]
    if call[1] == "Array":
        return arguments
    unknown = recorder.hole("input", path.place)
    values = (value if isinstance(value, Text) else unknown for value in arguments)
    pattern = next(values).weakened(FORMATTED)
    return pattern.sub(_FORMAT_MARK, lambda at: next(values, unknown) if at[0] == "{}" else "'")


def _arguments(text: Text) -> Iterator[Text]:
    depth = start = 0
    for mark in _STRING_OR_MARK.finditer(text):
        depth += (mark[0] == "(") - (mark[0] == ")")
        if mark[0] == "," and not depth:
            yield text.part(start, mark.start()).stripped()
            start = mark.end()
    yield text.part(start).stripped()


def _start(state: PlacedMapping, recorder: Recorder) -> Start | None:
    if (action := _action(state)) not in _STARTS:
        return None
    kind, key = _STARTS[action]
    parameters, resource = _parameters(state, recorder), _evaluated(text_at(state, "Resource"), recorder)
    address = text_at(parameters, key) if _ACTION.search(str(resource)) or not isinstance(resource, Text) else resource
    name = address.group(found, 1) if kind != "glue" and (found := _LAST_NAME.search(address)) else address
    container = [*entries(parameters, "Overrides", "ContainerOverrides"), section(parameters, "ContainerOverrides")][0]
    overrides = Overrides(
        named_values(parameters.get("Arguments") or parameters.get("Parameters"), name.place),
        tuple(words(container.get("Command"), name.place)),
        listed_values(listed(container.get("Environment")), name.place, "Name", "Value"),
    )
    return Start(kind, name, overrides)


def _run_directly(action: str, parameters: PlacedMapping, place: Span, recorder: Recorder) -> None:
    spark = section(parameters, "JobDriver", "SparkSubmit")
    if action == "athena:startQueryExecution" and (query := text_at(parameters, "QueryString")):
        database = text_at(parameters, "QueryExecutionContext", "Database")
        SqlRunner(recorder, place, in_schema(Connection("athena"), database)).run(query)
    elif action.startswith("redshiftdata:") and (queries := texts(parameters, "Sql") or texts(parameters, "Sqls")):
        for query in queries:
            SqlRunner(recorder, place, Connection("redshift")).run(query)
    elif command := words(dig(parameters, "Step", "HadoopJarStep", "Args"), place):
        recorder.run_command(place, command)
    elif script := text_at(spark, "EntryPoint"):
        run_job(recorder, place, script, Parameters(words(spark.get("EntryPointArguments"), place)))
    else:
        recorder.report(place, GapCode.OPERATION_UNSUPPORTED, f"what {action} reads and writes is not known")

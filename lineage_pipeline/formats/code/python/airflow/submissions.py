"""Follows the programs that a task starts elsewhere, with their parameters: containers, Spark, Glue and notebooks.

Each service spells the same few things in its own way, as an operator's arguments or in a nested job description.
Both are searched for mappings that name a program.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial

from lineage_pipeline.formats.code.python.airflow.fields import rendered
from lineage_pipeline.formats.code.python.containers import as_dict
from lineage_pipeline.formats.code.python.libraries.processes import as_arguments, as_named
from lineage_pipeline.formats.code.python.values import Call, Either, Thing, Unknown, Value, flattened, narrowed
from lineage_pipeline.sdk.datasets.named_in_options import only_misses_programs, record_named_datasets, words_of
from lineage_pipeline.sdk.datasets.queries import SqlRunner
from lineage_pipeline.sdk.documents import dig
from lineage_pipeline.sdk.files.containers import run_container
from lineage_pipeline.sdk.files.jobs import run_class, run_entry_point, run_job, start_glue_job, start_job
from lineage_pipeline.sdk.model import Connection, GapCode
from lineage_pipeline.sdk.parameters import Parameters
from lineage_pipeline.sdk.text import Text

_DESCRIPTIONS = (
    "job", "batch", "steps", "job_flow_overrides", "job_driver", "json", "tasks", "task_config", "spark_python_task",
    "spark_jar_task", "spark_submit_task", "notebook_task", "python_wheel_task", "pipeline_task", "dbt_task",
    "overrides", "container_overrides", "full_pod_spec", "pod_template_dict", "template",
)  # fmt: skip
_SCRIPTS = (
    "application", "main", "py_file", "script_location", "main_python_file_uri", "python_file", "entryPoint",
    "main_jar", "main_jar_file_uri", "jar", "main_r_file_uri",
)  # fmt: skip
_NOTEBOOKS = ("notebook_path", "input_nb")
_CLASSES = ("java_class", "main_class", "main_class_name")
_COMMANDS = ("cmds", "command", "entrypoint")
_ARGUMENTS = ("application_args", "arguments", "args", "entryPointArguments", "parameters", "python_params")
_NAMED = (
    "conf", "properties", "dataproc_properties", "parameters", "base_parameters", "notebook_params", "script_variables",
)  # fmt: skip
_ENVIRONMENT = ("env_vars", "environment", "env")
_OPTIONS = ("script_args", "pipeline_options", "named_parameters")
# The services that know a job by its name: the operators, the argument with the name, and the job's label.
_SERVICES = (
    (re.compile("Databricks(?:RunNow|Workflow)"), "job_name", "databricks"),
    (re.compile("CloudRunExecute"), "job_name", "cloudrun"),
    (re.compile("(?i)^Ecs(?:RunTask)?Operator"), "task_definition", "ecs"),
    (re.compile("^(?:Aws|AWS)?BatchOperator"), "job_definition", "batch"),
    (re.compile("LambdaInvoke"), "function_name", "lambda"),
)
_RELEVANT = frozenset({
    *_DESCRIPTIONS, *_SCRIPTS, *_NOTEBOOKS, *_CLASSES, *_COMMANDS, *_ARGUMENTS, *_NAMED, *_ENVIRONMENT, *_OPTIONS,
    *(argument for _, argument, _ in _SERVICES), "image", "create_job_kwargs",
})  # fmt: skip
_IN_CONTAINER = re.compile("Pod|Docker|Kubernetes(?:Job)?Operator|GKEStartJob|ContainerInstances")
_BUILDER_KEYS = {
    "set_python_main": "main_python_file_uri",
    "add_args": "args",
    "add_query_uri": "query_file_uri",
    "add_variables": "script_variables",
}
_DEEPEST = 8

Description = dict[Value, Value]


def runs_container(operator: str, options: Call) -> bool:
    return "image" in options.kwargs or _IN_CONTAINER.search(operator) is not None


def run_submitted(operator: str, options: Call) -> bool:
    """Whether the task names any such work."""
    given = {key: rendered(value, options) for key, value in options.kwargs.items() if key in _RELEVANT}
    found = options.machine.each_way(options.given(**given), partial(_run, operator))
    return found is not False


def _run(operator: str, options: Call) -> bool:
    own: Description = _plain(dict(options.kwargs), options)
    programs = list(_programs_in({key: own[key] for key in _DESCRIPTIONS if key in own}, "", options))
    if not programs and runs_container(operator, options):
        programs = [partial(_run_container, own, operator)]
    elif not programs and (program := _program(own, operator)):
        programs = [program]
    for program in programs:
        program(options)
    name = options.text(None, "job_name")
    if not programs and "GlueJob" in operator and name is not None:
        start_glue_job(options.recorder, options.place, name, _parameters(own, options).arguments)
        return True
    for pattern, argument, service in () if programs else _SERVICES:
        if pattern.search(operator):
            job = options.text(None, argument) or ""
            start_job(options.recorder, options.place, service, job.rpartition("/")[2].partition(":")[0])
            return True
    return bool(programs)


def _plain(value: Value, call: Call, depth: int = _DEEPEST) -> Value:
    """A client's model, such as `V1EnvVar(name=..., value=...)`, is the mapping of its arguments."""
    value = narrowed(value)
    if isinstance(value, Unknown) and value.called and value.name[:1].isupper() and not value.called.args:
        value = rendered(dict(value.called.kwargs), call) or value
    if isinstance(value, dict) and depth:
        return {key: _plain(item, call, depth - 1) for key, item in value.items() if item is not None}
    return [_plain(item, call, depth - 1) for item in value] if isinstance(value, list) and depth else value


def _programs_in(value: Value, holder: str, call: Call, depth: int = _DEEPEST) -> Iterator[Callable[[Call], None]]:
    """`holder` has the keys above the value."""
    if isinstance(value, dict) and holder and (program := _program(value, holder)):
        yield program
    elif isinstance(value, dict | list) and depth and "Bootstrap" not in holder and "init_containers" not in holder:
        for key, item in value.items() if isinstance(value, dict) else (("", item) for item in value):
            # A batch of Dataproc has its properties beside the program.
            if isinstance(item, dict) and (outer := dig(value, "runtime_config", "properties")):
                item = {"properties": outer, **item}
            yield from _programs_in(item, f"{holder}.{key}", call, depth - 1)


def _program(described: Description, holder: str) -> Callable[[Call], None] | None:
    """What runs the program that this very mapping names."""
    if "container" in holder.lower() and any(key in described for key in ("image", "command")):
        return partial(_run_container, described, holder)
    if any(key in described for key in ("query_list", "query_file_uri")):
        return partial(_run_queries, described, holder)
    if "Args" in described or holder.endswith(("spark_submit_task", "dbt_task")):
        return partial(_run_step, described, holder)
    if any(key in described for key in (*_SCRIPTS, *_NOTEBOOKS, *_CLASSES, "entry_point", "pipeline_id")):
        return partial(_run_application, described)
    if holder.endswith("sql_task.file"):
        return partial(_run_application, {"main": described.get("path")})
    return None


def _first(described: Description, keys: Sequence[str], kind: type = object) -> Value:
    return next((described[key] for key in keys if isinstance(described.get(key), kind) and key in described), None)


def _words(value: Value, call: Call) -> list[Text]:
    """A list that is not known is one word, which may stand for many."""
    return [call.as_text(word, "argument") for word in flattened([value])]


def _split(value: Value, call: Call) -> list[Text]:
    return words_of(value) if isinstance(value, Text) else _words(value, call)


def _parameters(described: Description, call: Call) -> Parameters:
    listed = next((value for key in _ARGUMENTS if isinstance(value := described.get(key), list | Unknown | Either)), [])
    arguments = _words(listed, call)
    options = as_dict(dig(described, "create_job_kwargs", "DefaultArguments"))
    if (stated := _first(described, _OPTIONS)) is not None or options:
        options |= stated if isinstance(stated, dict) else {"**": stated} if stated else {}
        flags = {key if str(key).startswith(("-", "*")) else f"--{key}": value for key, value in options.items()}
        arguments += as_arguments(flags, call)
    variables = _first(described, _ENVIRONMENT)
    if isinstance(variables, list):
        named = (item for item in variables if isinstance(dig(item, "name"), Text))
        variables = {item["name"]: item.get("value", Unknown("value")) for item in named}
    return Parameters(arguments, as_named(variables, call), as_named(_first(described, _NAMED, dict), call))


def _run_application(described: Description, call: Call) -> None:
    """Deep in a description, an argument may still have one of several values."""

    def run(way: Call) -> bool:
        _run_one_way(_plain(described, way), way)
        return True

    call.machine.each_way(call.given(described), run)


def _run_one_way(described: Description, call: Call) -> None:
    recorder, place, parameters = call.recorder, call.place, _parameters(described, call)
    submit = _split(described.get("sparkSubmitParameters"), call)
    with naming_data_if_unseen(parameters, call):
        if submit:
            words = [Text("spark-submit", place), *submit, call.as_text(described.get("entryPoint"))]
            recorder.run_command(place, [*words, *parameters.arguments], must_be_known=True)
        elif (main := _first(described, _CLASSES)) is not None:
            run_class(recorder, place, call.as_text(main), parameters)
        elif (entry := described.get("entry_point")) is not None:
            package = call.as_text(described.get("package_name", ""))
            run_entry_point(recorder, place, call.as_text(entry), parameters, package=package)
        elif (path := _first(described, (*_NOTEBOOKS, *_SCRIPTS))) is not None:
            is_notebook = any(key in described for key in _NOTEBOOKS)
            run_job(recorder, place, call.as_text(path, "script"), parameters, is_notebook=is_notebook)
        else:
            recorder.report(place, GapCode.JOB_NOT_FOUND, "a pipeline is started by its id, which no file gives")


def _run_container(described: Description, operator: str, call: Call) -> None:
    """To Docker, `command` follows the entry point. To Kubernetes it is the entry point, and ECS has only the one."""
    parameters = _parameters(described, call)
    command, arguments = _split(_first(described, _COMMANDS), call), list(parameters.arguments)
    if "Docker" in operator:
        command, arguments = _split(described.get("entrypoint"), call), _split(described.get("command"), call)
    if not command and arguments[:1] == ["-m"]:
        command = [Text("python", call.place)]
    image = call.as_text(described.get("image", Unknown("image")), "image")
    with naming_data_if_unseen(parameters._replace(arguments=[*command, *arguments]), call, operator):
        run_container(call.recorder, call.place, image, command, arguments, parameters.environment)


def _run_step(described: Description, holder: str, call: Call) -> None:
    """An EMR step's words are a command, or a script and its arguments."""
    recorder = call.recorder
    if holder.endswith("dbt_task"):
        for command in _words(described.get("commands"), call):
            recorder.run_shell(command, must_be_known=True)
        return
    words = _words(described.get("Args", described.get("parameters")), call)
    first = [] if "Args" in described else [Text("spark-submit", call.place)]
    with naming_data_if_unseen(Parameters(words), call):
        if (main := described.get("MainClass")) is not None:
            run_class(recorder, call.place, call.as_text(main), Parameters(words))
        else:
            recorder.run_command(call.place, [*first, *words] or [call.as_text(Unknown("step"))], must_be_known=True)


def _run_queries(described: Description, holder: str, call: Call) -> None:
    queries = SqlRunner(call.recorder, call.place, Connection("hive" if "hive" in holder else "spark"))
    variables = as_named(described.get("script_variables"), call)
    for text in _words(described.get("query_file_uri", dig(described, "query_list", "queries")), call):
        queries.run_text_or_file(text, fills=variables)


@contextmanager
def naming_data_if_unseen(parameters: Parameters, call: Call, operator: str = "") -> Iterator[None]:
    """Of a program that is not among the files, all that is known is what its options name."""
    steps = call.recorder.job.steps
    start = len(steps)
    yield
    if only_misses_programs(steps[start:]):
        record_named_datasets(call.recorder, call.place, parameters, "gs" if "GKE" in operator else "")


@dataclass(eq=False)
class DataprocJobBuilder(Thing):
    """Google's `DataProcJobBuilder`, which fills in a job description by methods."""

    kind: str
    described: Description = field(default_factory=dict)

    def method(self, name: str, call: Call) -> Value:
        if name in _BUILDER_KEYS:
            call.machine.store(self.described, _BUILDER_KEYS[name], call.get(0))
        elif name == "add_query":
            self.described["query_list"] = {"queries": call.get(0)}
        elif name == "set_main":
            self.described |= {"main_jar": call.get(0, "main_jar"), "main_class": call.get(1, "main_class")}
        return {"job": {self.kind: self.described}} if name == "build" else None

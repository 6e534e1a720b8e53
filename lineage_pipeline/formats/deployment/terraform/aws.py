"""AWS's jobs: Glue, Lambda, ECS, Batch, and the triggers and state machines that start them."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

from lineage_pipeline.formats.deployment.jobs import (
    listed_values,
    named_values,
    naming_data_if_unseen,
    possible_job,
    run_glue_script,
    words,
)
from lineage_pipeline.formats.deployment.step_functions import Overrides, Start, record_states, starts_in
from lineage_pipeline.formats.deployment.terraform.definitions import Definition, Reader
from lineage_pipeline.formats.deployment.terraform.modules import Body, Resource
from lineage_pipeline.sdk.documents import entries, listed, section, text_at, texts
from lineage_pipeline.sdk.files.containers import is_server, run_container
from lineage_pipeline.sdk.files.jobs import find_job
from lineage_pipeline.sdk.model import EdgeKind, GapCode
from lineage_pipeline.sdk.parameters import Parameters
from lineage_pipeline.sdk.text import Text

_REFERENCE = re.compile(r"Ref::(\w+)")


def run_glue_job(job: Definition, overrides: Overrides) -> None:
    arguments = job.values("default_arguments") | dict(overrides.arguments) | job.values("non_overridable_arguments")
    arguments.setdefault("--JOB_NAME", job.resource.text("name"))
    script = job.uploaded(job.resource.text("command", "script_location"))
    run_glue_script(job.recorder, job.place, script, arguments)


def _run_ecs_task(task: Definition, overrides: Overrides) -> None:
    containers = entries(task.resource.json("container_definitions"))
    if not containers:
        task.gap("its container definitions could not be worked out")
    own = [container for container in containers if not is_server(text_at(container, "image"))]
    for container in own or containers:
        _run_container(task, container, overrides)


def _run_batch_job(job: Definition, overrides: Overrides) -> None:
    container = section(job.resource.json("container_properties"))
    parameters = job.values("parameters") | dict(overrides.arguments)

    def filled(word: Text) -> Text:
        return word.sub(_REFERENCE, lambda found: parameters.get(found[1]) or job.recorder.hole(found[1], word.place))

    if container:
        command = overrides.command or words(container.get("command"), job.place)
        _run_container(job, container, overrides._replace(command=tuple(map(filled, command))))
    else:
        job.gap("its container properties could not be worked out")


def _run_container(definition: Definition, container: Any, overrides: Overrides) -> None:
    place = definition.place
    environment = listed_values(listed(container.get("environment")), place) | dict(overrides.environment)
    entry_point, command = words(container.get("entryPoint"), place), words(container.get("command"), place)
    image = text_at(container, "image")
    arguments = overrides.command or command
    with naming_data_if_unseen(definition.recorder, place, Parameters([*entry_point, *arguments], environment)):
        run_container(definition.recorder, place, image, entry_point, arguments, environment)


class _Kind(NamedTuple):
    """A kind of job that can be started with overrides: its resource, and the argument that names it."""

    type: str
    name: str
    run: Callable[[Definition, Overrides], None]


_KINDS = {
    "glue": _Kind("aws_glue_job", "name", run_glue_job),
    "ecs": _Kind("aws_ecs_task_definition", "family", _run_ecs_task),
    "batch": _Kind("aws_batch_job_definition", "name", _run_batch_job),
}


def _read_job(kind: str, definition: Definition) -> None:
    """One that is only ever started with overrides is followed from there, since its own values are incomplete."""
    resource, recorder = definition.resource, definition.recorder
    name = resource.text(_KINDS[kind].name)
    starts = [start for start in _starts_around(definition) if (start.kind, start.name) == (kind, name)]
    if starts and all(any(start.overrides) for start in starts):
        with definition.job(f"{kind}:{name}"):
            script = definition.uploaded(resource.text("command", "script_location"))
            if script and (path := find_job(recorder, definition.place, script)):
                recorder.relate(definition.place, EdgeKind.EXECUTES, path)
    elif kind == "ecs" and any(resource.module.resources("aws_ecs_service")):
        with possible_job(recorder, resource.address, definition.place.line):
            _run_ecs_task(definition, Overrides())
    else:
        with definition.job(f"{kind}:{name}"):
            _KINDS[kind].run(definition, Overrides())


def _starts_around(definition: Definition) -> Iterator[Start]:
    for resource in definition.resource.module.resources_around("aws_glue_trigger", "aws_sfn_state_machine"):
        yield from filter(None, map(_glue_start, resource.inner("actions")))
        yield from starts_in(section(resource.json("definition")), definition.recorder)


def _run_started(starter: Definition, start: Start) -> None:
    """The job's script, as a part of the trigger or the state that gives it other values."""
    if start.kind not in _KINDS or not any(start.overrides):
        return
    kind, modules = _KINDS[start.kind], starter.resource.module.outwards()
    candidates: Iterator[Resource] = (job for module in modules for job in module.resources_below(kind.type))
    if job := next((job for job in candidates if job.text(kind.name) == start.name), None):
        kind.run(replace(starter, resource=job), start.overrides)


def _glue_start(action: Body) -> Start | None:
    if name := action.text("job_name"):
        return Start("glue", name, Overrides(named_values(action.document("arguments"), name.place)))
    return Start("glue crawler", name, Overrides()) if (name := action.text("crawler_name")) else None


def _read_glue_trigger(trigger: Definition) -> None:
    resource, recorder = trigger.resource, trigger.recorder
    with trigger.job(kind="workflow", schedule=resource.text("schedule")):
        for start in filter(None, map(_glue_start, resource.inner("predicate", "conditions"))):
            recorder.relate(trigger.place, EdgeKind.DEPENDS_ON, f"{start.kind}:{start.name}")
        for start in filter(None, map(_glue_start, resource.inner("actions"))):
            missing = f"the {start.kind} job {start.name} is not among the files"
            recorder.relate(trigger.place, EdgeKind.SCHEDULES, f"{start.kind}:{start.name}", missing)
            _run_started(trigger, start)


def _read_state_machine(machine: Definition) -> None:
    resource, recorder = machine.resource, machine.recorder
    with machine.job(f"state machine:{resource.text('name')}", kind="workflow"):
        if not (states := section(resource.json("definition"))):
            machine.gap("its definition could not be worked out")
            return
        if not (file := resource.text("definition").main_file()).endswith(".tf"):
            recorder.builder.absorb(f"{file}#*")
        record_states(recorder, states, resource.address, machine.place, partial(_run_started, machine))


def read_lambda(function: Definition) -> None:
    """Also the registry's module. A function in another language than Python is a gap in its own files."""
    resource, recorder = function.resource, function.recorder
    environment = function.values("environment", "variables") or function.values("environment_variables")
    handler, runtime = resource.text("handler"), resource.text("runtime")
    with function.job(f"lambda:{resource.text('function_name')}"):
        if image := resource.text("image_uri"):
            command = words(resource.document("image_config", "command"), function.place)
            run_container(recorder, function.place, image, (), command, environment)
        elif not handler or recorder.holes.occurs_in(handler):
            function.gap("its handler is only known when it is deployed", GapCode.JOB_NOT_FOUND)
        elif runtime.startswith("python") or recorder.holes.is_whole(runtime):
            module = handler.rpartition(".")[0]
            paths = resource.document("source_path")
            packages = [*texts(paths), *(text_at(entry, "path") for entry in entries(paths))]
            packages += map(resource.text, ("filename", "s3_key", "local_existing_package"))
            function.run_handler(f"{module.replace('.', '/')}.py", handler.part(len(module) + 1), packages, environment)


READERS: dict[str, Reader] = {
    **{kind.type: partial(_read_job, name) for name, kind in _KINDS.items()},
    "aws_glue_trigger": _read_glue_trigger,
    "aws_sfn_state_machine": _read_state_machine,
    "aws_lambda_function": read_lambda,
}

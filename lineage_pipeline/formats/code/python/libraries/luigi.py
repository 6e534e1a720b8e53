"""Luigi's tasks: each is a job, which depends on those that it requires and gets their targets as its input."""

from dataclasses import dataclass
from functools import partial

from lineage_pipeline.core.model.edges import EdgeKind
from lineage_pipeline.core.model.gaps import GapCode
from lineage_pipeline.formats.code.python.functions import Class, Function, Instance
from lineage_pipeline.formats.code.python.machine import Machine
from lineage_pipeline.formats.code.python.values import (
    MISSING,
    Call,
    Thing,
    Unknown,
    Value,
    dotted,
    flattened,
    merged,
    options_of,
)
from lineage_pipeline.sdk.program.text import Text

_TARGETS = ("LocalTarget", "S3Target", "GCSTarget", "HdfsTarget")
_RUN_NOTHING = ("Task", "WrapperTask", "ExternalTask")
_MOST_TASKS = 500


def rule(callee: Unknown, call: Call) -> Value:
    if callee.name not in ("open", "temporary_path") or (path := _path(callee.parent)) is None:
        return MISSING
    return dotted("open").call(call.given(path, call.get(0, "mode"))) if callee.name == "open" else path


def path_of(attribute: Unknown) -> Text | None:
    return _path(attribute.parent) if attribute.name in ("path", "fn") else None


def _path(target: Unknown | None) -> Text | None:
    is_target = target and target.name in _TARGETS and target.path.startswith("luigi")
    return target.called.text(0, "path") if is_target and target and target.called else None


def adopt(instance: Instance, call: Call) -> None:
    base = instance.of.foreign_base
    if base and base.path.startswith("luigi") and instance.of.member("input", instance, call) is MISSING:
        instance.attributes["input"] = _Input(instance)


def defer_tasks(machine: Machine) -> None:
    """Those of the file, with the parameters that the tasks which require them give."""
    owners = {each.owner: each for each in machine.defined if each.owner and _is_task(each.owner)}
    if not owners:
        return
    first = next(iter(owners.values()))
    at = Call(machine, first.source, first.node, first.source.place(first.node.lineno))
    own = dict.fromkeys(each for owner in owners for each in (owner, *owner.heirs))
    with machine.recorder.recording(None):
        given = [task for each in own for task in each.instances]
        guessed = [each.call(at) for each in own if not each.instances and not each.heirs]
        required = {each.of for task in (*given, *guessed) for each in _required(task, at) if each.of is not task.of}
        tasks = {_identity(each): each for each in (*given, *(each for each in guessed if each.of not in required))}
        waiting = list(tasks.values())
        while waiting and len(tasks) < _MOST_TASKS:
            found = {_identity(each): each for each in _required(waiting.pop(), at) if each.of in own}
            waiting += (each for key, each in found.items() if key not in tasks)
            tasks = found | tasks
    if waiting:
        machine.recorder.report(at.place, GapCode.EVALUATION_LIMIT, f"only {_MOST_TASKS} of these tasks are read")
    machine.deferred += (partial(_run, task, at) for task in tasks.values())


def _is_task(of: Class) -> bool:
    base = of.foreign_base
    return (
        base is not None and base.path.startswith("luigi") and not base.name.endswith(("Config", "Target", "Parameter"))
    )


def _identity(task: Instance) -> tuple[object, ...]:
    return task.of, *sorted((name, str(each)) for name, each in task.attributes.items() if isinstance(each, Text))


def _required(task: Instance, at: Call) -> list[Instance]:
    found = task.method("requires", at) if isinstance(task.of.member("requires", task, at), Function) else None
    found = [list(each.values()) if isinstance(each, dict) else each for each in options_of(found)]
    return [each for value in flattened(found) for each in options_of(value) if isinstance(each, Instance)]


def _own_method(of: Class) -> Function | None:
    return next((each for each in of.members.values() if isinstance(each, Function)), None)


def _run(task: Instance, at: Call) -> None:
    recorder, base, run = at.recorder, task.of.foreign_base, task.of.member("run", task, at)
    method = task.of.members.get("run") or _own_method(task.of)
    place = method.source.place(method.node.lineno) if isinstance(method, Function) else at.place
    job = recorder.named_job(f"{task.of.name}.run", "task", place.line)
    job.labels.append(f"luigi:{task.of.name}")
    with recorder.recording(job):
        for each in dict.fromkeys(each.of for each in _required(task, at) if each.of is not task.of):
            known = _own_method(each)
            target = f"{known.source.path}#{each.name}.run" if known else f"luigi:{each.name}"
            recorder.relate(place, EdgeKind.DEPENDS_ON, target)
        if isinstance(run, Function):
            at.invoke(run)
        elif base and base.name not in _RUN_NOTHING:
            recorder.report(place, GapCode.OPERATION_UNSUPPORTED, f"what {base.name} reads and writes is not known")


@dataclass(eq=False)
class _Input(Thing):
    task: Instance

    def call(self, call: Call) -> Value:
        return _outputs(self.task.method("requires", call), call)


def _outputs(required: Value, call: Call) -> Value:
    if isinstance(required, list):
        return [_outputs(each, call) for each in required]
    if isinstance(required, dict):
        return {key: _outputs(each, call) for key, each in required.items()}
    return merged([call.machine.method(each, "output", call) for each in options_of(required)], call)

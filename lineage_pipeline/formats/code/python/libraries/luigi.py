"""Luigi's tasks: each is a job, which depends on those that it requires and gets their targets as its input."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial

from msgspec.structs import replace

from lineage_pipeline.formats.code.python.frames.storage import send
from lineage_pipeline.formats.code.python.functions import Class, Function, Instance
from lineage_pipeline.formats.code.python.parameters.inputs import overridable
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
from lineage_pipeline.sdk.connections import dialect_of
from lineage_pipeline.sdk.datasets.queries import SqlRunner
from lineage_pipeline.sdk.model import Connection, EdgeKind, GapCode
from lineage_pipeline.sdk.text import Text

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
        members = {name: member for owner in reversed(instance.of.lineage()) for name, member in owner.members.items()}
        for name, member in members.items():
            if name not in instance.attributes and isinstance(default := _default_of(member), Text):
                instance.attributes[name] = overridable(name, default, call)


def _default_of(member: Value) -> Value:
    is_parameter = isinstance(member, Unknown) and member.name.endswith("Parameter")
    return member.called.get(0, "default") if is_parameter and member.called else None


def defer_tasks(candidates: Iterable[Value], at: Call) -> None:
    """Those of the file, with the parameters that the tasks which require them give."""
    machine = at.machine
    owners = [owner for owner in candidates if isinstance(owner, Class) and _is_task(owner)]
    own = dict.fromkeys(heir for owner in owners for heir in (owner, *owner.heirs))
    with machine.recorder.recording(None):
        given = [task for owner in own for task in owner.instances]
        guessed = [owner.call(at) for owner in own if not owner.instances and not owner.heirs]
        required = {
            needed.of for task in (*given, *guessed) for needed in _required(task, at) if needed.of is not task.of
        }
        tasks = {
            _identity(needed): needed
            for needed in (*given, *(needed for needed in guessed if needed.of not in required))
        }
        waiting = list(tasks.values())
        while waiting and len(tasks) < _MOST_TASKS:
            found = {_identity(needed): needed for needed in _required(waiting.pop(), at) if needed.of in own}
            waiting += (needed for key, needed in found.items() if key not in tasks)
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
    return task.of, *sorted(
        (name, str(attribute)) for name, attribute in task.attributes.items() if isinstance(attribute, Text)
    )


def _required(task: Instance, at: Call) -> list[Instance]:
    found = task.method("requires", at) if isinstance(task.of.member("requires", task, at), Function) else None
    found = [list(option.values()) if isinstance(option, dict) else option for option in options_of(found)]
    return [option for value in flattened(found) for option in options_of(value) if isinstance(option, Instance)]


def _own_method(of: Class) -> Function | None:
    return next((member for member in of.members.values() if isinstance(member, Function)), None)


def _run(task: Instance, at: Call) -> None:
    recorder, base, run = at.recorder, task.of.foreign_base, task.of.member("run", task, at)
    method = task.of.members.get("run") or _own_method(task.of)
    place = method.source.place(method.node.lineno) if isinstance(method, Function) else at.place
    job = recorder.named_job(f"{task.of.name}.run", "task", place.line)
    job.labels.append(f"luigi:{task.of.name}")
    with recorder.recording(job):
        for fromkey in dict.fromkeys(needed.of for needed in _required(task, at) if needed.of is not task.of):
            known = _own_method(fromkey)
            target = f"{known.source.path}#{fromkey.name}.run" if known else f"luigi:{fromkey.name}"
            recorder.relate(place, EdgeKind.DEPENDS_ON, target)
        if isinstance(run, Function):
            at.invoke(run)
        elif base and base.name.endswith(("CopyToTable", "Query", "QueryTask")):
            _run_in_database(task, base, replace(at, place=place))
        elif base and base.name not in _RUN_NOTHING:
            recorder.report(place, GapCode.OPERATION_UNSUPPORTED, f"what {base.name} reads and writes is not known")


def _run_in_database(task: Instance, base: Unknown, at: Call) -> None:
    """The tasks of `luigi.contrib` that run their `query`, or copy their `rows` or their input to their `table`."""
    connection = Connection(dialect_of(base.path))
    if "Query" in base.name:
        stated = task.attribute("query", at)
        for query in options_of(at.invoke(stated) if isinstance(stated, Function) else stated):
            SqlRunner(at.recorder, at.place, connection).run(at.as_text(query))
        return
    if task.of.member("rows", task, at) is not MISSING:
        rows = task.method("rows", at)
    else:
        rows = [at.machine.method(target, "open", at) for target in flattened([task.method("input", at)])]
    for table in options_of(task.attribute("table", at)):
        send(rows, at.transfers.table(at.as_text(table), connection=connection), at)


@dataclass(eq=False)
class _Input(Thing):
    task: Instance

    def call(self, call: Call) -> Value:
        return _outputs(self.task.method("requires", call), call)


def _outputs(required: Value, call: Call) -> Value:
    if isinstance(required, list):
        return [_outputs(needed, call) for needed in required]
    if isinstance(required, dict):
        return {key: _outputs(needed, call) for key, needed in required.items()}
    return merged([call.machine.method(needed, "output", call) for needed in options_of(required)], call)

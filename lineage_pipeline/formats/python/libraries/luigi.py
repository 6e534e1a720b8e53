"""Luigi's file targets, and the inputs that a task gets from those that it requires."""

from dataclasses import dataclass

from lineage_pipeline.formats.program.text import Text
from lineage_pipeline.formats.python.functions import Instance
from lineage_pipeline.formats.python.values import MISSING, Call, Thing, Unknown, Value, dotted, merged, options_of

_TARGETS = ("LocalTarget", "S3Target", "GCSTarget", "HdfsTarget")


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

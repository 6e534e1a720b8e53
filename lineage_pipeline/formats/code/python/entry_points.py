"""Finds the `main` or `run` that a job's class inherits, and that works on the names and steps which it supplies."""

import ast
import re
from collections.abc import Iterable, Iterator

from lineage_pipeline.formats.code.python.functions import Class, Function, Scope
from lineage_pipeline.formats.code.python.jvm_objects import JvmObject
from lineage_pipeline.formats.code.python.values import Call

_ENTRY_POINT = re.compile(r"main|(?:run|execute|process|start|launch)_?(?:job|app|etl|pipeline|task)?", re.IGNORECASE)


def inherited_entry_points(scope: Scope) -> Iterator[tuple[ast.ClassDef, str]]:
    """Each class of the file that does not call its own and that no other class there extends, with that method."""
    definitions = [node for node in scope.source.body if isinstance(node, ast.ClassDef)]
    extended = {getattr(base, "id", "") for definition in definitions for base in definition.bases}
    for definition in definitions:
        heir = scope.variables.get(definition.name)
        candidates = [name for name in _inherited_methods(heir, scope) if _ENTRY_POINT.fullmatch(name)]
        if candidates and definition.name not in extended:
            name = "main" if "main" in candidates else candidates[0]
            if all(getattr(node, "id", getattr(node, "attr", "")) != name for node in ast.walk(definition)):
                yield definition, name


def _inherited_methods(heir: object, scope: Scope) -> Iterable[str]:
    if isinstance(heir, JvmObject):
        members = heir.scope.variables.items()
        functions = ((name, value) for name, value in members if isinstance(value, Function))
        return [name for name, function in functions if not function.symbol.startswith(heir.scope.prefix)]
    # A class that the file uses is followed from there, and so is one that a framework runs.
    if not isinstance(heir, Class) or heir.instances or getattr(heir.foreign_base, "name", "Generic") != "Generic":
        return ()
    members = {name: value for ancestor in reversed(heir.lineage()) for name, value in ancestor.members.items()}.items()
    return [name for name, value in members if isinstance(value, Function) and value.source.path != scope.source.path]


def prepared(heir: Class | JvmObject, call: Call) -> object:
    """What the entry point is called on. The constructor's arguments are unknown."""
    with call.recorder.recording(None):
        if isinstance(heir, Class):
            return heir.call(call)
        heir.construct(call)
    return heir

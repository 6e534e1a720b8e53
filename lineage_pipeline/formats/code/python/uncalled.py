"""Follows the functions that nothing in their file calls, and chooses their order, arguments and starting state."""

import ast
from functools import lru_cache
from typing import NamedTuple

from lineage_pipeline.formats.code.python.functions import Function, Instance, Scope
from lineage_pipeline.formats.code.python.jvm_objects import JvmObject
from lineage_pipeline.formats.code.python.machine import Machine
from lineage_pipeline.formats.code.python.values import MISSING, Call, Unknown, Value


def is_idle(function: Function, machine: Machine) -> bool:
    """Of overloads, which share a symbol, each is followed."""
    return function.key not in machine.followed or function.overload is not None


def callers_first(functions: list[Function]) -> list[Function]:
    named = set[str]().union(*(_names_in(function.node).used - {function.name} for function in functions))
    return [
        function for function in functions if function.name not in named and function.name != "__init__"
    ] or functions


def closures_like(function: Function, uncalled: list[Function]) -> list[Function]:
    """A factory makes its inner function anew for each call, and each has the arguments of that call."""
    if function.scope.function is None:
        return [function]
    return [other for other in uncalled if other.node is function.node]


def receivers(function: Function, call: Call) -> list[Value]:
    """A method runs on each class that inherits it and has no heirs itself, since those fill in what it uses."""
    owner = function.owner
    if function.source.is_jvm and isinstance(own := function.scope.variables.get("self"), JvmObject):
        with call.recorder.recording(None):
            own.construct(call)
    if owner is None or "staticmethod" in function.marks:
        return [MISSING]
    classes = [heir for heir in owner.heirs if not heir.heirs and function.name not in heir.members] or [owner]
    if "classmethod" in function.marks:
        return list(classes)
    with call.recorder.recording(None):
        for heir in classes:
            if not heir.instances and function.name != "__init__":
                heir.call(call)
    return [(owner.instances or [Instance(owner)])[0] for owner in classes]


def names_changed_by(functions: list[Function]) -> set[str]:
    """The attributes and outer variables that they set, other than as a constructor."""
    others = (function for function in functions if function.name != "__init__")
    return set[str]().union(*(_names_in(function.node).changed for function in others))


class _Names(NamedTuple):
    used: set[str]
    changed: set[str]


@lru_cache(maxsize=256)
def _names_in(function: ast.AST) -> _Names:
    """Each round of uncalled functions asks again."""
    names = _Names(set(), set())
    for node in ast.walk(function):
        if isinstance(node, ast.Name):
            names.used.add(node.id)
        elif isinstance(node, ast.Attribute):
            names.used.add(node.attr)
            if isinstance(node.ctx, ast.Store):
                names.changed.add(node.attr)
        elif isinstance(node, (ast.Global, ast.Nonlocal)):
            names.changed.update(node.names)
    return names


def forget_changeable_flags(function: Function, receiver: Value, changeable: set[str]) -> None:
    """Any other function may have run first, so a flag or a None that one of them changes decides no test."""
    stores = [receiver.attributes] if isinstance(receiver, Instance) else []
    stores += [function.owner.members] if function.owner else []
    scope: Scope | None = function.scope
    while scope:
        stores.append(scope.variables)
        scope = scope.parent
    for store in stores:
        for name in changeable & store.keys():
            if store[name] is None or isinstance(store[name], int):
                store[name] = Unknown(name, label=name)

"""The evaluator, where JavaScript's objects and control flow differ from Python's."""

import ast
from collections import defaultdict
from collections.abc import Sequence

from lineage_pipeline.formats.code.javascript.arrays import array_method
from lineage_pipeline.formats.code.javascript.nodes import ForEach, Loop, Scoped, Switch
from lineage_pipeline.formats.code.javascript.operators import operator_named
from lineage_pipeline.formats.code.javascript.strings import string_method
from lineage_pipeline.formats.code.javascript.values import UNKNOWN_KEYS, Members, is_known, to_text, with_this
from lineage_pipeline.formats.code.python import containers
from lineage_pipeline.formats.code.python.conditions import ALWAYS
from lineage_pipeline.formats.code.python.functions import Function, Partial, Scope, loaded
from lineage_pipeline.formats.code.python.machine import Machine, truth
from lineage_pipeline.formats.code.python.modules import Modules
from lineage_pipeline.formats.code.python.statements import Statements
from lineage_pipeline.formats.code.python.values import MISSING, Call, Either, Thing, Unknown, Value, listed, narrowed
from lineage_pipeline.sdk.budget import TooMuchWork
from lineage_pipeline.sdk.model import GapCode
from lineage_pipeline.sdk.recording.recorder import Recorder
from lineage_pipeline.sdk.text import Text

_DEEPEST_CALL = 40


class _UnknownLibraries:
    """Nothing is known of code outside the files, but that it calls the functions which it is handed."""

    def call(self, callee: Unknown, call: Call) -> Value:
        for function in (argument for argument in call.args if isinstance(argument, Function)):
            call.invoke(function, *(Unknown(name, label=name) for name in function.parameters))
        return callee.after(call)

    def attribute(self, value: Unknown, at: Call) -> Value:
        return operator_named(value.name.removeprefix("operator ")) if value.name.startswith("operator ") else value

    def decorate(self, decorator: Value, function: Value, at: Call) -> Value:
        return function

    def instantiated(self, instance: Value, call: Call) -> Value:
        return instance


class JavaScriptMachine(Machine):
    def __init__(self, recorder: Recorder) -> None:
        super().__init__(
            recorder, _UnknownLibraries(), lambda function, scope: self.statements.function_body(function, scope)
        )
        self.statements: Statements = _Statements(self)
        self._of_functions: defaultdict[Function, dict[Value, Value]] = defaultdict(dict)

    @property
    def is_certain(self) -> bool:
        """Whether the code at hand depends on no test of unknown outcome."""
        return not (self._journals or self.assumptions.current)

    def _properties(self, owner: Value) -> Value:
        """A function is an object too, as in `module.exports.helper = ...` after `module.exports = main`."""
        return self._of_functions[owner] if isinstance(owner, Function) else owner

    def run_function(self, function: Function, args: tuple[Value, ...], call: Call) -> Value:
        """Numbers are exact here, so recursion is followed to its end."""
        if len(self.running) >= _DEEPEST_CALL:
            raise TooMuchWork
        return self._follow(function, args, call)

    def method(self, owner: Value, name: str, call: Call) -> Value:
        if isinstance(owner, Text):
            return self.each_way(call, lambda way: string_method(owner, name, way))
        if isinstance(owner, list):
            return array_method(owner, name, call)
        if isinstance(owner, dict) and name == "hasOwnProperty":
            return call.invoke(operator_named("in"), call.get(0), owner)
        if isinstance(owner, Function) and name in ("call", "apply", "bind"):
            return _called_with_this(owner, name, call)
        if isinstance(owner, dict | Function):
            return self.invoke(with_this(self.attribute(owner, name, call), owner), call)
        if isinstance(owner, Thing):
            return owner.method(name, call)
        if owner is None:  # As after `?.`.
            return None
        return to_text(owner, call) if name == "toString" and not call.args else Unknown(name).call(call)

    def attribute(self, owner: Value, name: str, at: Call) -> Value:
        owner = self._properties(owner)
        if isinstance(owner, Thing):
            return narrowed(owner.attribute(name, at))
        if isinstance(owner, dict):
            inherited = owner.inherited if isinstance(owner, Members) else {}
            otherwise = inherited.get(name, Unknown(name) if UNKNOWN_KEYS in owner else None)
            return narrowed(loaded(owner.get(name, otherwise)))
        if isinstance(owner, Text | list) and name in ("length", "size"):
            return len(owner) if is_known(owner, at) else Unknown(name)
        return None

    def item(self, owner: Value, key: Value, at: Call) -> Value:
        if isinstance(key, Either):
            return key.each(lambda option: self.item(owner, option, at), at)
        if not is_known(key, at):
            return containers.item(owner, key, at)
        name = to_text(key, at)
        if isinstance(owner, Text | list) and name.isdecimal():
            return containers.item(owner, int(name), at) if int(name) < len(owner) else None
        return self.attribute(owner, name, at)

    def set_item(self, owner: Value, key: Value, value: Value, at: Call) -> None:
        if isinstance(owner, list) and type(key) is int and 0 <= key <= len(owner):
            owner[key : key + 1] = [value]
        else:
            super().set_item(self._properties(owner), to_text(key, at), value, at)


def _called_with_this(function: Function, name: str, call: Call) -> Value:
    bound, arguments = with_this(function, call.get(0)), listed(call.get(1)) if name == "apply" else call.args[1:]
    return Partial(bound, call.given(*arguments)) if name == "bind" else call.invoke(bound, *arguments)


class _Statements(Statements):
    """`_jumps` are the kinds of `break` and `continue` that the innermost loop's round has come by."""

    _machine: JavaScriptMachine

    def __init__(self, machine: JavaScriptMachine) -> None:
        super().__init__(machine, Modules(machine.recorder, lambda path: None), lambda name, at: MISSING)
        self._jumps: set[type[ast.stmt]] = set()
        self._by_kind |= {
            Scoped: lambda node, scope: self.run(node.body, _inside(scope)),
            Loop: self._counted_loop,
            ForEach: self._for_each,
            Switch: self._switch,
            ast.Break: self._jump,
            ast.Continue: self._jump,
            ast.Raise: self._throw,
        }

    def _switch(self, node: Switch, scope: Scope) -> bool:
        goes_on, jumps = self._round(node.body, _inside(scope))
        self._jumps |= jumps - {ast.Break}
        return goes_on or ast.Break in jumps

    def _jump(self, node: ast.Break | ast.Continue, scope: Scope) -> bool:
        self._jumps.add(type(node))
        return False

    def _throw(self, node: ast.Raise, scope: Scope) -> bool:
        if self._machine.is_certain:
            reason = "the code throws an error here, so what follows is not read"
            self._machine.recorder.report(scope.source.place_of(node), GapCode.OPERATION_UNSUPPORTED, reason)
        return False

    def _round(self, body: Sequence[ast.stmt], scope: Scope) -> tuple[bool, set[type[ast.stmt]]]:
        """Whether the end of the body is reached, and the jumps on the way."""
        outer, self._jumps = self._jumps, set()
        try:
            with self._machine.assumptions.assuming(ALWAYS):
                return self.run(body, scope), self._jumps
        finally:
            self._jumps = outer

    def _for_each(self, node: ForEach, scope: Scope) -> bool:
        collection, at = self._value(node.collection, scope), self.expressions.at(node, scope)
        elements = self._machine.elements(collection, at)
        for element in [Unknown("element")] if elements is None else elements:
            goes_on, jumps = self._round(node.body, _inside(scope, {node.name: element}))
            if not goes_on and ast.Continue not in jumps:
                return ast.Break in jumps or elements is None
        return True

    def _counted_loop(self, node: Loop, scope: Scope) -> bool:
        """Once its test is not known, one round with unknown counters stands for all that are left."""
        inner = _inside(scope)
        self.run(node.start, inner)
        while (holds := truth(self._value(node.test, inner))) is not False:
            if holds is None:
                counters = (name for name, value in inner.variables.items() if type(value) is int)
                inner.variables |= {name: Unknown(name, label=name) for name in counters}
            goes_on, jumps = self._round(node.body, inner)
            if holds is None or not (goes_on or ast.Continue in jumps):
                return holds is None or ast.Break in jumps
            inner = _inside(scope, dict(inner.variables))
            self.run(node.step, inner)
        return True


def _inside(scope: Scope, variables: dict[str, Value] | None = None) -> Scope:
    return Scope(scope.source, scope, scope.prefix, variables or {}, returns=scope.returns, function=scope.function)

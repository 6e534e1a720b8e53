"""The classes and objects of Java and Scala."""

from __future__ import annotations

import ast
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from typing import NamedTuple

from lineage_pipeline.formats.code.python.functions import Function, Lazy, Scope, loaded
from lineage_pipeline.formats.code.python.optionals import method_of_present
from lineage_pipeline.formats.code.python.values import MISSING, Call, Either, Thing, Unknown, Value
from lineage_pipeline.sdk.text import CONSTANT_ELSEWHERE, Text

# In the translations, `super` is this and the name of the superclass.
SUPER = "super of "
# A member with this prefix and a method's name is the implicit class that adds the method.
EXTENSION = "@extension "


def method_key(name: str) -> str:
    """A Java class may have a field and a method of one name, so each method is kept under this key too."""
    return f"{name}()"


class Initializer(NamedTuple):
    """What gives a Scala `val` its value, and the scope in which it is written."""

    evaluate: Callable[[Scope], Value]
    scope: Scope


@dataclass(eq=False)
class JvmObject(Thing):
    """A class or an object of Java or Scala. Its methods see its members by their bare names.

    `initializers` are those of the values that may come out differently in an heir or an instance.
    """

    scope: Scope
    is_constructed: bool = False
    initializers: dict[str, Initializer] = field(default_factory=dict)

    def find(self, name: str, at: Call) -> Value:
        found = loaded(self.scope.variables.get(name, MISSING))
        return found.weakened(CONSTANT_ELSEWHERE) if isinstance(found, Text) and " " not in found else found

    def attribute(self, name: str, at: Call) -> Value:
        if (found := self.find(name, at)) is not MISSING:
            return evaluated(found, at)
        return Unknown(name) if (found := method_of_present(self, name, at.given())) is MISSING else found

    @property
    def constructor_parameters(self) -> list[str]:
        constructor = self.scope.variables.get("__init__")
        return list(constructor.parameters) if isinstance(constructor, Function) else []

    def fields(self, at: Call) -> list[Value]:
        """As a pattern takes a case class apart."""
        return [self.attribute(name, at) for name in self.constructor_parameters]

    def as_text(self, at: Call, label: str) -> Text:
        text = self.method("toString", at.given()) if method_key("toString") in self.scope.variables else None
        return text if isinstance(text, Text) else super().as_text(at, label)

    def method(self, name: str, call: Call) -> Value:
        """A record and Lombok make the getters that the code does not spell."""
        variables = self.scope.variables
        if method_key(name) in variables:
            return super().method(method_key(name), call)
        member = name[3:4].lower() + name[4:] if name.startswith("get") and name not in variables else name
        is_getter = not call.values and self.scope.source.path.endswith(".java") and member in variables
        if is_getter and not isinstance(found := self.find(member, call), Function | JvmObject | Unknown):
            return found
        if call.args and isinstance(overloaded := variables.get(name), Function) and overloaded.overload:
            return overloaded.call(call)  # Scala's `output(path)`, beside an `output` with no parameters.
        if name == "copy" and name not in variables:  # Of a case class.
            kept = {parameter: variables.get(parameter) for parameter in self.constructor_parameters}
            return self.new(call.given(**kept | dict(call.kwargs)))
        if name not in variables and (found := method_of_present(self, name, call)) is not MISSING:
            return found
        return super().method(name, call)

    def set_attribute(self, name: str, value: Value, at: Call) -> None:
        at.machine.store(self.scope.variables, name, value)

    def keep_methods_for_heirs(self, name: str) -> None:
        """`super.m()` has to find them, although a subclass overrides them."""
        variables = self.scope.variables
        methods = {
            key if key.endswith(method_key("")) else method_key(key): value
            for key, value in variables.items()
            if isinstance(value, Function) and not key.startswith(SUPER)
        }
        variables |= {f"{SUPER}{name}.{key}": method for key, method in methods.items()}

    def note_initializers(self, body: list[ast.stmt], evaluate: Callable[[ast.expr, Scope], Value]) -> None:
        """Keeps those that use a variable, since that may be an abstract member or a constructor's parameter."""
        for member in body:
            if isinstance(member, ast.FunctionDef):
                self.initializers.pop(member.name, None)
            elif isinstance(member, ast.Assign) and isinstance(target := member.targets[0], ast.Name):
                self.initializers.pop(target.id, None)
                if any(isinstance(node, ast.Name) and node.id[:1].islower() for node in ast.walk(member.value)):
                    self.initializers[target.id] = Initializer(partial(evaluate, member.value), self.scope)

    def inherit(self, base: JvmObject) -> None:
        """Its methods and values now see this object's members, and still the imports of their own files."""
        variables, views = self.scope.variables, dict[Scope, Scope]()

        def rebound(scope: Scope) -> Scope:
            return views.get(scope) or views.setdefault(scope, replace(scope, variables=variables))

        for name, value in base.scope.variables.items():
            is_method = isinstance(value, Function) and value.scope.variables is base.scope.variables
            variables[name] = replace(value, scope=rebound(value.scope)) if is_method else value
            if initializer := base.initializers.get(name):
                self.initializers[name] = initializer
                variables[name] = Lazy(partial(initializer.evaluate, rebound(initializer.scope)))
            else:
                self.initializers.pop(name, None)
        variables["self"] = self

    def call(self, call: Call) -> Value:
        if "apply" in self.scope.variables and not call.code.startswith("new") and self._apply_fits(call):
            return self.method("apply", call)
        return self.new(call)

    def _apply_fits(self, call: Call) -> bool:
        """Beside those that its companion spells, a case class has an `apply` that is its constructor."""
        function = self.scope.variables["apply"]
        has_one = isinstance(function, Function) and any(form.accepts(call.args, call) for form in function.overloads)
        return has_one or not self.constructor_parameters

    def new(self, call: Call) -> JvmObject:
        instance = JvmObject(replace(self.scope, variables={}))
        instance.inherit(self)
        instance.method("__init__", call)
        return instance

    def construct(self, call: Call) -> None:
        """Gives the class the fields that its only constructor sets, whatever its arguments."""
        variables = self.scope.variables
        constructor = variables.get("__init__")
        if self.is_constructed or not isinstance(constructor, Function) or constructor.overload:
            return
        self.is_constructed = True
        for name, value in self.new(call).scope.variables.items():
            if isinstance(variables.get(name), Unknown) and isinstance(value, Text | Either | JvmObject):
                variables[name] = value


def evaluated(value: Value, at: Call) -> Value:
    """A Scala method with no parameters is called by its name alone."""
    return (
        at.invoke(value) if isinstance(value, Function) and value.source.is_jvm and "property" in value.marks else value
    )

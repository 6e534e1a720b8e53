"""Scopes, and the functions, classes and objects that the scanned code defines."""

from __future__ import annotations

import ast
from collections.abc import Callable
from dataclasses import dataclass, field, replace

from lineage_pipeline.formats.code.python.source import Source
from lineage_pipeline.formats.code.python.values import MISSING, Call, Case, Thing, Unknown, Value
from lineage_pipeline.sdk.text import CONSTANT_ELSEWHERE, Text

# As Scala, Prefect, Celery and Ray have it.
_CALLS_IT = ("apply", "fn", "submit", "delay", "remote")

# In Java's translation, `super` is this and the name of the superclass.
SUPER = "super of "

FunctionNode = ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda


@dataclass(eq=False)
class Scope:
    """The variables of a module, a class or a function call.

    `prefix` starts the symbols defined in it. A module's scope also has what it imported with a star.
    """

    source: Source
    parent: Scope | None = None
    prefix: str = ""
    variables: dict[str, Value] = field(default_factory=dict)
    outer_names: set[str] = field(default_factory=set)
    stars: list[Value] = field(default_factory=list)
    returns: list[Case] = field(default_factory=list)
    yields: list[Value] = field(default_factory=list)
    function: Function | None = None
    is_class: bool = False

    def holder(self, name: str) -> Scope | None:
        scope: Scope | None = self
        while scope and name not in scope.variables:
            scope = scope.parent
        return scope

    @property
    def module(self) -> Scope:
        return self.parent.module if self.parent else self


@dataclass(eq=False)
class Lazy:
    """A name that is imported when it is first used, so that a file depends only on what it needs."""

    load: Callable[[], Value]
    value: Value = MISSING

    def get(self) -> Value:
        if self.value is MISSING:
            self.value = Unknown("import")  # for a module that imports its importer
            self.value = self.load()
        return self.value


def method_key(name: str) -> str:
    """A Java class may have a field and a method of one name, so each method is kept under this key too."""
    return f"{name}()"


def loaded(value: Value) -> Value:
    return value.get() if isinstance(value, Lazy) else value


@dataclass(eq=False)
class Function(Thing):
    """A function that the scanned code defines.

    `marks` are the last names of its decorators. `overload` is an earlier method of the same name.

    Its decorators pass the first `supplied` arguments.
    """

    node: FunctionNode
    scope: Scope
    source: Source
    symbol: str
    defaults: dict[str, Value]
    marks: frozenset[str] = frozenset()
    owner: Class | None = None
    receiver: Value = MISSING
    overload: Function | None = None
    declared_name: str = ""
    supplied: int = 0

    @property
    def name(self) -> str:
        return self.symbol.rpartition(".")[2]

    @property
    def key(self) -> tuple[str, str]:
        return self.source.path, self.symbol

    @property
    def parameters(self) -> list[str]:
        return [parameter.arg for parameter in (*self.node.args.posonlyargs, *self.node.args.args)]

    def truth(self) -> bool:
        return True

    def attribute(self, name: str, at: Call) -> Value:
        return Text(self.name, at.place) if name == "__name__" else self if name in _CALLS_IT else Unknown(name)

    def method(self, name: str, call: Call) -> Value:
        if name in ("with_options", "options"):
            return self
        if name == "map" and "task" in self.marks:
            return self._mapped(call)
        return super().method(name, call)

    def _mapped(self, call: Call) -> list[Value]:
        """Prefect runs a task once for each position in its lists. Any other argument goes to every run."""
        count = min((len(value) for value in call.values if isinstance(value, list) and value), default=1)

        def at(value: Value, position: int) -> Value:
            if isinstance(value, Unknown) and value.name == "unmapped" and value.called:
                return value.called.get(0)
            return (
                call.machine.some_elements(value, call)[position if value else 0] if isinstance(value, list) else value
            )

        return [
            self.call(call.given(*(at(arg, n) for arg in call.args), **{k: at(v, n) for k, v in call.kwargs.items()}))
            for n in range(count)
        ]

    def call(self, call: Call) -> Value:
        own = () if self.receiver is MISSING else (self.receiver,)
        supplied = (Unknown(name, label=name) for name in self.parameters[len(own) :][: self.supplied])
        args = (*own, *supplied, *call.args)
        if self.overload and len(args) != len(self.parameters):
            return replace(self.overload, scope=self.scope).call(call)
        return call.machine.run_function(self, args, call)

    def scope_for(self, args: tuple[Value, ...], call: Call, *, caller_is_unknown: bool) -> Scope:
        """Where the caller is unknown, a default that is a name may stand, but one that is a switch decides nothing."""
        signature, names = self.node.args, self.parameters
        named = {*names, *(kwonlyarg.arg for kwonlyarg in signature.kwonlyargs)}
        variables = dict(zip(names, args, strict=False)) | {k: v for k, v in call.kwargs.items() if k in named}
        is_guess = "**" in call.kwargs or caller_is_unknown
        for name in named - variables.keys():
            default = self.defaults.get(name, MISSING)
            if default is MISSING or (is_guess and (default is None or isinstance(default, int))):
                default = Unknown(name, label=name)
            variables[name] = default.weakened(CONSTANT_ELSEWHERE) if isinstance(default, Text) else default
        if signature.vararg:
            variables[signature.vararg.arg] = list(args[len(names) :])
        if signature.kwarg:
            rest = {call.written(key): value for key, value in call.kwargs.items() if key not in named}
            variables[signature.kwarg.arg] = rest if rest or not is_guess else Unknown(signature.kwarg.arg)
        return Scope(self.source, self.scope, f"{self.symbol}.", variables, function=self)


def arguments_supplied_by(decorator: Function) -> int:
    """As the one in `def wrapper(*args): return function(connect(), *args)`."""
    definitions = [node for node in ast.walk(decorator.node) if isinstance(node, FunctionNode)]
    parameters = {arg.arg for node in definitions for arg in node.args.args}
    for wrapper in (definition for definition in definitions if definition.args.vararg):
        for call in (node for node in ast.walk(wrapper) if isinstance(node, ast.Call)):
            if getattr(call.func, "id", None) in parameters and call.args and isinstance(call.args[-1], ast.Starred):
                return max(len(call.args) - 1 - len(wrapper.args.args), 0)
    return 0


@dataclass(eq=False)
class Class(Thing):
    name: str
    bases: list[Value]
    members: dict[str, Value]
    fields: list[str] = field(default_factory=list)
    instances: list[Instance] = field(default_factory=list)
    heirs: list[Class] = field(default_factory=list)

    def lineage(self) -> list[Class]:
        return [self, *(ancestor for base in self.bases if isinstance(base, Class) for ancestor in base.lineage())][:30]

    @property
    def foreign_base(self) -> Unknown | None:
        """The library's class that it extends."""
        bases = (base for ancestor in self.lineage() for base in ancestor.bases)
        return next((base for base in bases if isinstance(base, Unknown) and base.name not in ("object", "ABC")), None)

    def member(self, name: str, receiver: Value, at: Call, skip: int = 0) -> Value:
        found = next(
            (loaded(ancestor.members[name]) for ancestor in self.lineage()[skip:] if name in ancestor.members), MISSING
        )
        if not isinstance(found, Function) or found.owner is None or "staticmethod" in found.marks:
            return found
        if "classmethod" in found.marks:
            return replace(found, receiver=self)
        if receiver is self:
            return found
        bound = replace(found, receiver=receiver)
        return at.invoke(bound) if found.marks & {"property", "cached_property"} else bound

    def truth(self) -> bool:
        return True

    def attribute(self, name: str, at: Call) -> Value:
        found = self.member(name, self, at)
        if found is MISSING or ("__tablename__" in self.members and isinstance(found, Unknown)):
            return at.machine.libraries.attribute(Unknown(name, Unknown(self.name, called=at.given(self))), at.given())
        return found.weakened(CONSTANT_ELSEWHERE) if isinstance(found, Text) else found

    def set_attribute(self, name: str, value: Value, at: Call) -> None:
        at.machine.store(self.members, name, value)

    def elements(self, at: Call) -> list[Value] | None:
        is_enum = self.foreign_base is not None and self.foreign_base.name.endswith("Enum")
        return [member for member in self.members.values() if not isinstance(member, Function)] if is_enum else None

    def call(self, call: Call) -> Value:
        instance = Instance(self)
        if (constructor := self.member("__init__", instance, call)) is MISSING:
            instance.adopt(call, [name for ancestor in reversed(self.lineage()) for name in ancestor.fields])
        else:
            call.machine.invoke(constructor, call)
        if (afterwards := self.member("__post_init__", instance, call)) is not MISSING:
            call.invoke(afterwards)
        self.instances.append(instance)
        return call.machine.libraries.instantiated(instance, call)


@dataclass(eq=False)
class Instance(Thing):
    of: Class
    attributes: dict[str, Value] = field(default_factory=dict)

    def adopt(self, call: Call, names: list[str]) -> None:
        """A dataclass, like most classes of libraries, keeps its arguments under their names."""
        for name, value in (dict(zip(names, call.args, strict=False)) | dict(call.kwargs)).items():
            call.machine.store(self.attributes, name, value)

    def truth(self) -> bool:
        return True

    def attribute(self, name: str, at: Call) -> Value:
        found = self.attributes[name] if name in self.attributes else self.of.member(name, self, at)
        if found is MISSING:
            return Unknown(name, self.of.foreign_base)
        return found.weakened(CONSTANT_ELSEWHERE) if isinstance(found, Text) else found

    def set_attribute(self, name: str, value: Value, at: Call) -> None:
        at.machine.store(self.attributes, name, value)

    def call(self, call: Call) -> Value:
        return self.method("__call__", call)

    def enter(self, at: Call) -> Value:
        return self if self.of.member("__enter__", self, at) is MISSING else self.method("__enter__", at.given())


@dataclass(eq=False)
class JvmObject(Thing):
    """A class or an object of Java or Scala. Its methods see its members by their bare names."""

    scope: Scope
    is_constructed: bool = False

    def find(self, name: str, at: Call) -> Value:
        found = loaded(self.scope.variables.get(name, MISSING))
        return found.weakened(CONSTANT_ELSEWHERE) if isinstance(found, Text) and " " not in found else found

    def attribute(self, name: str, at: Call) -> Value:
        return Unknown(name) if (found := self.find(name, at)) is MISSING else evaluated(found, at)

    def method(self, name: str, call: Call) -> Value:
        return super().method(method_key(name) if method_key(name) in self.scope.variables else name, call)

    def set_attribute(self, name: str, value: Value, at: Call) -> None:
        at.machine.store(self.scope.variables, name, value)

    def keep_methods_for_heirs(self, name: str) -> None:
        """`super.m()` has to find them, although a subclass overrides them."""
        variables = self.scope.variables
        own = [key for key in variables if key.endswith(method_key("")) and not key.startswith(SUPER)]
        variables |= {f"{SUPER}{name}.{key}": variables[key] for key in own}

    def inherit(self, base: JvmObject) -> None:
        """Its methods now see this object's members."""
        for name, value in base.scope.variables.items():
            is_method = isinstance(value, Function) and value.scope is base.scope
            self.scope.variables[name] = replace(value, scope=self.scope) if is_method else value
        self.scope.variables["self"] = self

    def call(self, call: Call) -> Value:
        if "apply" in self.scope.variables and not call.code.startswith("new"):
            return self.method("apply", call)
        return self._new(call)

    def _new(self, call: Call) -> JvmObject:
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
        for name, value in self._new(call).scope.variables.items():
            if isinstance(variables.get(name), Unknown) and isinstance(value, Text | JvmObject):
                variables[name] = value


def evaluated(value: Value, at: Call) -> Value:
    """A Scala method with no parameters is called by its name alone."""
    return (
        at.invoke(value) if isinstance(value, Function) and value.source.is_jvm and "property" in value.marks else value
    )


@dataclass(eq=False)
class Inherited(Thing):
    """What `super()` gives."""

    owner: Class
    receiver: Value

    def method(self, name: str, call: Call) -> Value:
        if (found := self.owner.member(name, self.receiver, call, skip=1)) is not MISSING:
            return call.machine.invoke(found, call)
        if name == "__init__" and isinstance(self.receiver, Instance):
            self.receiver.adopt(call, [])
            return None
        return Unknown(name, self.owner.foreign_base).call(
            call.given(*call.args, **call.kwargs, __self__=self.receiver)
        )


@dataclass(eq=False)
class Partial(Thing):
    callee: Value
    first: Call

    def call(self, call: Call) -> Value:
        given = call.given(*self.first.args, *call.args, **{**self.first.kwargs, **call.kwargs})
        return call.machine.invoke(self.callee, given)

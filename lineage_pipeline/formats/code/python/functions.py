"""Scopes, and the functions, classes and objects that the scanned code defines."""

from __future__ import annotations

import ast
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from typing import NamedTuple

from lineage_pipeline.formats.code.python.source import Source
from lineage_pipeline.formats.code.python.values import MISSING, Call, Case, Either, Thing, Unknown, Value, any_choice
from lineage_pipeline.sdk.text import CONSTANT_ELSEWHERE, Text

# As Scala, Prefect, Celery and Ray have it.
_CALLS_IT = ("apply", "fn", "submit", "delay", "remote")
# The methods that give a Prefect flow the parameters of its runs.
_DEPLOYS = ("serve", "deploy", "to_deployment")

# A class with one of these bases only holds what it is given, so one can be made up for a parameter of its type.
_PLAIN_BASES = ("BaseModel", "BaseSettings", "NamedTuple", "Config", "ConfigurableResource")
# A library's class that tells which database a parameter of its type leads to.
_TELLING_TYPES = ("Resource", "Hook")
_PROPERTIES = frozenset({"property", "cached_property"})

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


def loaded(value: Value) -> Value:
    return value.get() if isinstance(value, Lazy) else value


class _Parameters(NamedTuple):
    positional: tuple[str, ...]
    named: frozenset[str]


@lru_cache(maxsize=1024)
def _parameters_of(node: FunctionNode) -> _Parameters:
    positional = tuple(parameter.arg for parameter in (*node.args.posonlyargs, *node.args.args))
    return _Parameters(positional, frozenset((*positional, *(parameter.arg for parameter in node.args.kwonlyargs))))


@dataclass(eq=False)
class Function(Thing):
    """A function that the scanned code defines.

    `marks` are the last names of its decorators. `overload` is an earlier method of the same name.

    A Dagster asset has its key as `declared`, and a resource its settings.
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
    declared: Value = None
    supplied: int = 0

    @property
    def name(self) -> str:
        return self.symbol.rpartition(".")[2]

    @property
    def key(self) -> tuple[str, str]:
        return self.source.path, self.symbol

    @property
    def parameters(self) -> tuple[str, ...]:
        return _parameters_of(self.node).positional

    def bound_to(self, receiver: Value) -> Function:
        """As `replace(self, receiver=receiver)`, which is too slow for each call of a method."""
        bound = object.__new__(type(self))
        bound.__dict__ = self.__dict__ | {"receiver": receiver}
        return bound

    def truth(self) -> bool:
        return True

    def attribute(self, name: str, at: Call) -> Value:
        if name in ("key", "asset_key") and self.declared:
            return self.declared
        return Text(self.name, at.place) if name == "__name__" else self if name in _CALLS_IT else Unknown(name)

    def method(self, name: str, call: Call) -> Value:
        if name in ("with_options", "options"):
            return self
        if name == "configured" and isinstance(self.declared, dict) and isinstance(settings := call.get(0), dict):
            return replace(self, declared=self.declared | settings)
        if name in _DEPLOYS and "flow" in self.marks and isinstance(given := call.get(None, "parameters"), dict):
            return self.call(call.given(**{str(key): value for key, value in given.items()} | {"**": None}))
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
        own: tuple[Value, ...] = () if self.receiver is MISSING else (self.receiver,)
        if self.supplied:
            own += tuple(Unknown(name, label=name) for name in self.parameters[len(own) :][: self.supplied])
        args = own + call.args
        return call.machine.run_function(self._overload_for(args, call) if self.overload else self, args, call)

    @property
    def overloads(self) -> list[Function]:
        """Itself and the earlier methods of its name."""
        return [self, *(self.overload.overloads if self.overload else ())]

    def accepts(self, args: tuple[Value, ...], call: Call) -> bool:
        names = self.parameters[len(args) :]
        needed = {name for name in names if name not in self.defaults}
        has_room = len(args) <= len(self.parameters) or self.node.args.vararg is not None
        return has_room and needed <= call.kwargs.keys() <= set(names)

    def _overload_for(self, args: tuple[Value, ...], call: Call) -> Function:
        forms = self.overloads
        exact = [form for form in forms if len(form.parameters) == len(args)]
        chosen = (exact or [form for form in forms if form.accepts(args, call)] or forms[-1:])[0]
        if chosen.scope.variables is self.scope.variables:
            return chosen
        return replace(chosen, scope=replace(chosen.scope, variables=self.scope.variables))

    def scope_for(self, args: tuple[Value, ...], call: Call, *, caller_is_unknown: bool) -> Scope:
        """Where the caller is unknown, a default that is a name may stand, but one that is a switch decides nothing."""
        signature, (names, named) = self.node.args, _parameters_of(self.node)
        variables = dict(zip(names, args, strict=False))
        if call.kwargs:
            variables |= {name: value for name, value in call.kwargs.items() if name in named}
        is_guess = "**" in call.kwargs or caller_is_unknown
        for name in named - variables.keys():
            default = self.defaults.get(name, MISSING)
            if default is MISSING and is_guess:
                default = self._of_stated_type(name, call)
            if default is MISSING or (is_guess and (default is None or isinstance(default, int))):
                default = Unknown(name, label=name)
            variables[name] = default.weakened(CONSTANT_ELSEWHERE) if isinstance(default, Text) else default
        if signature.vararg:
            variables[signature.vararg.arg] = list(args[len(names) :])
        if signature.kwarg:
            rest = {call.written(key): value for key, value in call.kwargs.items() if key not in named}
            variables[signature.kwarg.arg] = rest if rest or not is_guess else Unknown(signature.kwarg.arg)
        return Scope(self.source, self.scope, f"{self.symbol}.", variables, function=self)

    def may_take_a_frame(self, name: str) -> bool:
        stated = next((arg.annotation for arg in self.node.args.args if arg.arg == name), None)
        return stated is not None and self.source.code(stated).endswith("Frame")

    def _of_stated_type(self, name: str, call: Call) -> Value:
        """An object for a parameter such as `client: Warehouse`, so that its methods and settings are followed."""
        parameters = (*self.node.args.args, *self.node.args.kwonlyargs)
        stated = next((parameter.annotation for parameter in parameters if parameter.arg == name), None)
        if isinstance(stated, ast.Subscript) and self.source.code(stated.value).endswith("Literal"):
            constants = (node for node in ast.walk(stated.slice) if isinstance(node, ast.Constant))
            choices = [isinstance(node.value, str) and self.source.literal(node.value, node) for node in constants]
            return any_choice(choices, call) or MISSING
        if not isinstance(stated, ast.Name | ast.Attribute):
            return MISSING
        kind = _named_by(stated, self.scope, call)
        if isinstance(kind, Unknown) and kind.name.endswith(_TELLING_TYPES):
            return Unknown(name, kind, label=name)
        if isinstance(kind, Class) and kind.is_enum:
            return any_choice(kind, call) or MISSING
        return kind.made_up(call) if isinstance(kind, Class) else MISSING


def _named_by(node: ast.AST, scope: Scope, at: Call) -> Value:
    """What a name or a dotted name in an annotation stands for."""
    if isinstance(node, ast.Attribute):
        owner = _named_by(node.value, scope, at)
        return MISSING if owner is MISSING else at.machine.attribute(owner, node.attr, at)
    name = node.id if isinstance(node, ast.Name) else node.value if isinstance(node, ast.Constant) else None
    holder = scope.holder(name) if isinstance(name, str) else None
    return loaded(holder.variables[str(name)]) if holder else MISSING


def classes_in(annotation: ast.expr, scope: Scope, at: Call) -> list[Class]:
    """Those of the scanned code, as `Table` in `Optional[list[Table]]`."""
    named = (_named_by(node, scope, at) for node in ast.walk(annotation))
    return [kind for kind in named if isinstance(kind, Class)]


@lru_cache(maxsize=256)
def arguments_supplied_by(decorator: FunctionNode) -> int:
    """As the one in `def wrapper(*args): return function(connect(), *args)`."""
    definitions = [node for node in ast.walk(decorator) if isinstance(node, FunctionNode)]
    parameters = {arg.arg for node in definitions for arg in node.args.args}
    for wrapper in (definition for definition in definitions if definition.args.vararg):
        for call in (node for node in ast.walk(wrapper) if isinstance(node, ast.Call)):
            if getattr(call.func, "id", None) in parameters and call.args and isinstance(call.args[-1], ast.Starred):
                return max(len(call.args) - 1 - len(wrapper.args.args), 0)
    return 0


@lru_cache(maxsize=256)
def is_registering(decorator: FunctionNode) -> bool:
    """Whether it keeps what it is given in a collection, as `LOADERS[name] = function` does."""
    nodes = list(ast.walk(decorator))
    parameters = {arg.arg for node in nodes if isinstance(node, FunctionNode) for arg in node.args.args[-1:]}
    kept = [node.value for node in nodes if isinstance(node, ast.Assign) and isinstance(node.targets[0], ast.Subscript)]
    appending = (node for node in nodes if isinstance(node, ast.Call) and getattr(node.func, "attr", "") == "append")
    kept += [argument for call in appending for argument in call.args]
    return any(isinstance(value, ast.Name) and value.id in parameters for value in kept)


@dataclass(eq=False)
class Class(Thing):
    """A class of the scanned code. Its `annotations` are read in `scope`. An enum has its members as `constants`.

    `keywords` stand beside its bases, as `table=True` does.
    """

    name: str
    bases: list[Value]
    members: dict[str, Value]
    fields: list[str] = field(default_factory=list)
    instances: list[Instance] = field(default_factory=list)
    heirs: list[Class] = field(default_factory=list)
    annotations: dict[str, ast.expr] = field(default_factory=dict)
    scope: Scope | None = None
    constants: dict[Value, Value] = field(default_factory=dict)
    keywords: dict[str, Value] = field(default_factory=dict)

    @property
    def is_enum(self) -> bool:
        bases = (base for ancestor in self.lineage() for base in ancestor.bases)
        return any(isinstance(base, Unknown) and base.name.endswith("Enum") for base in bases)

    def lineage(self) -> list[Class]:
        return [self, *self._ancestors]

    @cached_property
    def _ancestors(self) -> list[Class]:
        """A base that several share comes after the last of them, as in Python's own order."""
        repeated = [ancestor for base in self.bases if isinstance(base, Class) for ancestor in base.lineage()]
        return [*dict.fromkeys(reversed(repeated))][::-1][:29]

    @cached_property
    def foreign_base(self) -> Unknown | None:
        """The library's class that it extends."""
        bases = (base for ancestor in self.lineage() for base in ancestor.bases)
        return next(
            (base for base in bases if isinstance(base, Unknown) and base.name not in ("object", "ABC", "str", "int")),
            None,
        )

    def _defined(self, name: str, skip: int) -> Value:
        for ancestor in self.lineage()[skip:]:
            if name in ancestor.members:
                return loaded(ancestor.members[name])
        return MISSING

    @property
    def _is_dotted_mapping(self) -> bool:
        """A dict whose keys are also attributes, as those of any dict are here."""
        is_dict = self.foreign_base is not None and self.foreign_base.name == "dict"
        return is_dict and "__getattr__" in self.members and all(name.startswith("__") for name in self.members)

    def member(self, name: str, receiver: Value, at: Call, skip: int = 0) -> Value:
        found = self._defined(name, skip)
        if not isinstance(found, Function) or found.owner is None or "staticmethod" in found.marks:
            return found
        if "classmethod" in found.marks:
            return found.bound_to(self)
        if receiver is self:
            return found
        bound = found.bound_to(receiver)
        return at.invoke(bound) if found.marks & _PROPERTIES else bound

    def truth(self) -> bool:
        return True

    def attribute(self, name: str, at: Call) -> Value:
        found = self.member(name, self, at)
        if found is MISSING and name == "__name__":
            return Text(self.name, at.place)
        is_of_orm = name in ("objects", "__table__") or "__tablename__" in self.members
        is_manager = name == "objects" and isinstance(found, Instance) and found.of.foreign_base
        if found is MISSING or is_manager or (is_of_orm and isinstance(found, Unknown)):
            return at.machine.libraries.attribute(Unknown(name, Unknown(self.name, called=at.given(self))), at.given())
        return found.weakened(CONSTANT_ELSEWHERE) if isinstance(found, Text) else found

    def set_attribute(self, name: str, value: Value, at: Call) -> None:
        at.machine.store(self.members, name, value)

    def elements(self, at: Call) -> list[Value] | None:
        return list(self.constants.values()) if self.is_enum else None

    def item(self, key: Value, at: Call) -> Value:
        """A member of an enum by its name, or a generic class such as `Loader[Order]`."""
        return at.machine.item(self.constants, key, at) if self.is_enum else self

    def made_up(self, call: Call) -> Value:
        """An object whose arguments are unknown, so none of its switches decides anything. MISSING for a base class."""
        base = self.foreign_base
        is_abstract = any(getattr(stated, "name", "") == "ABC" for stated in self.bases)
        if self.heirs or is_abstract or (base and base.name not in _PLAIN_BASES):
            return MISSING
        with call.recorder.recording(None):
            instance = self.call(call.given(**{"**": None}))
        for ancestor in self.lineage():
            for name in ancestor.fields:
                value = instance.attributes.get(name, ancestor.members.get(name, MISSING))
                if value is None or isinstance(value, int) or value == "":
                    instance.attributes[name] = Unknown(name, label=name)
        return instance

    def call(self, call: Call) -> Value:
        if self.constants:  # A member of an enum by its value.
            by_value = {member: member for member in self.constants.values() if isinstance(member, Text)}
            return call.machine.item(by_value, call.get(0), call)
        if self._is_dotted_mapping and all(isinstance(given, dict) for given in call.args):
            return {key: value for given in (*call.args, call.kwargs) for key, value in given.items()}
        instance = Instance(self)
        if (constructor := self.member("__init__", instance, call)) is MISSING:
            instance.adopt(call, self.lineage())
        else:
            call.machine.invoke(constructor, call)
        self.instances.append(instance)
        return call.machine.libraries.instantiated(instance, call)


@dataclass(eq=False)
class Instance(Thing):
    of: Class
    attributes: dict[str, Value] = field(default_factory=dict)

    def adopt(self, call: Call, lineage: list[Class]) -> None:
        """A dataclass, like most classes of libraries, keeps its arguments under their names."""
        names = [name for ancestor in reversed(lineage) for name in ancestor.fields]
        for name, value in (dict(zip(names, call.args, strict=False)) | dict(call.kwargs)).items():
            call.machine.store(self.attributes, name, value)
        if (afterwards := self.of.member("__post_init__", self, call)) is not MISSING:
            call.invoke(afterwards)

    def truth(self) -> bool:
        return True

    def attribute(self, name: str, at: Call) -> Value:
        found = self.attributes[name] if name in self.attributes else self.of.member(name, self, at)
        if found is MISSING and name in ("__class__", "__dict__"):
            return self.of if name == "__class__" else self.attributes
        if found is MISSING and (fallback := self.of.member("__getattr__", self, at)) is not MISSING:
            return at.invoke(fallback, Text(name, at.place))
        if found is MISSING:
            return Unknown(name, self.of.foreign_base, member_of=self)
        return found.weakened(CONSTANT_ELSEWHERE) if isinstance(found, Text) else found

    def set_attribute(self, name: str, value: Value, at: Call) -> None:
        at.machine.store(self.attributes, name, value)

    def as_dict(self, at: Call) -> dict[Value, Value]:
        names = (name for ancestor in reversed(self.of.lineage()) for name in ancestor.fields)
        return {at.written(name): self.attribute(name, at) for name in (*names, *self.attributes) if name != "**"}

    def method(self, name: str, call: Call) -> Value:
        if name in ("dict", "model_dump", "_asdict", "to_dict") and not self._has(name):
            return self.as_dict(call)
        if name in ("copy", "model_copy", "_replace") and not self._has(name):
            changes = call.kwargs if name == "_replace" else call.get(None, "update")
            return Instance(self.of, self.attributes | (changes if isinstance(changes, dict) else {}))
        return super().method(name, call)

    def _has(self, name: str) -> bool:
        return name in self.attributes or any(name in ancestor.members for ancestor in self.of.lineage())

    def call(self, call: Call) -> Value:
        return self.method("__call__", call)

    def item(self, key: Value, at: Call) -> Value:
        if (method := self.of.member("__getitem__", self, at)) is not MISSING:
            return at.invoke(method, key)
        if isinstance(key, Text) and key in self.attributes:  # A TypedDict.
            return self.attributes[key]
        known = self.elements(at)
        return at.machine.item(known, key, at) if known else super().item(key, at)

    def elements(self, at: Call) -> list[Value] | None:
        if (method := self.of.member("__iter__", self, at)) is not MISSING:
            found = at.invoke(method)
            return found if isinstance(found, list) else None
        is_tuple = (base := self.of.foreign_base) is not None and base.name == "NamedTuple"
        return [self.attribute(name, at) for name in self.of.fields] if is_tuple else None

    def as_text(self, at: Call, label: str) -> Text:
        methods = (self.of.member(name, self, at) for name in ("__fspath__", "__str__", "__repr__"))
        text = next((at.invoke(method) for method in methods if method is not MISSING), None)
        return at.as_text(text, label) if isinstance(text, Text | Either) else super().as_text(at, label)

    def enter(self, at: Call) -> Value:
        return self if self.of.member("__enter__", self, at) is MISSING else self.method("__enter__", at.given())


@dataclass(eq=False)
class Inherited(Thing):
    """What `super()` gives."""

    owner: Class
    receiver: Value

    def method(self, name: str, call: Call) -> Value:
        is_heir = isinstance(self.receiver, Instance) and self.owner in self.receiver.of.lineage()
        kind = self.receiver.of if is_heir else self.owner  # After a mixin comes the class that it is mixed with.
        if (found := kind.member(name, self.receiver, call, skip=kind.lineage().index(self.owner) + 1)) is not MISSING:
            return call.machine.invoke(found, call)
        if name == "__init__" and isinstance(self.receiver, Instance):
            self.receiver.adopt(call, self.owner.lineage()[1:])
            return None
        return Unknown(name, self.owner.foreign_base, member_of=self.receiver).call(
            call.given(*call.args, **call.kwargs, __self__=self.receiver)
        )


@dataclass(eq=False)
class Partial(Thing):
    callee: Value
    first: Call

    def call(self, call: Call) -> Value:
        given = call.given(*self.first.args, *call.args, **{**self.first.kwargs, **call.kwargs})
        return call.machine.invoke(self.callee, given)

"""Follows statements in order. A test that is not known takes every branch."""

from __future__ import annotations

import ast
from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from typing import Any

from lineage_pipeline.formats.code.python.conditions import ALWAYS, Condition, both, exclusive
from lineage_pipeline.formats.code.python.enums import make_members
from lineage_pipeline.formats.code.python.expressions import Expressions
from lineage_pipeline.formats.code.python.functions import Class, Function, Lazy, Scope, is_registering, loaded
from lineage_pipeline.formats.code.python.jvm_objects import JvmObject, method_key
from lineage_pipeline.formats.code.python.machine import Machine, truth
from lineage_pipeline.formats.code.python.modules import Module, Modules
from lineage_pipeline.formats.code.python.operators import compare, name_of, operate
from lineage_pipeline.formats.code.python.values import (
    MISSING,
    Call,
    CountedList,
    Either,
    Thing,
    Unknown,
    Value,
    any_choice,
    dotted,
    frames_in,
    merged,
)
from lineage_pipeline.sdk.model import GapCode
from lineage_pipeline.sdk.text import Text

MOST_ROUNDS = 500


class Statements:
    def __init__(self, machine: Machine, modules: Modules, find_class: Callable[[str, Call], Value]) -> None:
        self.expressions = Expressions(machine, self.block_value, find_class)
        self._machine = machine
        self._modules = modules
        self._find_class = find_class
        self._value, self._at = self.expressions.value, self.expressions.at
        machine.import_member = lambda module, name, at: (
            modules.member(module, 0, name, at) if name else modules.named(module, 0, at.source.path)
        )
        # Each gives False if the code after the statement cannot be reached.
        self._by_kind: dict[type, Callable[[Any, Scope], bool | None]] = {
            ast.AnnAssign: self._assign_annotated,
            ast.Assign: self._assign,
            ast.AsyncFor: self._loop,
            ast.AsyncFunctionDef: self._define_function,
            ast.AsyncWith: self._with,
            ast.AugAssign: self._assign_augmented,
            ast.Break: self._leave,
            ast.ClassDef: self._define_class,
            ast.Continue: self._leave,
            ast.Delete: self._delete,
            ast.Expr: self._expression,
            ast.For: self._loop,
            ast.FunctionDef: self._define_function,
            ast.Global: self._declare_outer,
            ast.If: self._if,
            ast.Import: self._import,
            ast.ImportFrom: self._import,
            ast.Match: self._match,
            ast.Nonlocal: self._declare_outer,
            ast.Raise: self._leave,
            ast.Return: self._return,
            ast.Try: self._try,
            ast.TryStar: self._try,
            ast.While: self._loop,
            ast.With: self._with,
        }

    def run(self, body: Sequence[ast.stmt], scope: Scope) -> bool:
        """Whether the code after it can be reached."""
        for statement in body:
            if (follow := self._by_kind.get(type(statement))) and follow(statement, scope) is False:
                return False
        return True

    def function_body(self, function: Function, scope: Scope) -> None:
        body = function.node.body
        if isinstance(body, list):
            self.run(body, scope)
        else:
            scope.returns.append((self._value(body, scope), ALWAYS))

    def block_value(self, body: Sequence[ast.stmt], scope: Scope) -> Value:
        if body and isinstance(last := body[-1], ast.Expr):
            return self._value(last.value, scope) if self.run(body[:-1], scope) else None
        self.run(body, scope)
        return None

    def _expression(self, node: ast.Expr, scope: Scope) -> None:
        if not isinstance(node.value, ast.Constant):  # a docstring
            self._value(node.value, scope)

    def _assign(self, node: ast.Assign, scope: Scope) -> None:
        value = self._value(node.value, scope)
        value = CountedList(value) if isinstance(value, list) and _is_constant_list(node) else value
        for target in node.targets:
            self.expressions.assign(target, value, scope)

    def _assign_annotated(self, node: ast.AnnAssign, scope: Scope) -> None:
        if node.value:
            self.expressions.assign(node.target, self._value(node.value, scope), scope)

    def _assign_augmented(self, node: ast.AugAssign, scope: Scope) -> None:
        left, right = self._value(node.target, scope), self._value(node.value, scope)
        self.expressions.assign(node.target, operate(name_of(node.op), left, right, self._at(node, scope)), scope)

    def _delete(self, node: ast.Delete, scope: Scope) -> None:
        for target in node.targets:
            if isinstance(target, ast.Subscript):
                key = self._value(target.slice, scope)
                self._machine.method(self._value(target.value, scope), "pop", self._at(node, scope).given(key))

    def _declare_outer(self, node: ast.Global | ast.Nonlocal, scope: Scope) -> None:
        scope.outer_names.update(node.names)

    def _return(self, node: ast.Return, scope: Scope) -> bool:
        scope.returns.append((self._value(node.value, scope), self._machine.assumptions.current))
        return False

    def _leave(self, node: ast.Raise | ast.Continue | ast.Break, scope: Scope) -> bool:
        return False

    def _if(self, node: ast.If, scope: Scope) -> bool:
        if (known := truth(test := self._value(node.test, scope))) is not None:
            return self.run(node.body if known else node.orelse, scope)
        at = self._at(node, scope)
        arms = partial(self._run_as_tested, node, scope, at), partial(self._run_arm, node.orelse, scope)
        goes_on = self._machine.branches(zip(arms, self._machine.outcomes(test), strict=True), at)
        self._assume_allowed(node, scope, at)
        return goes_on

    def _any_of(
        self, bodies: Sequence[Sequence[ast.stmt]], conditions: Sequence[Condition], scope: Scope, at: Call
    ) -> bool:
        arms = (partial(self._run_arm, body, scope) for body in bodies)
        return self._machine.branches(zip(arms, conditions, strict=True), at)

    def _run_arm(self, body: Sequence[ast.stmt], scope: Scope) -> bool:
        """What it has set before a `break` holds after the loop."""
        return self.run(body[:-1] if body and isinstance(body[-1], ast.Break) else body, scope)

    def _run_as_tested(self, node: ast.If, scope: Scope, at: Call) -> bool:
        """Under `if table == "orders":` an unknown `table` has that value, and afterwards it is unknown again."""
        name, known = self._equal_by(node.test, scope, at)
        if known is None or name in _names_set_in(node):
            return self._run_arm(node.body, scope)
        unknown, scope.variables[name] = scope.variables[name], known
        try:
            return self._run_arm(node.body, scope)
        finally:
            scope.variables[name] = unknown

    def _assume_allowed(self, guard: ast.If, scope: Scope, at: Call) -> None:
        """After `if table not in TABLES: raise ...`, an unknown `table` is one of them."""
        match guard.test:
            case ast.Compare(ast.Name() | ast.Attribute(ast.Name()) as tested, [ast.NotIn()], [allowed]):
                is_guard = not guard.orelse and _stops(guard.body[-1]) and _is_open(self._value(tested, scope))
                if is_guard and (known := any_choice(self._value(allowed, scope), at)) is not None:
                    self.expressions.assign(tested, known, scope)

    def _equal_by(self, test: ast.expr, scope: Scope, at: Call) -> tuple[str, Value]:
        match test:
            case ast.Compare(ast.Name(name), [ast.Eq() | ast.In() as operator], [other]):
                value = scope.variables.get(name)
                members = [other] if isinstance(operator, ast.Eq) else getattr(other, "elts", [])
                if _is_open(value) and all(isinstance(member, ast.Constant) and member.value for member in members):
                    return name, any_choice([self._value(member, scope) for member in members], at)
        return "", None

    def _match(self, node: ast.Match, scope: Scope) -> bool:
        """A pattern of constants is a test for them. Any other may fit."""
        at = self._at(node, scope)
        subject, bodies, conditions, rest = self._value(node.subject, scope), [], [], ALWAYS
        for case in node.cases:
            patterns = case.pattern.patterns if isinstance(case.pattern, ast.MatchOr) else [case.pattern]
            constants = [self._value(one.value, scope) for one in patterns if isinstance(one, ast.MatchValue)]
            test = compare("In", subject, constants, at) if len(constants) == len(patterns) else Unknown("test")
            if isinstance(case.pattern, ast.MatchAs) and case.pattern.pattern is None:
                test = True
            if truth(test) is False:
                continue
            test = Unknown("test") if case.guard else test
            then, otherwise = (ALWAYS, ALWAYS) if truth(test) else self._machine.outcomes(test)
            bodies.append(case.body)
            conditions.append(both(rest, then))
            if truth(test):
                return self._any_of(bodies, exclusive(conditions), scope, at)
            rest = both(rest, otherwise)
        return self._any_of([*bodies, []], exclusive([*conditions, rest]), scope, at)

    def _loop(self, node: ast.For | ast.AsyncFor | ast.While, scope: Scope) -> None:
        """Once for each known element. One round stands for all those of any other loop."""
        at = self._at(node, scope)
        collection = self._value(node.test if isinstance(node, ast.While) else node.iter, scope)
        if isinstance(node, ast.While) and isinstance(collection, list) and collection[1:]:
            self._rounds_of_a_queue(node, collection, scope, at)
        elif isinstance(collection, Either) and not isinstance(node, ast.While) and collection.elements(at):
            collection.each(lambda option: self._rounds(node, option, scope, at), at)
        else:
            self._rounds(node, collection, scope, at)

    def _rounds_of_a_queue(self, node: ast.While, queue: list[Value], scope: Scope, at: Call) -> None:
        """In `while tables: load(tables.pop())`, each round finds one of the elements."""
        elements = list(queue)
        for element in elements:
            queue[:] = [element]
            self._rounds(node, queue, scope, at)
        queue[:] = elements

    def _rounds(self, node: ast.For | ast.AsyncFor | ast.While, collection: Value, scope: Scope, at: Call) -> None:
        elements = self._machine.some_elements(collection, at)
        if isinstance(node, ast.While) or not self._machine.elements(collection, at):
            self._forget_changed_flags(node, scope, at)
        if len(elements) > (most := MOST_ROUNDS + self._machine.definitions):
            at.recorder.report(at.place, GapCode.EVALUATION_LIMIT, f"only {most} rounds of this loop are read")
        for element in [None] if isinstance(node, ast.While) else elements[:most]:
            if not isinstance(node, ast.While):
                self.expressions.assign(node.target, element, scope)
            with self._machine.assumptions.assuming(ALWAYS):  # What follows a `continue` holds in its round only.
                self.run(node.body, scope)
        self.run(node.orelse, scope)

    def _forget_changed_flags(self, loop: ast.stmt, scope: Scope, at: Call) -> None:
        """A flag or a counter that the loop changes must not decide a test in it."""
        for name in _names_set_in(loop):
            value = scope.variables.get(name, MISSING)
            if value is None or isinstance(value, int) or (isinstance(value, Text) and not value):
                self._machine.store(
                    scope.variables, name, merged([value, Unknown(name)], at) if value == "" else Unknown(name)
                )

    def _with(self, node: ast.With | ast.AsyncWith, scope: Scope) -> bool:
        at, entered = self._at(node, scope), []
        for item in node.items:
            value = self._value(item.context_expr, scope)
            if isinstance(value, Thing):
                entered.append(value)
                value = value.enter(at)
            if item.optional_vars:
                self.expressions.assign(item.optional_vars, value, scope)
        try:
            return self.run(node.body, scope)
        finally:
            for manager in reversed(entered):
                manager.leave(at)

    def _try(self, node: ast.Try | ast.TryStar, scope: Scope) -> bool:
        """A handler's fallback does not replace what the body has set. Rows and flags may come from either."""
        with self._machine.assumptions.assuming(ALWAYS):
            goes_on = self.run(node.body, scope) and self.run(node.orelse, scope)
        for handler in node.handlers:
            inner = Scope(scope.source, scope, scope.prefix, returns=scope.returns, function=scope.function)
            with self._machine.assumptions.assuming(ALWAYS):
                goes_on |= self.run(handler.body, inner)
            for name, value in inner.variables.items():
                known = scope.variables.get(name, MISSING)
                are_rows = type(known) is type(value) and bool(frames_in([value]))
                is_flag = known is MISSING or known is None or isinstance(known, int)
                if is_flag or are_rows or (isinstance(known, Unknown) and isinstance(value, Text)):
                    self._machine.store(scope.variables, name, merged([known, value], self._at(node, scope)))
        return self.run(node.finalbody, scope) and goes_on

    def _define_function(self, node: ast.FunctionDef | ast.AsyncFunctionDef, scope: Scope) -> None:
        function, at = self.expressions.function(node, scope, node.name), self._at(node, scope)
        written = (
            decorator.func if isinstance(decorator, ast.Call) else decorator for decorator in node.decorator_list
        )
        function.marks = frozenset(
            getattr(decorator, "id", None) or getattr(decorator, "attr", "") for decorator in written
        )
        if "setter" in function.marks:
            return
        may_share_name = scope.source.is_jvm or node.name == "_"  # Marimo's cells and `singledispatch` use `_`.
        if may_share_name and isinstance(earlier := scope.variables.get(node.name), Function):
            function.overload = _unless_overridden(earlier, function)
        if scope.is_class:
            function.owner = scope.variables.get("__class__")
        if scope.source.path == at.recorder.tree.path:
            self._machine.defined.append(function)
        value: Value = function
        for decorator in reversed(node.decorator_list):
            if isinstance(value, Function):
                self._register(value, decorator, scope)
                value = self._machine.libraries.decorate(self._decorator(decorator, scope), value, at)
        self._machine.store(scope.variables, node.name, value)
        if scope.source.path.endswith(".java"):
            scope.variables[method_key(node.name)] = value

    def _register(self, defined: Function | Class, decorator: ast.expr, scope: Scope) -> None:
        """A decorator of the tree is run if it adds to a registry, which other code then goes through."""
        named = decorator.func if isinstance(decorator, ast.Call) else decorator
        holder = scope.holder(named.id) if isinstance(named, ast.Name) else None
        if holder and isinstance(own := self._value(named, scope), Function) and is_registering(own.node):
            self.expressions.at(decorator, scope).invoke(self._value(decorator, scope), defined)

    def _decorator(self, node: ast.expr, scope: Scope) -> Value:
        """One that the tree defines is not run to wrap the function."""
        named = self._value(node.func if isinstance(node, ast.Call) else node, scope)
        return named if isinstance(named, Function | Class) else self._value(node, scope)

    def _define_class(self, node: ast.ClassDef, scope: Scope) -> None:
        inner = Scope(scope.source, scope, f"{scope.prefix}{node.name}.", is_class=True)
        bases = [self._value(base, scope) for base in node.bases]
        made: Class | JvmObject
        if scope.source.is_jvm:
            made = inner.variables["self"] = JvmObject(inner)
            for base in bases:
                if isinstance(base, JvmObject):
                    made.inherit(base)
        else:
            stated = {
                scope.source.variable(member.target): member.annotation
                for member in node.body
                if isinstance(member, ast.AnnAssign) and isinstance(member.target, ast.Name)
            }
            made = inner.variables["__class__"] = Class(node.name, bases, inner.variables, list(stated))
            made.annotations, made.scope = dict(stated.items()), scope
            made.keywords = {given.arg: self._value(given.value, scope) for given in node.keywords if given.arg}
            for ancestor in made.lineage()[1:]:
                ancestor.heirs.append(made)
        self._machine.store(scope.variables, node.name, made)
        if scope.source.path.endswith(".scala") and self._machine.recorder.muted:
            self._run_lazily(node.body, inner)
        else:
            self.run(node.body, inner)
        if isinstance(made, JvmObject):
            made.keep_methods_for_heirs(node.name)
            if not scope.source.path.endswith(".java"):
                made.note_initializers(node.body, self._value)
        elif made.is_enum:
            make_members(made, self._at(node, scope))
        else:
            for decorator in node.decorator_list:
                self._register(made, decorator, scope)

    def _run_lazily(self, members: Sequence[ast.stmt], scope: Scope) -> None:
        """The values of another file's class are worked out when used, since they may lead to many more files."""

        def evaluate(node: ast.expr) -> Value:
            with self._machine.recorder.recording(None), self._machine.outside_branches():
                return self._value(node, scope)

        for member in members:
            match member:
                case ast.Assign(targets=[ast.Name(id=name)], value=ast.Call() | ast.Name() as value):
                    scope.variables[name] = Lazy(partial(evaluate, value))
                case _:
                    self.run([member], scope)

    def _jvm_import(self, module: str, alias: ast.alias, scope: Scope, at: Call) -> None:
        """Of a class of the tree, of its members, or of a library's."""

        def owner() -> Value:
            name = module.rpartition(".")[2]
            holder = scope.holder(name)
            found = (
                loaded(holder.variables[name])
                if holder
                else self._find_class(name, at)
                if name[:1].isupper() or not scope.source.path.endswith(".java")
                else MISSING
            )
            return found if isinstance(found, JvmObject) else dotted(module)

        def member() -> Value:
            return (
                owner().attribute(alias.name, at) if (found := self._find_class(alias.name, at)) is MISSING else found
            )

        if alias.name == "*":
            scope.module.stars.append(owner())
        else:
            scope.variables[alias.asname or alias.name] = Lazy(member)

    def _import(self, node: ast.Import | ast.ImportFrom, scope: Scope) -> None:
        at = self._at(node, scope)
        for alias in node.names:
            self._import_name(node, alias, scope, at)

    def _import_name(self, node: ast.Import | ast.ImportFrom, alias: ast.alias, scope: Scope, at: Call) -> None:
        modules, importer = self._modules, scope.source.path
        whole = f"{node.module}.{alias.name}" if isinstance(node, ast.ImportFrom) else alias.name
        self._machine.imported.update((whole.partition(".")[0], ".".join(whole.split(".")[:2])))
        if isinstance(node, ast.ImportFrom):
            if scope.source.is_jvm:
                self._jvm_import(node.module or "", alias, scope, at)
            elif alias.name == "*":
                scope.module.stars.append(modules.named(node.module or "", node.level, importer))
            else:
                scope.variables[alias.asname or alias.name] = Lazy(
                    partial(modules.member, node.module or "", node.level, alias.name, at)
                )
        elif alias.asname or "." not in alias.name:
            scope.variables[alias.asname or alias.name] = Lazy(partial(modules.named, alias.name, 0, importer))
        else:
            scope.variables[alias.name.partition(".")[0]] = Lazy(partial(self._top_package, alias.name, importer))

    def _top_package(self, name: str, importer: str) -> Value:
        """What `import a.b.c` binds to `a`."""
        found, (top, *inner) = self._modules.named(name, 0, importer), name.split(".")
        if not isinstance(found, Module):
            return dotted(top)
        folder = "/".join(found.folder.split("/")[: -len(inner)])
        return self._modules.at(folder, top) or Module(top, folder, None, self._modules)


def _is_open(value: Value) -> bool:
    return type(value) is Unknown and not value.frames


def _stops(statement: ast.stmt) -> bool:
    """Whether it ends the program with an error."""
    match statement:
        case ast.Expr(ast.Call(ast.Name("exit") | ast.Attribute(attr="exit"))) | ast.Raise():
            return True
        case ast.Expr(ast.Call(ast.Attribute(ast.Name("parser"), "error"))):
            return True
    return False


def _is_constant_list(node: ast.Assign) -> bool:
    """One in capitals, such as `KEYS = ["a", "b"]`, is not meant to be filled by other code."""
    match node:
        case ast.Assign([ast.Name(name)], ast.List([_, *_] as elements)):
            return name.isupper() and ast.Starred not in map(type, elements)
    return False


@lru_cache(maxsize=1024)
def _names_set_in(block: ast.stmt) -> tuple[str, ...]:
    return tuple(node.id for node in ast.walk(block) if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store))


def _unless_overridden(earlier: Function, function: Function) -> Function | None:
    """A method hides an inherited one with as many parameters, and a constructor any that is inherited."""
    if earlier.symbol == function.symbol:
        return earlier
    if function.name == "__init__":
        return None
    return earlier.overload if len(earlier.parameters) == len(function.parameters) else earlier

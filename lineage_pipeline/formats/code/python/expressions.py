"""Evaluates Python expressions, as far as their values can be known without running them."""

from __future__ import annotations

import ast
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

from msgspec.structs import replace

from lineage_pipeline.formats.code.python.conditions import Condition
from lineage_pipeline.formats.code.python.containers import MOST_ELEMENTS, key_of
from lineage_pipeline.formats.code.python.functions import Function, FunctionNode, Inherited, Scope, loaded
from lineage_pipeline.formats.code.python.jvm_objects import EXTENSION, SUPER, JvmObject, evaluated, method_key
from lineage_pipeline.formats.code.python.machine import Machine, truth
from lineage_pipeline.formats.code.python.modules import starred
from lineage_pipeline.formats.code.python.operators import compare, name_of, operate
from lineage_pipeline.formats.code.python.source import Block
from lineage_pipeline.formats.code.python.string_methods import formatted
from lineage_pipeline.formats.code.python.values import (
    COMPLETE,
    MISSING,
    Call,
    Case,
    CompleteList,
    Count,
    CountedList,
    Either,
    Thing,
    Unknown,
    Value,
    frames_in,
    merged,
    merged_cases,
    narrowed,
)
from lineage_pipeline.sdk.files.paths import own_path
from lineage_pipeline.sdk.text import CONSTANT_ELSEWHERE, FORMATTED, Text

# Scala calls these with no brackets. They move data, load settings, or give an unknown value's own text.
_CALLED_BY_NAME = frozenset({
    "load", "loadOrThrow", "save", "start", "execute", "append", "create", "createOrReplace", "overwritePartitions",
    "updateAll", "insertAll", "delete", "toString", "toLowerCase", "toUpperCase", "trim",
})  # fmt: skip


class Expressions:
    """Evaluates the expression nodes of a syntax tree.

    `run_block` gives the value of statements, and `find_class` that of a class in another JVM file.
    """

    def __init__(
        self,
        machine: Machine,
        run_block: Callable[[Sequence[ast.stmt], Scope], Value],
        find_class: Callable[[str, Call], Value],
    ) -> None:
        self._machine = machine
        self._run_block = run_block
        self._find_class = find_class

    def at(self, node: ast.AST, scope: Scope) -> Call:
        return Call(self._machine, scope.source, node, scope.source.place_of(node), scope=scope)

    def value(self, node: ast.expr | None, scope: Scope) -> Value:
        self._machine.spend()
        return _BY_KIND.get(type(node), Expressions._unknown)(self, node, scope)

    def function(self, node: FunctionNode, scope: Scope, name: str) -> Function:
        signature = node.args
        positional = reversed([*signature.posonlyargs, *signature.args])
        pairs = (
            *zip(positional, reversed(signature.defaults), strict=False),
            *zip(signature.kwonlyargs, signature.kw_defaults, strict=True),
        )
        defaults = {parameter.arg: self.value(default, scope) for parameter, default in pairs if default}
        for arg in signature.args:  # A session's type tells whose tables it reads.
            stated = arg.annotation
            is_session = stated and scope.source.ends_with(stated, "Session")
            if is_session and isinstance(kind := self.value(stated, scope), Unknown):
                defaults[arg.arg] = Unknown(arg.arg, kind, label=arg.arg)
        closure = scope.parent if scope.is_class and scope.parent and not scope.source.is_jvm else scope
        return Function(node, closure, scope.source, scope.prefix + name, defaults)

    def assign(self, target: ast.expr, value: Value, scope: Scope) -> None:
        name = target.id if isinstance(target, ast.Name) else getattr(target, "attr", "")
        if isinstance(value, Unknown) and not value.label:
            value.label = name
        if isinstance(target, ast.Name):
            holder = scope
            if name in scope.outer_names and scope.parent and name not in scope.variables:
                holder = scope.parent.holder(name) or scope.module
            # A model's attribute names a column, so it keeps its place.
            self._machine.store(holder.variables, scope.source.variable(target) if scope.is_class else name, value)
        elif isinstance(target, ast.Attribute):
            if isinstance(owner := self.value(target.value, scope), Thing):
                owner.set_attribute(name, value, self.at(target, scope))
        elif isinstance(target, ast.Subscript):
            owner, key = self.value(target.value, scope), self.value(target.slice, scope)
            self._machine.set_item(owner, key, value, self.at(target, scope))
        elif isinstance(target, ast.Tuple | ast.List):
            at = self.at(target, scope)
            for position, element in enumerate(target.elts):
                self.assign(element, self._unpacked(value, target.elts, position, at), scope)
        elif isinstance(target, ast.Starred):
            self.assign(target.value, value, scope)

    def _unpacked(self, value: Value, targets: Sequence[ast.expr], position: int, at: Call) -> Value:
        """What one of the targets of `a, *b, c = value` gets."""
        if isinstance(value, Either) and value.elements(at):
            return value.each(lambda option: self._unpacked(option, targets, position, at), at)
        known = value.fields(at) if isinstance(value, JvmObject) else self._machine.elements(value, at) or []
        star = next((index for index, target in enumerate(targets) if isinstance(target, ast.Starred)), None)
        if known and star is not None and len(known) >= len(targets) - 1:
            end = len(known) - len(targets) + star + 1
            return [*known[:star], known[star:end], *known[end:]][position]
        if known and len(known) % len(targets) == 0:
            return merged(known[position :: len(targets)], at)
        return Unknown("part", frames=frames_in([value]))

    def _unknown(self, node: ast.expr | None, scope: Scope) -> Value:
        return None if node is None else Unknown("value")

    def _constant(self, node: ast.Constant, scope: Scope) -> Value:
        if isinstance(constant := node.value, str):
            return scope.source.literal(constant, node)
        if isinstance(constant, bytes) and constant.isascii():
            return scope.source.literal(constant.decode(), node)
        return constant if constant is None or isinstance(constant, (int, float)) else Unknown("value")

    def _attribute(self, node: ast.Attribute, scope: Scope) -> Value:
        owner, at = self.value(node.value, scope), self.at(node, scope)
        if scope.source.is_jvm:
            owner = _extended(owner, node.attr, scope, at)
            if isinstance(owner, Unknown) and node.attr in _CALLED_BY_NAME:
                return owner.method(node.attr, at)
        return self._machine.attribute(owner, node.attr, at)

    def _item(self, node: ast.Subscript, scope: Scope) -> Value:
        return self._machine.item(self.value(node.value, scope), self.value(node.slice, scope), self.at(node, scope))

    def _variable(self, node: ast.Name, scope: Scope) -> Value:
        name = node.id
        if holder := scope.holder(name):
            value = narrowed(loaded(holder.variables[name]))
            value = evaluated(value, self.at(node, scope)) if scope.source.is_jvm else value
            is_afar = holder is not scope and isinstance(value, Text) and not value.whole_file and "\n" not in value
            return value.weakened(CONSTANT_ELSEWHERE) if is_afar and " " not in value else value
        at = self.at(node, scope)
        if name == "__file__":
            return own_path(at.place)
        if name == "__name__":
            is_imported = at.recorder.received is not None and at.recorder.received.function
            is_main = scope.source.path == at.recorder.tree.path and not is_imported
            return Text("__main__" if is_main else "module", at.place)
        if (found := starred(scope.module, name, at)) is not MISSING:
            return found
        if scope.source.is_jvm and name[:1].isupper() and (found := self._find_class(name, at)) is not MISSING:
            return found
        libraries = [star for star in scope.module.stars if isinstance(star, Unknown)]
        return self._machine.libraries.attribute(Unknown(name), at.given(*libraries))

    def _call(self, node: ast.Call, scope: Scope) -> Value:
        machine, function = self._machine, node.func
        if isinstance(function, ast.Name) and function.id == "super" and scope.function and scope.function.owner:
            return Inherited(scope.function.owner, scope.function.receiver)
        method = _java_method(function, scope) if scope.source.is_jvm else None
        owner = method or self.value(function.value if isinstance(function, ast.Attribute) else function, scope)
        named: dict[str, Value] = {}
        args = self._spread(node.args, scope)
        for keyword in node.keywords:
            value = self.value(keyword.value, scope)
            if keyword.arg:
                named[scope.source.keyword(keyword)] = value
            else:
                named |= (
                    {key: item for key, item in value.items() if isinstance(key, str)}
                    if isinstance(value, dict)
                    else {"**": value}
                )
        call = Call(machine, scope.source, node, scope.source.place_of(node), tuple(args), named, scope)
        if call.place.file == machine.recorder.tree.path:
            machine.own_line = call.place.line
        if isinstance(function, ast.Attribute) and not method:
            owner = _extended(owner, function.attr, scope, call) if scope.source.is_jvm else owner
            return machine.method(owner, function.attr, call)
        if scope.source.is_jvm and isinstance(owner, list | dict) and args:
            return machine.item(owner, args[0], call)
        return machine.invoke(owner, call)

    def _spread(self, nodes: Sequence[ast.expr], scope: Scope) -> list[Value]:
        values: list[Value] = []
        for node in nodes[:MOST_ELEMENTS]:
            if isinstance(node, ast.Starred):
                value = self.value(node.value, scope)
                known = self._machine.elements(value, self.at(node, scope))
                values += [value] if known is None else known
            else:
                values.append(self.value(node, scope))
        return values

    def _list(self, node: ast.List | ast.Set, scope: Scope) -> list[Value]:
        return self._spread(node.elts, scope)

    def _tuple(self, node: ast.Tuple, scope: Scope) -> list[Value]:
        elements = self._spread(node.elts, scope)
        return CountedList(elements) if node.elts and ast.Starred not in map(type, node.elts) else elements

    def _mapping(self, node: ast.Dict, scope: Scope) -> dict[Value, Value]:
        result: dict[Value, Value] = {}
        for key, item in zip(node.keys, node.values, strict=True):
            value = self.value(item, scope)
            if key:
                self._machine.store(result, key_of(self.value(key, scope)), value)
            else:
                for name, member in (value if isinstance(value, dict) else {"**": value}).items():
                    self._machine.store(result, name, member)
        return result

    def _formatted(self, node: ast.JoinedStr, scope: Scope) -> Value:
        template, fields = scope.source.template(node)

        def filled(way: Call) -> Text:
            parts = zip(fields, way.args, strict=True)
            put_in = [(field.offset, field.offset + 1, way.as_text(part, field.label)) for field, part in parts]
            return template.substituted(put_in, FORMATTED)

        here = self.at(node, scope)
        values = [formatted(self.value(field.node, scope), field.spec, here) for field in fields]
        return self._machine.each_way(here.given(*values), filled)

    def _binary(self, node: ast.BinOp, scope: Scope) -> Value:
        """A long sum leans left, and is walked without recursion."""
        chain = [node]
        while isinstance(chain[-1].left, ast.BinOp):
            chain.append(chain[-1].left)
        result = self._operand(chain[-1].left, scope)
        for link in reversed(chain):
            at = replace(self.at(link.right, scope), node=link)
            result = operate(name_of(link.op), result, self._operand(link.right, scope), at)
        return result

    def _operand(self, node: ast.expr, scope: Scope) -> Value:
        """In `"FROM " + table`, the name is cited where it is put in."""
        value = self.value(node, scope)
        is_put_in = isinstance(value, Text) and not value.whole_file and not isinstance(node, ast.Constant)
        return value.at(scope.source.place_of(node)) if is_put_in else value

    def _comparison(self, node: ast.Compare, scope: Scope) -> Value:
        left, *others = [self.value(operand, scope) for operand in (node.left, *node.comparators)]
        return compare(name_of(node.ops[0]) if len(others) == 1 else "Chain", left, others[0], self.at(node, scope))

    def _unary(self, node: ast.UnaryOp, scope: Scope) -> Value:
        operand, at = self.value(node.operand, scope), self.at(node, scope)
        if isinstance(node.op, ast.Not) and (known := truth(operand)) is not None:
            return not known
        is_column = isinstance(operand, Thing) and (operand.frames or not isinstance(operand, Unknown | Either))
        if isinstance(node.op, ast.Not) and not is_column:
            otherwise, then = self._machine.outcomes(operand)
            return merged_cases([(True, then), (False, otherwise)], at)
        if isinstance(node.op, ast.USub) and isinstance(operand, int):
            return -operand
        return compare(name_of(node.op), operand, None, at)

    def _logical(self, node: ast.BoolOp, scope: Scope) -> Value:
        possible, stops_at = [], isinstance(node.op, ast.Or)
        for operand in node.values:
            known = truth(value := self.value(operand, scope))
            if known is not (not stops_at) or operand is node.values[-1]:
                possible.append(value)
            if known is stops_at:
                break
        return merged(possible, self.at(node, scope))

    def _conditional(self, node: ast.IfExp, scope: Scope) -> Value:
        if (known := truth(test := self.value(node.test, scope))) is not None:
            return self.value(node.body if known else node.orelse, scope)
        at, results = self.at(node, scope), list[Case]()

        def arm(body: ast.expr, condition: Condition) -> bool:
            results.append((self.value(body, scope), condition))
            return True

        sides = zip((node.body, node.orelse), self._machine.outcomes(test), strict=True)
        self._machine.branches([(partial(arm, body, condition), condition) for body, condition in sides], at)
        return merged_cases(results, at)

    def _comprehension(self, node: ast.ListComp | ast.SetComp | ast.GeneratorExp, scope: Scope) -> Value:
        sources: list[Value] = []
        elements = [self.value(node.elt, inner) for inner in self._rounds(node.generators, scope, sources)]
        return CompleteList(elements) if all(isinstance(source, COMPLETE) for source in sources) else elements

    def _dict_comprehension(self, node: ast.DictComp, scope: Scope) -> Value:
        rounds = self._rounds(node.generators, scope, [])
        return {key_of(self.value(node.key, inner)): self.value(node.value, inner) for inner in rounds}

    def _rounds(self, generators: Sequence[ast.comprehension], scope: Scope, sources: list[Value]) -> Iterator[Scope]:
        """Each collection that it goes through is added to `sources`."""
        if not generators:
            yield scope
            return
        first, at = generators[0], replace(self.at(generators[0].iter, scope), node=generators[0])
        sources.append(source := self.value(first.iter, scope))
        for element in self._machine.some_elements(source, at):
            inner = Scope(scope.source, scope, scope.prefix, function=scope.function)
            self.assign(first.target, element, inner)
            if all(truth(self.value(test, inner)) is not False for test in first.ifs):
                yield from self._rounds(generators[1:], inner, sources)

    def _lambda(self, node: ast.Lambda, scope: Scope) -> Value:
        function, recorder = self.function(node, scope, "lambda"), self._machine.recorder
        if not recorder.muted:
            self._machine.lambdas[function] = recorder.job
        return function

    def _block(self, node: Block, scope: Scope) -> Value:
        return self._run_block(node.body, scope)

    def _named(self, node: ast.NamedExpr, scope: Scope) -> Value:
        self.assign(node.target, value := self.value(node.value, scope), scope)
        return value

    def _inner(self, node: ast.Await | ast.Starred, scope: Scope) -> Value:
        return self.value(node.value, scope)

    def _yield(self, node: ast.Yield, scope: Scope) -> Value:
        scope.yields.append(self.value(node.value, scope))
        return Unknown("value")

    def _yield_from(self, node: ast.YieldFrom, scope: Scope) -> Value:
        scope.yields += self._machine.some_elements(self.value(node.value, scope), self.at(node, scope))
        return Unknown("value")

    def _slice(self, node: ast.Slice, scope: Scope) -> Value:
        ends = [self.value(bound, scope) for bound in (node.lower, node.upper, node.step)]
        is_known = ends[2] != 0 and all(end is None or type(end) in (int, Count) for end in ends)
        return slice(*ends) if is_known else Unknown("value")


_BY_KIND: dict[type, Callable[[Expressions, Any, Scope], Value]] = {
    ast.Attribute: Expressions._attribute,
    ast.Await: Expressions._inner,
    ast.BinOp: Expressions._binary,
    Block: Expressions._block,
    ast.BoolOp: Expressions._logical,
    ast.Call: Expressions._call,
    ast.Compare: Expressions._comparison,
    ast.Constant: Expressions._constant,
    ast.Dict: Expressions._mapping,
    ast.DictComp: Expressions._dict_comprehension,
    ast.GeneratorExp: Expressions._comprehension,
    ast.IfExp: Expressions._conditional,
    ast.JoinedStr: Expressions._formatted,
    ast.Lambda: Expressions._lambda,
    ast.List: Expressions._list,
    ast.ListComp: Expressions._comprehension,
    ast.Name: Expressions._variable,
    ast.NamedExpr: Expressions._named,
    ast.Set: Expressions._list,
    ast.SetComp: Expressions._comprehension,
    ast.Slice: Expressions._slice,
    ast.Starred: Expressions._inner,
    ast.Subscript: Expressions._item,
    ast.Tuple: Expressions._tuple,
    ast.UnaryOp: Expressions._unary,
    ast.Yield: Expressions._yield,
    ast.YieldFrom: Expressions._yield_from,
}


def _java_method(callee: ast.expr, scope: Scope) -> Value:
    """The method that a bare name calls, although a variable may have that name too; or the one of `super.m`."""
    key = method_key(callee.id) if isinstance(callee, ast.Name) else ""
    if isinstance(callee, ast.Attribute) and isinstance(callee.value, ast.Name) and callee.value.id.startswith(SUPER):
        key = f"{callee.value.id}.{method_key(callee.attr)}"
    holder = scope.holder(key) if key else None
    return holder.variables[key] if holder else None


def _extended(owner: Value, name: str, scope: Scope, at: Call) -> Value:
    """The owner inside the implicit class of Scala that gives it this method, if it lacks one."""
    key = EXTENSION + name
    holder = scope.holder(key)
    wrapper = holder.variables[key] if holder else starred(scope.module, key, at)
    if not isinstance(wrapper, JvmObject):
        return owner
    own = owner.scope.variables if isinstance(owner, JvmObject) else getattr(owner, "methods", ())
    return owner if name in own or name.lower() in own else wrapper.new(at.given(owner))

"""Evaluates HCL's expressions and templates. What cannot be known is an `Unknown`, and a hole once it is in a text."""

from __future__ import annotations

import operator
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from tree_sitter import Node

from lineage_pipeline.formats.deployment.environments import is_production
from lineage_pipeline.formats.deployment.terraform.functions import Call, Run, call_function
from lineage_pipeline.formats.deployment.terraform.syntax import Expression, Source, children, parse_template, word
from lineage_pipeline.formats.deployment.terraform.values import (
    WORKSPACE,
    Invalid,
    Object,
    Unknown,
    Value,
    as_mapping,
    as_text,
    member,
)
from lineage_pipeline.sdk.text import CONSTANT_ELSEWHERE, Text, joined

_ARITHMETIC: dict[str, Callable[[float, float], Value]] = {
    "+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv, "%": operator.mod,
    "<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge,
}  # fmt: skip
_DOUBLED_SIGN = re.compile(r"\$\$\{|%%\{")
_ESCAPE = re.compile(r'\\[nrt"\\]|\\u[0-9a-fA-F]{4}|\$\$\{|%%\{')
_ESCAPED = {"\\n": "\n", "\\r": "\r", "\\t": "\t"}
_TAGS = ("template_interpolation", "template_directive")
_LARGEST_NUMBER = 1e18


@dataclass(frozen=True)
class Scope:
    """Where an expression is evaluated: `bound` are loop variables, and `outer` gives every other name its value."""

    run: Run
    outer: Callable[[str], Value]
    bound: Mapping[str, Value] = field(default_factory=dict)

    def binding(self, values: Mapping[str, Value]) -> Scope:
        return replace(self, bound={**self.bound, **values})

    def value(self, expression: Expression, label: str) -> Value:
        """An expression that Terraform would refuse is unknown, under this label."""
        try:
            return _Evaluator(self, expression.source).value(expression.node)
        except Invalid:
            return Unknown(label)


def render(template: Text, variables: Mapping[str, Value], run: Run) -> Text:
    """As `templatefile`. Raises `Invalid`."""
    if "${" not in template and "%{" not in template:
        return template
    if (parsed := parse_template(template)) is None:
        raise Invalid
    return _Evaluator(Scope(run, Unknown, variables), parsed.source).template(children(parsed.node), 0, len(template))


def items_of(collection: Value) -> list[tuple[Value, Value]]:
    """The keys and values that a loop goes through. An unknown collection has one unknown item."""
    if isinstance(collection, Unknown):
        return [(Unknown(f"{collection.label}.key"), collection)]
    if isinstance(collection, list):
        return list(enumerate(collection))
    if isinstance(collection, dict | Object):
        return sorted(as_mapping(collection).items(), key=operator.itemgetter(0))
    raise Invalid


class _Evaluator:
    def __init__(self, scope: Scope, source: Source) -> None:
        self._scope = scope
        self._source = source
        self._run = scope.run

    def value(self, node: Node) -> Value:
        self._run.budget.spend()
        parts = children(node)
        match node.type:
            case "expression" | "literal_value" | "collection_value" | "template_expr" | "operation" | "for_expr":
                return self._term(parts)
            case "variable_expr":
                name = word(node)
                return self._scope.bound[name] if name in self._scope.bound else self._scope.outer(name)
            case "string_lit" | "quoted_template":
                return self._quoted(node, parts)
            case "heredoc_template":
                start = self._source.text.find("\n", self._source.start(node)) + 1
                return self.template(parts, start, self._source.start(parts[-1]))
            case "numeric_lit":
                return _number(word(node))
            case "bool_lit":
                return word(node) == "true"
            case "null_lit":
                return None
            case "tuple":
                return [self._lenient(part) for part in parts if part.type == "expression"]
            case "object":
                pairs = (children(part) for part in parts if part.type == "object_elem")
                return {self._key(pair[0]): self._lenient(pair[-1], word(pair[0])) for pair in pairs}
            case "conditional" if len(parts) == 3:
                return self._conditional(*parts)
            case "unary_operation":
                operand = self._term(parts)
                if isinstance(operand, Unknown):
                    return operand
                return not _is_true(operand) if node.children[0].type == "!" else -_number(operand)
            case "binary_operation":
                return self._binary(node)
            case "function_call":
                return self._call(word(parts[0]), children(parts[1]) if parts[1:] else [], node)
            case "for_tuple_expr" | "for_object_expr":
                return self._comprehension(node, parts)
        raise Invalid

    def template(self, parts: Sequence[Node], start: int, end: int, *, has_escapes: bool = False) -> Text:
        """The text between these offsets, with the tags among the `parts` filled in."""
        pieces = []
        for tag in (part for part in parts if part.type in _TAGS):
            pieces.append(self._literal(start, self._source.start(tag), has_escapes))
            pieces += self._tag(tag, has_escapes)
            start = self._source.end(tag)
        last = self._literal(start, end, has_escapes)
        return joined([*pieces, last], CONSTANT_ELSEWHERE) if pieces else last

    def _term(self, parts: Sequence[Node]) -> Value:
        """A value with the attributes, indexes and splats that follow it."""
        if not parts:
            raise Invalid
        value = self.value(parts[0])
        for step in parts[1:]:
            value = self._step(value, step)
        return value

    def _step(self, value: Value, step: Node) -> Value:
        if step.type == "get_attr":
            return member(value, word(children(step)[0]))
        if step.type not in ("index", "splat"):
            raise Invalid
        inner = children(step)[0]
        if inner.type == "legacy_index":
            return member(value, _number(word(inner)[1:]))
        if inner.type == "new_index":
            key = self._term(children(inner))
            return self._run.item(value, key)
        if isinstance(value, Unknown):
            return value
        items = value if isinstance(value, list) else [] if value is None else [value]
        for later in children(inner):
            items = [self._step(item, later) for item in items]
        return items

    def _lenient(self, node: Node, label: str = "item") -> Value:
        """One member that cannot be worked out does not cost the others."""
        try:
            return self.value(node)
        except Invalid:
            if self._run.trying:
                raise
            return Unknown(label.strip('"-'))

    def _key(self, node: Node) -> Text:
        if [part.type for part in node.children] == ["variable_expr"]:
            return self._source.written(node)
        return self._text(self.value(node), node)

    def _text(self, value: Value, node: Node) -> Text:
        return as_text(value, self._source.place(node), self._run.recorder)

    def _quoted(self, node: Node, parts: Sequence[Node]) -> Value:
        start, end = self._source.start(node) + 1, self._source.end(node) - 1
        is_one_tag = len(parts) == 3 and parts[1].type == "template_interpolation"
        if is_one_tag and (self._source.start(parts[1]), self._source.end(parts[1])) == (start, end):
            return self.value(_expression_in(parts[1]))  # `"${x}"` is x, of whatever type.
        return self.template(parts, start, end, has_escapes=True)

    def _literal(self, start: int, end: int, has_escapes: bool) -> Text:
        whole = self._source.text
        if whole.endswith("~}", 0, start):
            start = end - len(whole[start:end].lstrip())
        if whole.startswith(("${~", "%{~"), end):
            end = start + len(whole[start:end].rstrip())
        return whole.part(start, end).sub(_ESCAPE if has_escapes else _DOUBLED_SIGN, _unescaped)

    def _tag(self, tag: Node, has_escapes: bool) -> Iterator[Text]:
        if tag.type == "template_interpolation":
            yield self._text(self._lenient(_expression_in(tag), "value"), tag).at(self._source.place(tag))
            return
        directive = children(tag)[0]
        parts, source = children(directive), self._source
        if directive.type == "template_for":
            for evaluator in self._rounds(parts[0]):
                yield evaluator.template(parts, source.end(parts[0]), source.start(parts[-1]), has_escapes=has_escapes)
            return
        middle = next((at for at, part in enumerate(parts) if part.type == "template_else_intro"), len(parts) - 1)
        arm = parts[: middle + 1] if _is_true(self.value(_expression_in(parts[0]))) else parts[middle:]
        if len(arm) > 1:
            yield self.template(arm, source.end(arm[0]), source.start(arm[-1]), has_escapes=has_escapes)

    def _rounds(self, intro: Node) -> Iterator[_Evaluator]:
        """One for each round of `for key, value in collection`."""
        names = [word(part) for part in children(intro) if part.type == "identifier"]
        for pair in items_of(self.value(_expression_in(intro))):
            yield _Evaluator(self._scope.binding(dict(zip(names[::-1], pair[::-1], strict=False))), self._source)

    def _comprehension(self, node: Node, parts: Sequence[Node]) -> Value:
        intro = next(part for part in parts if part.type == "for_intro")
        outputs = [part for part in parts if part.type == "expression"]
        conditions = [_expression_in(part) for part in parts if part.type == "for_cond"]
        kept = (
            evaluator
            for evaluator in self._rounds(intro)
            if all(_is_true(evaluator.value(condition)) for condition in conditions)
        )
        if node.type == "for_tuple_expr":
            return [evaluator._lenient(outputs[0]) for evaluator in kept]
        groups: dict[Text, list[Value]] = {}
        for evaluator in kept:
            key = self._text(evaluator.value(outputs[0]), outputs[0])
            groups.setdefault(key, []).append(evaluator._lenient(outputs[-1]))
        is_grouped = any(part.type == "ellipsis" for part in parts)
        return groups if is_grouped else {key: values[0] for key, values in groups.items()}

    def _conditional(self, test: Node, then: Node, otherwise: Node) -> Value:
        """An unknown condition takes the arm that makes something, as in `var.enabled ? 1 : 0`. Two names stay open."""
        condition = self.value(test)
        if not isinstance(condition, Unknown):
            return self.value(then if _is_true(condition) else otherwise)
        first, second = self._lenient(then, condition.label), self._lenient(otherwise, condition.label)
        if first == second or second in (None, 0, [], {}):
            return first
        return second if first in (None, 0, [], {}) else condition

    def _binary(self, node: Node) -> Value:
        parts = [part for part in node.children if part.type != "comment"]
        at = next((at for at, part in enumerate(parts) if not part.is_named and part.type not in "()"), 0)
        sign = parts[at].type
        left = self._term([part for part in parts[:at] if part.is_named])
        if sign in ("&&", "||") and not isinstance(left, Unknown) and _is_true(left) == (sign == "||"):
            return sign == "||"
        right = self._term([part for part in parts[at + 1 :] if part.is_named])
        if sign in ("==", "!="):
            is_equal = self._equal(left, right)
            return is_equal if isinstance(is_equal, Unknown) else is_equal == (sign == "==")
        if isinstance(right, Unknown):
            return right
        if sign in ("&&", "||"):
            return sign == "||" if _is_true(right) == (sign == "||") else left
        if isinstance(left, Unknown):
            return left
        try:
            return _number(_ARITHMETIC[sign](_number(left), _number(right)))
        except (KeyError, ZeroDivisionError):
            raise Invalid from None

    def _equal(self, left: Value, right: Value) -> bool | Unknown:
        """An unknown environment is taken for production, and an unknown workspace also for the default one."""
        if left == right:
            return True
        for one, other in (left, right), (right, left):
            if isinstance(one, Unknown):
                if one.is_environment and isinstance(other, Text):
                    return is_production(other) or (one.label == WORKSPACE and other == "default")
                return False if other == "" and one.label.endswith(".id") else one
            if other not in (None, "") and isinstance(unknown := self._run.whole(one), Unknown):
                return unknown
        return False

    def _call(self, name: str, parts: Sequence[Node], node: Node) -> Value:
        nodes = [part for part in parts if part.type == "expression"]
        if name in ("try", "can"):
            return self._first_valid(name, nodes)
        arguments = [self.value(argument) for argument in nodes]
        if parts and parts[-1].type == "ellipsis" and isinstance(arguments[-1], list):
            arguments += arguments.pop()
        return call_function(name, Call(arguments, self._source.place(node), self._run, render))

    def _first_valid(self, name: str, nodes: Sequence[Node]) -> Value:
        for node in nodes:
            self._run.trying += 1
            try:
                value = self.value(node)
            except Invalid:
                continue
            finally:
                self._run.trying -= 1
            return value if name == "try" or isinstance(value, Unknown) else True
        if name == "try":
            raise Invalid
        return False


def _expression_in(node: Node) -> Node:
    if (found := next((part for part in node.children if part.type == "expression"), None)) is None:
        raise Invalid
    return found


def _is_true(value: Value) -> bool:
    """What is unknown may be."""
    return bool(value) and value != "false"


def _number(value: Value) -> float:
    try:
        number = float(value)
    except (TypeError, ValueError):
        raise Invalid from None
    if not abs(number) < _LARGEST_NUMBER:
        raise Invalid
    return int(number) if number.is_integer() else number


def _unescaped(escape: re.Match[str]) -> str:
    written = escape[0]
    return chr(int(written[2:], 16)) if written.startswith("\\u") else _ESCAPED.get(written, written[1:])

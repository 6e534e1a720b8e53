"""What the translations of Java and of Scala share: making Python's nodes at the places of tree-sitter's."""

import ast
import re
from collections.abc import Sequence
from typing import Any, TypeVar

from tree_sitter import Node

from lineage_pipeline.formats.code.python.libraries.jvm_values import CLIENT_TYPES, OF_TYPE
from lineage_pipeline.formats.code.python.source import Block
from lineage_pipeline.formats.code.syntax_trees import code_children, text_of
from lineage_pipeline.sdk.source_text import ByteOffsets
from lineage_pipeline.sdk.text import Text

T = TypeVar("T", bound=ast.AST)

_ESCAPE = re.compile(r"\\(?:u+(?P<code>[\da-fA-F]{4})|(?P<sign>.))", re.DOTALL)
_ESCAPES = {"n": "\n", "t": "\t", "r": "", "\n": "", "s": " "}
_COMPARISONS = {
    "==": ast.Eq,
    "!=": ast.NotEq,
    "===": ast.Lt,
    "=!=": ast.Lt,
    "<": ast.Lt,
    ">": ast.Lt,
    "<=": ast.Lt,
    ">=": ast.Lt,
}
_CONSTANTS = {"true": True, "false": False, "null": None}


def made(kind: type[T], at: Node, **fields: Any) -> T:
    start, end = at.start_point, at.end_point
    return kind(
        **fields, lineno=start.row + 1, col_offset=start.column, end_lineno=end.row + 1, end_col_offset=end.column
    )  # type: ignore[call-arg]


def unescaped(text: Text) -> Text:
    def character(escape: re.Match[str]) -> str:
        if escape["code"]:  # Half of a surrogate pair could not be written to any output.
            return chr(int(escape["code"], 16)).encode("utf-8", "replace").decode()
        return _ESCAPES.get(escape["sign"], escape["sign"])

    return text.sub(_ESCAPE, character)


def field(node: Node, name: str) -> Node | None:
    return node.child_by_field_name(name)


class Translation:
    """Translates each node with the method named after its type. For any other type, its children are translated."""

    def __init__(self, text: Text) -> None:
        self._text = text
        self._offsets = ByteOffsets(text)

    def between(self, start_byte: int, end_byte: int) -> Text:
        return self._text.part(self._offsets.character(start_byte), self._offsets.character(end_byte))

    def statements(self, node: Node | None) -> list[ast.stmt]:
        return [statement for child in code_children(node) for statement in self.statement(child)]

    def statement(self, node: Node | None) -> list[ast.stmt]:
        if node is None:
            return []
        result = self._translated(node)
        return result if isinstance(result, list) else [made(ast.Expr, node, value=result)]

    def expression(self, node: Node | None, around: Node) -> ast.expr:
        result = self._translated(node) if node else self.name("unknown", around)
        return made(Block, node or around, body=result) if isinstance(result, list) else result

    def _translated(self, node: Node) -> ast.expr | list[ast.stmt]:
        if method := getattr(self, f"on_{node.type}", None):
            result: ast.expr | list[ast.stmt] = method(node)
            return result
        text = text_of(node) if not node.named_children else ""
        if text in _CONSTANTS or (text.isdecimal() and len(text) < 18):
            return made(ast.Constant, node, value=_CONSTANTS[text] if text in _CONSTANTS else int(text))
        return self.statements(node) or self.name("unknown", node)

    def on_identifier(self, node: Node) -> ast.expr:
        return self.name("self" if text_of(node) == "this" else text_of(node).strip("`"), node)

    on_this = on_type_identifier = on_identifier

    def on_parenthesized_expression(self, node: Node) -> ast.expr:
        return self.expression(next(iter(code_children(node)), None), node)

    def name(self, name: str, at: Node, *, stores: bool = False) -> ast.Name:
        return made(ast.Name, at, id=name, ctx=ast.Store() if stores else ast.Load())

    def member(self, owner: ast.expr, name: Node | str, at: Node) -> ast.Attribute:
        result = made(
            ast.Attribute, at, value=owner, attr=name if isinstance(name, str) else text_of(name), ctx=ast.Load()
        )
        if not isinstance(name, str):
            result.end_lineno, result.end_col_offset = name.end_point.row + 1, name.end_point.column
        return result

    def call(
        self, function: ast.expr, arguments: Sequence[ast.expr], at: Node, keywords: Sequence[ast.keyword] = ()
    ) -> ast.Call:
        return made(ast.Call, at, func=function, args=list(arguments), keywords=list(keywords))

    def declaration(self, name: str, value: ast.expr, at: Node) -> ast.stmt:
        return made(ast.Assign, at, targets=[self.name(name, at, stores=True)], value=value)

    def typed(self, parameter: str, kind: str, at: Node) -> list[ast.stmt]:
        """Says what a parameter is, if its type is that of a client."""
        if (name := kind.replace("[", "<").partition("<")[0]) not in CLIENT_TYPES:
            return []
        arguments = [self.name(parameter, at), made(ast.Constant, at, value=name)]
        return [self.declaration(parameter, self.call(self.name(OF_TYPE, at), arguments, at), at)]

    def assignment(self, target: ast.expr, operator: str, value: ast.expr, at: Node) -> list[ast.stmt]:
        """A bare name may be a field, or a variable around a lambda."""
        outer: list[ast.stmt] = [made(ast.Nonlocal, at, names=[target.id])] if isinstance(target, ast.Name) else []
        if isinstance(target, ast.Name | ast.Attribute):
            target.ctx = ast.Store()
        if operator == "=":
            return [*outer, made(ast.Assign, at, targets=[target], value=value)]
        return [*outer, made(ast.AugAssign, at, target=target, op=ast.Add(), value=value)]

    def binary(self, left: ast.expr, operator: str, right: ast.expr, at: Node) -> ast.expr:
        if operator in _COMPARISONS:
            return made(ast.Compare, at, left=left, ops=[_COMPARISONS[operator]()], comparators=[right])
        return made(ast.BinOp, at, left=left, op=ast.Add() if operator in ("+", "++") else ast.Sub(), right=right)

    def signature(self, names: Sequence[str], at: Node, defaults: Sequence[ast.expr] = ()) -> ast.arguments:
        parameters = [made(ast.arg, at, arg=name) for name in names]
        return ast.arguments([], parameters, None, [], [], None, list(defaults))

    def function(
        self, name: str, signature: ast.arguments, body: list[ast.stmt], at: Node, marks: Sequence[str] = ()
    ) -> ast.stmt:
        return made(
            ast.FunctionDef,
            at,
            name=name,
            args=signature,
            body=body,
            decorator_list=[self.name(mark, at) for mark in marks],
        )

    def closure(self, names: Sequence[str], body: ast.expr, at: Node) -> ast.expr:
        return made(ast.Lambda, at, args=self.signature(names, at), body=body)

    def definition(self, name: str, bases: Sequence[str], body: list[ast.stmt], at: Node) -> ast.stmt:
        return made(
            ast.ClassDef,
            at,
            name=name,
            bases=[self.name(base, at) for base in bases],
            keywords=[],
            body=body,
            decorator_list=[],
        )

    def imported(self, module: str, name: str, alias: str | None, at: Node) -> ast.stmt:
        return made(ast.ImportFrom, at, module=module, names=[ast.alias(name, alias)], level=0)

    def attempt(
        self, body: list[ast.stmt], handlers: Sequence[list[ast.stmt]], final: list[ast.stmt], at: Node
    ) -> ast.stmt:
        excepts = [made(ast.ExceptHandler, at, body=handler) for handler in handlers]
        return made(ast.Try, at, body=body, handlers=excepts, orelse=[], finalbody=final)

    def conditional(self, node: Node) -> ast.expr:
        test, body, other = (
            self.expression(field(node, name), node) for name in ("condition", "consequence", "alternative")
        )
        return made(ast.IfExp, node, test=test, body=body, orelse=other)

    def any_of(self, arms: Sequence[ast.expr], at: Node) -> ast.expr:
        result = arms[-1] if arms else self.name("unknown", at)
        for arm in reversed(arms[:-1]):
            result = made(ast.IfExp, at, test=self.name("unknown", at), body=arm, orelse=result)
        return result

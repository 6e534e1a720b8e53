"""Translates Scala's expressions and patterns to Python's syntax tree."""

import ast
import re
from collections.abc import Iterator

from tree_sitter import Node

from lineage_pipeline.formats.code.jvm.ordering import is_run
from lineage_pipeline.formats.code.jvm.translation import Translation, field, made, unescaped
from lineage_pipeline.formats.code.python.libraries.jvm_values import MEMBERS, YIELD, YIELD_ALL
from lineage_pipeline.formats.code.python.parameters.jvm_options import SCALLOP_OPTION
from lineage_pipeline.formats.code.python.source import Block
from lineage_pipeline.formats.code.syntax_trees import code_children, text_of

_PLACEHOLDER = "placeholder"
ANONYMOUS = "anonymous"
# What a `match` looks at. With no name, it gives none to an unknown value.
_SUBJECT = ""
_DOUBLED_DOLLAR = re.compile(r"\$\$")
_COLUMN_FUNCTION = "org.apache.spark.sql.functions.col"
# Patterns that match what an optional holds.
_WRAPPERS = ("Some", "Success", "Right")
# A wildcard in one of these is no parameter of the expression around it.
_CLOSED = frozenset({
    "lambda_expression", "case_block", "block", "val_definition", "for_expression", "type_arguments", "vararg",
})  # fmt: skip
_FORMAT = re.compile(r"%[-\d.]*[sdf]")


class ScalaExpressions(Translation):
    def on_val_definition(self, node: Node) -> list[ast.stmt]:
        target, value = self._pattern(field(node, "pattern") or node), self.expression(field(node, "value"), node)
        is_option = isinstance(value, ast.Call) and getattr(value.func, "id", "") == "opt"
        if is_option and isinstance(target, ast.Name) and "Scallop" in self._text:
            value = self.call(self.name(SCALLOP_OPTION, node), [made(ast.Constant, node, value=target.id), value], node)
        return [made(ast.Assign, node, targets=[target], value=value)]

    on_var_definition = on_val_definition

    def _pattern(self, node: Node) -> ast.expr:
        if node.type == "tuple_pattern":
            return made(ast.Tuple, node, elts=[self._pattern(child) for child in code_children(node)], ctx=ast.Store())
        if node.type == "repeat_pattern":
            return made(ast.Starred, node, value=self.name("_", node, stores=True), ctx=ast.Store())
        if node.type == "case_class_pattern":
            kind = text_of(field(node, "type"))
            parts = [self._pattern(part) for part in node.children_by_field_name("pattern") if part.is_named]
            if kind in _WRAPPERS and len(parts) == 1:
                return parts[0]
            return made(ast.Tuple, node, elts=parts, ctx=ast.Store())
        named = field(node, "pattern") or node  # A wildcard or a literal gives its value no name.
        return self.name(text_of(named).strip("`") if named.type == "identifier" else _SUBJECT, node, stores=True)

    def _case(self, clause: Node, subject: str) -> ast.expr:
        """Its pattern takes the `subject` apart. A name with a capital is a constant, and takes nothing."""
        pattern = field(clause, "pattern") or clause
        if pattern.type == "identifier" and not text_of(pattern)[0].islower():
            return self._case_body(clause)
        binding = made(ast.Assign, clause, targets=[self._pattern(pattern)], value=self.name(subject, clause))
        return made(Block, clause, body=[binding, made(ast.Expr, clause, value=self._case_body(clause))])

    def on_assignment_expression(self, node: Node) -> list[ast.stmt]:
        return self.assignment(
            self.expression(field(node, "left"), node), "=", self.expression(field(node, "right"), node), node
        )

    def on_return_expression(self, node: Node) -> list[ast.stmt]:
        return [made(ast.Return, node, value=self.on_parenthesized_expression(node))]

    def on_throw_expression(self, node: Node) -> list[ast.stmt]:
        return [made(ast.Raise, node)]

    on_if_expression = Translation.conditional

    def on_match_expression(self, node: Node) -> list[ast.stmt]:
        *clauses, last = code_children(field(node, "body")) or [node]
        result = self._case(last, _SUBJECT)
        for clause in reversed(clauses):
            result = made(ast.IfExp, node, test=self._fits(clause), body=self._case(clause, _SUBJECT), orelse=result)
        subject = self.declaration(_SUBJECT, self.expression(field(node, "value"), node), node)
        return [subject, made(ast.Expr, node, value=result)]

    def _fits(self, clause: Node) -> ast.expr:
        """A pattern of constants is a test for them. Any other may fit."""
        patterns = list(_alternatives(field(clause, "pattern") or clause))
        if any(part.type == "guard" for part in clause.named_children) or not all(map(_is_constant, patterns)):
            return self.name("unknown", clause)
        constants = made(ast.List, clause, elts=[self.expression(part, part) for part in patterns], ctx=ast.Load())
        return made(ast.Compare, clause, left=self.name(_SUBJECT, clause), ops=[ast.In()], comparators=[constants])

    def on_stable_identifier(self, node: Node) -> ast.expr:
        return self.member(self.on_parenthesized_expression(node), node.named_children[-1], node)

    def _case_body(self, clause: Node) -> ast.expr:
        return made(
            Block,
            clause,
            body=[
                step
                for child in clause.children_by_field_name("body")
                if child.is_named
                for step in self.statement(child)
            ],
        )

    def on_case_block(self, node: Node) -> ast.expr:
        """A function of one argument, which its patterns take apart."""
        arms = [self._case(clause, _PLACEHOLDER) for clause in code_children(node)]
        return self.closure([_PLACEHOLDER], self.any_of(arms, node), node)

    def on_for_expression(self, node: Node) -> list[ast.stmt]:
        """From its last enumerator outwards. One that yields is a chain of functions, as it is to the compiler."""
        body, step = self.statement(node.named_children[-1]), YIELD
        yields = any(part.type == "yield" for part in node.children)
        groups = node.children_by_field_name("enumerators")
        for enumerator in reversed([enumerator for group in groups for enumerator in code_children(group)]):
            if len(parts := code_children(enumerator)) < 2:
                continue
            target, source = self._pattern(parts[0]), self.expression(parts[1], node)
            if any(part.type == "=" for part in enumerator.children):
                body = [made(ast.Assign, node, targets=[target], value=source), *body]
            elif yields:
                binding = made(ast.Assign, node, targets=[target], value=self.name(_PLACEHOLDER, node))
                function = self.closure([_PLACEHOLDER], made(Block, node, body=[binding, *body]), node)
                body = [made(ast.Expr, node, value=self.call(self.name(step, node), [source, function], node))]
                step = YIELD_ALL
            else:
                members = self.call(self.name(MEMBERS, node), [source], node)
                body = [made(ast.For, node, target=target, iter=members, body=body, orelse=[])]
        return body

    def on_while_expression(self, node: Node) -> list[ast.stmt]:
        return [
            made(
                ast.While,
                node,
                test=self.expression(field(node, "condition"), node),
                body=self.statement(field(node, "body")),
                orelse=[],
            )
        ]

    def on_try_expression(self, node: Node) -> ast.expr:
        """Its value is that of its body. The other clauses are followed later, as lambdas that nothing calls."""
        clauses = (clause for clause in node.named_children if clause.type in ("catch_clause", "finally_clause"))
        others = [self.closure([], made(Block, clause, body=self.statements(clause)), clause) for clause in clauses]
        parts = [*others, self.expression(field(node, "body"), node)]
        return made(Block, node, body=[made(ast.Expr, node, value=part) for part in parts])

    def on_string(self, node: Node) -> ast.expr:
        text = self.between(node.start_byte, node.end_byte)
        return made(
            ast.Constant, node, value=text.part(3, -3) if text.startswith('"""') else unescaped(text.part(1, -1))
        )

    on_character_literal = on_string

    def on_identifier(self, node: Node) -> ast.expr:
        if text_of(node) == "Nil":
            return made(ast.List, node, elts=[], ctx=ast.Load())
        if text_of(node) == "None":
            return self.call(self.member(self.name("Option", node), "empty", node), [], node)
        return super().on_identifier(node)

    def on_interpolated_string_expression(self, node: Node) -> ast.expr:
        string = node.named_children[-1]
        quotes = 3 if text_of(string).startswith('"""') else 1
        position = string.start_byte + quotes
        interpolator = text_of(field(node, "interpolator"))
        is_query = interpolator in ("sql", "sqlu", "SQL")  # Of Doobie, Slick, ScalikeJDBC and Anorm.
        values: list[ast.expr] = []
        bound: list[ast.expr] = []
        for interpolation in (*(child for child in string.named_children if child.type == "interpolation"), None):
            piece = self.between(position, interpolation.start_byte if interpolation else string.end_byte - quotes)
            piece = piece if quotes == 3 else unescaped(piece)
            if interpolator == "f" and values and (specifier := _FORMAT.match(piece)):
                piece = piece.part(specifier.end())
            is_spliced = is_query and piece.endswith("#")  # `#$table` is put in as text, and `$id` is bound.
            piece = piece.part(0, len(piece) - 1) if is_spliced else piece
            values.append(made(ast.Constant, node, value=piece.sub(_DOUBLED_DOLLAR, lambda _: "$")))
            if interpolation:
                inner = self.on_parenthesized_expression(interpolation)
                inner = (
                    last.value
                    if isinstance(inner, Block) and inner.body and isinstance(last := inner.body[-1], ast.Expr)
                    else inner
                )
                if is_query and not is_spliced:
                    bound.append(inner)
                    written = self.between(interpolation.start_byte, interpolation.end_byte)
                    values.append(made(ast.Constant, node, value=written.substituted([(0, len(written), "%s")])))
                else:
                    values.append(made(ast.FormattedValue, interpolation, value=inner, conversion=-1))
                position = interpolation.end_byte
        text = made(ast.JoinedStr, node, values=values) if len(values) > 1 else values[0]
        if is_query:
            arguments = [text, made(ast.List, node, elts=bound, ctx=ast.Load())]
            return self.call(self.member(self.name("@interpolator", node), "query", node), arguments, node)
        return self._column(text, node) if interpolator == "$" else text

    def on_quote_expression(self, node: Node) -> ast.expr:
        return self._column(made(ast.Constant, node, value=self.between(node.start_byte + 1, node.end_byte)), node)

    def _column(self, name: ast.expr, at: Node) -> ast.expr:
        first, *rest = _COLUMN_FUNCTION.split(".")
        function: ast.expr = self.name(first, at)
        for part in rest:
            function = self.member(function, part, at)
        return self.call(function, [name], at)

    def on_field_expression(self, node: Node) -> ast.expr:
        return self.member(self.expression(field(node, "value"), node), field(node, "field") or "", node)

    def on_generic_function(self, node: Node) -> ast.expr:
        return self.expression(field(node, "function"), node)

    def on_call_expression(self, node: Node) -> ast.expr:
        return self._called(self.expression(field(node, "function"), node), field(node, "arguments"), node)

    def on_instance_expression(self, node: Node) -> ast.expr | list[ast.stmt]:
        """The body of an anonymous class runs, and its methods are followed like any that nothing calls."""
        name = text_of(node.named_children[0]).partition("[")[0].rpartition(".")[2]
        instance = self._called(self.name(name, node), field(node, "arguments"), node)
        if (body := node.named_children[-1]).type != "template_body":
            return instance
        members = sorted(self.statements(body), key=is_run)
        value = self.name(ANONYMOUS, node) if name in ("ScallopConf", "Subcommand") else instance
        return [self.definition(ANONYMOUS, [], members, node), made(ast.Expr, node, value=value)]

    def _called(self, function: ast.expr, given: Node | None, at: Node) -> ast.expr:
        parts = code_children(given) if given is None or given.type == "arguments" else [given]
        named = [part for part in parts if part.type == "assignment_expression"]
        keywords = [
            made(
                ast.keyword,
                argument,
                arg=text_of(field(argument, "left")),
                value=self._argument(field(argument, "right") or argument),
            )
            for argument in named
        ]
        return self.call(function, [self._argument(part) for part in parts if part not in named], at, keywords)

    def _argument(self, node: Node) -> ast.expr:
        """One with a `_` in it is a function."""
        value = self.expression(node, node)
        parts = code_children(node) if node.type == "block" else [] if node.type == "wildcard" else [node]
        names = [_name_of(wildcard) for wildcard in _open_wildcards(parts[0])] if len(parts) == 1 else []
        return self.closure(names, value, node) if names else value

    def on_wildcard(self, node: Node) -> ast.expr:
        return self.name(_name_of(node), node)

    def on_vararg(self, node: Node) -> ast.expr:
        return made(ast.Starred, node, value=self.on_parenthesized_expression(node), ctx=ast.Load())

    def on_ascription_expression(self, node: Node) -> ast.expr:
        return self.on_parenthesized_expression(node)

    def on_lambda_expression(self, node: Node) -> ast.expr:
        given = [group for group in node.children_by_field_name("parameters") if group.is_named]
        names = [
            text_of(field(parameter, "name") or parameter)
            for group in given
            for parameter in code_children(group) or [group]
        ]
        body = [step for child in code_children(node) if child not in given for step in self.statement(child)]
        return self.closure(names, made(Block, node, body=body), node)

    def on_tuple_expression(self, node: Node) -> ast.expr:
        return made(
            ast.Tuple, node, elts=[self.expression(child, node) for child in code_children(node)], ctx=ast.Load()
        )

    def on_prefix_expression(self, node: Node) -> ast.expr:
        return made(ast.UnaryOp, node, op=ast.Not(), operand=self.on_parenthesized_expression(node))

    def on_postfix_expression(self, node: Node) -> ast.expr:
        return self.member(self.on_parenthesized_expression(node), node.named_children[-1], node)

    def _listed(self, member: ast.expr, at: Node) -> ast.expr:
        return made(ast.List, at, elts=[member], ctx=ast.Load())

    def on_infix_expression(self, node: Node) -> ast.expr | list[ast.stmt]:
        left, right = (self.expression(field(node, name), node) for name in ("left", "right"))
        operator = text_of(field(node, "operator"))
        if operator == "->":
            return made(ast.Tuple, node, elts=[left, right], ctx=ast.Load())
        if operator in (":+", "::", "+:"):
            left, right = (left, self._listed(right, node)) if operator == ":+" else (self._listed(left, node), right)
            operator = "++"
        if operator in ("+=", "++="):
            return self.assignment(left, operator, right, node)
        arguments = right.elts if isinstance(right, ast.Tuple) else [right]
        return (
            self.call(self.member(left, operator, node), arguments, node)
            if operator.isalpha()
            else self.binary(left, operator, right, node)
        )


def _alternatives(pattern: Node) -> Iterator[Node]:
    if pattern.type == "alternative_pattern":
        for part in code_children(pattern):
            yield from _alternatives(part)
    else:
        yield pattern


def _is_constant(pattern: Node) -> bool:
    is_named = pattern.type == "identifier" and text_of(pattern)[0].isupper() and text_of(pattern) != "None"
    return is_named or pattern.type in ("string", "stable_identifier", "boolean_literal")


def _open_wildcards(node: Node) -> Iterator[Node]:
    """Those that are parameters of this expression. An inner argument binds its own, unless it is nothing else."""
    if node.type == "wildcard":
        yield node
    elif node.type == "arguments":
        yield from (argument for argument in node.named_children if argument.type == "wildcard")
    elif node.type not in _CLOSED:
        for child in node.named_children:
            yield from _open_wildcards(child)


def _name_of(wildcard: Node) -> str:
    return f"{_PLACEHOLDER}{wildcard.start_byte}"

"""Translates Scala to Python's syntax tree, as far as it builds strings and makes calls."""

import ast
import re
from collections.abc import Iterator

from tree_sitter import Node

from lineage_pipeline.formats.code.jvm.ordering import in_order_of_use, is_run
from lineage_pipeline.formats.code.jvm.translation import Translation, field, made, unescaped
from lineage_pipeline.formats.code.python.jvm_objects import EXTENSION, SUPER
from lineage_pipeline.formats.code.python.libraries.injected import SETTINGS_CLASS
from lineage_pipeline.formats.code.python.libraries.jvm_values import MEMBERS, YIELD, YIELD_ALL
from lineage_pipeline.formats.code.python.parameters.jvm_options import OF_SETTINGS_TYPE, SCALLOP_OPTION
from lineage_pipeline.formats.code.python.source import Block
from lineage_pipeline.formats.code.syntax_trees import code_children, text_of

_PLACEHOLDER = "placeholder"
_ANONYMOUS = "anonymous"
# What a `match` looks at. With no name, it gives none to an unknown value.
_SUBJECT = ""
_DOUBLED_DOLLAR = re.compile(r"\$\$")
_COLUMN_FUNCTION = "org.apache.spark.sql.functions.col"
# Patterns that match what an optional holds, and those that match a sequence.
_WRAPPERS = ("Some", "Success", "Right")
# Methods that move data or load settings, and that need no brackets.
_ACTIONS = frozenset({
    "load", "loadOrThrow", "save", "start", "execute", "append", "create", "createOrReplace", "overwritePartitions",
})  # fmt: skip
_FORMAT = re.compile(r"%[-\d.]*[sdf]")
_SEQUENCES = ("Array", "Seq", "List", "Vector")


class Scala(Translation):
    def statements(self, node: Node | None) -> list[ast.stmt]:
        """A class and its companion object become one."""
        result: list[ast.stmt] = []
        classes: dict[str, ast.ClassDef] = {}
        for statement in super().statements(node):
            if isinstance(statement, ast.ClassDef) and statement.name != _ANONYMOUS:
                first = classes.setdefault(statement.name, statement)
                if first is not statement:
                    first.bases += statement.bases
                    first.body = sorted(first.body + statement.body, key=is_run)
                    continue
            result.append(statement)
        return in_order_of_use(result) if classes else result

    def on_package_clause(self, node: Node) -> list[ast.stmt]:
        """The members of a package's object need no import within it."""
        package = self.imported(text_of(field(node, "name")), "*", None, node)
        return [*([] if "package object" in self._text else [package]), *self.statements(field(node, "body"))]

    def on_import_declaration(self, node: Node) -> list[ast.stmt]:
        module, _, names = re.sub(r"^import\s+", "", text_of(node)).rpartition(".")
        pairs = (re.split(r"\s*(?:=>|\sas\s)\s*", selector.strip()) for selector in names.strip("{}").split(","))
        return [
            self.imported(module, "*" if pair[0] == "_" else pair[0], pair[-1] if pair[1:] else None, node)
            for pair in pairs
        ]

    def on_object_definition(self, node: Node) -> list[ast.stmt]:
        name, members = text_of(field(node, "name")), sorted(self.statements(field(node, "body")), key=is_run)
        parameters = [
            parameter for group in node.children_by_field_name("class_parameters") for parameter in code_children(group)
        ]
        values = [member for member in members if is_run(member)]
        start = self._superclass_call(node, values)
        members[len(members) - len(values) : len(members) - len(values)] = [] if parameters else start
        if node.type != "object_definition" and (parameters or start):
            members.insert(0, self._constructor(parameters, [*start, *values], node))
        return [self.definition(name, _bases(node), members, node), *self._extensions(node, members)]

    def _superclass_call(self, node: Node, members: list[ast.stmt]) -> list[ast.stmt]:
        """`extends Job("orders")`, after the constants that the superclass may use."""
        extended = field(node, "extend")
        if extended is None or (arguments := field(extended, "arguments")) is None:
            return []
        constants = [one for one in members if isinstance(one, ast.Assign) and isinstance(one.value, ast.Constant)]
        constructor = self.member(self.name(SUPER + _bases(node)[0], node), "__init__", node)
        return [*constants, made(ast.Expr, node, value=self._called(constructor, arguments, node))]

    def _constructor(self, parameters: list[Node], body: list[ast.stmt], node: Node) -> ast.stmt:
        """It keeps its arguments as members, and gives the class's values anew."""
        steps, own = self._typed(parameters), self.name("self", node)
        for name in (text_of(field(parameter, "name")) for parameter in parameters):
            steps += self.assignment(self.member(own, name, node), "=", self.name(name, node), node)
        for member in body:
            if isinstance(member, ast.Assign):
                names = [target.id for target in member.targets if isinstance(target, ast.Name)]
                steps += (made(ast.Nonlocal, node, names=names), member)
            elif isinstance(member, ast.Expr) and _is_superclass_call(member.value):
                steps.append(member)
        return self.function("__init__", self._signature(parameters, node), steps, node)

    def _extensions(self, node: Node, members: list[ast.stmt]) -> list[ast.stmt]:
        """Marks each method of an implicit class, so that code which imports it finds them."""
        if not any(part.type == "modifiers" and "implicit" in text_of(part) for part in node.named_children):
            return []
        methods = [member.name for member in members if isinstance(member, ast.FunctionDef)]
        wrapper = self.name(text_of(field(node, "name")), node)
        return [self.declaration(EXTENSION + method, wrapper, node) for method in methods]

    on_class_definition = on_trait_definition = on_package_object = on_object_definition

    def on_function_definition(self, node: Node) -> list[ast.stmt]:
        """Further lists of parameters give a function that gives a function, unless they are implicit."""
        groups = [
            group
            for group in node.children_by_field_name("parameters")
            if not re.match(r"\(\s*(?:implicit|using)\b|\[", text_of(group))
        ]
        body = self.expression(field(node, "body"), node)
        if typed := self._typed([parameter for group in groups for parameter in code_children(group)]):
            body = made(Block, node, body=[*typed, made(ast.Expr, node, value=body)])
        for group in reversed(groups[1:]):
            body = self.closure([text_of(field(parameter, "name")) for parameter in code_children(group)], body, node)
        signature = self._signature(code_children(groups[0]) if groups else [], node)
        return [
            self.function(
                text_of(field(node, "name")),
                signature,
                [made(ast.Return, node, value=body)],
                node,
                () if groups else ["property"],
            )
        ]

    def _typed(self, parameters: list[Node]) -> list[ast.stmt]:
        """Gives a parameter such as `config: Config` the defaults of its class, and a client its type, if unknown."""
        steps = []
        for node in parameters:
            name, kind = text_of(field(node, "name")), text_of(field(node, "type"))
            if SETTINGS_CLASS.fullmatch(kind):
                arguments = [self.name(kind, node), self.name(name, node)]
                steps.append(
                    self.declaration(name, self.call(self.name(OF_SETTINGS_TYPE, node), arguments, node), node)
                )
            steps += self.typed(name, kind, node)
        return steps

    def _signature(self, parameters: list[Node], at: Node) -> ast.arguments:
        defaults: list[ast.expr] = []
        for parameter in parameters:
            if defaults or field(parameter, "default_value"):
                defaults.append(self.expression(field(parameter, "default_value"), parameter))
        return self.signature([text_of(field(parameter, "name")) for parameter in parameters], at, defaults)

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
            known = parts if kind in _SEQUENCES else []
            return made(ast.Tuple, node, elts=known, ctx=ast.Store())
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
        if text_of(node) == "super":
            return self.name(SUPER + _superclass_around(node), node)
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
        member = self.member(self.expression(field(node, "value"), node), field(node, "field") or "", node)
        outer = node.parent if node.parent and node.parent.type == "generic_function" else node
        is_called = outer.parent is not None and field(outer.parent, "function") == outer
        return self.call(member, [], node) if member.attr in _ACTIONS and not is_called else member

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
        value = self.name(_ANONYMOUS, node) if name in ("ScallopConf", "Subcommand") else instance
        return [self.definition(_ANONYMOUS, [], members, node), made(ast.Expr, node, value=value)]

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
        is_open = node.type != "vararg" and re.search(
            r"(?<![\w\"'])_(?![\w\"'*])", re.sub(r'"[^"]*"|\{[^}]*\}|\.\w+\([^)]*\)(?=.)', "", text_of(node))
        )
        return (
            self.closure([_PLACEHOLDER], value, node)
            if is_open and not isinstance(value, ast.Lambda) and node.type != "block"
            else value
        )

    def on_wildcard(self, node: Node) -> ast.expr:
        return self.name(_PLACEHOLDER, node)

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
        return (
            self.call(self.member(left, operator, node), [right], node)
            if operator.isalpha()
            else self.binary(left, operator, right, node)
        )


def _bases(definition: Node) -> list[str]:
    """Without their packages and type arguments."""
    extended = field(definition, "extend")
    types = [base for base in extended.children_by_field_name("type") if base.is_named] if extended else []
    return [text_of(base).partition("[")[0].rpartition(".")[2] for base in types]


def _superclass_around(node: Node) -> str:
    around: Node | None = node
    while around and not field(around, "extend"):
        around = around.parent
    return _bases(around)[0] if around else ""


def _is_superclass_call(value: ast.expr) -> bool:
    return isinstance(value, ast.Call) and getattr(value.func, "attr", "") == "__init__"


def _alternatives(pattern: Node) -> Iterator[Node]:
    if pattern.type == "alternative_pattern":
        for part in code_children(pattern):
            yield from _alternatives(part)
    else:
        yield pattern


def _is_constant(pattern: Node) -> bool:
    is_named = pattern.type == "identifier" and text_of(pattern)[0].isupper() and text_of(pattern) != "None"
    return is_named or pattern.type in ("string", "stable_identifier", "boolean_literal")

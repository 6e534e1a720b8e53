"""Translates Scala to Python's syntax tree, as far as it builds strings and makes calls."""

import ast
import re

from tree_sitter import Node

from lineage_pipeline.formats.code.jvm.ordering import in_order_of_use, is_run
from lineage_pipeline.formats.code.jvm.scala_expressions import ANONYMOUS, ScalaExpressions
from lineage_pipeline.formats.code.jvm.translation import field, made
from lineage_pipeline.formats.code.python.jvm_objects import EXTENSION, SUPER
from lineage_pipeline.formats.code.python.libraries.injected import SETTINGS_CLASS
from lineage_pipeline.formats.code.python.parameters.jvm_options import OF_SETTINGS_TYPE
from lineage_pipeline.formats.code.python.source import Block
from lineage_pipeline.formats.code.syntax_trees import code_children, text_of


class Scala(ScalaExpressions):
    """Adds the definitions: packages, imports, classes and methods."""

    def statements(self, node: Node | None) -> list[ast.stmt]:
        """A class and its companion object become one."""
        result: list[ast.stmt] = []
        classes: dict[str, ast.ClassDef] = {}
        for statement in super().statements(node):
            if isinstance(statement, ast.ClassDef) and statement.name != ANONYMOUS:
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
        signature = self.signature([text_of(field(parameter, "name")) for parameter in parameters], at, defaults)
        if parameters and not defaults and text_of(field(parameters[-1], "type")).endswith("*"):
            signature.vararg = signature.args.pop()
        return signature

    def on_identifier(self, node: Node) -> ast.expr:
        is_super = text_of(node) == "super"
        return self.name(SUPER + _superclass_around(node), node) if is_super else super().on_identifier(node)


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

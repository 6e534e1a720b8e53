"""Translates Java to Python's syntax tree, as far as it builds strings and makes calls."""

import ast
import re
import textwrap

from tree_sitter import Node

from lineage_pipeline.formats.code.jvm import generated, spring
from lineage_pipeline.formats.code.jvm.entities import MappedTable, annotations_of, argument, mapped_tables
from lineage_pipeline.formats.code.jvm.translation import Translation, field, made, unescaped
from lineage_pipeline.formats.code.python.jvm_objects import SUPER
from lineage_pipeline.formats.code.python.libraries.builtins import VARARGS
from lineage_pipeline.formats.code.python.libraries.injected import DECLARED
from lineage_pipeline.formats.code.python.libraries.jpa import ENTITY_MEMBER, TABLE_MEMBER
from lineage_pipeline.formats.code.python.libraries.orm import JPA_ENTITY
from lineage_pipeline.formats.code.syntax_trees import code_children, text_of

# MyBatis and JDBI run what these hold; Spring Data does where it is native SQL.
_SQL_ANNOTATIONS = {"Select", "Insert", "Update", "Delete", "SqlQuery", "SqlUpdate", "SqlBatch", "Query"}
_REPOSITORY = re.compile(
    r"\b(?:Jpa|(?:List)?Crud|(?:List)?PagingAndSorting|R2dbc|ReactiveCrud)Repository\s*<\s*(\w\w+)"
)


class Java(Translation):
    def on_package_declaration(self, node: Node) -> list[ast.stmt]:
        return []

    def on_import_declaration(self, node: Node) -> list[ast.stmt]:
        module, _, name = text_of(node).split()[-1].rstrip(";").rpartition(".")
        return [self.imported(module, name, None, node)]

    def on_class_declaration(self, node: Node) -> list[ast.stmt]:
        bases = [_superclass(node)] if field(node, "superclass") else []
        members = [*generated.constructor(self, node), *self.statements(field(node, "body"))]
        members.sort(key=lambda member: not isinstance(member, ast.FunctionDef | ast.ClassDef))
        members[:0] = filter(_is_constant, list(members))  # Code may use a constant that is declared below it.
        members += generated.enum_constants(self, node)
        members += (*spring.class_members(self, node), *spring.listening(self, node, ""))
        members += (self._mapped_table(table, node) for table in mapped_tables(node))
        members += self._jpa_members(node)
        return [self.definition(text_of(field(node, "name")), bases, members, node)]

    on_interface_declaration = on_enum_declaration = on_record_declaration = on_class_declaration

    def _jpa_members(self, node: Node) -> list[ast.stmt]:
        """The table that an entity states, or the entity that a repository stores."""
        table = annotations_of(node).get("Table")
        if name := argument(table, "name"):
            parts = [self.expression(part, node) for part in (argument(table, "schema"), name) if part]
            return [self.declaration(TABLE_MEMBER, made(ast.List, node, elts=parts, ctx=ast.Load()), node)]
        bases = "".join(text_of(part) for part in node.named_children if part.type == "extends_interfaces")
        found = _REPOSITORY.search(bases)
        return [self.declaration(ENTITY_MEMBER, self.name(found[1], node), node)] if found else []

    def _mapped_table(self, entity: MappedTable, node: Node) -> ast.stmt:
        schema = self.expression(entity.schema, node) if entity.schema else made(ast.Constant, node, value=None)
        names = [schema, *(self.expression(name, node) for name in (entity.table, *entity.columns))]
        return made(ast.Expr, node, value=self.call(self.name(JPA_ENTITY, node), names, node))

    def on_field_declaration(self, node: Node) -> list[ast.stmt]:
        """A variable with no value yet is known by its type."""
        declarations = []
        for declarator in node.children_by_field_name("declarator"):
            name, given = text_of(field(declarator, "name")), field(declarator, "value")
            value = self.expression(given, node) if given else self._of_type(node)
            if node.type == "field_declaration":
                value = spring.injected_value(self, node, name, generated.option_value(self, node, name, value))
                value = value if given else self.call(self.name(DECLARED, node), [value], node)
            declarations.append(self.declaration(name, value, declarator))
        return declarations

    on_local_variable_declaration = on_constant_declaration = on_field_declaration

    def _of_type(self, node: Node) -> ast.expr:
        return self.member(self.name("unknown", node), text_of(field(node, "type")).partition("<")[0], node)

    def on_resource(self, node: Node) -> list[ast.stmt]:
        return [self.declaration(text_of(field(node, "name")), self.expression(field(node, "value"), node), node)]

    def on_method_declaration(self, node: Node) -> list[ast.stmt]:
        name = "__init__" if node.type == "constructor_declaration" else text_of(field(node, "name"))
        start = [*spring.method_start(self, node), *self._annotated_sql(node), *self._implied_super(node)]
        for parameter in code_children(field(node, "parameters")) if field(node, "body") else ():
            start += self.typed(text_of(field(parameter, "name")), text_of(field(parameter, "type")), parameter)
        body = [*start, *self.statements(field(node, "body"))]
        signature = self.signature(_parameter_names(node), node)
        if body and any(parameter.type == "spread_parameter" for parameter in code_children(field(node, "parameters"))):
            rest = signature.vararg = signature.args.pop()
            spread = self.call(self.name(VARARGS, node), [self.name(rest.arg, node)], node)
            body.insert(0, self.declaration(rest.arg, spread, node))
        return [self.function(name, signature, body, node)]

    on_constructor_declaration = on_method_declaration

    def _implied_super(self, method: Node) -> list[ast.stmt]:
        """A constructor that calls no other first runs that of the superclass."""
        parts = code_children(field(method, "body"))
        is_explicit = any(part.type == "explicit_constructor_invocation" for part in parts)
        if method.type != "constructor_declaration" or is_explicit or not _superclass(method):
            return []
        return [made(ast.Expr, method, value=self.on_explicit_constructor_invocation(method))]

    def on_explicit_constructor_invocation(self, node: Node) -> ast.expr:
        called = field(node, "constructor")
        owner = self.expression(called, node) if called else self.on_super(node)
        return self.call(self.member(owner, "__init__", node), self._each(field(node, "arguments")), node)

    def on_super(self, node: Node) -> ast.expr:
        return self.name(f"{SUPER}{_superclass(node)}", node)

    def _annotated_sql(self, method: Node) -> list[ast.stmt]:
        found: list[ast.stmt] = []
        for annotation in (
            modifier for part in method.named_children if part.type == "modifiers" for modifier in part.named_children
        ):
            name, arguments = text_of(field(annotation, "name")), code_children(field(annotation, "arguments"))
            if name in _SQL_ANNOTATIONS and arguments and (name != "Query" or "nativeQuery" in text_of(annotation)):
                value = argument(annotation, "value") or arguments[0]
                sql = self.expression(value, annotation)
                if isinstance(sql, ast.List):
                    sql = self.call(
                        self.member(made(ast.Constant, annotation, value=" "), "join", annotation), [sql], annotation
                    )
                run = self.member(self.name("mapper", annotation), "executeUpdate", annotation)
                found.append(made(ast.Expr, annotation, value=self.call(run, [sql], annotation)))
        return found

    def on_block(self, node: Node) -> list[ast.stmt]:
        return self.statements(node)

    on_expression_statement = on_block

    def on_return_statement(self, node: Node) -> list[ast.stmt]:
        return [made(ast.Return, node, value=self.on_parenthesized_expression(node))]

    def on_throw_statement(self, node: Node) -> list[ast.stmt]:
        return [made(ast.Raise, node)]

    def on_if_statement(self, node: Node) -> list[ast.stmt]:
        body, other = (self.statement(field(node, name)) for name in ("consequence", "alternative"))
        return [made(ast.If, node, test=self.expression(field(node, "condition"), node), body=body, orelse=other)]

    def on_switch_expression(self, node: Node) -> ast.expr:
        return self.any_of([self.expression(element, node) for element in code_children(field(node, "body"))], node)

    def on_enhanced_for_statement(self, node: Node) -> list[ast.stmt]:
        target, items = (
            self.name(text_of(field(node, "name")), node, stores=True),
            self.expression(field(node, "value"), node),
        )
        return [made(ast.For, node, target=target, iter=items, body=self.statement(field(node, "body")), orelse=[])]

    def on_while_statement(self, node: Node) -> list[ast.stmt]:
        body = [*self.statement(field(node, "update")), *self.statement(field(node, "body"))]
        loop = made(ast.While, node, test=self.expression(field(node, "condition"), node), body=body, orelse=[])
        return [*self.statement(field(node, "init")), loop]

    on_for_statement = on_do_statement = on_while_statement

    def on_try_statement(self, node: Node) -> list[ast.stmt]:
        handlers = [
            self.statements(field(clause, "body")) for clause in node.named_children if clause.type == "catch_clause"
        ]
        final = [
            step
            for clause in node.named_children
            if clause.type == "finally_clause"
            for step in self.statements(clause)
        ]
        return [
            self.attempt(
                [*self.statements(field(node, "resources")), *self.statements(field(node, "body"))],
                handlers,
                final,
                node,
            )
        ]

    on_try_with_resources_statement = on_try_statement

    def on_assignment_expression(self, node: Node) -> list[ast.stmt]:
        left, right = (self.expression(field(node, name), node) for name in ("left", "right"))
        return self.assignment(left, text_of(field(node, "operator")), right, node)

    def on_update_expression(self, node: Node) -> list[ast.stmt]:
        return self.assignment(self.on_parenthesized_expression(node), "=", self.name("unknown", node), node)

    def on_string_literal(self, node: Node) -> ast.expr:
        text = self.between(node.start_byte, node.end_byte)
        is_block = text.startswith('"""')
        value = text.part(3, -3).changed(textwrap.dedent(text[3:-3])) if is_block else text.part(1, -1)
        return made(ast.Constant, node, value=unescaped(value))

    on_character_literal = on_string_literal

    def on_binary_expression(self, node: Node) -> ast.expr:
        chain = [node]
        while (left := field(chain[-1], "left")) and left.type == node.type:
            chain.append(left)
        result = self.expression(field(chain[-1], "left"), node)
        for link in reversed(chain):
            result = self.binary(
                result, text_of(field(link, "operator")), self.expression(field(link, "right"), link), link
            )
        return result

    def on_unary_expression(self, node: Node) -> ast.expr:
        return made(
            ast.UnaryOp,
            node,
            op=ast.Not() if text_of(node)[0] == "!" else ast.USub(),
            operand=self.expression(field(node, "operand"), node),
        )

    on_ternary_expression = Translation.conditional

    def on_cast_expression(self, node: Node) -> ast.expr:
        return self.expression(field(node, "value"), node)

    on_array_creation_expression = on_cast_expression

    def on_array_initializer(self, node: Node) -> ast.expr:
        return made(ast.List, node, elts=self._each(node), ctx=ast.Load())

    on_element_value_array_initializer = on_array_initializer

    def on_array_access(self, node: Node) -> ast.expr:
        owner, index = (self.expression(field(node, name), node) for name in ("array", "index"))
        return made(ast.Subscript, node, value=owner, slice=index, ctx=ast.Load())

    def on_field_access(self, node: Node) -> ast.expr:
        return self.member(self.expression(field(node, "object"), node), field(node, "field") or "", node)

    def on_method_invocation(self, node: Node) -> ast.expr:
        name, owner = field(node, "name") or node, field(node, "object")
        function = self.member(self.expression(owner, node), name, node) if owner else self.on_identifier(name)
        return self.call(function, self._each(field(node, "arguments")), node)

    def on_object_creation_expression(self, node: Node) -> ast.expr:
        """The methods of an anonymous class are taken to run."""
        name = text_of(field(node, "type")).partition("<")[0].rpartition(".")[2]
        members = (member for part in node.named_children if part.type == "class_body" for member in part.children)
        methods = [
            self.closure(_parameter_names(member), self.expression(body, node), node)
            for member in members
            if (body := field(member, "body"))
        ]
        return self.call(self.name(name, node), [*self._each(field(node, "arguments")), *methods], node)

    def on_lambda_expression(self, node: Node) -> ast.expr:
        given = field(node, "parameters")
        names = [text_of(field(parameter, "name") or parameter) for parameter in code_children(given)] or [
            text_of(given)
        ]
        return self.closure(names, self.expression(field(node, "body"), node), node)

    def on_method_reference(self, node: Node) -> ast.expr:
        return self.member(self.expression(node.children[0], node), node.children[-1], node)

    def _each(self, node: Node | None) -> list[ast.expr]:
        return [self.expression(child, child) for child in code_children(node)]


def _is_constant(member: ast.stmt) -> bool:
    return (
        isinstance(member, ast.Assign)
        and isinstance(member.value, ast.Constant | ast.BinOp)
        and not any(isinstance(part, ast.Call) for part in ast.walk(member))
    )


def _superclass(node: Node) -> str:
    """That of the class around the node, without its package and type arguments."""
    around: Node | None = node
    while around and around.type != "class_declaration":
        around = around.parent
    extended = code_children(field(around, "superclass")) if around else []
    return text_of(extended[0]).partition("<")[0].rpartition(".")[2] if extended else ""


def _parameter_names(method: Node) -> list[str]:
    return [
        text_of(
            field(parameter, "name")
            or field(parameter.named_children[-1] if parameter.named_children else parameter, "name")
        )
        for parameter in code_children(field(method, "parameters"))
    ]

"""Translates the members that Java's compiler, Lombok or an option parser supply: constructors, constants, options."""

import ast

from tree_sitter import Node

from lineage_pipeline.formats.code.jvm.entities import annotations_of, argument
from lineage_pipeline.formats.code.jvm.translation import Translation, field, made
from lineage_pipeline.formats.code.python.parameters.jvm_options import ANNOTATED_OPTION
from lineage_pipeline.formats.code.syntax_trees import code_children, text_of

_MOST_CONSTANTS = 200


def constructor(java: Translation, declaration: Node) -> list[ast.stmt]:
    """That of a record, or of a class that Lombok gives one. It keeps each argument in the field of its name."""
    if not (names := _constructed_fields(declaration)):
        return []
    own = java.name("self", declaration)
    steps = [
        step
        for name in names
        for step in java.assignment(java.member(own, name, declaration), "=", java.name(name, declaration), declaration)
    ]
    return [java.function("__init__", java.signature(names, declaration), steps, declaration)]


def _constructed_fields(declaration: Node) -> list[str]:
    marks = annotations_of(declaration)
    takes_all = "AllArgsConstructor" in marks or "Value" in marks
    is_generated = takes_all or "RequiredArgsConstructor" in marks or declaration.type == "record_declaration"
    members = code_children(field(declaration, "body")) if is_generated else []
    members += [inner for part in members if part.type == "enum_body_declarations" for inner in code_children(part)]
    if not is_generated or any(member.type.endswith("constructor_declaration") for member in members):
        return []
    if declaration.type == "record_declaration":
        is_bound = "ConfigurationProperties" in marks  # Spring gives it its arguments.
        return [] if is_bound else [text_of(field(p, "name")) for p in code_children(field(declaration, "parameters"))]
    names: list[str] = []
    for member in (member for member in members if member.type == "field_declaration"):
        modifiers = text_of(member.children[0]).split()
        if "static" not in modifiers and (takes_all or "final" in modifiers):
            variables = member.children_by_field_name("declarator")
            names += (text_of(field(variable, "name")) for variable in variables if not field(variable, "value"))
    return names


def enum_constants(java: Translation, declaration: Node) -> list[ast.stmt]:
    """Those that have arguments, as `ORDERS("shop.orders")`, and the `values()` that lists them."""
    constants = [node for node in code_children(field(declaration, "body")) if node.type == "enum_constant"]
    if not 0 < len(constants) <= _MOST_CONSTANTS or not all(field(node, "arguments") for node in constants):
        return []
    kind, members, names = java.name(text_of(field(declaration, "name")), declaration), [], []
    for node in constants:
        arguments = [java.expression(given, node) for given in code_children(field(node, "arguments"))]
        members.append(java.declaration(name := text_of(field(node, "name")), java.call(kind, arguments, node), node))
        names.append(java.member(kind, name, node))
    listing = made(ast.Return, declaration, value=made(ast.List, declaration, elts=names, ctx=ast.Load()))
    return [*members, java.function("values", java.signature([], declaration), [listing], declaration)]


def option_value(java: Translation, declaration: Node, name: str, otherwise: ast.expr) -> ast.expr:
    """What a field holds that is an option of picocli, args4j or JCommander."""
    marks = annotations_of(declaration)
    annotation = marks.get("Option") or marks.get("Parameter")
    stated = [node for key in ("names", "name", "aliases") if (node := argument(annotation, key))]
    if not stated or '"-' not in text_of(annotation):
        return otherwise
    is_text = text_of(field(declaration, "type")) in ("String", "Path", "File", "URI", "Optional<String>")
    flags = [java.expression(node, declaration) for node in stated if is_text]
    if not flags:  # A switch or a number, which a run may change.
        return java.name("unknown", declaration)
    default = argument(annotation, "defaultValue")
    arguments = [
        made(ast.Constant, declaration, value=name),
        made(ast.List, declaration, elts=flags, ctx=ast.Load()),
        java.expression(default, declaration) if default else otherwise,
    ]
    return java.call(java.name(ANNOTATED_OPTION, declaration), arguments, declaration)

"""Translates Spring's annotations into the assignments and calls that Spring makes for them."""

import ast
import re

from tree_sitter import Node

from lineage_pipeline.formats.code.jvm.entities import annotations_of, argument
from lineage_pipeline.formats.code.jvm.translation import Translation, field, made
from lineage_pipeline.formats.code.python.libraries.jvm_settings import (
    INJECTED,
    PLACEHOLDERS,
    PREFIX_MEMBER,
    PROPERTIES_UNDER,
)
from lineage_pipeline.formats.code.syntax_trees import code_children, text_of

# For each annotation, the argument that names what it listens to, and a client's call that does the same.
_LISTENERS = {
    "KafkaListener": ("topics", "kafka", "subscribe"),
    "RabbitListener": ("queues", "amqp", "basic_consume"),
    "JmsListener": ("destination", "jms", "@JmsListener"),
    "SqsListener": ("queueNames", "sqs", "@SqsListener"),
}
_SETTINGS_CLASS = re.compile(r"[A-Z]\w*(?:Properties|Props|Config|Configuration|Settings)")


def injected_value(java: Translation, declaration: Node, name: str, otherwise: ast.expr) -> ast.expr:
    """What a field or a parameter holds: its `@Value`, the setting of its name, or a class of settings."""
    if stated := _value_of(annotations_of(declaration).get("Value")):
        return _call(java, PLACEHOLDERS, [java.expression(stated, declaration)], declaration)
    is_member = declaration.type == "field_declaration" and "static" not in text_of(declaration.children[0])
    body = declaration.parent
    owner = body.parent if body else None
    if owner and (is_member or owner.type == "record_declaration") and (prefix := _prefix(java, owner)):
        key = made(ast.Constant, declaration, value=name)
        return _call(java, PROPERTIES_UNDER, [prefix, key, otherwise], declaration)
    kind = text_of(field(declaration, "type"))
    if is_member and _SETTINGS_CLASS.fullmatch(kind) and isinstance(otherwise, ast.Attribute):
        return _call(java, INJECTED, [java.name(kind, declaration), otherwise], declaration)
    return otherwise


def class_members(java: Translation, declaration: Node) -> list[ast.stmt]:
    """The mark of a class of settings, the components of such a record, and the calls of setters with a `@Value`."""
    members: list[ast.stmt] = []
    if prefix := _prefix(java, declaration):
        members.append(java.declaration(PREFIX_MEMBER, prefix, declaration))
        for component in code_children(field(declaration, "parameters")):
            name = text_of(field(component, "name"))
            value = injected_value(java, component, name, java.name("unknown", component))
            members.append(java.declaration(name, value, component))
    for method in code_children(field(declaration, "body")):
        if method.type == "method_declaration" and (stated := _value_of(annotations_of(method).get("Value"))):
            value = _call(java, PLACEHOLDERS, [java.expression(stated, method)], method)
            members.append(made(ast.Expr, method, value=_call(java, text_of(field(method, "name")), [value], method)))
    return members


def method_start(java: Translation, method: Node) -> list[ast.stmt]:
    """Sets the parameters that have a `@Value`. A listener's first parameter is what it has received."""
    parameters = code_children(field(method, "parameters"))
    start = [
        java.declaration(name, injected_value(java, parameter, name, java.name(name, parameter)), parameter)
        for parameter in parameters
        if "Value" in annotations_of(parameter) and (name := text_of(field(parameter, "name")))
    ]
    return start + listening(java, method, text_of(field(parameters[0], "name")) if parameters else "")


def listening(java: Translation, declaration: Node, parameter: str) -> list[ast.stmt]:
    found = []
    for name, annotation in annotations_of(declaration).items():
        if name in _LISTENERS and (stated := argument(annotation, _LISTENERS[name][0]) or _value_of(annotation)):
            _, client, method = _LISTENERS[name]
            channels = _call(java, PLACEHOLDERS, [java.expression(stated, annotation)], annotation)
            received = java.call(
                java.member(java.name(f"@{client}", annotation), method, annotation), [channels], annotation
            )
            found.append(java.declaration(parameter or "@message", received, annotation))
    return found


def _value_of(annotation: Node | None) -> Node | None:
    """The argument that has no name, or is called `value`."""
    given = code_children(field(annotation, "arguments")) if annotation else []
    return argument(annotation, "value") or next((node for node in given if node.type != "element_value_pair"), None)


def _prefix(java: Translation, declaration: Node) -> ast.expr | None:
    if (annotation := annotations_of(declaration).get("ConfigurationProperties")) is None:
        return None
    stated = argument(annotation, "prefix") or _value_of(annotation)
    return java.expression(stated, annotation) if stated else made(ast.Constant, annotation, value="")


def _call(java: Translation, function: str, arguments: list[ast.expr], at: Node) -> ast.expr:
    return java.call(java.name(function, at), arguments, at)

"""Parsing with tree-sitter, which goes on after an error."""

import importlib
from collections.abc import Iterator
from functools import cache

from tree_sitter import Language, Node, Parser


def parse(language: str, text: str) -> Node:
    return _parser(language).parse(text.encode("utf-8", "replace")).root_node


def text_of(node: Node | None) -> str:
    return node.text.decode(errors="replace") if node and node.text else ""


def code_children(node: Node | None) -> list[Node]:
    return [child for child in node.named_children if "comment" not in child.type] if node else []


def errors_in(root: Node) -> Iterator[Node]:
    pending = [root]
    while pending:
        node = pending.pop()
        if node.is_error:
            yield node
        elif node.has_error:
            pending += reversed(node.children)


@cache
def _parser(language: str) -> Parser:
    return Parser(Language(importlib.import_module(f"tree_sitter_{language}").language()))

"""YAML as plain values whose strings and mappings know their places. No tag builds an object."""

import re
from functools import lru_cache
from typing import Any

import yaml
from yaml import MappingNode, Node, ScalarNode

from lineage_pipeline.core.model.errors import Unparsable
from lineage_pipeline.core.text.json_tree import JSON_STRING, compose_json
from lineage_pipeline.sdk.documents.json import json_string
from lineage_pipeline.sdk.documents.values import PlacedMapping, as_document, entries
from lineage_pipeline.sdk.text import Text

_MOST_VALUES = 2_000_000
_YAML_WORDS = {"true": True, "false": False}
_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
# The C parser recurses, and too deep a document would end the process.
_DEEPEST = 200
_NESTING = re.compile(r"[\[\]{}]|^(?:[ ]*[-?][ ]){200}|^[ ]{2000}", re.MULTILINE)
_ANCHOR_AND_TAG = re.compile(r"(?:[&!]\S*\s+(?:#.*\s+)*)*")
_ESCAPE = re.compile(r"\\(?:x\w\w|u\w{4}|U\w{8}|\n[ \t]*|.)")
_DOUBLED_QUOTE = re.compile("''")


def load_yaml(text: str, file: str, *, keeps_tags: bool = False) -> Any:
    """Raises `Unparsable`. Numbers and dates stay as they are written.

    If it `keeps_tags`, `!Ref bucket` is `{"!Ref": "bucket"}`.
    """
    try:
        return _YamlConverter(as_document(text, file), keeps_tags).convert(compose(text))
    except RecursionError:
        raise Unparsable(1, "its YAML aliases refer to themselves") from None


def compose(text: str) -> yaml.Node:
    """YAML or JSON as a tree of nodes, in which aliases are not expanded. Raises `Unparsable`."""
    if from_json := compose_json(text):
        return from_json
    _check_depth(text)
    try:
        root: yaml.Node | None = yaml.compose(str(text), _LOADER)
    except yaml.YAMLError as error:
        mark, problem = getattr(error, "problem_mark", None), getattr(error, "problem", None)
        cause = f": {problem}" if problem and "'" not in problem else ""  # What it quotes of the text may be a secret.
        raise Unparsable(mark.line + 1 if mark else 1, f"it is neither valid YAML nor valid JSON{cause}") from None
    if root is None:
        raise Unparsable(1, "it is empty")
    return root


def scalar_text(document: Text, node: ScalarNode) -> Text:
    """The value of a node of this document, with the place of each of its characters."""
    assert node.start_mark and node.end_mark
    start, end = node.start_mark.index, node.end_mark.index
    if node.style == JSON_STRING:
        return json_string(document, start, end)
    if document.startswith(("&", "!"), start) and (properties := _ANCHOR_AND_TAG.match(document, start, end)):
        start = properties.end()
    if node.style in ("|", ">"):
        written = document.part(document.find("\n", start, end) + 1 or end, end)
    elif node.style == '"':
        written = document.part(start + 1, end - 1).sub(_ESCAPE, lambda escape: _unescaped(escape[0]))
    elif node.style == "'":
        written = document.part(start + 1, end - 1).sub(_DOUBLED_QUOTE, lambda _: "'")
    else:
        written = document.part(start, end)
    return written if written == node.value else written.changed(node.value)  # Indents and folded lines.


@lru_cache(maxsize=1024)
def _unescaped(escape: str) -> str:
    return str(yaml.load(f'"{escape}"', _LOADER))


def _check_depth(text: str) -> None:
    depth = 0
    for mark in _NESTING.findall(text):
        depth = max(0, depth + (-1 if mark in "]}" else 1 if mark in "[{" else _DEEPEST + 1))
        if depth > _DEEPEST:
            raise Unparsable(1, "it is nested too deeply")


class _YamlConverter:
    def __init__(self, document: Text, keeps_tags: bool) -> None:
        self._document = document
        self._keeps_tags = keeps_tags
        self._count = 0

    def convert(self, node: Node) -> Any:
        if not (self._keeps_tags and node.tag.startswith("!")):
            return self._untagged(node)
        tagged = self._mapping_at(node)
        tagged[node.tag] = self._untagged(node)
        return tagged

    def _mapping_at(self, node: Node) -> PlacedMapping:
        mapping = PlacedMapping()
        mapping.place = self._document.span(node.start_mark.index, node.end_mark.index).generated()
        return mapping

    def _untagged(self, node: Node) -> Any:
        self._count += 1
        if self._count > _MOST_VALUES:
            raise Unparsable(1, "it is too large once its YAML aliases are expanded")
        if isinstance(node, ScalarNode):
            if node.tag.endswith(":null") or (node.tag.endswith(":bool") and node.value.lower() in _YAML_WORDS):
                return _YAML_WORDS.get(node.value.lower())
            return scalar_text(self._document, node)
        if not isinstance(node, MappingNode):
            return [self.convert(item) for item in node.value]
        result = self._mapping_at(node)
        for key, child in node.value:
            if key.tag.endswith(":merge"):
                for defaults in entries(self.convert(child)):
                    result.update(defaults | result)
            elif isinstance(key, ScalarNode):
                result[scalar_text(self._document, key)] = self.convert(child)
        return result

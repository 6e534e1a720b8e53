"""YAML or JSON as a tree of nodes. No tag builds an object, and aliases are not expanded."""

import re
from typing import Any

import yaml
from yaml import MappingNode, Node, ScalarNode

from lineage_pipeline.core.model.errors import Unparsable
from lineage_pipeline.core.text.json_tree import compose_json
from lineage_pipeline.sdk.documents.values import Mapping, entries
from lineage_pipeline.sdk.program.text import Place, Text, running_from

_MOST_VALUES = 2_000_000
_YAML_WORDS = {"true": True, "false": False}
_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
# The C parser recurses, and too deep a document would end the process.
_DEEPEST = 200
_NESTING = re.compile(r"[\[\]{}]|^(?:[ ]*[-?][ ]){200}|^[ ]{2000}", re.MULTILINE)


def load_yaml(text: str, file: str) -> Any:
    """Raises `Unparsable`. Numbers and dates stay as they are written."""
    try:
        return _YamlConverter(file).convert(compose(str(text)))
    except RecursionError:
        raise Unparsable(1, "its YAML aliases refer to themselves") from None


def compose(text: str) -> yaml.Node:
    if from_json := compose_json(text):
        return from_json
    _check_depth(text)
    try:
        root: yaml.Node | None = yaml.compose(text, _LOADER)
    except yaml.YAMLError as error:
        mark, problem = getattr(error, "problem_mark", None), getattr(error, "problem", None)
        cause = f": {problem}" if problem and "'" not in problem else ""  # What it quotes of the text may be a secret.
        raise Unparsable(mark.line + 1 if mark else 1, f"it is neither valid YAML nor valid JSON{cause}") from None
    if root is None:
        raise Unparsable(1, "it is empty")
    return root


def _check_depth(text: str) -> None:
    depth = 0
    for mark in _NESTING.findall(text):
        depth = max(0, depth + (-1 if mark in "]}" else 1 if mark in "[{" else _DEEPEST + 1))
        if depth > _DEEPEST:
            raise Unparsable(1, "it is nested too deeply")


class _YamlConverter:
    def __init__(self, file: str) -> None:
        self._file = file
        self._count = 0

    def convert(self, node: Node) -> Any:
        self._count += 1
        if self._count > _MOST_VALUES:
            raise Unparsable(1, "it is too large once its YAML aliases are expanded")
        place = Place(self._file, node.start_mark.line + 1)
        if isinstance(node, ScalarNode):
            if node.tag.endswith(":null") or (node.tag.endswith(":bool") and node.value.lower() in _YAML_WORDS):
                return _YAML_WORDS.get(node.value.lower())
            is_block = node.style in ("|", ">")
            return running_from(node.value, Place(self._file, place.line + 1)) if is_block else Text(node.value, place)
        if not isinstance(node, MappingNode):
            return [self.convert(item) for item in node.value]
        result = Mapping()
        result.place = place
        for key, child in node.value:
            if key.tag.endswith(":merge"):
                for defaults in entries(self.convert(child)):
                    result.update(defaults | result)
            elif isinstance(key, ScalarNode):
                result[Text(key.value, Place(self._file, key.start_mark.line + 1))] = self.convert(child)
        return result

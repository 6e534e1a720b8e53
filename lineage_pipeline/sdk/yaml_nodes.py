"""YAML or JSON as a tree of nodes. No tag builds an object, and aliases are not expanded."""

import re

import yaml

from lineage_pipeline.core.model.errors import Unparsable
from lineage_pipeline.core.text.json_tree import compose_json

_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
# The C parser recurses, and too deep a document would end the process.
_DEEPEST = 200
_NESTING = re.compile(r"[\[\]{}]|^(?:[ ]*[-?][ ]){200}|^[ ]{2000}", re.MULTILINE)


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

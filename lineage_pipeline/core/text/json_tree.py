"""Parses JSON into values that know their lines, which the standard library's parser does not report."""

import json
import re
from collections.abc import Callable, Container
from typing import Any

from yaml import MappingNode, Mark, Node, ScalarNode, SequenceNode

from lineage_pipeline.core.model.errors import Unparsable

_TOKEN = re.compile(r'"(?:[^"\\]++|\\.)*+"|[\[\]{}]|[^\s\[\]{},:"]+')
_COLON = re.compile(r"\s*:\s*")
_OPENS_AS_JSON = re.compile(r"\s*[\[{]")
_DECODER = json.JSONDecoder(strict=False)
_YAML_TYPES = {str: "str", bool: "bool", int: "int", float: "float", type(None): "null"}


def parse_json(
    text: str,
    make_scalar: Callable[[Any, str, int], Any],
    make_array: Callable[[list[Any], int], Any],
    make_object: Callable[[list[tuple[Any, Any]], int], Any],
    skipped: Container[str] = (),
) -> Any:
    """Builds each value from its content and its first line; `make_scalar` also gets the value as it is written.

    The values of the `skipped` keys are None. Raises `Unparsable`.
    """
    try:
        json.loads(text, strict=False)
    except (ValueError, RecursionError) as error:
        raise Unparsable(getattr(error, "lineno", 1), "it is not valid JSON") from None
    line, position, end = 1, 0, 0
    open_values: list[tuple[list[Any], int]] = [([], 1)]
    while found := _TOKEN.search(text, end):
        line += text.count("\n", position, found.start())
        (position, end), token = found.span(), found[0]
        if token in ("[", "{"):
            open_values.append(([], line))
        elif token == "]":
            array = make_array(*open_values.pop())
            open_values[-1][0].append(array)
        elif token == "}":
            parts, first_line = open_values.pop()
            open_values[-1][0].append(make_object(list(zip(parts[::2], parts[1::2], strict=True)), first_line))
        else:
            value = _scalar(token)
            open_values[-1][0].append(make_scalar(value, token, line))
            if isinstance(value, str) and value in skipped and (colon := _COLON.match(text, end)):
                open_values[-1][0].append(None)
                _, end = _DECODER.raw_decode(text, colon.end())
    return open_values[0][0][0]


def compose_json(text: str) -> Node | None:
    """A JSON object or array as the nodes that `yaml.compose` gives, for readers that take both. None for other text.

    The YAML parser refuses some valid JSON: escaped emoji, tabs, very long keys.
    """

    def scalar(value: object, written: str, line: int) -> Node:
        content = value if isinstance(value, str) else written
        return ScalarNode(_tag(_YAML_TYPES[type(value)]), content, _mark(line))

    if not _OPENS_AS_JSON.match(text):
        return None
    try:
        root: Node = parse_json(
            text,
            scalar,
            lambda items, line: SequenceNode(_tag("seq"), items, _mark(line)),
            lambda pairs, line: MappingNode(_tag("map"), pairs, _mark(line)),
        )
    except Unparsable:
        return None
    return root


def _scalar(token: str) -> Any:
    if token[0] == '"' and "\\" not in token:
        return token[1:-1]
    value = _DECODER.decode(token)
    # Half of a surrogate pair is valid JSON, but no output could encode it.
    return value.encode("utf-8", "replace").decode() if isinstance(value, str) else value


def _tag(name: str) -> str:
    return f"tag:yaml.org,2002:{name}"


def _mark(line: int) -> Mark:
    return Mark("", 0, line - 1, 0, None, 0)

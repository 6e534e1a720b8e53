"""Parses JSON into values that know where they are written, which the standard library's parser does not report."""

import json
import re
from bisect import bisect_right
from collections.abc import Callable, Container
from typing import Any

from yaml import MappingNode, Mark, Node, ScalarNode, SequenceNode

from lineage_pipeline.core.model.errors import Unparsable
from lineage_pipeline.core.text.source_text import line_starts

# The `style` of a node that is a string of JSON, beside YAML's own styles.
JSON_STRING = "json"

_TOKEN = re.compile(r'"(?:[^"\\]++|\\.)*+"|[\[\]{}]|[^\s\[\]{},:"]+')
_COLON = re.compile(r"\s*:\s*")
_OPENS_AS_JSON = re.compile(r"\s*[\[{]")
_DECODER = json.JSONDecoder(strict=False)
_YAML_TYPES = {str: "str", bool: "bool", int: "int", float: "float", type(None): "null"}


def parse_json(
    text: str,
    make_scalar: Callable[[Any, int, int], Any],
    make_array: Callable[[list[Any], int, int], Any],
    make_object: Callable[[list[tuple[Any, Any]], int, int], Any],
    skipped: Container[str] = (),
) -> Any:
    """Builds each value from its content and the offsets at which it starts and ends.

    The values of the `skipped` keys are None. Raises `Unparsable`.
    """
    try:
        json.loads(text, strict=False)
    except (ValueError, RecursionError) as error:
        raise Unparsable(getattr(error, "lineno", 1), "it is not valid JSON") from None
    end = 0
    open_values: list[tuple[list[Any], int]] = [([], 0)]
    while found := _TOKEN.search(text, end):
        (start, end), token = found.span(), found[0]
        if token in ("[", "{"):
            open_values.append(([], start))
        elif token == "]":
            array = make_array(*open_values.pop(), end)
            open_values[-1][0].append(array)
        elif token == "}":
            parts, start = open_values.pop()
            open_values[-1][0].append(make_object(list(zip(parts[::2], parts[1::2], strict=True)), start, end))
        else:
            value = json_scalar(token)
            open_values[-1][0].append(make_scalar(value, start, end))
            if isinstance(value, str) and value in skipped and (colon := _COLON.match(text, end)):
                open_values[-1][0].append(None)
                _, end = _DECODER.raw_decode(text, colon.end())
    return open_values[0][0][0]


def compose_json(text: str) -> Node | None:
    """A JSON object or array as the nodes that `yaml.compose` gives, for readers that take both. None for other text.

    The YAML parser refuses some valid JSON: escaped emoji, tabs, very long keys.
    """

    if not _OPENS_AS_JSON.match(text):
        return None
    starts = line_starts(text)

    def mark(offset: int) -> Mark:
        row = bisect_right(starts, offset) - 1
        return Mark("", offset, row, offset - starts[row], None, 0)

    def scalar(value: object, start: int, end: int) -> Node:
        content, style = (value, JSON_STRING) if isinstance(value, str) else (text[start:end], None)
        return ScalarNode(_tag(_YAML_TYPES[type(value)]), content, mark(start), mark(end), style)

    try:
        root: Node = parse_json(
            text,
            scalar,
            lambda items, start, end: SequenceNode(_tag("seq"), items, mark(start), mark(end)),
            lambda pairs, start, end: MappingNode(_tag("map"), pairs, mark(start), mark(end)),
        )
    except Unparsable:
        return None
    return root


def json_scalar(token: str) -> Any:
    if token[0] == '"' and "\\" not in token:
        return token[1:-1]
    value = _DECODER.decode(token)
    # Half of a surrogate pair is valid JSON, but no output could encode it.
    return value.encode("utf-8", "replace").decode() if isinstance(value, str) else value


def _tag(name: str) -> str:
    return f"tag:yaml.org,2002:{name}"

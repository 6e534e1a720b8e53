"""YAML and JSON as plain values whose strings and mappings know their lines."""

from collections.abc import Container, Iterable
from typing import Any

from yaml import MappingNode, Node, ScalarNode

from lineage_pipeline.core.model.errors import Unparsable
from lineage_pipeline.core.text.json_tree import parse_json
from lineage_pipeline.sdk.program.text import Place, Text, running_from
from lineage_pipeline.sdk.yaml_nodes import compose

_MOST_VALUES = 2_000_000
_NO_PLACE = Place("", 1)
_YAML_WORDS = {"true": True, "false": False}


class Mapping(dict[str, Any]):
    place = _NO_PLACE


def load_json(text: str, file: str, skipped: Container[str] = ()) -> Any:
    """Raises `Unparsable`. The values of the `skipped` keys are None."""

    def scalar(value: object, _: str, line: int) -> object:
        return Text(value, Place(file, line)) if isinstance(value, str) else value

    def mapping(pairs: list[tuple[str, Any]], line: int) -> Mapping:
        result = Mapping(pairs)
        result.place = Place(file, line)
        return result

    return parse_json(text, scalar, lambda items, _: items, mapping, skipped)


def load_yaml(text: str, file: str) -> Any:
    """Raises `Unparsable`. Numbers and dates stay as they are written."""
    try:
        return _YamlConverter(file).convert(compose(str(text)))
    except RecursionError:
        raise Unparsable(1, "its YAML aliases refer to themselves") from None


def key_path(keys: Iterable[object]) -> str:
    """What a setting is called: `steps.0.sql`. It names the job of a setting that is SQL."""
    return ".".join(str(key) for key in keys if key != "")


def dig(value: object, *keys: str) -> Any:
    """None where a key is missing, or a value on the way is no mapping."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def section(value: object, *keys: str) -> Mapping:
    return found if isinstance(found := dig(value, *keys), Mapping) else Mapping()


def entries(value: object, *keys: str) -> list[Mapping]:
    """The mappings in the list at those keys."""
    return [item for item in listed(dig(value, *keys)) if isinstance(item, Mapping)]


def texts(value: object, *keys: str) -> list[Text]:
    return [item for item in listed(dig(value, *keys)) if isinstance(item, Text)]


def text_at(value: object, *keys: str) -> Text:
    """Empty where there is none."""
    return found if isinstance(found := dig(value, *keys), Text) else Text("", getattr(value, "place", _NO_PLACE))


def listed(value: object) -> list[Any]:
    return list(value) if isinstance(value, list) else [] if value is None else [value]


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

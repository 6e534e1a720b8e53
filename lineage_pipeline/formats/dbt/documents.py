"""dbt's YAML as plain values, without secrets and data, and bounded."""

from typing import Any

from yaml import MappingNode, Node, ScalarNode

from lineage_pipeline.compiler.sql.dialects import dialect_named
from lineage_pipeline.compiler.sql.literals.templates import template_without_data
from lineage_pipeline.core.model.errors import Unparsable
from lineage_pipeline.core.redaction import MASK, mask
from lineage_pipeline.sdk.documents.yaml import compose

_MOST_VALUES = 2_000_000
_WITHOUT_LINEAGE = frozenset({"tests", "data_tests", "unit_tests", "column_types", "persist_docs"})
_HOLDS_SQL = ("hook", "on-run-start", "on-run-end", "sql_header")


class Mapping(dict[str, Any]):
    line = 1


def load(text: str) -> Mapping:
    """A document that is empty or no mapping says nothing."""
    if not any(line.strip() and not line.lstrip().startswith("#") for line in text.split("\n")):
        return Mapping()
    try:
        value = _Converter().convert(compose(text))
    except RecursionError:
        raise Unparsable(1, "its YAML aliases refer to themselves") from None
    return value if isinstance(value, Mapping) else Mapping()


def mapping(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def listed(value: object) -> list[Any]:
    return list(value) if isinstance(value, list | tuple) else [] if value is None else [value]


def named(value: object) -> list[Mapping]:
    """The entries of a list that have a name."""
    return [item for item in listed(value) if isinstance(item, dict) and item.get("name") is not None]  # type: ignore[misc]


class _Converter:
    def __init__(self) -> None:
        self._count = 0

    def convert(self, node: Node) -> Any:
        self._count += 1
        if self._count > _MOST_VALUES:
            raise Unparsable(1, "it is too large once its YAML aliases are expanded")
        if isinstance(node, ScalarNode):
            return _scalar(node)
        return self._mapping(node) if isinstance(node, MappingNode) else [self.convert(item) for item in node.value]

    def _mapping(self, node: MappingNode) -> Mapping:
        result = Mapping()
        result.line = node.start_mark.line + 1
        for key, child in node.value:
            if not isinstance(key, ScalarNode) or key.value.lstrip("+") in _WITHOUT_LINEAGE:
                continue
            value = self.convert(child)
            if key.value.endswith(_HOLDS_SQL):
                value = _without_data(value)
            if key.tag.endswith(":merge"):
                for defaults in listed(value):
                    result.update(mapping(defaults) | result)
            else:
                result[key.value] = MASK if _is_secret(key.value, value) else value
        return result


def _without_data(hooks: Any) -> Any:
    if isinstance(hooks, dict):
        return {key: _without_data(value) for key, value in hooks.items()}
    if isinstance(hooks, list):
        return [_without_data(hook) for hook in hooks]
    return template_without_data(hooks, dialect_named(None)) if isinstance(hooks, str) else hooks


def _is_secret(key: str, value: object) -> bool:
    """A value that only its key gives away."""
    if key in ("name", "description") or not isinstance(value, str | int) or isinstance(value, bool):
        return False
    pair = f'{key}: "{value}"'
    return "{{" not in pair and mask(pair) != pair


def _scalar(node: ScalarNode) -> Any:
    kind, text = node.tag.rpartition(":")[2], node.value
    if kind == "null":
        return None
    if kind == "bool":
        return text.lower() in ("true", "yes", "on")
    if kind == "int" and text.removeprefix("-").isdecimal() and len(text) < 19:
        return int(text)
    if kind == "float" and text.replace(".", "", 1).removeprefix("-").isdecimal():
        return float(text)
    return mask(text)

"""The model's fields that a piece of a report's JSON refers to, in either layout."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from lineage_pipeline.sdk.documents import Mapping, dig, entries, text_at
from lineage_pipeline.sdk.program.text import Place


class Field(NamedTuple):
    """For a level of a hierarchy, `name` is the level's."""

    table: str
    name: str
    place: Place
    hierarchy: str = ""
    is_aggregated: bool = False


def fields_in(value: Any, aliases: dict[str, str] | None = None, is_aggregated: bool = False) -> Iterator[Field]:
    """A query names its tables under `From`, and its fields refer to them by alias."""
    aliases = aliases or {}
    if isinstance(value, list):
        for item in value:
            yield from fields_in(item, aliases, is_aggregated)
    elif isinstance(value, Mapping):
        aliases = aliases | {text_at(entry, "Name"): text_at(entry, "Entity") for entry in entries(value, "From")}
        for key, inner in value.items():
            if field := _field(key, inner, aliases):
                yield field._replace(is_aggregated=is_aggregated)
            else:
                yield from fields_in(inner, aliases, is_aggregated or key == "Aggregation")


def _field(key: str, value: Any, aliases: dict[str, str]) -> Field | None:
    def table(owner: Any) -> str:
        source = dig(owner, "Expression", "SourceRef")
        return str(text_at(source, "Entity") or aliases.get(text_at(source, "Source"), ""))

    if key in ("Column", "Measure", "PropertyVariationSource") and table(value):
        return Field(table(value), str(text_at(value, "Property")), text_at(value, "Property").place)
    if key == "HierarchyLevel" and table(hierarchy := dig(value, "Expression", "Hierarchy")):
        level = text_at(value, "Level")
        return Field(table(hierarchy), str(level), level.place, str(text_at(hierarchy, "Hierarchy")))
    return None

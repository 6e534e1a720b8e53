"""JSON as plain values whose strings and mappings know their places."""

from collections.abc import Container
from typing import Any

from lineage_pipeline.core.text.json_tree import parse_json
from lineage_pipeline.sdk.documents.values import Mapping
from lineage_pipeline.sdk.program.text import Place, Text


def load_json(text: str, file: str, skipped: Container[str] = ()) -> Any:
    """Raises `Unparsable`. The values of the `skipped` keys are None."""

    def scalar(value: object, _: str, line: int) -> object:
        return Text(value, Place(file, line)) if isinstance(value, str) else value

    def mapping(pairs: list[tuple[str, Any]], line: int) -> Mapping:
        result = Mapping(pairs)
        result.place = Place(file, line)
        return result

    return parse_json(text, scalar, lambda items, _: items, mapping, skipped)

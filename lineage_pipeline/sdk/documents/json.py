"""JSON as plain values whose strings and mappings know their places."""

import re
from collections.abc import Container
from functools import lru_cache
from typing import Any

from lineage_pipeline.core.text.json_tree import json_scalar, parse_json
from lineage_pipeline.sdk.documents.values import Mapping, as_document
from lineage_pipeline.sdk.program.text import Text

# A character beyond the first 65,536 is written as two escapes.
_ESCAPE = re.compile(r"\\u[dD][89abAB]\w\w\\u[dD][c-fC-F]\w\w|\\u\w{4}|\\.")


def load_json(text: str, file: str, skipped: Container[str] = ()) -> Any:
    """Raises `Unparsable`. The values of the `skipped` keys are None."""
    document = as_document(text, file)

    def scalar(value: object, start: int, end: int) -> object:
        return json_string(document, start, end) if isinstance(value, str) else value

    def mapping(pairs: list[tuple[str, Any]], start: int, end: int) -> Mapping:
        result = Mapping(pairs)
        result.place = document.span(start, end).generated()
        return result

    return parse_json(text, scalar, lambda items, start, end: items, mapping, skipped)


def json_string(document: Text, start: int, end: int) -> Text:
    """The value of the string that is written, with its quotes, between these offsets."""
    written = document.part(start + 1, end - 1)
    return written.sub(_ESCAPE, lambda escape: _unescaped(escape[0])) if "\\" in written else written


@lru_cache(maxsize=1024)
def _unescaped(escape: str) -> str:
    return str(json_scalar(f'"{escape}"'))

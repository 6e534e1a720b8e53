"""Fills in the parameters by which Spark's SQL names its tables."""

import re
from collections.abc import Callable, Iterator

from lineage_pipeline.formats.code.python.values import Value
from lineage_pipeline.sdk.text import FORMATTED, Text, joined

_TEXTUAL = re.compile(r"\$\{([\w.]+)\}|\$([A-Za-z_]\w*)")
# Anywhere else, `:name` is a value.
_IDENTIFIER = re.compile(r"\bidentifier\s*\((?:[^()]|\([^()]*\))*\)", re.IGNORECASE)
_MARKER = re.compile(r"'[^']*'|(?<!:):([A-Za-z_]\w*)")


def with_names(sql: Text, marker_value: Callable[[str], Value], variable_value: Callable[[str], Value]) -> Text:
    """The markers of `IDENTIFIER(:catalog || '.orders')` and variables such as `${catalog}`, where they are strings."""

    def replacements() -> Iterator[tuple[int, int, Text]]:
        for found in _TEXTUAL.finditer(sql):
            if isinstance(value := variable_value(found[1] or found[2]), Text):
                yield *found.span(), value
        for call in _IDENTIFIER.finditer(sql):
            for found in _MARKER.finditer(sql, *call.span()):
                if found[1] and isinstance(value := marker_value(found[1]), Text):
                    quote = Text("'", sql.span(*found.span()))
                    yield *found.span(), joined([quote, value.at(quote.place), quote])

    known = sorted(replacements(), key=lambda replacement: replacement[0])
    return sql.substituted(known, FORMATTED) if known else sql

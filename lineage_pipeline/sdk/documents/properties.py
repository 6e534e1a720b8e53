"""Java's `.properties` files."""

import re
from collections.abc import Iterator

from lineage_pipeline.sdk.text import Text

_PROPERTY = re.compile(r"^[ \t]*(?P<key>[^\s#!=:]+)[ \t]*[=:][ \t]*(?P<value>(?:.*\\\n)*.*)", re.MULTILINE)
_CONTINUATION = re.compile(r"\\\n[ \t]*|\\(?=[:=])")


def load_properties(text: Text) -> Iterator[tuple[Text, Text]]:
    """Each key with its value, in order."""
    for found in _PROPERTY.finditer(text):
        yield text.group(found, "key"), text.group(found, "value").sub(_CONTINUATION, lambda _: "").stripped()

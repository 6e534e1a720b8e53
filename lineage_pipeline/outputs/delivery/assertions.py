"""Lists the facts that an event asserts, so that we can tell whether a later event removes any of them."""

import zlib
from collections.abc import Iterator

from lineage_pipeline.outputs.delivery.profiles.columns import UNKNOWN_TYPE
from lineage_pipeline.outputs.openlineage.spec import Json

# These tell the items of a list apart: datasets, fields, owners, tags and transformations.
_IDENTIFYING = ("namespace", "name", "field", "key", "subtype")


def assertions(event: Json) -> set[int]:
    """A checksum for each input, output, facet, column and edge. A value that merely changes keeps its checksum."""
    return {zlib.crc32(path.encode()) for path in _paths(event, "")}


def _paths(value: object, path: str) -> Iterator[str]:
    if isinstance(value, dict):
        yield path
        for key, inner in value.items():
            # A link to the commit comes and goes with the state of the work tree.
            if key not in _IDENTIFYING and key != "sourceCodeLocation" and not key.startswith("_"):
                yield from _paths(inner, f"{path}/{key}")
    elif isinstance(value, list):
        for item in value:
            identity = [item.get(key) for key in _IDENTIFYING] if isinstance(item, dict) else item
            yield from _paths(item, f"{path}/{identity}")
    elif value != UNKNOWN_TYPE:
        yield path

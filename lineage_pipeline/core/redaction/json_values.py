"""Masks the secrets in JSON data."""

from typing import Any

from lineage_pipeline.core.redaction.names import Naming, classify
from lineage_pipeline.core.redaction.scan import mask
from lineage_pipeline.core.redaction.secret import MASK


def masked(value: Any) -> Any:
    """Each key and string by itself, so that JSON's escapes hide none. A key such as `password` masks its value."""
    if isinstance(value, dict):
        return {
            masked(str(key)): MASK if isinstance(item, str) and classify(str(key)) is Naming.SECRET else masked(item)
            for key, item in value.items()
        }
    if isinstance(value, list | tuple):
        return [masked(item) for item in value]
    return mask(value.encode(errors="replace").decode()) if isinstance(value, str) else value

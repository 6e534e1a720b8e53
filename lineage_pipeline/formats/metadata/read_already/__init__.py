"""Loads the facts of a service's object that was read when it was fetched, and stored in place of its code."""

import msgspec

from lineage_pipeline.sdk.context import Context
from lineage_pipeline.sdk.plans import FileFacts


def read(text: str, context: Context) -> FileFacts:
    return msgspec.json.decode(text, type=FileFacts)

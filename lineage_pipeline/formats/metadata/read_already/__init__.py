"""A service's code that was read as it was fetched. The sweep has put its facts in its place."""

import msgspec

from lineage_pipeline.core.plan.facts import FileFacts
from lineage_pipeline.sdk.context import Context


def read(text: str, context: Context) -> FileFacts:
    return msgspec.json.decode(text, type=FileFacts)

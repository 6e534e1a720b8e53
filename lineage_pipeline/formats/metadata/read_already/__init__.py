"""A service's code that was read as it was fetched. The sweep has put its facts in its place."""

import msgspec

from lineage_pipeline.core.model.settings import ReadOptions
from lineage_pipeline.core.plan.facts import FileFacts


def extract(text: str, options: ReadOptions) -> FileFacts:
    return msgspec.json.decode(text, type=FileFacts)

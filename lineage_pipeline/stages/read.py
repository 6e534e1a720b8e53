"""Extraction's task in a worker: one file in, its facts out."""

import hashlib

import msgspec
from msgspec import Struct

from lineage_pipeline.config.decoding import decode
from lineage_pipeline.formats.registry import FORMATS
from lineage_pipeline.model.settings import ReadOptions
from lineage_pipeline.sources.folder.files import open_regular
from lineage_pipeline.stages.probe import Content
from lineage_pipeline.store.keys import cache_key
from lineage_pipeline.workers.pool import Ask

# The result for a file that is no longer the one that was hashed.
CHANGED = b""


class ReadRequest(Struct, frozen=True, array_like=True):
    location: bytes
    content: Content
    options: ReadOptions

    @property
    def key(self) -> str:
        """It holds no path, so a renamed or copied file is not read again."""
        options = msgspec.json.encode(self.options, order="sorted")
        return cache_key("facts", self.content.sha256, self.content.format, options)


def read(request: bytes, _: Ask) -> bytes:
    asked = msgspec.json.decode(request, type=ReadRequest)
    try:
        with open_regular(asked.location) as file:
            data = file.read(asked.content.size + 1)
    except OSError:
        return CHANGED
    if hashlib.sha256(data).hexdigest() != asked.content.sha256:
        return CHANGED
    return msgspec.json.encode(FORMATS[asked.content.format].extract(decode(data), asked.options))

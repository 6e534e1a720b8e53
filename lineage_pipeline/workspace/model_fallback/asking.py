"""Sends a file to the language model during a sweep, and stores the checked answer in place of its text."""

import hashlib

import msgspec

from lineage_pipeline.core.model.errors import SourceError, Throttled
from lineage_pipeline.core.model.gaps import GapCode
from lineage_pipeline.core.model.unread import Unread
from lineage_pipeline.core.text.decoding import decode, is_binary
from lineage_pipeline.formats.registry import BY_MODEL
from lineage_pipeline.sources.folder.files import unreadable
from lineage_pipeline.sources.folder.origin import blob_id
from lineage_pipeline.sources.locations import open_object
from lineage_pipeline.sources.source import too_large
from lineage_pipeline.stages.sweep.probe import Content
from lineage_pipeline.workspace.model_fallback.fallback import Fallback


def ask_about(location: bytes, encoding: str | None, max_bytes: int, fallback: Fallback) -> Content | Unread:
    """The checked answers are kept in the place of the file's text."""
    try:
        with open_object(location) as file:
            data = file.read(max_bytes + 1)
    except OSError as error:
        return unreadable(error)
    if len(data) > max_bytes:
        return too_large(len(data), max_bytes)
    if is_binary(data, encoding):
        return Unread("a binary file that no format reads", GapCode.LANGUAGE_UNSUPPORTED)
    try:
        answers = msgspec.json.encode(fallback.read(decode(data, encoding)))
    except Throttled:
        raise
    except SourceError as error:
        return Unread(f"the model could not be asked: {error}", GapCode.MODEL_FAILED)
    return Content(BY_MODEL, len(answers), hashlib.sha256(answers).hexdigest(), blob_id(data), text=answers.decode())

"""Keeps the places of strings while a task or a setting waits in the cache as JSON."""

from typing import Any, TypeVar

import msgspec
from msgspec import Struct

from lineage_pipeline.sdk.source_text import Runs, SourceText

T = TypeVar("T")

# No YAML key holds this character.
_TEXT = "\0"
_ENCODED_TEXT = msgspec.json.encode(_TEXT)


def encode(value: object, *, own_places: bool) -> bytes:
    """Places move with each line that is added above them, and what depends on them is then linked again.

    So without `own_places`, only the strings that are meant for other files keep theirs: those that name their file.
    """
    return msgspec.json.encode(value, enc_hook=_with_places if own_places else _with_shared_places)


def decode(encoded: bytes, kind: type[T]) -> T:
    """Strings get their places back in the fields of type `Any`, and in the lists and dicts inside those."""
    value = msgspec.json.decode(encoded, type=kind)
    restored: T = _restored(value) if _ENCODED_TEXT in encoded else value
    return restored


def _with_places(text: object) -> object:
    return {_TEXT: (str(text), text.runs)} if isinstance(text, SourceText) else str(text)


def _with_shared_places(text: object) -> object:
    return _with_places(text) if isinstance(text, SourceText) and text.runs[0][1].file else str(text)


def _restored(value: Any) -> Any:
    if isinstance(value, dict):
        if _TEXT in value:
            return SourceText(*msgspec.convert(value[_TEXT], tuple[str, Runs]))
        return {key: _restored(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return type(value)(map(_restored, value))
    if isinstance(value, Struct):
        return type(value)(*map(_restored, msgspec.structs.astuple(value)))
    return value

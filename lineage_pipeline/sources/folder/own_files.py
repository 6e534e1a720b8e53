"""Leaves our own outputs and state out of a listing, so that a second scan gives the same result as the first."""

import os

import msgspec

from lineage_pipeline.core.config.environment import MEGABYTE
from lineage_pipeline.core.state.layout import FILE_PREFIX
from lineage_pipeline.sources.folder.files import open_regular

_OUTPUT_MARKER = ".lineage-output"
_WORKING_FILES = (FILE_PREFIX, ".lineage-")

Entries = dict[str, os.DirEntry[bytes]]


class _Marker(msgspec.Struct):
    files: frozenset[str]


def without_own_files(folder: str, entries: Entries) -> Entries:
    """Goes by file, not by folder, since output may have been written next to somebody's code."""
    ours = _published(entries[_OUTPUT_MARKER].path) if _OUTPUT_MARKER in entries else frozenset()
    if f"/{folder}".endswith("/.lineage/"):
        ours |= {"state"}
    return {name: entry for name, entry in entries.items() if name not in ours and not name.startswith(_WORKING_FILES)}


def _published(marker: bytes) -> frozenset[str]:
    try:
        with open_regular(marker) as file:
            return msgspec.json.decode(file.read(MEGABYTE), type=_Marker).files
    except (OSError, ValueError):
        return frozenset()

"""Decides what to do with files that .gitignore matches: dbt may still read them, and they may be real code."""

import os
from collections.abc import Container, Iterator, Mapping
from contextlib import suppress

from lineage_pipeline.core.config.environment import MEGABYTE
from lineage_pipeline.core.model.gaps import GapCode
from lineage_pipeline.core.model.unread import Unread
from lineage_pipeline.core.text.decoding import decode, printable_name
from lineage_pipeline.formats.claims import is_code
from lineage_pipeline.formats.registry import FORMATS
from lineage_pipeline.sources.folder.files import open_regular
from lineage_pipeline.sources.folder.installed import NOT_SOURCE, is_environment

IGNORED = Unread("ignored by .gitignore")
_DBT_SUFFIXES = tuple(FORMATS["dbt"].suffixes.split())


def dbt_folders(project_files: Mapping[str, bytes]) -> tuple[str, ...]:
    """The folders that these dbt projects build from, each with a closing slash."""
    from lineage_pipeline.formats.dbt.layout import built_folders  # Loads the dbt reader, which few listings need.

    folders: list[str] = []
    for path, location in project_files.items():
        with suppress(OSError), open_regular(location) as file:  # The project file's own gap says so.
            folders += built_folders(path, decode(file.read(MEGABYTE)))
    return tuple(f"{folder}/".removeprefix("/") for folder in folders)


def is_read_by_dbt(path: str, folders: tuple[str, ...]) -> bool:
    """dbt knows nothing of .gitignore. A folder's path ends in a slash."""
    if path.endswith("/"):
        return path.startswith(folders) or any(folder.startswith(path) for folder in folders)
    return path.startswith(folders) and path.lower().endswith(_DBT_SUFFIXES)


def ignored_in_export(path: str, entry: os.DirEntry[bytes], listed: Container[tuple[str, int]]) -> Unread:
    """Without Git, ignored code may well be tracked code. A build's copy has the name and size of a `listed` file."""
    for file_path, file in _files(path, entry):
        with suppress(OSError):
            if is_code(file_path) and (printable_name(file.name), file.stat().st_size) not in listed:
                what = "it is code" if file is entry else f"it holds code, such as {file_path}"
                reason = f"ignored by .gitignore, but {what}, and Git cannot be asked whether that is tracked"
                return Unread(reason, GapCode.FILE_IGNORED)
    return IGNORED


def _files(path: str, top: os.DirEntry[bytes]) -> Iterator[tuple[str, os.DirEntry[bytes]]]:
    """In a fixed order, so that a second scan names the same example."""
    pending = [(path.removesuffix("/"), top)]
    while pending:
        path, entry = pending.pop()
        if entry.is_file(follow_symlinks=False):
            yield path, entry
        elif entry.is_dir(follow_symlinks=False):
            with suppress(OSError):
                entries = {printable_name(child.name): child for child in os.scandir(entry.path)}
                names = () if is_environment(entries) else sorted(entries.keys() - NOT_SOURCE.keys(), reverse=True)
                pending += ((f"{path}/{name}", entries[name]) for name in names)

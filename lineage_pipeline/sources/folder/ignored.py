"""Decides what to do with files that .gitignore matches: a tool may still read them, and they may be real code."""

import os
from collections.abc import Container, Iterable, Iterator
from contextlib import suppress

from lineage_pipeline.core.config.environment import MEGABYTE
from lineage_pipeline.core.model.gaps import GapCode
from lineage_pipeline.core.model.unread import Unread
from lineage_pipeline.core.text.decoding import decode, printable_name
from lineage_pipeline.formats.claims import is_code
from lineage_pipeline.formats.registry import source_folders
from lineage_pipeline.sdk.manifest import ProjectFile
from lineage_pipeline.sources.folder.files import open_regular
from lineage_pipeline.sources.folder.installed import NOT_SOURCE, is_environment

IGNORED = Unread("ignored by .gitignore")


class SourceFolders:
    """The folders that projects say their code is in. A tool such as dbt reads them whatever .gitignore says."""

    def __init__(self, projects: Iterable[tuple[ProjectFile, str, bytes]]) -> None:
        """Takes the kind, the path and the location of each project file."""
        self._folders: list[tuple[str, tuple[str, ...]]] = []
        for project, path, location in projects:
            with suppress(OSError), open_regular(location) as file:  # The project file's own gap says so.
                folders = source_folders(project, path, decode(file.read(MEGABYTE)))
                self._folders += ((f"{folder}/".removeprefix("/"), project.suffixes) for folder in folders)

    def hold(self, path: str) -> bool:
        """Whether a tool reads this file, or something in this folder. A folder's path ends in a slash."""
        if path.endswith("/"):
            return any(path.startswith(folder) or folder.startswith(path) for folder, _ in self._folders)
        return any(path.startswith(folder) and path.lower().endswith(suffixes) for folder, suffixes in self._folders)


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

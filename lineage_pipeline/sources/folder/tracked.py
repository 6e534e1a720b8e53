"""Asks Git which files and submodules it tracks, since .gitignore does not apply to those."""

import os
import re
from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from lineage_pipeline.core.config.environment import MEGABYTE
from lineage_pipeline.core.text.decoding import printable_name
from lineage_pipeline.sources.folder.commits import SUBMODULE_MODE, ask_git, committed_files
from lineage_pipeline.sources.folder.files import open_regular
from lineage_pipeline.sources.folder.repository import Repository

if TYPE_CHECKING:
    from git import Repo

_SUBMODULE_PATH = re.compile(rb'^[ \t]*path[ \t]*=[ \t]*"?([^"\r\n]*?)/?"?[ \t\r]*$', re.MULTILINE)


class TrackedPaths(NamedTuple):
    """The tracked paths, relative to the scanned folder. Folders and submodules end in a slash."""

    paths: frozenset[str] = frozenset()
    submodules: frozenset[str] = frozenset()


class Tracked:
    """Runs Git for the tracked paths on first use. `folder` is the repository's path within the scanned folder."""

    def __init__(self, repository: Repository | None, folder: str = "") -> None:
        self._repository = repository
        self._folder = folder

    @cached_property
    def known(self) -> TrackedPaths | None:
        """None where there is no repository, Git is not installed, or it refuses the repository."""
        return ask_git(self._repository, self._read) if self._repository else None

    def _read(self, repo: "Repo") -> TrackedPaths:
        paths, submodules = set[str](), set[str]()
        for name, mode in _entries(repo, self._repository.prefix if self._repository else ""):
            path = self._folder + printable_name(name)
            if mode == SUBMODULE_MODE:
                submodules.add(path := f"{path}/")
            while path and path not in paths:
                paths.add(path)
                path = path[: path.rstrip("/").rfind("/") + 1]
        return TrackedPaths(frozenset(paths), frozenset(submodules))


def declared_submodules(folder: bytes) -> list[bytes]:
    """The paths in a folder's .gitmodules, which an export keeps."""
    try:
        with open_regular(os.path.join(folder, b".gitmodules")) as file:
            paths = _SUBMODULE_PATH.findall(file.read(MEGABYTE))
    except OSError:
        return []
    return [path for path in paths if {b"", b".", b".."}.isdisjoint(path.split(b"/"))]


def _entries(repo: "Repo", prefix: str) -> Iterator[tuple[bytes, str]]:
    """Each path with its mode, from the index; or from HEAD, where files were unpacked beside a copy of `.git`."""
    if not os.path.exists(os.path.join(repo.git_dir, "index")) and repo.head.is_valid():
        yield from ((file.path, file.mode) for file in committed_files(repo, "HEAD", prefix))
        return
    folder = f"{prefix}/" if prefix else ""
    listing: bytes = repo.git.ls_files("--stage", "-z", "--", folder or ".", stdout_as_string=False)
    for entry in filter(None, listing.split(b"\0")):
        details, _, path = entry.partition(b"\t")
        yield path.removeprefix(os.fsencode(folder)), details.split()[0].decode()

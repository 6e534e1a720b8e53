"""Reads the commits of a scanned repository. Git only reads objects, so no hook or filter of the repository runs."""

import configparser
import os
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from lineage_pipeline.sources.folder.repository import Repository

if TYPE_CHECKING:
    from git import Repo

T = TypeVar("T")

LINK_MODE, SUBMODULE_MODE = "120000", "160000"
# A partial clone would fetch a missing object, through whatever command its settings name.
_OFFLINE = {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": "none", "GIT_LITERAL_PATHSPECS": "1"}


class Committed(NamedTuple):
    """A file in a commit. `path` is relative to the scanned folder."""

    path: bytes
    mode: str
    blob: str


def tolerate_missing_git() -> None:
    """Call it before importing GitPython, which else fails where Git is not installed."""
    os.environ.setdefault("GIT_PYTHON_REFRESH", "quiet")


def open_offline(repository: Repository) -> "Repo":
    from git import Repo

    repo = Repo(repository.top, expand_vars=False)
    repo.git.update_environment(**_OFFLINE)
    repo.git.set_persistent_git_options(c="core.fsmonitor=false")
    return repo


def ask_git(repository: Repository, question: Callable[["Repo"], T | None]) -> T | None:
    """A missing Git or a broken repository costs the answer, not the scan."""
    tolerate_missing_git()
    import git

    try:
        with open_offline(repository) as repo:
            return question(repo)
    except (git.GitError, configparser.Error, OSError, ValueError):
        return None


def committed_files(repo: "Repo", commit: str, prefix: str) -> Iterator[Committed]:
    folder = f"{prefix}/" if prefix else ""
    listing: bytes = repo.git.ls_tree("-r", "-z", commit, "--", folder or ".", stdout_as_string=False)
    for entry in filter(None, listing.split(b"\0")):
        details, _, path = entry.partition(b"\t")
        mode, _, blob = details.decode().split()
        yield Committed(path.removeprefix(os.fsencode(folder)), mode, blob)

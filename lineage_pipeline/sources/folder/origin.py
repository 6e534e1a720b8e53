"""Where a folder came from: its Git remote and its commit.

A scanned repository's own settings can name programs, which `git status` and `git diff` would run.
So files are compared with the commit here, by their blob ids, and Git only reads objects.
"""

import hashlib
import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import unquote

from lineage_pipeline.core.text.decoding import printable_name
from lineage_pipeline.sources.folder.commits import ask_git, committed_files
from lineage_pipeline.sources.folder.repository import Repository

if TYPE_CHECKING:
    from git import Repo

_URL = re.compile(r"(?P<scheme>https?|ssh|git)://(?:.*@)?(?P<host>[^/?#@]+)/(?P<path>[^?#]*).*", re.IGNORECASE)
_SCP_ADDRESS = re.compile(r"(?:.*@)?(?P<host>[\w.-]{2,}):(?!//|:)/?(?P<path>[^?#]*)")


def folder_name(root: Path, repository: Repository | None) -> str:
    remote = repository and ask_git(repository, _remote)
    if not repository or not remote:
        return printable_name(os.fsencode(root.name)) or "root"
    path = (public_url(remote) or remote.rpartition("@")[2]).rstrip("/").removesuffix(".git").rstrip("/")
    name = unquote(re.split(r"[/\\:]", path)[-1])
    return f"{name}/{repository.prefix}" if repository.prefix else name


def remote_url(repository: Repository) -> str | None:
    return public_url(ask_git(repository, _remote) or "")


def public_url(remote: str) -> str | None:
    """The remote without user, password or query. None for a path on this machine."""
    if url := _URL.fullmatch(remote):
        return f"{url['scheme'].lower()}://{url['host']}/{url['path']}"
    address = None if "://" in remote else _SCP_ADDRESS.fullmatch(remote)
    return f"ssh://{address['host']}/{address['path']}" if address else None


def blob_id(content: bytes) -> str:
    return hashlib.sha1(b"blob %d\0%s" % (len(content), content), usedforsecurity=False).hexdigest()


def commit_holding(repository: Repository, blob_ids: Mapping[str, str]) -> str | None:
    """HEAD, if it has every one of these files just as it was read. Else its lines may not be the cited ones."""

    def check(repo: "Repo") -> str | None:
        commit: str = repo.git.rev_parse("--verify", "HEAD")
        committed = {printable_name(file.path): file.blob for file in committed_files(repo, commit, repository.prefix)}
        return commit if blob_ids.items() <= committed.items() else None

    return ask_git(repository, check)


def _remote(repo: "Repo") -> str | None:
    settings = repo.config_reader("repository")
    remotes = [section for section in settings.sections() if section.startswith("remote ")]
    remotes.sort(key=lambda section: section != 'remote "origin"')
    return next(filter(None, (str(settings.get_value(section, "url", "")) for section in remotes)), None)

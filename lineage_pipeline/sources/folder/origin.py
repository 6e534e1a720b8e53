"""Where a folder came from: its Git remote and its commit.

A scanned repository's own settings can name programs, which `git status` and `git diff` would run.
So files are compared with the commit here, by their blob ids, and Git only reads objects.
"""

import configparser
import hashlib
import os
import re
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import unquote

from lineage_pipeline.config.decoding import printable_name
from lineage_pipeline.sources.folder.repository import Repository

if TYPE_CHECKING:
    from git import Repo

# A partial clone would fetch a missing object, through whatever command its settings name.
OFFLINE = {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": "none", "GIT_LITERAL_PATHSPECS": "1"}
_URL = re.compile(r"(?P<scheme>https?|ssh|git)://(?:.*@)?(?P<host>[^/?#@]+)/(?P<path>[^?#]*).*", re.IGNORECASE)
_SCP_ADDRESS = re.compile(r"(?:.*@)?(?P<host>[\w.-]{2,}):(?!//|:)/?(?P<path>[^?#]*)")


def folder_name(root: Path, repository: Repository | None) -> str:
    remote = repository and _ask(repository, _remote)
    if not repository or not remote:
        return printable_name(os.fsencode(root.name)) or "root"
    path = (public_url(remote) or remote.rpartition("@")[2]).rstrip("/").removesuffix(".git").rstrip("/")
    name = unquote(re.split(r"[/\\:]", path)[-1])
    return f"{name}/{repository.prefix}" if repository.prefix else name


def remote_url(repository: Repository) -> str | None:
    return public_url(_ask(repository, _remote) or "")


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
    prefix = f"{repository.prefix}/" if repository.prefix else ""

    def check(repo: "Repo") -> str | None:
        repo.git.update_environment(**OFFLINE)
        repo.git.set_persistent_git_options(c="core.fsmonitor=false")
        commit: str = repo.git.rev_parse("--verify", "HEAD")
        listing: bytes = repo.git.ls_tree("-r", "-z", commit, "--", prefix or ".", stdout_as_string=False)
        entries = (printable_name(entry).partition("\t") for entry in listing.split(b"\0"))
        committed = {path.removeprefix(prefix): details.rpartition(" ")[2] for details, _, path in entries}
        return commit if blob_ids.items() <= committed.items() else None

    return _ask(repository, check)


def _remote(repo: "Repo") -> str | None:
    settings = repo.config_reader("repository")
    remotes = [section for section in settings.sections() if section.startswith("remote ")]
    remotes.sort(key=lambda section: section != 'remote "origin"')
    return next(filter(None, (str(settings.get_value(section, "url", "")) for section in remotes)), None)


def _ask(repository: Repository, question: Callable[["Repo"], str | None]) -> str | None:
    """A missing Git or a broken repository costs the answer, not the scan."""
    os.environ.setdefault("GIT_PYTHON_REFRESH", "quiet")  # Else the import fails where Git is not installed.
    import git

    try:
        return question(git.Repo(repository.top, expand_vars=False))
    except (git.GitError, configparser.Error, OSError, ValueError):
        return None

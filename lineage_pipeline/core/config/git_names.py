"""Validates Git remotes and branch names, so that Git cannot mistake one for an option or a command to run."""

import re

_URL = re.compile(r"(?:https?|ssh|git|file)://(?:(?P<user>[^/@]*)@)?(?P<host>[\w.:\[\]-]*)(?P<path>/[^?#]*)", re.I)
_SCP_ADDRESS = re.compile(r"(?:(?P<user>\w[\w.-]*)@)?(?P<host>\w[\w.-]+):(?![:-]|//)(?P<path>[^@]+)")
_BAD_BRANCH = re.compile(r"^[-/]|[\x00-\x20\x7f~^:?*\[\\]|\.\.|@\{|//|(?:^|/)\.|(?:\.lock|/|\.)$|^@?$")


def is_remote(location: str) -> bool:
    return _parsed(location) is not None


def checked_url(url: str) -> str:
    """A URL or a path. The error never quotes it, since it may hold a password."""
    found = _parsed(url)
    if not url.isprintable() or url.startswith("-") or (":" in url if found is None else found["host"][:1] == "-"):
        raise ValueError("must be an https, ssh, git or file URL, `user@host:path`, or a path")
    user = (found and found["user"]) or ""
    if ":" in user or user.startswith("-") or (user and url.lower().startswith("http")):
        raise ValueError("must hold no login; name a `connection` that has `token_env`")
    return url


def checked_branch(branch: str) -> str:
    if _BAD_BRANCH.search(branch):
        raise ValueError("is not a branch's name")
    return branch


def same_repository(url: str) -> str:
    """Equal for the spellings of one remote."""
    host, path = (found["host"].lower(), found["path"]) if (found := _parsed(url)) else ("", url)
    return f"{host}/{path.strip('/').removesuffix('.git')}"


def _parsed(url: str) -> re.Match[str] | None:
    return _URL.fullmatch(url) or _SCP_ADDRESS.fullmatch(url)

"""Runs Git commands against a remote. Credentials are passed in the environment, never as arguments."""

import base64
import os
import re
import shlex
import signal
import subprocess
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from lineage_pipeline.core.config.sources import GitLogin, GitRemote
from lineage_pipeline.core.model.errors import SettingsError, SourceError, Throttled
from lineage_pipeline.core.redaction import mask

_TIMEOUT_S, _LISTING_TIMEOUT_S = 1800, 60
_UNATTENDED = {
    "GIT_ALLOW_PROTOCOL": "https:http:ssh:git:file",
    "GIT_TERMINAL_PROMPT": "0",
    "GIT_HTTP_LOW_SPEED_LIMIT": "1",
    "GIT_HTTP_LOW_SPEED_TIME": "60",
    "LANGUAGE": "C",
    "LC_ALL": "C",
}
# What SSH or the host says comes first, and Git then adds only that it could not read from the remote.
_SAYS_WHY = re.compile(r"(?:fatal|ssh|ERROR):|.*(?:Host key verification failed|Permission denied \()")
_ADVICE = {
    "Host key verification failed": "Name a file that has the host's key in a connection's `ssh_known_hosts_file`",
    "Permission denied (": "Name a key that the host accepts, with no passphrase, in a connection's `ssh_key_file`",
    "could not read Username": "The host wants a login: give a token that it accepts in a connection's `token_env`",
    "certificate verif": "Name a private authority's certificate in a connection's `ssl_ca_file`",
    "SSL certificate problem": "Name a private authority's certificate in a connection's `ssl_ca_file`",
}


class Branches(NamedTuple):
    """A remote's branches. `heads` maps each branch to its commit."""

    default: str | None
    heads: dict[str, str]


def list_branches(remote: GitRemote, seconds: float = _LISTING_TIMEOUT_S) -> Branches:
    default, heads = None, {}
    listing = run_git(remote, None, "ls-remote", "--symref", "--", remote.url, "HEAD", "refs/heads/*", seconds=seconds)
    for line in listing.splitlines():
        target, _, name = line.decode(errors="replace").partition("\t")
        if name == "HEAD" and target.startswith("ref: "):
            default = target.removeprefix("ref: refs/heads/")
        elif name.startswith("refs/heads/"):
            heads[name.removeprefix("refs/heads/")] = target
    return Branches(default if default in heads else None, heads)


def run_git(remote: GitRemote, mirror: Path | None, *arguments: str, seconds: float = _TIMEOUT_S) -> bytes:
    # With no mirror, no repository around the working folder may lend its settings.
    environment = (
        os.environ | _UNATTENDED | _ssh(remote.login) | _https(remote.login) | {"GIT_DIR": str(mirror or os.devnull)}
    )
    try:
        status, output, complaint = _run(["git", *arguments], environment, seconds)
    except FileNotFoundError:
        raise SourceError("Git is not installed, and a source of type git needs it") from None
    except subprocess.TimeoutExpired:
        raise SourceError(f"git {arguments[0]}: no answer within {seconds:g} seconds") from None
    if status:
        cause = _cause(complaint.decode(errors="replace"))
        kind = Throttled if "error: 429" in cause else SourceError
        raise kind(f"git {arguments[0]}: {cause}")
    return output.removesuffix(b"\n")


def _cause(complaint: str) -> str:
    lines = [line for line in complaint.splitlines() if line.strip()] or ["it failed"]
    cause = mask(next(filter(_SAYS_WHY.match, lines), lines[0])).removeprefix("fatal: ")
    advice = next((advice for words, advice in _ADVICE.items() if words in cause), None)
    return f"{cause.removesuffix('.')}. {advice}" if advice else cause


def _run(command: list[str], environment: dict[str, str], seconds: float) -> tuple[int, bytes, bytes]:
    """Git talks to a remote through further programs, so a timeout or an interrupt ends its whole process group."""
    pipe = subprocess.PIPE
    with subprocess.Popen(
        command, env=environment, stdin=subprocess.DEVNULL, stdout=pipe, stderr=pipe, start_new_session=True
    ) as git:
        try:
            output, complaint = git.communicate(timeout=seconds)
        except BaseException:
            if os.name == "posix":
                with suppress(ProcessLookupError):
                    os.killpg(git.pid, signal.SIGKILL)
            git.kill()
            raise
    return git.returncode, output, complaint


def _ssh(login: GitLogin) -> dict[str, str]:
    options = ["-o", "BatchMode=yes"]
    if login.ssh_key_file:
        options += "-o", "IdentitiesOnly=yes", "-i", _existing(login.ssh_key_file)
    if login.ssh_known_hosts_file:
        known_hosts = f'UserKnownHostsFile="{_existing(login.ssh_known_hosts_file)}"'
        options += "-o", "StrictHostKeyChecking=yes", "-o", known_hosts
    return {"GIT_SSH_COMMAND": f"{os.environ.get('GIT_SSH_COMMAND', 'ssh')} {shlex.join(options)}"}


def _https(login: GitLogin) -> dict[str, str]:
    environment = {"GIT_SSL_CAINFO": _existing(login.ssl_ca_file)} if login.ssl_ca_file else {}
    if not login.token_env:
        return environment
    if not (token := os.environ.get(login.token_env, "").strip()):
        raise SettingsError(f"{login.token_env} is not set, and lineage.yaml names it as a connection's `token_env`")
    secret = base64.b64encode(f"{login.username or 'x-access-token'}:{token}".encode()).decode()
    # A redirect would take the header to another host.
    settings = {"http.extraHeader": f"Authorization: Basic {secret}", "http.followRedirects": "false"}
    given = int(os.environ.get("GIT_CONFIG_COUNT") or 0)
    for at, (name, value) in enumerate(settings.items(), given):
        environment |= {f"GIT_CONFIG_KEY_{at}": name, f"GIT_CONFIG_VALUE_{at}": value}
    return environment | {"GIT_CONFIG_COUNT": str(given + len(settings))}


def _existing(file: Path) -> str:
    """SSH would go on without it, and blame the host."""
    if not file.is_file():
        raise SourceError(f"{file}: No such file")
    return str(file)

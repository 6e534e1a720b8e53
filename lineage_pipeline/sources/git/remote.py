"""Runs Git commands against a remote. Credentials are passed in the environment, never as arguments."""

import base64
import os
import shlex
import signal
import subprocess
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from lineage_pipeline.core.config.sources import GitRemote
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
    environment = os.environ | _UNATTENDED | _login(remote) | {"GIT_DIR": str(mirror or os.devnull)}
    try:
        status, output, complaint = _run(["git", *arguments], environment, seconds)
    except FileNotFoundError:
        raise SourceError("Git is not installed, and a source of type git needs it") from None
    except subprocess.TimeoutExpired:
        raise SourceError(f"git {arguments[0]}: no answer within {seconds:g} seconds") from None
    if status:
        lines = [line for line in complaint.decode(errors="replace").splitlines() if line.strip()] or ["it failed"]
        cause = mask(next((line for line in lines if line.startswith(("fatal:", "ssh:"))), lines[0]))
        kind = Throttled if "error: 429" in cause else SourceError
        raise kind(f"git {arguments[0]}: {cause.removeprefix('fatal: ')}")
    return output.removesuffix(b"\n")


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


def _login(remote: GitRemote) -> dict[str, str]:
    login = remote.login
    key = f" -o IdentitiesOnly=yes -i {shlex.quote(str(login.ssh_key_file))}" if login.ssh_key_file else ""
    environment = {"GIT_SSH_COMMAND": f"{os.environ.get('GIT_SSH_COMMAND', 'ssh')} -o BatchMode=yes{key}"}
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

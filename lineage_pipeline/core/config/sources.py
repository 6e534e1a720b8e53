"""The kinds of source, as a command or `lineage.yaml` describes them."""

from pathlib import Path

from msgspec import Struct


class SourceSettings(Struct, frozen=True, kw_only=True):
    """`url_env` names the variable that holds the URL of the database on which the code runs."""

    name: str | None = None
    dialect: str | None = None
    config: Path | None = None
    aliases: Path | None = None
    url_env: str | None = None
    include_low_precision: bool = False


class Folder(SourceSettings, frozen=True):
    """With no `name`, it is named after its Git remote or itself. Evidence links to `link`, if given, at `link_ref`."""

    path: Path
    link: str | None = None
    link_ref: str = "HEAD"


class GitLogin(Struct, frozen=True):
    token_env: str | None = None
    username: str | None = None
    ssh_key_file: Path | None = None


class GitRemote(SourceSettings, frozen=True):
    """With no `branch`, it follows the one that was the remote's default at its first scan."""

    url: str
    branch: str | None = None
    login: GitLogin = GitLogin()


class LiveDatabase(SourceSettings, frozen=True):
    engine: str
    ssl_mode: str | None = None
    ssl_ca_file: Path | None = None

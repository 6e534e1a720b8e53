"""Settings of a folder, a Git remote or a live database, from the command line or `lineage.yaml`."""

from pathlib import Path

from msgspec import Struct

from lineage_pipeline.core.model.settings import StatedRun


class SourceSettings(Struct, frozen=True, kw_only=True):
    """The settings that all sources have.

    `url_env` is the environment variable that holds the URL of the database on which the code runs.
    """

    name: str | None = None
    dialect: str | None = None
    config: Path | None = None
    aliases: Path | None = None
    url_env: str | None = None
    include_low_precision: bool = False
    variables: tuple[tuple[str, str], ...] = ()
    links: tuple[StatedRun, ...] = ()


class Folder(SourceSettings, frozen=True):
    """A local folder.

    With no `name`, it is named after its Git remote, or else after the folder. If `link` is given, evidence links to
    that repository at `link_ref`.
    """

    path: Path
    link: str | None = None
    link_ref: str = "HEAD"


class GitLogin(Struct, frozen=True):
    token_env: str | None = None
    username: str | None = None
    ssl_ca_file: Path | None = None
    ssh_key_file: Path | None = None
    ssh_known_hosts_file: Path | None = None


class GitRemote(SourceSettings, frozen=True):
    """A remote Git repository. With no `branch`, the remote's default branch is read."""

    url: str
    branch: str | None = None
    login: GitLogin = GitLogin()


class LiveDatabase(SourceSettings, frozen=True):
    engine: str
    ssl_mode: str | None = None
    ssl_ca_file: Path | None = None

"""A folder to scan, as a command or `lineage.yaml` describes it."""

from pathlib import Path

from msgspec import Struct


class Folder(Struct, frozen=True):
    """With no `name`, it is named after its Git remote or itself. `url_env` names its connection's variable."""

    path: Path
    name: str | None = None
    dialect: str | None = None
    config: Path | None = None
    aliases: Path | None = None
    url_env: str | None = None

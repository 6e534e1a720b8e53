"""Weighs a folder's flags, connection and settings files."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from msgspec import structs

from lineage_pipeline.config.connections import Connection, connection_from_environment
from lineage_pipeline.config.folder import Folder
from lineage_pipeline.config.projects import project_settings, within_project
from lineage_pipeline.config.rules import SKIP, FileSettings, Rule, settings_by_path
from lineage_pipeline.formats.registry import FORMATS
from lineage_pipeline.model.errors import SettingsError
from lineage_pipeline.model.settings import Alias, LinkOptions
from lineage_pipeline.sql.dialects import canonical_dialect

if TYPE_CHECKING:
    from lineage_pipeline.config.validation import Vocabulary


class FolderSettings(NamedTuple):
    """Never stored, since a variable may hold a secret. Each stage that needs them reads them anew."""

    root: Path
    defaults: FileSettings
    rules: tuple[Rule, ...]
    server: str | None
    aliases: tuple[Alias, ...]

    def by_path(self, paths: Sequence[str]) -> dict[str, FileSettings]:
        stated = settings_by_path(paths, self.defaults, self.rules)
        projects = project_settings(paths)
        return {
            path: _with_canonical_dialect(path, within_project(path, projects, settings))
            for path, settings in stated.items()
        }

    def link_options(self, settings: FileSettings) -> LinkOptions:
        return LinkOptions(self.server, settings.database, settings.schema, self.aliases)


def load_settings(folder: Folder) -> FolderSettings:
    root = _real_folder(folder.path)
    defaults = FileSettings()
    rules: tuple[Rule, ...] = ()
    aliases: tuple[Alias, ...] = ()
    # These readers load pydantic, which takes longer than a small scan, so only a file that exists calls for them.
    if config_file := folder.config or _own_file(root, "config"):
        from lineage_pipeline.config.tree_file import read_tree_file

        defaults, rules = read_tree_file(config_file, vocabulary())
    if alias_file := folder.aliases or _own_file(root, "aliases"):
        from lineage_pipeline.config.alias_file import read_alias_file

        aliases = read_alias_file(alias_file)
    connection = connection_from_environment(folder.url_env) if folder.url_env else Connection()
    dialect = folder.dialect or connection.dialect
    operators = FileSettings(dialect=canonical_dialect(dialect) if dialect else None, database=connection.database)
    return FolderSettings(root, defaults.overridden(operators), rules, connection.server, aliases)


def vocabulary() -> "Vocabulary":
    from lineage_pipeline.config.validation import Vocabulary

    return Vocabulary(canonical_dialect, FORMATS.keys())


def _real_folder(path: Path) -> Path:
    """A root that cannot be listed is an error, not an empty source."""
    try:
        os.scandir(path).close()
    except OSError as error:
        raise SettingsError(f"{path}: cannot scan this folder: {error.strerror}") from None
    return path.resolve()


def _own_file(root: Path, stem: str) -> Path | None:
    candidates = (root / ".lineage" / f"{stem}{suffix}" for suffix in (".yaml", ".yml"))
    file = next(filter(os.path.lexists, candidates), None)
    if file and not Path(os.path.realpath(file)).is_relative_to(root):
        raise SettingsError(f"{file}: a link out of the scanned folder; to use its target, name it with --{stem}")
    return file


def _with_canonical_dialect(path: str, settings: FileSettings) -> FileSettings:
    """A dialect that comes from a capture, as in `dialect: "{engine}"`, can be checked only now."""
    if settings.dialect is None or settings.format == SKIP:
        return settings
    try:
        return structs.replace(settings, dialect=canonical_dialect(settings.dialect))
    except SettingsError as error:
        raise SettingsError(f"{path}: a rule takes the dialect from this path: {error}") from None

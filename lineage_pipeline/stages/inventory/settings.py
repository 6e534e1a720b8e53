"""Combines a source's flags, connection and settings files into the settings of each file."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from msgspec import structs

from lineage_pipeline.compiler.sql.dialects import canonical_dialect
from lineage_pipeline.core.config.environment import MEGABYTE
from lineage_pipeline.core.config.globs import Glob
from lineage_pipeline.core.config.projects import project_settings, within_project
from lineage_pipeline.core.config.rules import SKIP, FileSettings, Rule, settings_by_path
from lineage_pipeline.core.model.errors import SettingsError
from lineage_pipeline.core.model.settings import Alias, LinkOptions, StatedRun
from lineage_pipeline.core.text.decoding import decode
from lineage_pipeline.formats.claims import claims_by_project
from lineage_pipeline.formats.registry import FORMATS
from lineage_pipeline.sources.locations import open_object
from lineage_pipeline.sources.source import CatalogSource, OpenSource, OwnFile

if TYPE_CHECKING:
    from lineage_pipeline.core.config.validation import Vocabulary

_NESTED_SETTINGS = ("/.lineage/config.yaml", "/.lineage/config.yml")


class TreeSettings(NamedTuple):
    """A source's settings. They are never stored, since a variable may hold a secret; each stage reads them anew."""

    defaults: FileSettings
    rules: tuple[Rule, ...]
    server: str | None
    aliases: tuple[Alias, ...]
    format_of: Callable[[str], str] | None = None
    links: tuple[StatedRun, ...] = ()

    @property
    def variable_names(self) -> tuple[str, ...]:
        stated = (self.defaults, *(rule.settings for rule in self.rules))
        return tuple(sorted({name for settings in stated for name in settings.variables}))

    def by_path(self, paths: Sequence[str]) -> dict[str, FileSettings]:
        stated = settings_by_path(paths, self.defaults, self.rules)
        if self.format_of:
            stated = {
                path: structs.replace(settings, format=settings.format or self.format_of(path))
                for path, settings in stated.items()
            }
        projects = project_settings(paths)
        return {
            path: _with_canonical_dialect(path, within_project(path, projects, settings))
            for path, settings in stated.items()
        }

    def link_options(self, settings: FileSettings) -> LinkOptions:
        return LinkOptions(self.server, settings.database, settings.schema, self.aliases, settings.database_is_assumed)


class Layout:
    """What follows for each file from the settings, from the names of the files around it, and from project files."""

    def __init__(self, source: OpenSource, locations: Mapping[str, bytes]) -> None:
        self.settings = load_settings(source, locations)
        self.stated = self.settings.by_path(list(locations))
        self._source = source
        self._locations = locations

    @cached_property
    def in_projects(self) -> dict[str, str]:
        """The formats of the files that belong to a project, such as dbt's."""
        return claims_by_project(self.stated, self._project_text)

    def _project_text(self, path: str) -> str:
        if isinstance(self._source, CatalogSource) or self.stated[path].format == SKIP:
            return ""
        try:
            with open_object(self._source.locate(self._locations[path])) as file:
                return decode(file.read(MEGABYTE), self.stated[path].encoding)
        except OSError:  # The project file's own gap says so.
            return ""


def load_settings(source: OpenSource, paths: Iterable[str] = ()) -> TreeSettings:
    given, defaults = source.settings, FileSettings()
    rules: tuple[Rule, ...] = ()
    aliases: tuple[Alias, ...] = ()
    links: tuple[StatedRun, ...] = ()
    # These readers load pydantic, which takes longer than a small scan, so only a file that exists calls for them.
    if file := OwnFile(given.config) if given.config else source.own_file("config"):
        from lineage_pipeline.core.config.tree_file import read_tree_file

        defaults, rules, links = read_tree_file(file.path, vocabulary(), file.data)
    if file := OwnFile(given.aliases) if given.aliases else source.own_file("aliases"):
        from lineage_pipeline.core.config.alias_file import read_alias_file

        aliases = read_alias_file(file.path, file.data)
    connection = source.connection()
    dialect = given.dialect or connection.dialect
    operators = FileSettings(dialect=canonical_dialect(dialect) if dialect else None, database=connection.database)
    operators = structs.replace(operators, variables=dict(given.variables))
    if not given.config:
        rules = (*_rules_of_subfolders(source, paths, operators), *rules)
    format_of = source.format_of if isinstance(source, CatalogSource) else None
    return TreeSettings(
        defaults.overridden(operators), rules, connection.server, aliases, format_of, links + given.links
    )


def _rules_of_subfolders(source: OpenSource, paths: Iterable[str], operators: FileSettings) -> Iterator[Rule]:
    """A folder is read alike, whether it is scanned alone or as part of a larger tree."""
    folders = {path.rpartition(".lineage/")[0] for path in paths if path.endswith(_NESTED_SETTINGS)}
    for folder in sorted(folders):
        if file := source.own_file("config", folder):
            from lineage_pipeline.core.config.tree_file import read_tree_file

            defaults, rules, _ = read_tree_file(file.path, vocabulary(), file.data)
            yield Rule((Glob("**"),), defaults.overridden(operators), str(file.path), folder)
            yield from (structs.replace(rule, folder=folder) for rule in rules)


def vocabulary() -> "Vocabulary":
    from lineage_pipeline.core.config.validation import Vocabulary

    return Vocabulary(canonical_dialect, FORMATS.keys())


def _with_canonical_dialect(path: str, settings: FileSettings) -> FileSettings:
    """A dialect that comes from a capture, as in `dialect: "{engine}"`, can be checked only now."""
    if settings.dialect is None or settings.format == SKIP:
        return settings
    try:
        dialect = canonical_dialect(settings.dialect)
    except SettingsError as error:
        raise SettingsError(f"{path}: a rule takes the dialect from this path: {error}") from None
    return settings if dialect == settings.dialect else structs.replace(settings, dialect=dialect)

"""Works out each file's settings from the defaults and the glob rules in `.lineage/config.yaml`."""

import posixpath
from collections.abc import Mapping, Sequence

from msgspec import Struct, structs

from lineage_pipeline.core.config.globs import Glob, fill

SKIP = "skip"
SCHEMA_FORMAT = "schema"


class FileSettings(Struct, frozen=True):
    """How one file is to be read. A setting that is None has not been given."""

    format: str | None = None
    dialect: str | None = None
    database: str | None = None
    schema: str | None = None
    target: str | None = None
    schema_file: str | None = None
    variables: dict[str, str] = {}
    encoding: str | None = None
    database_is_assumed: bool = False

    def overridden(self, later: "FileSettings", captures: Mapping[str, str] | None = None) -> "FileSettings":
        captures = captures or {}
        texts = {key: fill(value, captures) for key, value in structs.asdict(later).items() if isinstance(value, str)}
        variables = {name: fill(value, captures) for name, value in later.variables.items()}
        return structs.replace(self, variables=self.variables | variables, **texts)


class Rule(Struct, frozen=True):
    """Settings for the files that match some globs. `place` is the file and line where the rule is written.

    The globs start at `folder`, which ends in a slash unless it is the root.
    """

    globs: tuple[Glob, ...]
    settings: FileSettings
    place: str
    folder: str = ""

    def captures(self, path: str) -> dict[str, str] | None:
        if not path.startswith(self.folder):
            return None
        return next(filter(None, (glob.captures(path.removeprefix(self.folder)) for glob in self.globs)), None)


def settings_by_path(paths: Sequence[str], defaults: FileSettings, rules: Sequence[Rule]) -> dict[str, FileSettings]:
    stated = dict.fromkeys(paths, defaults)
    for rule in rules:
        for path in paths:
            if captures := rule.captures(path):
                stated[path] = stated[path].overridden(rule.settings, captures)
    return stated | _schema_files(stated)


def _schema_files(stated: Mapping[str, FileSettings]) -> dict[str, FileSettings]:
    """A schema file describes the table of the first file that names it."""
    found: dict[str, FileSettings] = {}
    for path, settings in stated.items():
        if settings.schema_file is None or settings.format == SKIP:
            continue
        beside = posixpath.normpath(posixpath.join(posixpath.dirname(path), settings.schema_file))
        if beside in stated and stated[beside].format != SKIP:
            inherited = structs.replace(settings, format=SCHEMA_FORMAT, schema_file=None)
            found.setdefault(beside, stated[beside].overridden(inherited))
    return found

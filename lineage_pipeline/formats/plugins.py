"""Loads and checks the formats that other packages add through the entry point group `lineage_pipeline.formats`."""

import re
from collections.abc import Iterator
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace

from lineage_pipeline.core.config.rules import SKIP
from lineage_pipeline.core.model.errors import SettingsError
from lineage_pipeline.core.state.keys import digest
from lineage_pipeline.core.workers.process import import_path
from lineage_pipeline.formats.built_in import BUILT_IN, INTERNAL
from lineage_pipeline.sdk.manifest import ContentTest, Format, ProjectFile

if TYPE_CHECKING:
    from importlib.metadata import EntryPoint

GROUP = "lineage_pipeline.formats"


_releases: dict[str, str] = {}


@cache
def plugin_formats() -> dict[str, Format]:
    """In the order of their names. A plug-in that is broken stops the scan, since its files could not be told."""
    formats: dict[str, Format] = {}
    origins = dict.fromkeys((*BUILT_IN, *INTERNAL, SKIP), "the scanner itself")
    for point in _entry_points():
        origin = f"{point.name} ({point.value})"
        try:
            for format in _declared(point):
                if format.name in origins:
                    raise ValueError(f"the name {format.name} is taken by {origins[format.name]}")
                formats[format.name], origins[format.name] = _checked(format, point), f"the plug-in {origin}"
                _releases[format.name] = point.dist.version if point.dist else ""
        except (Exception, SystemExit) as error:
            cause = error if type(error) is ValueError else f"{type(error).__name__}: {error}"
            message = f"The format plug-in {origin} cannot be loaded: {cause}. Correct it, or uninstall it."
            raise SettingsError(message) from None
    return dict(sorted(formats.items()))


@cache
def plugin_version(name: str) -> str:
    """Covers its source as well as its release, so that an author who edits it never sees stale results."""
    files: list[Path] = []
    for spec in filter(None, map(find_spec, plugin_formats()[name].packages)):
        folders = spec.submodule_search_locations
        files += (
            (path for folder in folders for path in Path(folder).rglob("*.py"))
            if folders
            else [Path(spec.origin or "")]
        )
    return digest(_releases[name], *(path.read_bytes() for path in sorted(files) if path.is_file()))


def _entry_points() -> "list[EntryPoint]":
    """Only from where workers import, which leaves out the current folder: that is often the scanned code."""
    from importlib.metadata import distributions  # Slow to import, and queries do not need it.

    packages = distributions(path=import_path())
    # Searching each list of entry points costs less than parsing it.
    naming = (package for package in packages if GROUP in (package.read_text("entry_points.txt") or ""))
    found = (point for package in naming for point in package.entry_points)
    # A package may be on the path twice.
    distinct = {(point.name, point.value): point for point in reversed(list(found)) if point.group == GROUP}
    return [point for _, point in sorted(distinct.items())]


def _declared(point: "EntryPoint") -> Iterator[Format]:
    plugin: Any = point.load()
    if isinstance(plugin, Format):
        yield plugin
    elif hasattr(plugin, "FORMATS"):
        if not isinstance(plugin.FORMATS, list | tuple) or not all(isinstance(one, Format) for one in plugin.FORMATS):
            raise ValueError("FORMATS must be a list of `Format`")
        yield from plugin.FORMATS
    elif missing := [name for name in ("SUFFIXES", "PRECISION", "read") if not hasattr(plugin, name)]:
        raise ValueError(f"it has neither FORMATS nor {' and '.join(missing)}")
    else:
        yield Format(name=point.name, read=plugin.read, precision=float(plugin.PRECISION), suffixes=plugin.SUFFIXES)


def _checked(format: Format, point: "EntryPoint") -> Format:
    """With names in lower case. Its files may turn out to be another format's, so it gets all that any reader needs."""
    if not isinstance(format.name, str) or not format.name:
        raise ValueError("`name` must be a word")
    if not isinstance(format.precision, int | float) or not 0 <= format.precision <= 1:
        raise ValueError("its precision must be a number from 0 to 1")
    for field in ("read", "read_late", "lower", "read_embedded", "without_data"):
        hook = getattr(format, field)
        if not (callable(hook) or (isinstance(hook, str) and ":" in hook) or (hook is None and field != "read")):
            raise ValueError(f"`{field}` must be a function, or its name as module:function")
    _check_pattern("path_pattern", format.path_pattern)
    return replace(
        format,
        suffixes=_suffixes(format.suffixes),
        file_names=_words("file_names", format.file_names),
        interpreters=_words("interpreters", format.interpreters),
        content=format.content and _checked_content(format.content),
        project=format.project and _checked_project(format.project),
        packages=tuple(format.packages) or (point.module.partition(".")[0],),
        uses_tree=True,
        has_dialect=True,
    )


def _checked_content(content: ContentTest) -> ContentTest:
    if not isinstance(content, ContentTest):
        raise ValueError("`content` must be a `ContentTest`")
    if not callable(content.test):
        _check_pattern("content", content.test)
    if not (content.suffixes or content.file_names or content.refines or content.unknown_names):
        raise ValueError("its content test is tried on no file; give it `suffixes`")
    return replace(
        content,
        suffixes=_suffixes(content.suffixes),
        file_names=_words("file_names", content.file_names),
        refines=_words("refines", content.refines),
    )


def _checked_project(project: ProjectFile) -> ProjectFile:
    if not isinstance(project, ProjectFile):
        raise ValueError("`project` must be a `ProjectFile`")
    generated = {folder: tuple(names) for folder, names in project.generated.items()}
    return replace(project, suffixes=_words("suffixes", project.suffixes), generated=generated)


def _check_pattern(field: str, pattern: str) -> None:
    try:
        re.compile(pattern)
    except (re.error, TypeError) as error:
        raise ValueError(f"`{field}` is not a regular expression ({error})") from None


def _suffixes(given: Any) -> tuple[str, ...]:
    suffixes = _words("suffixes", given)
    if wrong := next((suffix for suffix in suffixes if not suffix.startswith(".")), None):
        raise ValueError(f"the suffix {wrong} must start with a dot")
    return suffixes


def _words(field: str, given: Any) -> tuple[str, ...]:
    """A lone string is refused, since `(".xml")` would be read letter by letter."""
    if isinstance(given, str) or not all(isinstance(word, str) and word for word in given):
        raise ValueError(f"its {field} must be a list of strings")
    return tuple(word.lower() for word in given)

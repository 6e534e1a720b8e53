"""All formats by their names: the built-in ones, and those of the installed plug-ins."""

from collections.abc import Iterator, Mapping
from typing import Any

from lineage_pipeline.core.model.errors import SettingsError, Unparsable
from lineage_pipeline.formats.built_in import BUILT_IN, BY_MODEL, INTERNAL, READ_ALREADY
from lineage_pipeline.formats.plugins import plugin_formats
from lineage_pipeline.sdk.manifest import Format, ProjectFile, function_of

__all__ = ["BY_MODEL", "FORMATS", "LEAST_PRECISION", "READ_ALREADY", "project_files", "source_folders", "without_data"]

# A format whose `precision` is lower needs --include-low-precision.
LEAST_PRECISION = 0.85


class _Formats(Mapping[str, Format]):
    """It lists the names that a setting may use."""

    def __getitem__(self, name: str) -> Format:
        return BUILT_IN.get(name) or INTERNAL.get(name) or plugin_formats()[name]

    def __iter__(self) -> Iterator[str]:
        return iter((*BUILT_IN, *plugin_formats()))

    def __len__(self) -> int:
        return len(BUILT_IN) + len(plugin_formats())


FORMATS = _Formats()


def project_files() -> dict[str, ProjectFile]:
    """The project files that claim the files below them, by the name of their format."""
    return {name: format.project for name, format in FORMATS.items() if format.project}


def source_folders(project: ProjectFile, path: str, text: str) -> list[str]:
    """The folders, from the source's root, that the project file at `path` says its code is in."""
    try:
        return list(function_of(project.source_folders)(path, text)) if project.source_folders else []
    except Unparsable:  # The project file's own gap says so.
        return []
    except Exception as error:
        raise SettingsError(
            f"{path}: the function that lists its source folders failed with {type(error).__name__}"
        ) from None


def without_data(format_name: str, document: Any) -> Any:
    """A JSON document that a service gave, as it may be stored until this format reads it."""
    hook = FORMATS[format_name].without_data
    return function_of(hook)(document) if hook else document

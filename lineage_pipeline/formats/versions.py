"""Cache keys that name only the code behind a result, so that a change to one reader keeps the others' entries."""

from functools import cache

from lineage_pipeline.core.state.keys import digest, library_versions, source_files
from lineage_pipeline.formats.built_in import BUILT_IN, INTERNAL
from lineage_pipeline.formats.plugins import plugin_formats, plugin_version

# No code outside these has a part in reading or linking a file.
_SCANNER = ("core/", "compiler/", "sdk/", "formats/", "sources/", "stages/")
_OWN = BUILT_IN | INTERNAL


def reader_key(format_name: str | None, *parts: str | bytes) -> str:
    """A digest of the parts, of the code that all formats share, and of this format's reader."""
    return digest(_shared_version(), reader_version(format_name) if format_name else "", *parts)


@cache
def reader_version(format_name: str) -> str:
    """Empty for a name that no format has."""
    if format_name not in _OWN:
        return plugin_version(format_name) if format_name in plugin_formats() else ""
    own = _paths(*_OWN[format_name].packages)
    return digest(*(content for path, content in source_files().items() if path.startswith(own)))


def plugins_version() -> str:
    return digest(*map(plugin_version, plugin_formats()))


@cache
def _shared_version() -> str:
    """A module among the formats that none of them lists in its `packages` counts as shared."""
    readers = _paths(*(package for format in _OWN.values() for package in format.packages))
    shared = (
        content
        for path, content in source_files().items()
        if path.startswith(_SCANNER) and not path.startswith(readers)
    )
    return digest(library_versions(), *shared)


def _paths(*packages: str) -> tuple[str, ...]:
    """How the paths of their files start. Each may be a folder or a single module."""
    stems = {package.partition(".")[2].replace(".", "/") for package in packages}
    return tuple(stem + ending for stem in stems for ending in ("/", ".py"))

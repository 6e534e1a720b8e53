"""How a plug-in claims a file, and how strong each kind of claim is."""

import re
from enum import IntEnum, auto
from typing import NamedTuple

from lineage_pipeline.formats import unclaimed
from lineage_pipeline.formats.built_in_claims import known_name
from lineage_pipeline.formats.file_names import FORMAT_BY_SUFFIX, interpreter_of, is_side_file, name_and_suffix
from lineage_pipeline.formats.plugins import plugin_formats
from lineage_pipeline.sdk.manifest import Format


class Rank(IntEnum):
    """The kinds of claim, strongest first. docs/extending.md states the same order."""

    BUILT_IN = auto()  # By project file, path or content.
    CONTENT = auto()
    PROJECT = auto()
    PATH = auto()
    OUTER_PROJECT = auto()  # Another project lies between its project file and the file.
    BUILT_IN_SUFFIX = auto()
    SUFFIX = auto()
    LOOKS_LIKE_SQL = auto()


class Claim(NamedTuple):
    """`error` is what the format's content test raised."""

    rank: Rank
    format: str
    error: Exception | None = None


def contenders(path: str) -> tuple[str, ...]:
    """The plug-ins that may claim this file, as far as its name tells."""
    if not (plugins := plugin_formats()):
        return ()
    name, _ = name_and_suffix(path)
    return tuple(
        plugin.name
        for plugin in (() if is_side_file(name) else plugins.values())
        if claim_of_name(plugin, path) or tests_content(plugin, path) or may_be_in_project(plugin, path)
    )


def claim_of_name(plugin: Format, path: str) -> Claim | None:
    name, _ = name_and_suffix(path)
    if name in plugin.file_names or (plugin.path_pattern and re.search(plugin.path_pattern, path.lower())):
        return Claim(Rank.PATH, plugin.name)
    suffix = max((suffix for suffix in plugin.suffixes if name.endswith(suffix)), key=len, default="")
    # A suffix in two parts, such as `.flow.json`, says as much as a whole name.
    return Claim(Rank.PATH if suffix.count(".") > 1 else Rank.SUFFIX, plugin.name) if suffix else None


def claim_of_content(plugin: Format, path: str, head: str) -> Claim | None:
    if plugin.interpreters and _says_nothing(path) and interpreter_of(head) in plugin.interpreters:
        return Claim(Rank.CONTENT, plugin.name)
    try:
        passes = plugin.content and _is_tested(plugin, path) and plugin.content.passes(head)
    except Exception as error:
        return Claim(Rank.CONTENT, plugin.name, error)
    return Claim(Rank.CONTENT, plugin.name) if passes else None


def tests_content(plugin: Format, path: str) -> bool:
    return _is_tested(plugin, path) or (bool(plugin.interpreters) and _says_nothing(path))


def may_be_in_project(format: Format, path: str) -> bool:
    return format.project is not None and path.lower().endswith(format.project.suffixes)


def _is_tested(plugin: Format, path: str) -> bool:
    if (content := plugin.content) is None:
        return False
    name, suffix = name_and_suffix(path)
    return (
        name.endswith(content.suffixes)
        or name in content.file_names
        or FORMAT_BY_SUFFIX.get(suffix) in content.refines
        or (content.unknown_names and _says_nothing(path))
    )


def _says_nothing(path: str) -> bool:
    name, suffix = name_and_suffix(path)
    return known_name(name, suffix) is None and suffix not in unclaimed.PIPELINE_MARKS

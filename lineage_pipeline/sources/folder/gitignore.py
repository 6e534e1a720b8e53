"""Applies .gitignore files while a folder is walked.

Like Git, this judges one entry at a time on the way down. Libraries that match whole paths misread common idioms, such
as `build/**` with an exception after it.
"""

import fnmatch
import glob
import os
import re
from collections.abc import Sequence
from typing import Final, NamedTuple

from lineage_pipeline.core.config.environment import MEGABYTE
from lineage_pipeline.core.text.decoding import decode
from lineage_pipeline.sources.folder.files import open_regular

_ANY_FOLDERS: Final = None
_TRAILING_SPACES = re.compile(r"(?<![\\ ]) +$")

_Segment = re.Pattern[str] | None


class _Pattern(NamedTuple):
    """One line of a .gitignore file. `folders` are the parts that must still match before the name."""

    folders: tuple[_Segment, ...]
    name: re.Pattern[str]
    only_folders: bool
    ignores: bool


class Ignores(NamedTuple):
    """The patterns that can still match in one folder or below it, strongest first."""

    patterns: tuple[_Pattern, ...] = ()

    def with_file_in(self, folder: bytes) -> "Ignores":
        try:
            with open_regular(os.path.join(folder, b".gitignore")) as file:
                return Ignores((*Ignores.of(decode(file.read(MEGABYTE))).patterns, *self.patterns))
        except OSError:
            return self

    @staticmethod
    def of(text: str) -> "Ignores":
        lines = reversed(text.split("\n"))
        return Ignores(_with_shortcuts([_parse(line) for line in lines if line.strip() and not line.startswith("#")]))

    def below(self, folder_name: str) -> "Ignores":
        remaining = []
        for pattern in self.patterns:
            if not pattern.folders:
                continue
            if pattern.folders[0] is _ANY_FOLDERS:
                remaining.append(pattern)
            elif pattern.folders[0].match(folder_name):
                remaining.append(pattern._replace(folders=pattern.folders[1:]))
        return Ignores(_with_shortcuts(remaining))

    def cover(self, name: str, *, is_folder: bool) -> bool:
        for folders, name_pattern, only_folders, ignores in self.patterns:
            if not any(folders) and (is_folder or not only_folders) and name_pattern.match(name):
                return ignores
        return False


def _with_shortcuts(patterns: Sequence[_Pattern]) -> tuple[_Pattern, ...]:
    """`**/a/b` is also `a/b`, since `**` may stand for no folder at all."""
    widened = []
    for pattern in patterns:
        widened.append(pattern)
        while len(pattern.folders) > 1 and pattern.folders[0] is _ANY_FOLDERS:
            pattern = pattern._replace(folders=pattern.folders[1:])
            widened.append(pattern)
    return tuple(dict.fromkeys(widened))


def _parse(line: str) -> _Pattern:
    text = _TRAILING_SPACES.sub("", line.removeprefix("!"))
    path = text.removesuffix("/")
    *folders, name = path.removeprefix("/").split("/") if "/" in path else ["**", path]
    if name == "**":
        folders.append("**")
    segments = tuple(_ANY_FOLDERS if folder == "**" else _compile(folder) for folder in folders)
    return _Pattern(segments, _compile(name), only_folders=text.endswith("/"), ignores=not line.startswith("!"))


def _compile(segment: str) -> re.Pattern[str]:
    unescaped = re.sub(r"\\(.)", lambda escape: glob.escape(escape[1]), segment.replace("[^", "[!"))
    return re.compile(fnmatch.translate(unescaped))

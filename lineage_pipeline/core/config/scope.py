"""Decides whether an object of a source is in scope, by the source's include or exclude patterns."""

from collections.abc import Collection

from lineage_pipeline.core.config.globs import Glob
from lineage_pipeline.core.model.sweeps import Scope, ScopeMode


class Admission:
    def __init__(self, scope: Scope, connections: Collection[str] = ()) -> None:
        self._admits_all = not scope.patterns
        self._includes = scope.mode is ScopeMode.INCLUDE
        parts = map(split_pattern, scope.patterns)
        self._globs = [Glob(glob) for connection, glob in parts if connection is None or connection in connections]

    def admits(self, *names: str) -> bool:
        """An object may go by several names. A glob that matches a folder above it matches it too."""
        if self._admits_all:
            return True
        places = [name[:at] for name in names for at, character in enumerate(f"{name}/") if character == "/"]
        return self._includes == any(glob.captures(place) for glob in self._globs for place in places)

    def may_admit_below(self, *names: str) -> bool:
        """For a folder whose objects are unknown. An include may name any of them."""
        return self._includes or self.admits(*names)


def split_pattern(pattern: str) -> tuple[str | None, str]:
    connection, bar, glob = pattern.partition("|")
    return (connection.strip(), glob.strip()) if bar else (None, pattern)


def checked_pattern(pattern: str) -> str:
    glob = split_pattern(pattern)[1]
    if not glob.strip():
        raise ValueError("a pattern cannot be empty")
    Glob(glob)
    return pattern

"""Finds the files that a Jinja template includes or imports."""

import posixpath

from lineage_pipeline.core.text.source_text import SourceText
from lineage_pipeline.sdk.tree import Tree


class Templates:
    """Finds what the template at `path` includes or imports. `loaded` are the paths of those that it found."""

    def __init__(self, path: str, tree: Tree) -> None:
        self.loaded: list[str] = []
        self._folders = path.split("/")[:-1]
        self._tree = tree

    def load(self, name: str) -> SourceText | None:
        """Jinja's search path is set elsewhere. So: beside the file or above it, else the one whose path ends so."""
        paths = ["/".join([*self._folders[:depth], name]) for depth in range(len(self._folders), -1, -1)]
        ending_so = self._tree.find(posixpath.normpath(name).lstrip("/"))
        for path in map(posixpath.normpath, [*paths, *(ending_so if len(ending_so) == 1 else ())]):
            if (text := self._tree.text(path)) is not None:
                self.loaded.append(path)
                return SourceText.written(text, file=path)
        return None

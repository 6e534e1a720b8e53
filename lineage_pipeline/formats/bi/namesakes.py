"""Names a workbook or a report after its file, and tells apart those of one name."""

import posixpath
from typing import NamedTuple

from lineage_pipeline.formats.bi.build_output import is_build_output
from lineage_pipeline.sdk.tree import Tree


class NamedFile(NamedTuple):
    """`server` is None unless the tree has a namesake. Then it is the file's folder, or its path if they share that."""

    name: str
    server: str | None


def named_file(tree: Tree, suffixes: tuple[str, ...]) -> NamedFile:
    """The file at hand. Only one with any of these `suffixes` can be its namesake."""
    name = posixpath.splitext(posixpath.basename(tree.path))[0]
    others = (path for path in tree.find(f"{name}.*") if path != tree.path and path.lower().endswith(suffixes))
    namesakes = [path for path in others if not is_build_output(path, tree)]
    return NamedFile(name, server_among(namesakes, tree.path))


def server_among(namesakes: list[str], path: str) -> str | None:
    """What tells a file from its namesakes: its folder, or its path if they share that."""
    if not namesakes:
        return None
    folder = posixpath.dirname(path)
    return path if folder in map(posixpath.dirname, namesakes) else folder or None

"""Finds the Git repository that contains a folder, without running Git."""

import os
from pathlib import Path
from typing import NamedTuple

from lineage_pipeline.core.text.decoding import printable_name
from lineage_pipeline.sources.folder.gitignore import Ignores


class Repository(NamedTuple):
    """A Git work tree at `top`. `prefix` is the scanned folder's path in it, and `ignores` apply from above."""

    top: Path
    prefix: str
    ignores: Ignores


def enclosing_repository(root: Path) -> Repository | None:
    """None also where the repository ignores the folder, which then merely lies inside it."""
    top = next((folder for folder in (root, *root.parents) if _is_work_tree(folder)), None)
    if top is None:
        return None
    folder, ignores, names = top, Ignores(), []
    for part in root.relative_to(top).parts:
        name = printable_name(os.fsencode(part))
        ignores = ignores.with_file_in(os.fsencode(folder))
        if ignores.cover(name, is_folder=True):
            return None
        folder, ignores = folder / part, ignores.below(name)
        names.append(name)
    return Repository(top, "/".join(names), ignores)


def _is_work_tree(folder: Path) -> bool:
    return os.path.isfile(folder / ".git" / "HEAD") or os.path.isfile(folder / ".git")

"""Finds who reads a view of a declarative pipeline. It lasts for one run, and all the pipeline's files may read it."""

import posixpath
import re

from lineage_pipeline.sdk.tree import Tree

_CODE = (".py", ".sql", ".ipynb")
_MOST_NEIGHBOURS = 300


def is_read_nearby(name: str, tree: Tree) -> bool:
    """Whether another file of the pipeline may read the view, which then has to be a node for the path to hold."""
    folder = posixpath.dirname(posixpath.dirname(tree.path))
    paths = [path for suffix in _CODE for path in tree.below(folder, suffix) if path != tree.path]
    if len(paths) > _MOST_NEIGHBOURS:
        return True
    read, definition = _read(name), _definition(name)
    texts = (tree.text(path) or "" for path in paths)
    return any(read.search(text) and not definition.search(text) for text in texts)


def is_read_only_below(name: str, text: str, tree: Tree) -> bool:
    """Whether it is read only in its own `text`, and after its definition, as a script's temporary view is."""
    read, definition = _read(name).search(text), _definition(name).search(text)
    return bool(read and definition and definition.start() < read.start()) and not is_read_nearby(name, tree)


def _read(name: str) -> re.Pattern[str]:
    before = r"""\b(?:from|join|stream)\s+`?|(?<!view )(?<!table )\blive\.`?|[(=]\s*\\?["'`]?"""
    return re.compile(rf"(?:{before}){re.escape(name)}\b", re.IGNORECASE)


def _definition(name: str) -> re.Pattern[str]:
    word = re.escape(name)
    in_python = rf"""def {word}\(|\bname\s*=\s*\\?["']{word}\\?["']"""
    in_sql = rf"\b(?:live|temporary|streaming|materialized)\s+(?:view|table)\s+(?:live\.)?`?{word}\b"
    return re.compile(f"{in_python}|{in_sql}", re.IGNORECASE)

"""Finds the file behind a Python module's name, and the function behind a console script or a wheel's entry point."""

import re
from functools import lru_cache
from typing import NamedTuple

from lineage_pipeline.sdk.files.paths import nearest
from lineage_pipeline.sdk.tree import Tree

_PACKAGE_FILES = ("pyproject.toml", "setup.py", "setup.cfg")
# All three spell one alike: `load = "shop.cli:main"`, `"load=shop.cli:main"`, or Poetry's `load = {callable = "..."}`.
_ENTRY = re.compile(
    r"""(?<![\w.-])(?P<name>[\w.-]++)["']?[ \t]*=[ \t]*(?:\{\s*(?:callable|reference)\s*=\s*)?["']?"""
    r"(?P<module>[A-Za-z_][\w.]*+)[ \t]*:[ \t]*(?P<function>[A-Za-z_][\w.]*)"
)
_COMMENT = re.compile(r"^[ \t]*#.*", re.MULTILINE)
_PACKAGE_NAME = re.compile(r"""\bname[ \t]*=[ \t]*["']?([\w.-]+)""")


class EntryPoint(NamedTuple):
    """`path` is None if the module is not among the files."""

    path: str | None
    function: str


def module_file(tree: Tree, module: str, near: str, *, in_package: str = "__main__") -> str | None:
    """`shop.load` is the nearest `shop/load.py`, or `shop/load/__main__.py`. Every part of the name has to fit."""
    stem = module.replace(".", "/")
    files = (*tree.find(f"{stem}.py"), *tree.find(f"{stem}/{in_package}.py"))
    return nearest(files, near) if files else None


def find_entry_point(tree: Tree, name: str, near: str, package: str = "") -> EntryPoint | None:
    """Of several packages that have the name, the one called `package` counts, else the one nearest to the caller."""
    declared = {
        path: entries[name]
        for file_name in _PACKAGE_FILES
        for path in tree.find(file_name)
        if name in (entries := _entries(tree.text(path) or ""))
        and (not package or _may_be_package(tree.text(path) or "", package))
    }
    if not declared:
        return None
    if (path := nearest(declared, near)) is None:
        folders = {path.rpartition("/")[0] for path in declared}
        if len(folders) > 1:
            return EntryPoint(None, "")
        path = min(declared)
    module, function = declared[path]
    return EntryPoint(module_file(tree, module, path, in_package="__init__"), function)


@lru_cache(maxsize=256)
def _entries(text: str) -> dict[str, tuple[str, str]]:
    return {found["name"]: (found["module"], found["function"]) for found in _ENTRY.finditer(_COMMENT.sub("", text))}


def _may_be_package(text: str, package: str) -> bool:
    """A `setup.py` may compute its name."""
    names = {name.lower().replace("-", "_") for name in _PACKAGE_NAME.findall(text)}
    return package.lower().replace("-", "_") in names or not re.search(r"""\bname[ \t]*=[ \t]*["']""", text)

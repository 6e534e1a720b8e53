"""Finds the model or the report that a file belongs to, and its name, from the folders of a Power BI project."""

import posixpath
import re
from typing import NamedTuple

from lineage_pipeline.sdk.tree import Tree

_ITEM_FOLDER = re.compile(r"(?:.*/)?[^/]+\.(?:semanticmodel|dataset|report)(?=/)", re.IGNORECASE)
_ITEM_SUFFIX = re.compile(r"\.(?:semanticmodel|dataset|report|bim)$", re.IGNORECASE)
_DEFINITION_FOLDER = re.compile(r"(?:^|/)(?:definition)?(?:/?(?:tables|roles|cultures|perspectives))?$")
_MODEL_FILES = ("definition.pbism", "definition/model.tmdl", "model.bim")
_MAIN_FILES = (*_MODEL_FILES, "definition.pbir", "report.json")


class ProjectItem(NamedTuple):
    """A model or a report. One that has a namesake in the tree gets its parent folder as its `workspace`."""

    folder: str
    name: str
    workspace: str | None = None


def item_folder(path: str) -> str:
    """`Shop.SemanticModel`, for `Shop.SemanticModel/definition/tables/Sales.tmdl`."""
    found = _ITEM_FOLDER.match(path)
    return found[0] if found else _DEFINITION_FOLDER.sub("", posixpath.dirname(path))


def item_at(path: str, tree: Tree) -> ProjectItem:
    folder, file = item_folder(path), posixpath.basename(path)
    is_own_name = file.lower().endswith(".bim") and file.lower() != "model.bim" and not _ITEM_FOLDER.match(path)
    last = file if is_own_name else posixpath.basename(folder)
    namesakes = {
        found.removesuffix(f"/{main}")
        for main in (_MAIN_FILES if last else ())
        for found in tree.find(f"{last}/{main}")
    }
    workspace = posixpath.dirname(folder) if len(namesakes) > 1 else None
    return ProjectItem(folder, _ITEM_SUFFIX.sub("", last) or tree.source, workspace)


def model_folders(name: str, tree: Tree) -> set[str]:
    return {
        path.removesuffix(f"/{main}")
        for kind in ("SemanticModel", "Dataset")
        for main in _MODEL_FILES
        for path in tree.find(f"{name}.{kind}/{main}")
    }


def has_model_named(name: str, tree: Tree) -> bool:
    """In a project, or in a file of its own."""
    tails = (f"{name}{ending}" for ending in (".pbix", ".pbit", ".bim", "/model.bim"))
    return bool(model_folders(name, tree)) or any(map(tree.find, tails))

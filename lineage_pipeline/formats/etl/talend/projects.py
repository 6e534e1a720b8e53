"""How a job is found: by its id or its name, in its own project first."""

import posixpath
import re

from lineage_pipeline.sdk.files.paths import project_of
from lineage_pipeline.sdk.tree import Tree

_ID = re.compile(r"""<(?:\w+:)?Property\b[^>]*?\sid=["']([^"']+)""")
_VERSIONED = re.compile(r"(.*?)(?:_(\d{1,6})\.(\d{1,6}))?\.item", re.IGNORECASE)
_JOBS_FOLDER = re.compile(r"(?:^|/)(?:process(?:_mr|_storm)?|joblets)/")


def is_superseded(path: str, tree: Tree) -> bool:
    """Whether a later version of the job lies beside it."""
    name, version = _name_and_version(path)
    siblings = map(_name_and_version, tree.below(posixpath.dirname(path), ".item"))
    return any(other == name and later > version for other, later in siblings)


def is_old_version(name: str, version: str, tree: Tree) -> bool:
    """Whether this project has that version of the job, and a later one."""
    paths = tree.find(f"{name}_{version}.item") if version[:1].isdigit() else ()
    return any(is_superseded(path, tree) for path in paths if _project(path, tree) == _project(tree.path, tree))


def labels_of(tree: Tree) -> list[str]:
    """Those of the job that is being read. Its id is in the `.properties` file beside it."""
    found = _ID.search(tree.text(f"{posixpath.splitext(tree.path)[0]}.properties") or "")
    name, _ = _name_and_version(posixpath.basename(tree.path))
    return child_labels(name, found[1] if found else "", tree)


def child_labels(name: str, job_id: str, tree: Tree) -> list[str]:
    """The surest first. Only an id leads to another project, which this one then references: `SHARED:_a1b2`."""
    project, job_id = _project(tree.path, tree), job_id.rpartition(":")[2]
    by_name = f"talend:{project}:{name}"
    return [f"talend id:{project}:{job_id}", by_name, f"talend id:{job_id}"] if job_id else [by_name]


def _project(path: str, tree: Tree) -> str:
    """The folder of its `talend.project`, else the one that holds its `process` folder."""
    folder = project_of(path, tree.find("talend.project"))
    if folder is None:
        found = _JOBS_FOLDER.search(path)
        folder = path[: found.start()] if found else ""
    return f"{tree.source}/{folder}"


def _name_and_version(path: str) -> tuple[str, tuple[int, int]]:
    found = _VERSIONED.fullmatch(path)
    return (found[1], (int(found[2] or 0), int(found[3] or 0))) if found else (path, (0, 0))

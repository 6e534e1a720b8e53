"""How a job is found: by its id or its name, in its own project first."""

import posixpath
import re

from lineage_pipeline.formats.program.paths import project_of
from lineage_pipeline.formats.tree import Tree

_ID = re.compile(r"""<(?:\w+:)?Property\b[^>]*?\sid=["']([^"']+)""")
_JOBS_FOLDER = re.compile(r"(?:^|/)(?:process(?:_mr|_storm)?|joblets)/")


def labels_of(name: str, tree: Tree) -> list[str]:
    """Those of the job that is being read. Its id is in the `.properties` file beside it."""
    found = _ID.search(tree.text(f"{posixpath.splitext(tree.path)[0]}.properties") or "")
    return child_labels(name, found[1] if found else "", tree)


def child_labels(name: str, job_id: str, tree: Tree) -> list[str]:
    """The surest first. Only an id leads to another project, which this one then references: `SHARED:_a1b2`."""
    project, job_id = _project(tree), job_id.rpartition(":")[2]
    by_name = f"talend:{project}:{name}"
    return [f"talend id:{project}:{job_id}", by_name, f"talend id:{job_id}"] if job_id else [by_name]


def _project(tree: Tree) -> str:
    """The folder of its `talend.project`, else the one that holds its `process` folder."""
    folder = project_of(tree.path, tree.find("talend.project"))
    if folder is None:
        found = _JOBS_FOLDER.search(tree.path)
        folder = tree.path[: found.start()] if found else ""
    return f"{tree.source}/{folder}"

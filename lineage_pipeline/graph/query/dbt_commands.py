"""Writes the `dbt build --select` lines that run some jobs."""

import re
import shlex
from collections import defaultdict
from collections.abc import Iterable
from pathlib import PurePosixPath
from typing import NamedTuple

from lineage_pipeline.core.model.nodes import Job, NodeId
from lineage_pipeline.graph.query.answers import Answer
from lineage_pipeline.graph.store.lookup import Store

_SELECTABLE = ("model", "seed", "snapshot")
_PROJECT_FILES = "SELECT source, path FROM files WHERE '/' || path LIKE '%/dbt_project.yml'"
_VERSIONED = re.compile(r"_v\d+$", re.IGNORECASE)


class Project(NamedTuple):
    source: str
    folder: str


class DbtProjects:
    def __init__(self, store: Store) -> None:
        self._store = store
        rows = store.database.execute(_PROJECT_FILES)
        self._projects = {Project(source, str(PurePosixPath(path).parent)) for source, path in rows}

    def of(self, node: NodeId) -> Project | None:
        """The outermost project around a job, since a package inside another project is built by that one."""
        job = self._store.job(node)
        if job is None or job.extractor_id != "dbt" or job.kind not in _SELECTABLE:
            return None
        around = (Project(job.source, str(folder)) for folder in reversed(PurePosixPath(job.file).parents))
        return next((project for project in around if project in self._projects), Project(job.source, "."))

    def commands(self, steps: Iterable[tuple[NodeId, NodeId, int, int]]) -> list[Answer]:
        """One for each project and phase. A step is a job, the dataset that it fills, its phase and its wave."""
        waves = defaultdict[tuple[int, Project], dict[str, int]](dict)
        for node, dataset, phase, wave in steps:
            if (project := self.of(node)) and (job := self._store.job(node)):
                waves[phase, project].setdefault(_selector(job, dataset), wave)
        return [
            {
                "source": project.source,
                "project": project.folder,
                "first_wave": min(selected.values()),
                "last_wave": max(selected.values()),
                "command": shlex.join(["dbt", "build", "--select", *selected]),
            }
            for (_, project), selected in waves.items()
        ]


def _selector(job: Job, dataset: NodeId) -> str:
    """A node goes by its file's stem, but for a snapshot, and for a version of a model that is defined in any file."""
    path, _, symbol = job.id.name.partition("#")
    file = PurePosixPath(path)
    if job.kind == "snapshot" and symbol:
        return symbol
    return file.name if _VERSIONED.search(dataset.name) and not _VERSIONED.search(file.stem) else file.stem

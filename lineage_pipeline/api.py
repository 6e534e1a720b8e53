"""The public Python surface."""

import os
from collections.abc import Iterable
from contextlib import ExitStack
from os import PathLike
from pathlib import Path
from typing import Any, Self

from lineage_pipeline.core.config.environment import Limits, default_cache_dir
from lineage_pipeline.core.config.sources import Folder
from lineage_pipeline.core.model.errors import LineageError
from lineage_pipeline.core.model.gaps import Gap
from lineage_pipeline.core.model.graph import Graph
from lineage_pipeline.core.runtime.progress import SilentProgress
from lineage_pipeline.core.runtime.resources import resources_in_memory
from lineage_pipeline.core.workers.collector import collecting_seldom
from lineage_pipeline.graph.query.in_memory import GraphInMemory
from lineage_pipeline.graph.query.queries import Queries
from lineage_pipeline.outputs.openlineage import build_events
from lineage_pipeline.stages.driver.folder import resume_folder, scan_folder
from lineage_pipeline.stages.driver.project import Project, Scan
from lineage_pipeline.stages.driver.statement import SqlLineage, analyze_sql
from lineage_pipeline.stages.resolve.assembly.assembling import AssemblyOptions

__all__ = ["Lineage", "OpenProject", "SqlLineage", "analyze", "analyze_sql", "open_project"]


class Lineage:
    """What a scan found, with secrets masked."""

    def __init__(self, scan: Scan) -> None:
        self._scan = scan
        self._in_memory = GraphInMemory()

    @property
    def graph(self) -> Graph:
        """Datasets, jobs and edges with their evidence, and an account of every file."""
        return self._scan.generation.whole.graph

    @property
    def gaps(self) -> tuple[Gap, ...]:
        """What could not be read. Each gap has a reason and a fix."""
        return self._scan.generation.gaps

    def queries(self) -> Queries:
        """Impact, upstream and the other questions, on a copy of the graph in memory."""
        return self._in_memory.queries(self._scan.generation)

    def events(self) -> list[dict[str, Any]]:
        """OpenLineage JobEvents and DatasetEvents, ready for `json.dumps`."""
        return build_events(self._scan.generation, self._scan.run.event_time)


def analyze(root: str | PathLike[str], dialect: str | None = None) -> Lineage:
    """Scan a folder in this process. It writes nothing and keeps no state, and cannot stop a file that hangs.

    With no `dialect`, each project folder's is worked out. A bad argument or settings file raises `LineageError`.
    """
    resources = resources_in_memory(Limits.from_environment())
    with collecting_seldom():
        return Lineage(scan_folder(Folder(Path(root), dialect=dialect), resources))


class OpenProject(Lineage):
    """A folder whose graph is kept up to date, as an editor needs it. Get one from `open_project`, and close it."""

    def __init__(self, root: Path, project: Project, cleanup: ExitStack) -> None:
        with collecting_seldom():
            super().__init__(project.refresh())
        project.save()
        self._root = root.absolute()
        self._project: Project | None = project
        self._cleanup = cleanup.pop_all()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def refresh(self, paths: Iterable[str | PathLike[str]] | str | PathLike[str] | None = None) -> None:
        """Takes in the files that were edited, added or removed. With no `paths`, it looks for them.

        Paths are relative to the root, or absolute. `Queries` that were asked for before keep answering as they did.
        """
        if self._project is None:
            raise LineageError(f"The project in {self._root} is closed.")
        given = [paths] if isinstance(paths, str | PathLike) else paths
        self._project.resources = self._project.resources.for_another_scan()
        with collecting_seldom():
            self._scan = self._project.refresh(None if given is None else [*map(self._within_root, given)])

    def close(self) -> None:
        """Saves the graph for the next `open_project` or `lineage analyze`, and ends the worker processes."""
        with self._cleanup:
            if project := self._project:
                self._project = None
                project.save()

    def _within_root(self, path: str | PathLike[str]) -> str:
        """An editor may reach the root through a link, or around one."""
        file = self._root / path
        return Path(os.path.relpath(file.parent.resolve() / file.name, self._root.resolve())).as_posix()


def open_project(root: str | PathLike[str], dialect: str | None = None) -> OpenProject:
    """Scan a folder, or resume from the cache that `lineage analyze` uses too, and keep it open for `refresh`."""
    # These load SQLAlchemy, which `analyze` and `analyze_sql` do without.
    from lineage_pipeline.core.runtime.durable import durable_resources
    from lineage_pipeline.core.state.sqlite import SqliteDatabase

    folder = Folder(Path(root).absolute(), dialect=dialect)
    with ExitStack() as cleanup:
        database = cleanup.enter_context(SqliteDatabase(default_cache_dir()))
        resources = cleanup.enter_context(durable_resources(database, SilentProgress()))
        return OpenProject(folder.path, resume_folder(folder, resources, AssemblyOptions()), cleanup)

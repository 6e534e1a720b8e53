"""The public Python surface."""

import sqlite3
from os import PathLike
from pathlib import Path
from typing import Any

from lineage_pipeline.core.config.environment import Limits
from lineage_pipeline.core.config.sources import Folder
from lineage_pipeline.core.model.gaps import Gap
from lineage_pipeline.core.model.graph import Graph
from lineage_pipeline.core.runtime.resources import resources_in_memory
from lineage_pipeline.core.workers.collector import collecting_seldom
from lineage_pipeline.graph.generations import generation_of
from lineage_pipeline.graph.query.queries import Queries
from lineage_pipeline.graph.store.write import update
from lineage_pipeline.outputs.openlineage import build_events
from lineage_pipeline.stages.driver.scan import Scan, scan_folder
from lineage_pipeline.stages.driver.statement import SqlLineage, analyze_sql

__all__ = ["Lineage", "SqlLineage", "analyze", "analyze_sql"]


class Lineage:
    """What a scan found, with secrets masked."""

    def __init__(self, scan: Scan) -> None:
        self._scan = scan

    @property
    def graph(self) -> Graph:
        """Datasets, jobs and edges with their evidence, and an account of every file."""
        return self._scan.redacted.graph

    @property
    def gaps(self) -> tuple[Gap, ...]:
        """What could not be read. Each gap has a reason and a fix."""
        return self.graph.gaps

    def queries(self) -> Queries:
        """Impact, upstream and the other questions, on a copy of the graph in memory."""
        update(database := sqlite3.connect(":memory:"), generation_of(self._scan.redacted))
        return Queries(database)

    def events(self) -> list[dict[str, Any]]:
        """OpenLineage JobEvents and DatasetEvents, ready for `json.dumps`."""
        return build_events(generation_of(self._scan.redacted), self._scan.run.event_time)


def analyze(root: str | PathLike[str], dialect: str | None = None) -> Lineage:
    """Scan a folder in this process. It writes nothing and keeps no state, and cannot stop a file that hangs.

    With no `dialect`, each project folder's is worked out. A bad argument or settings file raises `LineageError`.
    """
    resources = resources_in_memory(Limits.from_environment())
    with collecting_seldom():
        return Lineage(scan_folder(Folder(Path(root), dialect=dialect), resources))

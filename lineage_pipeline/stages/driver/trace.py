"""Runs `lineage trace` on a folder, scanning only the files that the trace needs."""

from pathlib import Path

from lineage_pipeline.core.config.environment import Limits
from lineage_pipeline.core.config.sources import Folder
from lineage_pipeline.core.model.graph import Graph
from lineage_pipeline.core.runtime.resources import resources_in_memory
from lineage_pipeline.graph.trace.artifacts import Artifacts
from lineage_pipeline.graph.trace.chain import Trace
from lineage_pipeline.graph.trace.reference import checked_against
from lineage_pipeline.graph.trace.tracer import Tracer
from lineage_pipeline.stages.driver.folder import scan_folder
from lineage_pipeline.stages.inventory.settings import vocabulary


def trace(start: str, root: Path) -> Trace:
    artifacts = Artifacts(root, vocabulary(), _scan)
    found = Tracer(artifacts).trace(start)
    if artifacts.paths.reference and not found.blocker:
        found.reference = checked_against(found, artifacts.paths.reference, artifacts.text(artifacts.paths.reference))
    return found


def _scan(folder: Path) -> Graph:
    return scan_folder(
        Folder(folder, name="tree"), resources_in_memory(Limits.from_environment())
    ).generation.whole.graph

"""`lineage trace`: from a column or a metric contract to the visuals, over the working tree as it is now."""

from pathlib import Path

from lineage_pipeline.operations.trace.artifacts import Artifacts
from lineage_pipeline.operations.trace.chain import Trace
from lineage_pipeline.operations.trace.reference import checked_against
from lineage_pipeline.operations.trace.tracer import Tracer


def trace(start: str, root: Path) -> Trace:
    artifacts = Artifacts(root)
    found = Tracer(artifacts).trace(start)
    if artifacts.paths.reference and not found.blocker:
        found.reference = checked_against(found, artifacts.paths.reference, artifacts.text(artifacts.paths.reference))
    return found

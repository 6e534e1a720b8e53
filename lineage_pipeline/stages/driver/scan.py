"""The stages in a row, for one folder and with no orchestrator."""

from typing import NamedTuple
from uuid import uuid4

from lineage_pipeline.core.config.sources import Folder
from lineage_pipeline.core.model.run import Run
from lineage_pipeline.core.redaction import RedactedGraph
from lineage_pipeline.core.runtime.resources import StageResources
from lineage_pipeline.core.runtime.timing import Stage, StageTiming, measuring, run_of
from lineage_pipeline.sources.folder.source import FolderSource
from lineage_pipeline.stages.extract.extracted import ExtractedSource
from lineage_pipeline.stages.extract.extraction import extract_facts
from lineage_pipeline.stages.inventory.listing import take_inventory
from lineage_pipeline.stages.redact.scrubbing import redact_graph
from lineage_pipeline.stages.resolve import resolve_graph
from lineage_pipeline.stages.sweep.draining import Terms, drain, gather


class Scan(NamedTuple):
    """`notices` are for the operator, and are no part of the lineage."""

    redacted: RedactedGraph
    run: Run
    notices: tuple[str, ...]


class ExtractedFolder(NamedTuple):
    """A folder before it is linked."""

    facts: ExtractedSource
    timings: list[StageTiming]
    notices: tuple[str, ...]

    @property
    def run(self) -> Run:
        return run_of(str(uuid4()), self.timings)


def scan_folder(folder: Folder, resources: StageResources, *, merge_by_basename: bool = False) -> Scan:
    return link_folder(read_folder(folder, resources), resources, merge_by_basename=merge_by_basename)


def read_folder(folder: Folder, resources: StageResources) -> ExtractedFolder:
    opened = FolderSource(folder)
    with resources.queue.alone(opened.queue_name):
        with measuring(Stage.INVENTORY) as listing:
            inventory, listing.rework = take_inventory(opened, resources)
        with measuring(Stage.SWEEP) as hashing:
            drain(opened, inventory, resources, Terms(), listing.rework.reworked)
            swept, hashing.rework = gather(opened, inventory, resources), listing.rework
    with measuring(Stage.EXTRACT) as reading:
        source, reading.rework = extract_facts(opened, swept, resources)
    return ExtractedFolder(source, [listing, hashing, reading], inventory.notices)


def link_folder(reading: ExtractedFolder, resources: StageResources, *, merge_by_basename: bool) -> Scan:
    with measuring(Stage.RESOLVE) as linking:
        resolved = resolve_graph(
            [reading.facts], resources.cache, resources.pool, resources.progress, merge_by_basename=merge_by_basename
        )
        linking.rework = resolved.linked
    with measuring(Stage.REDACT) as checking:
        resources.progress.start("Checking for secrets", 0)
        redacted = redact_graph(resolved.graph)
    return Scan(redacted, run_of(str(uuid4()), [*reading.timings, linking, checking]), reading.notices)

"""The stages for a workspace. Each starts from what the one before it stored, so they can run in separate processes."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Generic, NamedTuple, TypeVar

import msgspec

from lineage_pipeline.config.workspace import Workspace
from lineage_pipeline.model.errors import LineageError
from lineage_pipeline.model.graph import Graph
from lineage_pipeline.model.run import Run
from lineage_pipeline.outputs.options import OutputOptions
from lineage_pipeline.outputs.publication import Publication
from lineage_pipeline.redaction import RedactedGraph
from lineage_pipeline.stages.durable import durable_workbench
from lineage_pipeline.stages.effort import Effort, Stage, run_of
from lineage_pipeline.stages.emit import Emitted, emit_events
from lineage_pipeline.stages.extract import extract_facts
from lineage_pipeline.stages.extracted import ExtractedSource
from lineage_pipeline.stages.inventory import Inventory, take_inventory
from lineage_pipeline.stages.progress import Progress
from lineage_pipeline.stages.redact import redact_graph
from lineage_pipeline.stages.report import Reported, write_report
from lineage_pipeline.stages.resolve import resolve_graph
from lineage_pipeline.stages.scan import Scan
from lineage_pipeline.stages.sweep import Swept, sweep_objects
from lineage_pipeline.stages.workbench import Workbench
from lineage_pipeline.store.database import Database
from lineage_pipeline.store.keys import digest
from lineage_pipeline.store.results import WHOLE_ESTATE, Results

T = TypeVar("T")


class Stored(NamedTuple, Generic[T]):
    value: T
    digest: str
    effort: Effort


class Estate:
    def __init__(self, workspace: Workspace, results: Results, bench: Workbench) -> None:
        self.workspace = workspace
        self._results = results
        self._bench = bench
        self.options = OutputOptions(workspace.static_run, workspace.relational, workspace.vendor)

    def take_inventory(self, source: str) -> Stored[Inventory]:
        folder = self.workspace.source(source)
        with self._turn(Stage.INVENTORY, source) as turn:
            inventory, turn.effort.rework = take_inventory(folder, self._bench.queue, self._bench.progress)
            return turn.store(inventory)

    def sweep(self, source: str) -> Stored[Swept]:
        with self._turn(Stage.SWEEP, source) as turn:
            swept, turn.effort.rework = sweep_objects(self._load(Stage.INVENTORY, Inventory, source), self._bench)
            return turn.store(swept)

    def extract(self, source: str) -> Stored[ExtractedSource]:
        with self._turn(Stage.EXTRACT, source) as turn:
            swept = self._load(Stage.SWEEP, Swept, source)
            extracted, turn.effort.rework = extract_facts(self.workspace.source(source), swept, self._bench)
            return turn.store(extracted)

    def resolve(self) -> Stored[Graph]:
        """Joins every source's last facts, and forgets the sources that have left the workspace."""
        with self._turn(Stage.RESOLVE) as turn:
            self._results.drop_sources_except(list(self.workspace.sources))
            sources = [self._load(Stage.EXTRACT, ExtractedSource, name) for name in self._swept_sources()]
            if not sources:
                raise LineageError(f"No source has been swept yet: materialise {Stage.EXTRACT} first.")
            bench, merge = self._bench, self.workspace.merge_by_basename
            resolved = resolve_graph(sources, bench.cache, bench.pool, bench.progress, merge_by_basename=merge)
            turn.effort.rework = resolved.linked
            return turn.store(resolved.graph)

    def redact(self) -> Stored[RedactedGraph]:
        with self._turn(Stage.REDACT) as turn:
            self._bench.progress.start("Checking for secrets", 0)
            return turn.store(redact_graph(self._load(Stage.RESOLVE, Graph)))

    def emit(self, run_id: str) -> Stored[tuple[Run, Emitted]]:
        """The manifest accounts for all work since the last one, whichever Dagster runs did it."""
        with self._turn(Stage.EMIT) as turn:
            self._bench.progress.start("Writing events", 0)
            redacted = self._load(Stage.REDACT, RedactedGraph)
            efforts = [msgspec.json.decode(effort, type=Effort) for effort in self._results.efforts_since(Stage.EMIT)]
            run = run_of(run_id, [effort for effort in efforts if effort.stage is not Stage.REPORT])
            with Publication(self.workspace.output_dir) as publication:
                emitted = emit_events(redacted, run, self.options, publication)
            return turn.store((run, emitted))

    def report(self) -> Stored[Reported]:
        with self._turn(Stage.REPORT) as turn:
            self._bench.progress.start("Writing the report", 0)
            redacted = self._load(Stage.REDACT, RedactedGraph)
            with Publication(self.workspace.output_dir) as publication:
                reported = write_report(redacted, self.options, publication)
            return turn.store(reported)

    def last_scan(self) -> Scan:
        run, _ = self._load(Stage.EMIT, tuple[Run, Emitted])
        notices = [*self.workspace.notices]
        for source in self._swept_sources():
            notices += self._load(Stage.INVENTORY, Inventory, source).notices
        notices += (f"{source} has never been swept, so the graph lacks it" for source in self.unswept_sources())
        return Scan(self._load(Stage.REDACT, RedactedGraph), run, tuple(notices))

    def last_report(self) -> Reported:
        return self._load(Stage.REPORT, Reported)

    def unswept_sources(self) -> list[str]:
        return sorted(self.workspace.sources.keys() - self._swept_sources())

    def outdated_sources(self) -> list[str]:
        """Those whose last facts another release stored, or that are damaged."""
        return [source for source in self._swept_sources() if self._results.load(Stage.EXTRACT, source) is None]

    def _swept_sources(self) -> list[str]:
        return sorted(self.workspace.sources.keys() & self._results.sources(Stage.EXTRACT))

    def _load(self, stage: Stage, kind: type[T], source: str = WHOLE_ESTATE) -> T:
        payload = self._results.load(stage, source)
        if payload is None:
            asset = f"{stage} for {source}" if source else stage
            raise LineageError(f"The store has no {asset} from this release: materialise it first.")
        return msgspec.json.decode(payload, type=kind, dec_hook=lambda path_type, text: path_type(text))

    @contextmanager
    def _turn(self, stage: Stage, source: str = WHOLE_ESTATE) -> Iterator["_Turn"]:
        """Runs take turns at a stage, so the last to store its result has seen the newest input."""
        with self._results.lock(stage, source):
            yield _Turn(self._results, source, Effort(stage))


@contextmanager
def open_estate(workspace: Workspace, progress: Progress, *, refresh: bool) -> Iterator[Estate]:
    with (
        Database(workspace.state_dir) as database,
        durable_workbench(database, progress, parallel=workspace.parallel, refresh=refresh) as bench,
    ):
        yield Estate(workspace, Results(database), bench)


class _Turn(NamedTuple):
    results: Results
    source: str
    effort: Effort

    def store(self, value: T) -> Stored[T]:
        self.effort.stop()
        payload = msgspec.json.encode(value, enc_hook=str)
        self.results.save(self.effort.stage, self.source, payload, msgspec.json.encode(self.effort))
        return Stored(value, digest(payload), self.effort)

"""Runs the four stages that link a workspace's sources into one graph and publish it."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager

import msgspec
from msgspec.structs import replace

from lineage_pipeline.core.config.workspace import Workspace
from lineage_pipeline.core.model.errors import LineageError
from lineage_pipeline.core.model.gaps import Gap, GapCode
from lineage_pipeline.core.model.graph import Graph, Source
from lineage_pipeline.core.model.run import Delivered, Run
from lineage_pipeline.core.redaction import RedactedGraph
from lineage_pipeline.core.runtime.durable import durable_resources
from lineage_pipeline.core.runtime.progress import Progress
from lineage_pipeline.core.runtime.resources import StageResources
from lineage_pipeline.core.runtime.timing import Stage, StageTiming, run_of
from lineage_pipeline.core.state.database import Database
from lineage_pipeline.core.state.documents import Documents
from lineage_pipeline.core.state.history import History
from lineage_pipeline.core.state.keys import digest
from lineage_pipeline.core.state.losses import loss_notices
from lineage_pipeline.core.state.results import WHOLE_ESTATE
from lineage_pipeline.core.state.sweeps import Sweeps
from lineage_pipeline.graph.generations import generation_of
from lineage_pipeline.graph.store.generation import Generation
from lineage_pipeline.outputs.delivery.broken_files import nodes_of_broken_files
from lineage_pipeline.outputs.delivery.notices import delivery_notices
from lineage_pipeline.outputs.openlineage.events import iter_events, timestamp
from lineage_pipeline.outputs.options import OutputOptions
from lineage_pipeline.outputs.publication import Publication
from lineage_pipeline.stages.driver.project import Facts, Project, Scan
from lineage_pipeline.stages.emit.writing import Emitted, emit_events
from lineage_pipeline.stages.extract.extracted import ExtractedSource
from lineage_pipeline.stages.report.writing import Reported, write_report
from lineage_pipeline.stages.resolve.assembly.assembling import AssemblyOptions
from lineage_pipeline.workspace.alerts import Alerts
from lineage_pipeline.workspace.changes import Changes, changes_between
from lineage_pipeline.workspace.data_removal import remove_data
from lineage_pipeline.workspace.opening import open_database
from lineage_pipeline.workspace.stage_results import StageResults, Stored
from lineage_pipeline.workspace.sweeper import Sweeper
from lineage_pipeline.workspace.unconnected import unconnected_notices
from lineage_pipeline.workspace.upgrades.basenames import with_possible_aliases
from lineage_pipeline.workspace.upgrades.kept_rows import kept_notices, with_kept_rows
from lineage_pipeline.workspace.upgrades.link_inputs import LinkInputs, link_inputs
from lineage_pipeline.workspace.upgrades.published import PublishedGraph, published_graph, published_provenance
from lineage_pipeline.workspace.upgrades.stand_ins import last_facts


class Resolved(msgspec.Struct, frozen=True):
    """What may be shown of the graph before it is redacted. `version` changes whenever the graph does."""

    version: str
    counts: dict[str, int]
    stale_sources: tuple[str, ...]
    gaps: tuple[Gap, ...]
    inputs: LinkInputs
    notices: tuple[str, ...] = ()

    @staticmethod
    def of(graph: Graph, inputs: LinkInputs) -> "Resolved":
        parts = graph.sources, graph.datasets, graph.jobs, graph.edges, graph.column_edges
        counts = dict(zip(("sources", "datasets", "jobs", "table_edges", "column_edges"), map(len, parts), strict=True))
        stale = tuple(source.name for source in graph.sources if source.stale)
        codes = tuple(Gap(gap.code, "", "", 0, "") for gap in graph.gaps)
        return Resolved(digest(msgspec.msgpack.encode(graph)), counts, stale, codes, inputs)


class Estate:
    def __init__(self, workspace: Workspace, database: Database, resources: StageResources) -> None:
        self.workspace = workspace
        self.sweeper = Sweeper(workspace, database, resources)
        self.alerts = Alerts(workspace, database)
        self.changes: Changes | None = None
        self.options = OutputOptions(workspace.static_run, workspace.relational, workspace.vendor, workspace.views)
        self._results = StageResults(database)
        self._sweeps = Sweeps(database)
        self._documents = Documents(database)
        self._database = database
        self._resources = resources
        self._linked_sources: Sequence[ExtractedSource] = ()
        self._published_here: tuple[float | None, RedactedGraph] | None = None

    def resolve(self) -> Stored[Resolved]:
        """Joins every source's last facts, and forgets the sources that have left the workspace."""
        with self._results.running(Stage.RESOLVE) as stage:
            self._results.drop_sources_except(list(self.workspace.sources))
            self._sweeps.forget_sources_except(list(self.workspace.sources))
            project = self._resume()
            stage.timing.rework = project.resolve().rework
            project.save()
            resolved = Resolved.of(project.unredacted(), self._link_inputs(project))
            return stage.store(replace(resolved, notices=tuple(project.unused_variables())))

    def redact(self, run_id: str = "") -> Stored[PublishedGraph]:
        """Afterwards, `changes` says how it differs from the graph before it, if there was one."""
        with self._results.lock(Stage.RESOLVE, WHOLE_ESTATE), self._results.running(Stage.REDACT) as stage:
            inputs = self._results.needed(Stage.RESOLVE, Resolved).inputs
            if not (project := self._resume()).is_resolved:  # The cache has lost it.
                project.resolve()
                inputs = self._link_inputs(project)
            generation = project.redact()
            project.save()

            def finished(merged: Graph) -> Graph:
                """Personal values may flow through the kept rows into the fresh ones, so it is checked again."""
                return project.redact_other(
                    with_possible_aliases(merged) if self.workspace.merge_by_basename else merged
                )

            published = with_kept_rows(generation.whole, inputs, self._results, finished)
            self.changes = self._changes_to(published, run_id)
            stored = stage.store(published)
            if self.changes:
                History(self._database).record(self.changes.history)
                self.alerts.published(self.changes, run_id)
            self._published_here = self._results.saved_at(Stage.REDACT, WHOLE_ESTATE), stored.value
            remove_data(project.found_data(), stored.value.graph, self._database)
            return stored

    def redacted(self) -> RedactedGraph:
        """One that was published here is not decoded again, unless another process has published since."""
        if self._published_here and self._published_here[0] == self._results.saved_at(Stage.REDACT, WHOLE_ESTATE):
            return self._published_here[1]
        return published_graph(self._results) or self._results.needed(Stage.REDACT, RedactedGraph)

    def emit(self, run_id: str) -> Stored[tuple[Run, Emitted]]:
        """The manifest accounts for all work since the last one, whichever Dagster runs did it."""
        with self._results.running(Stage.EMIT) as stage:
            self._resources.progress.start("Writing events", 0)
            timings = [
                msgspec.json.decode(timing, type=StageTiming) for timing in self._results.timings_since(Stage.EMIT)
            ]
            run = run_of(run_id, [timing for timing in timings if timing.stage is not Stage.REPORT])
            generation = generation_of(self.redacted())
            with Publication(self.workspace.output_dir) as publication:
                emitted = emit_events(generation, run, self.options, publication)
            return stage.store((run, replace(emitted, deliveries=self._deliver(generation, run))))

    def report(self) -> Stored[Reported]:
        with self._results.running(Stage.REPORT) as stage:
            self._resources.progress.start("Writing the report", 0)
            with Publication(self.workspace.output_dir) as publication:
                reported = write_report(generation_of(self.redacted()), self.options, publication)
            return stage.store(reported)

    def last_scan(self) -> Scan:
        run, emitted = self._results.needed(Stage.EMIT, tuple[Run, Emitted])
        notices = [
            *self.workspace.notices,
            *loss_notices(self._documents),
            *(notice for name in self.workspace.sources for notice in self.sweeper.notices(name)),
        ]
        notices += (f"{source} has never been swept, so the graph lacks it" for source in self.unswept_sources())
        for name, delivered in emitted.deliveries.items():
            notices += delivery_notices(name, delivered)
        resolved = self._results.needed(Stage.RESOLVE, Resolved)
        notices += (*kept_notices(resolved.inputs), *resolved.notices, *self.alerts.notices())
        redacted = self.redacted()
        return Scan(generation_of(redacted), run, (*notices, *unconnected_notices(self.workspace, redacted.graph)))

    def last_report(self) -> Reported:
        return self._results.needed(Stage.REPORT, Reported)

    def unswept_sources(self) -> list[str]:
        return sorted(self.workspace.sources.keys() - self._results.sources(Stage.EXTRACT))

    def outdated_sources(self) -> list[str]:
        """Those whose last facts another release stored, or that are damaged."""
        swept = sorted(self.workspace.sources.keys() & self._results.sources(Stage.EXTRACT))
        return [source for source in swept if self._results.load(Stage.EXTRACT, source) is None]

    def _changes_to(self, published: PublishedGraph, run_id: str) -> Changes | None:
        stored = self._results.load(Stage.REDACT, WHOLE_ESTATE)
        if stored and stored == msgspec.json.encode(published, enc_hook=str):
            return Changes()
        if not (last := published_graph(self._results)):
            return None
        before = PublishedGraph(last.graph, last.redaction_count, published_provenance(self._results))
        return changes_between(before, published, self.workspace, run_id, is_upgrade=stored is None)

    def _deliver(self, generation: Generation, run: Run) -> dict[str, Delivered]:
        """A sink that fails costs nothing but a notice: the files are published, and its outbox keeps the events."""
        if not self.workspace.sinks:
            return {}
        from lineage_pipeline.outputs.delivery.outbox import Outbox  # The HTTP client is slow to import.

        graph, time = generation.whole.graph, run.event_time
        unsure = nodes_of_broken_files(graph, self._documents)
        return {
            name: Outbox(sink, self._documents).deliver(
                iter_events(generation, time), timestamp(time), partial=graph.partial, unsure=unsure
            )
            for name, sink in self.workspace.sinks.items()
        }

    def _link_inputs(self, project: Project) -> LinkInputs:
        """The facts are let go, since the later stages have no use for them."""
        sources, self._linked_sources = self._linked_sources, ()
        return link_inputs(sources, project.links)

    def _resume(self) -> Project:
        """Anew for each stage, since another process may have run one since."""
        sources = self.workspace.sources
        deployments = {name: source.deployed_in for name, source in sources.items() if source.deployed_in}
        options = AssemblyOptions(self.workspace.merge_by_basename, deployments)
        return Project(self._all_facts, self._resources, options).resume("workspace")

    def _all_facts(self, paths: Collection[str] | None, resources: StageResources) -> Facts:
        facts = {name: self._last_facts(name) for name in self.workspace.sources}
        if not any(facts.values()):
            raise LineageError(f"No source has been swept yet: materialise {Stage.EXTRACT} first.")
        sources = [last or _never_swept(name) for name, last in facts.items()]
        self._linked_sources = sources
        return Facts(sources)

    def _last_facts(self, name: str) -> ExtractedSource | None:
        facts, failure = self._results.last(Stage.EXTRACT, ExtractedSource, name), self._sweeps.state(name).failure
        if facts is None and name in self._results.sources(Stage.EXTRACT):
            facts, failure = last_facts(self._results, name), failure or "another release stored its facts"
        if not failure:
            return facts
        reason = f"{name} {'shows its last good facts' if facts else 'is missing'}: {failure}"
        facts = facts or ExtractedSource(Source(name), (), (), ())
        gaps = (Gap(GapCode.SOURCE_STALE, name, "", 0, reason), *facts.gaps)
        return replace(facts, source=replace(facts.source, stale=True), gaps=gaps)


def _never_swept(name: str) -> ExtractedSource:
    return ExtractedSource(Source(name), (), (), (Gap(GapCode.NOT_SWEPT, name, "", 0, f"{name} has never been swept"),))


@contextmanager
def open_estate(workspace: Workspace, progress: Progress, *, refresh: bool) -> Iterator[Estate]:
    with (
        open_database(workspace) as database,
        durable_resources(database, progress, parallel=workspace.parallel, refresh=refresh) as resources,
    ):
        yield Estate(workspace, database, resources)

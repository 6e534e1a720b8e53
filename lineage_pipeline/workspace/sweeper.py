"""Runs the three stages that read one source. If the source fails, its cycle ends and no exception is raised."""

from collections.abc import Iterator
from contextlib import contextmanager

from msgspec.structs import replace

from lineage_pipeline.core.config.workspace import Workspace
from lineage_pipeline.core.model.errors import LineageError, SettingsError, SourceError
from lineage_pipeline.core.model.gaps import GapCode
from lineage_pipeline.core.model.run import Rework
from lineage_pipeline.core.model.sweeps import Outcome
from lineage_pipeline.core.runtime.resources import StageResources
from lineage_pipeline.core.runtime.timing import Stage
from lineage_pipeline.core.state.database import Database
from lineage_pipeline.sources.git.source import GitSource
from lineage_pipeline.sources.source import OpenSource
from lineage_pipeline.stages.extract.extracted import ExtractedSource
from lineage_pipeline.stages.extract.extraction import extract_facts
from lineage_pipeline.stages.extract.fetching import fetched
from lineage_pipeline.stages.inventory.listing import Inventory, take_inventory
from lineage_pipeline.stages.sweep.draining import Swept, drain, gather
from lineage_pipeline.workspace.cycle import Cycle
from lineage_pipeline.workspace.opening import open_source
from lineage_pipeline.workspace.retirement import merge_with_earlier
from lineage_pipeline.workspace.stage_results import StageResults, Stored
from lineage_pipeline.workspace.upgrades.stand_ins import last_facts


class Sweeper:
    """Sweeps one source. Each stage returns None once the source has failed. `errors` are those of this process."""

    def __init__(self, workspace: Workspace, database: Database, resources: StageResources) -> None:
        self.errors: dict[str, LineageError] = {}
        self._workspace = workspace
        self._database = database
        self._results = StageResults(database)
        self._resources = resources

    def take_inventory(self, name: str, origin: str) -> Stored[Inventory] | None:
        cycle = self._cycle(name)
        with self._results.running(Stage.INVENTORY, name) as stage, self._failing(name, cycle):
            cycle.begin(origin)
            scope, model = (
                self._workspace.source(name).admission,
                self._workspace.model.name if self._workspace.model else "",
            )
            inventory, stage.timing.rework = take_inventory(self._open(name, cycle), self._resources, scope, model)
            stored = stage.store((inventory, stage.timing.rework))
            cycle.spend(stored.timing.seconds)
            cycle.listed()
            return Stored(inventory, stored.digest, stored.timing)
        return None

    def drain(self, name: str) -> None:
        cycle = self._cycle(name)
        if not cycle.state.failure:
            inventory, queued = self._inventory(name)
            with self._failing(name, cycle):
                drain(self._open(name, cycle), inventory, self._resources, cycle, queued.reworked, fetched)

    def gather(self, name: str) -> Stored[Swept] | None:
        cycle = self._cycle(name)
        if not cycle.state.failure:
            inventory, queued = self._inventory(name)
            with self._results.running(Stage.SWEEP, name) as stage, self._failing(name, cycle):
                swept = gather(self._open(name, cycle), inventory, self._resources)
                stage.timing.rework = Rework(queued.total, max(queued.reworked - _waiting(swept), 0))
                return stage.store(swept)
        return None

    def extract(self, name: str, *, confirm_deletion: bool) -> tuple[Stored[ExtractedSource] | None, Outcome]:
        """Ends the cycle. A sweep is complete only once its facts are stored."""
        cycle = self._cycle(name)
        if not cycle.state.failure:
            with self._results.running(Stage.EXTRACT, name) as stage, self._failing(name, cycle):
                swept = self._results.needed(Stage.SWEEP, Swept, name)
                source = self._open(name, cycle)
                facts, stage.timing.rework = extract_facts(source, swept, self._resources)
                facts = replace(facts, references=_references(source, swept))
                earlier, drained = last_facts(self._results, name), not _waiting(swept)
                merged = merge_with_earlier(source, facts, earlier, complete=drained, confirmed=confirm_deletion)
                stored = stage.store(merged.facts)
                return stored, cycle.close(drained=drained, retired=merged.retired, held_back=merged.held_back)
        return None, self.give_up(name)

    def is_under_way(self, name: str) -> bool:
        """Whether a cycle has begun and not ended."""
        return self._cycle(name).is_open

    def is_listed(self, name: str) -> bool:
        """Whether a cycle is under way that has listed the source. If not, what the store holds is an earlier one's."""
        cycle = self._cycle(name)
        return cycle.is_open and not cycle.state.failure

    def give_up(self, name: str) -> Outcome:
        """Ends the cycle of a source that has failed."""
        return self._cycle(name).close(drained=False)

    def cancel(self, name: str) -> None:
        """Ends a cycle whose work has been stopped. What it has done is kept for the next."""
        if name in self._workspace.sources and (cycle := self._cycle(name)).is_open:
            cycle.cancel()

    def notices(self, name: str) -> tuple[str, ...]:
        listed = self._results.last(Stage.INVENTORY, tuple[Inventory, Rework], name)
        return listed[0].notices if listed else ()

    def _cycle(self, name: str) -> Cycle:
        return Cycle(self._workspace, name, self._database, self._resources)

    def _inventory(self, name: str) -> tuple[Inventory, Rework]:
        return self._results.needed(Stage.INVENTORY, tuple[Inventory, Rework], name)

    def _open(self, name: str, cycle: Cycle) -> OpenSource:
        source = open_source(self._workspace, name, cycle.state.branch, cycle.state.commit)
        source.sweep_id = cycle.state.sweep_id
        if isinstance(source, GitSource) and source.commit != cycle.state.commit:
            cycle.pin(source.branch, source.commit)
        return source

    @contextmanager
    def _failing(self, name: str, cycle: Cycle) -> Iterator[None]:
        try:
            yield
        except (SourceError, SettingsError) as error:
            self.errors[name] = error
            cycle.fail(error)


def _references(source: OpenSource, swept: Swept) -> dict[str, bytes]:
    return {path: found for path, location in swept.regular_files.items() if (found := source.reference(location))}


def _waiting(swept: Swept) -> int:
    return sum(why.code is GapCode.NOT_SWEPT for why in swept.unread.values())

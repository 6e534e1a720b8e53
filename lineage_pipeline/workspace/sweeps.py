"""Shows the status and history of sweeps, and cancels one."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from msgspec.structs import replace

from lineage_pipeline.core.config.workspace import Workspace
from lineage_pipeline.core.model.sweeps import Outcome, SourceState, Spend, StopReason, SweepStatus, exhausted_units
from lineage_pipeline.core.state.database import Database
from lineage_pipeline.core.state.holders import living_holders
from lineage_pipeline.core.state.stored_queue import StoredQueue
from lineage_pipeline.core.state.sweeps import Sweeps
from lineage_pipeline.workspace.opening import open_database


class SweepControl:
    def __init__(self, workspace: Workspace, database: Database) -> None:
        self.workspace = workspace
        self._database = database
        self._sweeps = Sweeps(database)

    def status(self, name: str) -> dict[str, Any]:
        source, state = self.workspace.source(name), self._sweeps.state(name)
        return {
            "source": name,
            "status": state.status,
            "stale": state.failure is not None,
            "requested": state.requested_by is not None,
            "branch": state.branch,
            "scope": source.scope,
            "effective_budget": source.budget,
            "budget_has_room_now": self._has_room(name, state),
            "last_outcome": next(iter(self.history(name, 1)), None),
        }

    def history(self, name: str | None, limit: int) -> list[Outcome]:
        return self._sweeps.records(Outcome, name, limit)

    def queue(self, name: str, limit: int) -> dict[str, Any]:
        self.workspace.source(name)
        rows = StoredQueue(self._database).unfinished(name)
        states = ("waiting", "leased", "backing_off", "dropped")
        counts = {state: sum(row.state == state for row in rows) for state in states}
        return {"source": name, **counts, "objects": [row._asdict() for row in rows[:limit]], "cut": len(rows) > limit}

    def cancel(self, name: str) -> bool:
        """Whether there was anything to cancel. What was done is kept for the next sweep."""
        self.workspace.source(name)
        before = self._sweeps.state(name)

        def cancelled(state: SourceState) -> SourceState:
            if state.status is SweepStatus.RUNNING:
                return replace(state, stop=StopReason.CANCELLED, requested_by=None)
            is_paused = state.status is SweepStatus.PAUSED
            return replace(state, status=SweepStatus.CANCELLED if is_paused else state.status, requested_by=None)

        return self._sweeps.change(name, cancelled) != before

    def anyone_at_work(self) -> bool:
        return bool(living_holders(self._database))

    def _has_room(self, name: str, state: SourceState) -> bool:
        spend = Spend() if state.status is SweepStatus.COMPLETE else self._sweeps.spend(name)
        return not exhausted_units(self.workspace.source(name).budget, spend)


@contextmanager
def sweep_control(workspace: Workspace) -> Iterator[SweepControl]:
    with open_database(workspace) as database:
        yield SweepControl(workspace, database)

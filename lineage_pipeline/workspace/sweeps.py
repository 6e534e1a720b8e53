"""Shows the status and history of sweeps, and requests or cancels one."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from msgspec.structs import replace

from lineage_pipeline.core.config.sources import GitRemote
from lineage_pipeline.core.config.workspace import Workspace
from lineage_pipeline.core.model.sweeps import Outcome, SourceState, Spend, StopReason, SweepStatus, exhausted_units
from lineage_pipeline.core.runtime.timing import Stage
from lineage_pipeline.core.state.database import Database
from lineage_pipeline.core.state.holders import living_holders
from lineage_pipeline.core.state.results import WHOLE_ESTATE, Results
from lineage_pipeline.core.state.stored_queue import StoredQueue
from lineage_pipeline.core.state.sweeps import Sweeps
from lineage_pipeline.sources.git.remote import list_branches
from lineage_pipeline.workspace.opening import open_database

_WAIT_FOR_THE_OPERATOR = (SweepStatus.HALTED, SweepStatus.CANCELLED)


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

    def request(self, name: str, origin: str) -> None:
        """However many requests come while a source is queued or running, one more cycle answers them all."""
        self.workspace.source(name)
        self._sweeps.update(name, requested_by=origin)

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

    def notice_push(self, name: str) -> str | None:
        """Requests a scan if the remote's branch has a head that none was asked for yet, and gives that head."""
        remote, state = self.workspace.source(name).settings, self._sweeps.state(name)
        if not isinstance(remote, GitRemote) or time.time() < state.not_before:
            return None
        default, heads = list_branches(remote)
        head = heads.get(remote.branch or default or state.branch or "")
        if head is None or head == state.head:
            return None
        self._sweeps.update(name, head=head, requested_by="push")
        return head

    def due(self, name: str) -> str | None:
        """Why a source that has no run should get one unasked, if it should."""
        state = self._sweeps.state(name)
        if self.workspace.budget.tokens == 0 or time.time() < state.not_before:
            return None
        if state.status in _WAIT_FOR_THE_OPERATOR:
            return state.requested_by if self._has_room(name, state) else None
        # One that is still marked as running was killed.
        unfinished = state.status is SweepStatus.PAUSED or (
            state.status is SweepStatus.RUNNING and state.stop is not StopReason.CANCELLED
        )
        return state.requested_by or ("continuation" if unfinished else None)

    def failure_blocks_publishing(self) -> bool:
        """Whether a source's failure has kept news from being published: that it is stale, or the others' facts."""
        results = Results(self._database)
        published = results.saved_at(Stage.REPORT, WHOLE_ESTATE) or 0
        read = [results.saved_at(Stage.EXTRACT, name) or 0 for name in self.workspace.sources]

        def blocks(name: str) -> bool:
            outcomes = self.history(name, 2)
            if not (outcomes and outcomes[0].is_failure and outcomes[0].ended_at.timestamp() > published):
                return False
            shown_as_stale = any(old.is_failure and old.ended_at.timestamp() < published for old in outcomes[1:])
            return not shown_as_stale or max(read) > published

        return any(read) and any(map(blocks, self.workspace.sources))

    def anyone_at_work(self) -> bool:
        return bool(living_holders(self._database))

    def _has_room(self, name: str, state: SourceState) -> bool:
        spend = Spend() if state.status is SweepStatus.COMPLETE else self._sweeps.spend(name)
        return not exhausted_units(self.workspace.source(name).budget, spend)


@contextmanager
def sweep_control(workspace: Workspace) -> Iterator[SweepControl]:
    with open_database(workspace) as database:
        yield SweepControl(workspace, database)

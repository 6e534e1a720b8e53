"""Runs the life cycle of one sweep cycle: starts it, decides when it must stop, and records its outcome."""

import time
from datetime import UTC, datetime
from typing import TYPE_CHECKING
from uuid import uuid4

from msgspec.structs import replace

from lineage_pipeline.core.config.sources import GitRemote
from lineage_pipeline.core.config.workspace import Workspace
from lineage_pipeline.core.model.errors import LineageError, Throttled
from lineage_pipeline.core.model.gaps import GapCode
from lineage_pipeline.core.model.sweeps import Origin, Outcome, SourceState, StopReason, SweepStatus, exhausted_units
from lineage_pipeline.core.model.unread import Unread
from lineage_pipeline.core.redaction import mask
from lineage_pipeline.core.runtime.resources import StageResources
from lineage_pipeline.core.state.database import Database
from lineage_pipeline.core.state.ledger import Ledger, LedgerEntry
from lineage_pipeline.core.state.queue import Allowance
from lineage_pipeline.core.state.stored_queue import StoredQueue
from lineage_pipeline.core.state.sweeps import Sweeps
from lineage_pipeline.formats.registry import BY_MODEL
from lineage_pipeline.stages.sweep.draining import Terms
from lineage_pipeline.stages.sweep.probe import Content

if TYPE_CHECKING:
    from lineage_pipeline.workspace.model_fallback.fallback import Fallback

# After these, a sweep that goes on looks at the remote's head again.
_NOT_PINNED = (None, SweepStatus.COMPLETE, SweepStatus.FAILED, SweepStatus.AWAITING_CONFIRMATION)


class Cycle(Terms):
    """One cycle of a source's sweep. All its state is in the store, so its stages may run in different processes."""

    def __init__(self, workspace: Workspace, source: str, database: Database, resources: StageResources) -> None:
        self._workspace = workspace
        self._database = database
        self._resources = resources
        self._source = source
        self._registered = workspace.source(source)
        self._slice_seconds = workspace.slice_seconds
        self._sweeps = Sweeps(database)
        self._queue = StoredQueue(database)
        self._has_worked = False
        self._fallback: Fallback | None = None
        self.state = self._sweeps.state(source)
        self.allowance = Allowance(self.state.sweep_id, self._registered.budget.objects)

    @property
    def is_open(self) -> bool:
        return self.state.status is SweepStatus.RUNNING

    def begin(self, origin: str) -> None:
        """Goes on with an unfinished sweep under its id. A request that was waiting merges into this cycle."""
        settings = self._registered.settings
        remote = f"{settings.url} {settings.branch or ''}" if isinstance(settings, GitRemote) else None

        def begun(state: SourceState) -> SourceState:
            is_new, same_remote = state.status in (None, SweepStatus.COMPLETE), state.remote == remote
            commit = state.commit if same_remote and state.status not in _NOT_PINNED else None
            request = origin if origin in (Origin.SCHEDULE, Origin.PUSH) else state.requested_by
            return SourceState(
                sweep_id=str(uuid4()) if is_new else state.sweep_id,
                status=SweepStatus.RUNNING,
                origin=origin,
                cycle_started_at=time.time(),
                failure=state.failure,
                # A sweep that keeps to its commit will not see what the request was made for.
                requested_by=request if commit else None,
                remote=remote,
                branch=state.branch if same_remote else None,
                commit=commit,
                head=state.head,
                token_budget=self._workspace.budget,
            )

        self.state = self._sweeps.change(self._source, begun)

    def pin(self, branch: str, commit: str) -> None:
        head = commit if self.state.commit is None else self.state.head
        self.state = self._sweeps.update(self._source, branch=branch, commit=commit, head=head)

    def listed(self) -> None:
        self.state = self._sweeps.update(self._source, failure=None)

    def fail(self, error: LineageError) -> None:
        stop, wait = (StopReason.THROTTLED, error.seconds) if isinstance(error, Throttled) else (StopReason.ERROR, 0)
        failure = mask(str(error))
        self.state = self._sweeps.update(self._source, stop=stop, failure=failure, not_before=time.time() + wait)

    def cancel(self) -> None:
        self.state = self._sweeps.update(self._source, stop=StopReason.CANCELLED, requested_by=None)
        self.close(drained=False)

    def must_stop(self) -> bool:
        state, seconds = self._sweeps.state(self._source), self._registered.budget.seconds
        if state.stop or state.status is not SweepStatus.RUNNING:
            return True
        if seconds is not None and self._sweeps.spend(self._source).seconds >= seconds:
            return True
        # However short the slice, each cycle gets something done.
        return self._has_worked and time.time() - state.cycle_started_at >= self._slice_seconds

    def spend(self, seconds: float) -> None:
        self._has_worked = True
        self._sweeps.add_seconds(self._source, seconds)

    def settled(self, location: bytes, encoding: str | None, found: Content | Unread) -> Content | Unread | None:
        is_unclaimed = (
            found.format == BY_MODEL if isinstance(found, Content) else found.code is GapCode.LANGUAGE_UNSUPPORTED
        )
        if not (is_unclaimed and (endpoint := self._workspace.model)):
            return found
        # Only a workspace with a model loads the HTTP client.
        from lineage_pipeline.workspace.model_fallback.asking import ask_about
        from lineage_pipeline.workspace.model_fallback.fallback import Fallback, OutOfTokens

        if self._fallback is None:  # It keeps its connection, and what it has learned of the model.
            state, ledger = self.state, Ledger(self._database, self._workspace.budget)
            call = LedgerEntry(self._source, "chat", "find_datasets", state.origin, state.sweep_id, endpoint.name)
            self._fallback = Fallback(endpoint, self._resources.cache, ledger, call, self._registered.budget.tokens)
        try:
            return ask_about(location, encoding, self._resources.limits.file_bytes, self._fallback)
        except OutOfTokens:
            return None

    def halt_for_tokens(self) -> None:
        self.state = self._sweeps.update(self._source, stop=StopReason.BUDGET)

    def close(self, *, drained: bool, retired: int = 0, held_back: int = 0) -> Outcome:
        state, budget, spend = (
            self._sweeps.state(self._source),
            self._registered.budget,
            self._sweeps.spend(self._source),
        )
        exhausted, unfinished = exhausted_units(budget, spend), self._queue.unfinished(self._source)
        detail = state.failure
        if state.stop is StopReason.BUDGET:  # What is left may be too little for one call.
            exhausted = tuple(dict.fromkeys((*exhausted, "tokens")))
        if drained and held_back:
            reason = StopReason.MASS_DELETION
            detail = f"{held_back:,} objects have vanished; `lineage sweep --confirm-deletion` retires them"
        elif drained:
            reason = StopReason.DRAINED
        else:
            reason = state.stop or (
                StopReason.BUDGET if {"objects", "seconds"} & {*exhausted} else StopReason.TIME_SLICE
            )
        dropped = sum(item.state == "dropped" for item in unfinished)
        outcome = Outcome(
            source=self._source,
            sweep_id=state.sweep_id,
            status=reason.status,
            stop_reason=reason,
            detail=detail,
            origin=state.origin,
            started_at=datetime.fromtimestamp(state.cycle_started_at, UTC),
            ended_at=datetime.now(UTC),
            commit=state.commit,
            scope=self._registered.scope,
            spend=spend,
            budget_at_outcome=budget,
            budget_exhausted_units=exhausted if reason is StopReason.BUDGET else (),
            queue_remaining=len(unfinished) - dropped,
            queue_drained=drained,
            objects_dropped=dropped,
            objects_retired=retired,
            reschedule_allowed=reason.status is SweepStatus.PAUSED,
        )
        self._sweeps.change(self._source, lambda now: replace(now, status=reason.status, failure=detail), outcome)
        return outcome

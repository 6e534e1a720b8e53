"""Says which sources should be swept unasked, and which may not be. It changes nothing."""

import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager
from datetime import UTC, datetime

from lineage_pipeline.core.config.sources import GitRemote
from lineage_pipeline.core.config.workspace import Workspace
from lineage_pipeline.core.model.errors import LineageError, SourceError
from lineage_pipeline.core.model.sweeps import Origin, Outcome, SourceState, StopReason, SweepStatus, exhausted_units
from lineage_pipeline.core.runtime.timing import Stage
from lineage_pipeline.core.state.database import Database
from lineage_pipeline.core.state.results import WHOLE_ESTATE, Results
from lineage_pipeline.core.state.sweeps import Sweeps
from lineage_pipeline.sources.git.remote import list_branches
from lineage_pipeline.workspace.opening import open_database

# Dagster fails a tick after 60 seconds.
_REMOTE_S, _ALL_REMOTES_S = 10, 30
_REMOTES_AT_ONCE = 32
_DUE = {
    None: Origin.NEW_SOURCE,
    SweepStatus.RUNNING: Origin.CONTINUATION,  # With no run, it was killed.
    SweepStatus.PAUSED: Origin.CONTINUATION,
    SweepStatus.FAILED: Origin.RETRY,
    SweepStatus.AWAITING_CONFIRMATION: Origin.RETRY,  # What has vanished may come back, as with a lost mount.
}


class Triggers:
    def __init__(self, workspace: Workspace, database: Database) -> None:
        self.workspace = workspace
        self._sweeps = Sweeps(database)
        self._results = Results(database)

    def obstacle(self, name: str) -> str | None:
        """Why no schedule or sensor may sweep the source now."""
        state = self._sweeps.state(name)
        if self.workspace.budget.tokens == 0:
            return "the global budget is 0"
        if time.time() < state.not_before:
            return f"it asks us to wait until {datetime.fromtimestamp(state.not_before, UTC):%H:%M:%S} UTC"
        is_suspended = state.status in (SweepStatus.HALTED, SweepStatus.CANCELLED)
        if is_suspended and (units := exhausted_units(self.workspace.source(name).budget, self._sweeps.spend(name))):
            return f"its budget of {' and '.join(units)} is spent"
        return None

    def due(self, name: str) -> str | None:
        """Why a source that has no run should get one, if it should."""
        state = self._sweeps.state(name)
        if state.status is SweepStatus.HALTED:
            return Origin.BUDGET_RAISED if self._has_another_budget(name, state) else None
        if state.requested_by:
            return state.requested_by
        return None if state.stop is StopReason.CANCELLED else _DUE.get(state.status)

    def is_new(self, name: str) -> bool:
        return self._sweeps.state(name).status is None

    def has_failed(self, name: str) -> bool:
        return self._sweeps.state(name).status is SweepStatus.FAILED

    def git_sources(self) -> dict[str, GitRemote]:
        settings = {name: source.settings for name, source in self.workspace.sources.items()}
        return {name: remote for name, remote in settings.items() if isinstance(remote, GitRemote)}

    def swept_head(self, name: str) -> str | None:
        return self._sweeps.state(name).head

    def remote_heads(self, names: Sequence[str]) -> dict[str, str | LineageError]:
        """The head of each Git source's branch, or why there is none. One that hangs holds up no other."""
        remotes = self.git_sources()
        with ThreadPoolExecutor(_REMOTES_AT_ONCE) as threads:
            asked = {name: threads.submit(_head, remotes[name], self._sweeps.state(name).branch) for name in names}
            wait(asked.values(), _ALL_REMOTES_S)
            threads.shutdown(cancel_futures=True)
        too_late = SourceError("it was not asked, since the other remotes took too long")
        return {name: too_late if answer.cancelled() else answer.result() for name, answer in asked.items()}

    def has_facts(self) -> bool:
        return bool(self.workspace.sources.keys() & self._results.sources(Stage.EXTRACT))

    def unpublished_failures(self) -> list[str]:
        """The sources that have failed since the last publish. Their runs and backfills did not get as far as one."""
        published_at = self._results.saved_at(Stage.REPORT, WHOLE_ESTATE) or 0
        last = (outcome for name in self.workspace.sources for outcome in self._sweeps.records(Outcome, name, 1))
        return [
            outcome.source for outcome in last if outcome.is_failure and outcome.ended_at.timestamp() > published_at
        ]

    def _has_another_budget(self, name: str, state: SourceState) -> bool:
        """Room alone does not tell, since a sweep also halts when the tokens that are left are too few for a call."""
        budgets = [outcome.budget_at_outcome for outcome in self._sweeps.records(Outcome, name, 1)]
        return budgets != [self.workspace.source(name).budget] or state.token_budget != self.workspace.budget


def _head(remote: GitRemote, last_branch: str | None) -> str | LineageError:
    try:
        default, heads = list_branches(remote, _REMOTE_S)
    except LineageError as error:
        return error
    branch = remote.branch or default or last_branch
    if branch and branch in heads:
        return heads[branch]
    return SourceError(f"the remote has no branch {branch}" if branch else "the remote has no default branch")


@contextmanager
def open_triggers(workspace: Workspace) -> Iterator[Triggers]:
    with open_database(workspace) as database:
        yield Triggers(workspace, database)

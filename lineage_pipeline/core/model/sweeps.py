"""The state of sweeps. A sweep is one full pass over a source; a budget can split it into several cycles."""

from datetime import datetime
from enum import StrEnum

from msgspec import Struct


class Budget(Struct, frozen=True):
    """The most that one sweep may spend. None means no limit."""

    objects: int | None = None
    seconds: float | None = None
    tokens: int | None = None


class TokenBudget(Struct, frozen=True):
    """How many language model tokens all sources together may spend in a rolling window."""

    tokens: int | None = None
    window_hours: float = 720


class Spend(Struct, frozen=True):
    objects: int = 0
    seconds: float = 0.0
    tokens: int = 0


class ScopeMode(StrEnum):
    INCLUDE = "include"
    EXCLUDE = "exclude"


class Scope(Struct, frozen=True):
    """The globs, over paths or qualified names, that choose a source's objects.

    A glob that starts with `name|` applies only to the connection of that name.
    """

    mode: ScopeMode = ScopeMode.EXCLUDE
    patterns: tuple[str, ...] = ()


class ScopeChange(Struct, frozen=True):
    source: str
    who: str
    when: datetime
    before: Scope
    after: Scope


class SweepStatus(StrEnum):
    RUNNING = "running"
    COMPLETE = "complete"
    PAUSED = "paused"
    HALTED = "halted"
    CANCELLED = "cancelled"
    FAILED = "failed"
    AWAITING_CONFIRMATION = "awaiting_confirmation"


class Origin(StrEnum):
    """What started a cycle."""

    MANUAL = "manual"
    SCHEDULE = "schedule"
    PUSH = "push"
    REMOTE_ERROR = "remote_error"
    CONTINUATION = "continuation"
    NEW_SOURCE = "new_source"
    RETRY = "retry"
    BUDGET_RAISED = "budget_raised"


class StopReason(StrEnum):
    DRAINED = "drained"
    TIME_SLICE = "time_slice"
    THROTTLED = "throttled"
    BUDGET = "budget"
    CANCELLED = "cancelled"
    ERROR = "error"
    MASS_DELETION = "mass_deletion"

    @property
    def status(self) -> SweepStatus:
        return _STATUS[self]


_STATUS = {
    StopReason.DRAINED: SweepStatus.COMPLETE,
    StopReason.TIME_SLICE: SweepStatus.PAUSED,
    StopReason.THROTTLED: SweepStatus.PAUSED,
    StopReason.BUDGET: SweepStatus.HALTED,
    StopReason.CANCELLED: SweepStatus.CANCELLED,
    StopReason.ERROR: SweepStatus.FAILED,
    StopReason.MASS_DELETION: SweepStatus.AWAITING_CONFIRMATION,
}


class Outcome(Struct, frozen=True, kw_only=True):
    """How a cycle ended.

    `spend` is the total of the whole sweep. With `reschedule_allowed`, a sensor starts the next cycle by itself.
    """

    source: str
    sweep_id: str
    status: SweepStatus
    stop_reason: StopReason
    detail: str | None
    origin: str
    started_at: datetime
    ended_at: datetime
    commit: str | None
    scope: Scope
    spend: Spend
    budget_at_outcome: Budget
    budget_exhausted_units: tuple[str, ...]
    queue_remaining: int
    queue_drained: bool
    objects_dropped: int
    objects_retired: int
    reschedule_allowed: bool

    @property
    def is_failure(self) -> bool:
        """Whether the source could not be read."""
        return self.stop_reason in (StopReason.ERROR, StopReason.THROTTLED)


class SourceState(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """A source's latest sweep. `stop` is why its cycle must end, and `failure` why the source cannot be read.

    `branch` is the one that its latest sweep read from `remote`, and `head` the last head that a sweep found there.
    `token_budget` is the global one when the cycle began.
    """

    sweep_id: str = ""
    status: SweepStatus | None = None
    origin: str = "manual"
    cycle_started_at: float = 0.0
    stop: StopReason | None = None
    failure: str | None = None
    not_before: float = 0.0
    requested_by: str | None = None
    remote: str | None = None
    branch: str | None = None
    commit: str | None = None
    head: str | None = None
    token_budget: TokenBudget | None = None


def exhausted_units(budget: Budget, spend: Spend) -> tuple[str, ...]:
    caps = ((unit, getattr(budget, unit)) for unit in Budget.__struct_fields__)
    return tuple(unit for unit, cap in caps if cap is not None and getattr(spend, unit) >= cap)

"""Times and counts of one run. They differ between runs, so only the manifest holds them."""

from datetime import datetime

from msgspec import Struct


class Rework(Struct, frozen=True):
    """How many items a stage had, and how many of them were not in the cache."""

    total: int = 0
    reworked: int = 0

    def __add__(self, other: "Rework") -> "Rework":
        return Rework(self.total + other.total, self.reworked + other.reworked)


class Run(Struct, frozen=True):
    """One run of the pipeline. `event_time` is SOURCE_DATE_EPOCH if that is set. `seconds` has each stage's time."""

    id: str
    started_at: datetime
    event_time: datetime
    hashed: Rework
    extracted: Rework
    linked: Rework
    seconds: dict[str, float]


class Delivered(Struct, frozen=True):
    """How many events a sink accepted in this run, how many still wait, and why.

    `withheld` counts the removals that were not sent because the graph is PARTIAL, and `skipped` the events that would
    have replaced what the catalog has from elsewhere. Of those that wait, `refused` failed on their own account:
    `refusals` has the first of them, each as its job or dataset and the cause.
    """

    sent: int
    waiting: int
    error: str | None
    withheld: int = 0
    skipped: int = 0
    refused: int = 0
    refusals: tuple[str, ...] = ()

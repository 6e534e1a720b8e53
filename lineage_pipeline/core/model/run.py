"""Facts about one run. They differ from run to run, so they stand in the manifest alone."""

from datetime import datetime

from msgspec import Struct


class Rework(Struct, frozen=True):
    """How many items a stage had, and how many it had to work out anew."""

    total: int = 0
    reworked: int = 0

    def __add__(self, other: "Rework") -> "Rework":
        return Rework(self.total + other.total, self.reworked + other.reworked)


class Run(Struct, frozen=True):
    """`event_time` is SOURCE_DATE_EPOCH where that is set. `seconds` is by stage."""

    id: str
    started_at: datetime
    event_time: datetime
    hashed: Rework
    extracted: Rework
    linked: Rework
    seconds: dict[str, float]


class Delivered(Struct, frozen=True):
    """What a sink took in this run, and why others wait. `withheld` events would remove what a PARTIAL graph lacks."""

    sent: int
    waiting: int
    error: str | None
    withheld: int = 0

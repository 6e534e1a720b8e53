"""The datasets that a language model saw in a file which no parser reads."""

from msgspec import Struct


class Sighting(Struct, frozen=True, order=True):
    line: int
    name: str
    is_file: bool
    writes: bool
    snippet: str


class Sightings(Struct, frozen=True):
    """`unanswered` are the first lines of the chunks for which no usable answer came."""

    sightings: tuple[Sighting, ...] = ()
    rejected: int = 0
    unanswered: tuple[int, ...] = ()

    def __add__(self, other: "Sightings") -> "Sightings":
        """What two chunks both saw in their overlap counts once."""
        sightings = tuple(sorted({*self.sightings, *other.sightings}))
        return Sightings(sightings, self.rejected + other.rejected, self.unanswered + other.unanswered)

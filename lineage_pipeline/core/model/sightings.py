"""The datasets that a language model found in a file which no parser reads."""

from msgspec import Struct


class Sighting(Struct, frozen=True, order=True):
    line: int
    name: str
    is_file: bool
    writes: bool
    snippet: str


class Sightings(Struct, frozen=True):
    """The model's findings for one file. `unanswered` are the first lines of the chunks with no usable answer."""

    sightings: tuple[Sighting, ...] = ()
    rejected: int = 0
    unanswered: tuple[int, ...] = ()

    def __add__(self, other: "Sightings") -> "Sightings":
        """What two chunks both saw in their overlap counts once."""
        sightings = tuple(sorted({*self.sightings, *other.sightings}))
        return Sightings(sightings, self.rejected + other.rejected, self.unanswered + other.unanswered)

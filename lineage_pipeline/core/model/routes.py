"""Many routes in a compact form. A route is the waypoints of one value, and those of one job share most of them."""

from collections.abc import Iterable
from functools import cached_property, lru_cache

from msgspec import Struct

from lineage_pipeline.core.model.edges import Waypoint
from lineage_pipeline.core.model.numbering import Numbering

Route = tuple[Waypoint, ...]


class Routes(Struct, frozen=True, array_like=True, dict=True):
    """Each route is a list of `numbers` into the `waypoints`."""

    waypoints: tuple[Waypoint, ...] = ()
    numbers: tuple[tuple[int, ...], ...] = ()

    @staticmethod
    def of(routes: Iterable[Route]) -> "Routes":
        waypoints = Numbering[Waypoint]()
        numbers = tuple([tuple(map(waypoints.__getitem__, route)) for route in routes])
        return Routes(tuple(waypoints), numbers)

    @cached_property
    def expanded(self) -> list[Route]:
        waypoints = [*map(interned, self.waypoints)]
        return [tuple(map(waypoints.__getitem__, route)) for route in self.numbers]


@lru_cache(maxsize=32_768)
def interned(waypoint: Waypoint) -> Waypoint:
    """One object for equal waypoints, so that routes are compared without a look at each field."""
    return waypoint

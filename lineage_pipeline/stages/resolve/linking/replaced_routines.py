"""Takes out the routines and triggers that a later migration replaces or drops."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from msgspec.structs import replace

from lineage_pipeline.core.plan.facts import RoutineId, Unit
from lineage_pipeline.core.plan.steps import Attach, Body


def standing_units(migrations: Sequence[Sequence[Unit]]) -> list[list[Unit]]:
    """For each file of a series, in order, the units that still count after the last one.

    A routine that is dropped for good stays if a migration calls it, since it has moved data as the migration has.
    """
    defined, dropped = _Routines(), _Routines()
    scripts = (unit for units in migrations for unit in units if not unit.symbol)
    called = {parts[-1] for script in scripts for parts in set(script.needs) - set(script.provides)}
    standing = []
    for units in reversed(migrations):
        kept = []
        for unit in units:
            if unit.routine is None:
                kept.append(_without_triggers(unit, dropped))
            elif unit.routine not in defined and (unit.routine not in dropped or unit.routine.name[-1] in called):
                kept.append(unit)
        standing.append(kept)
        defined.update(unit.routine for unit in units if unit.routine)
        called.difference_update(unit.routine.name[-1] for unit in units if unit.routine)
        dropped.update(routine for unit in units if not unit.symbol for routine in unit.drops)
    return standing[::-1]


class _Routines:
    """A set in which a routine is also found where one of the two names leaves out its schema or its types."""

    def __init__(self) -> None:
        self._by_name: defaultdict[tuple[str, str], set[RoutineId]] = defaultdict(set)

    def update(self, routines: Iterable[RoutineId]) -> None:
        for routine in routines:
            self._by_name[routine.kind, routine.name[-1]].add(routine)

    def __contains__(self, routine: RoutineId) -> bool:
        return any(
            (other.types is None or other.types == routine.types) and all(_agreeing_parts(other, routine))
            for other in self._by_name.get((routine.kind, routine.name[-1]), ())
        )


def _agreeing_parts(one: RoutineId, other: RoutineId) -> Iterator[bool]:
    """A schema that is left out is taken for the engine's default, and a database for any."""
    yield len(one.name) == len(other.name)
    yield one.name[0] == other.name[0] or "" in (one.name[0], other.name[0])
    yield one.name[1] == other.name[1] or {one.name[1].lower(), other.name[1].lower()} in ({"", "public"}, {"", "dbo"})
    yield one.name[2:] == other.name[2:]


def _without_triggers(script: Unit, dropped: _Routines) -> Unit:
    if not (lines := {line for line, trigger in script.triggers if trigger in dropped}):
        return script
    body = Body.decode(script.body)
    steps = tuple(step for step in body.steps if not (isinstance(step, Attach) and step.line in lines))
    return replace(script, body=replace(body, steps=steps).encode())

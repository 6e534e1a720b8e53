"""Decides when Python's garbage collector runs, since its own schedule suits neither a scan nor a worker."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

_NEW_OBJECTS = 50_000
_WORTH_COLLECTING = 500
_RUNS_PER_OLDER_RUN = 100


@contextmanager
def collecting_seldom() -> Iterator[None]:
    """At Python's own threshold, looking for cycles takes up to a third of a scan."""
    before = gc.get_threshold()
    gc.set_threshold(max(before[0], _NEW_OBJECTS), *before[1:])
    try:
        yield
    finally:
        gc.set_threshold(*before)


def collect_after_task() -> None:
    """Frees a finished task's syntax trees, which are cycles, while their memory is still in the processor's cache.

    The next task then reuses that memory, which saves about an eighth of its time.
    """
    new_objects, young_runs, middle_runs = gc.get_count()
    if new_objects > _WORTH_COLLECTING:
        gc.collect(2 if middle_runs >= _RUNS_PER_OLDER_RUN else 1 if young_runs >= _RUNS_PER_OLDER_RUN else 0)


@contextmanager
def not_collecting() -> Iterator[None]:
    """For a command that leaves parsing to its workers: nearly all that it makes itself lives until it ends."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()  # With the next line, this counts all of it as old, so that no collection is due at once.
        gc.unfreeze()
        if was_enabled:
            gc.enable()


def leave_to_the_collector(*objects: object) -> None:
    """Ties them into a cycle, so that a command which ends next does not spend time on freeing them one by one."""
    cycle = [*objects]
    cycle.append(cycle)

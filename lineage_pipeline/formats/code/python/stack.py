"""Reserves room on the interpreter's stack, so that the evaluator's deep recursion stays fast."""

from collections.abc import Callable

# CPython rounds a block up to a power of two, so this leaves nearly as many slots free as it takes.
_SLOTS = 2**17


def with_room(work: Callable[[], None]) -> None:
    """CPython maps a block of 16 kB whenever a call outgrows the last one, and unmaps it on return.

    This function claims a large frame, so the calls below it share one block that stays mapped.
    """
    work()


with_room.__code__ = with_room.__code__.replace(co_stacksize=_SLOTS)

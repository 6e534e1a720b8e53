"""The interface of a worker pool, and the failure that it returns for a crash or a timeout."""

import traceback
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Protocol

from msgspec import Struct

from lineage_pipeline.core.model.errors import PluginFailed
from lineage_pipeline.core.model.gaps import GapCode

Ask = Callable[[bytes], bytes]
Task = Callable[[bytes, Ask], bytes]
Answer = Callable[[int, bytes], bytes]

_PACKAGE = Path(__file__).parents[2]


class Failure(Struct, frozen=True):
    """Why a request has no result. It may not recur, so it is never cached. `reason` holds no scanned text."""

    code: GapCode
    reason: str


OUT_OF_TIME = Failure(GapCode.TIME_LIMIT, "the scan ran out of time (LINEAGE_MAX_DURATION_S)")


class Pool(Protocol):
    def run(
        self, task: Task, requests: Iterable[bytes], answer: Answer | None = None
    ) -> Iterator[tuple[int, bytes | Failure]]:
        """Yield each request's index with its result, in any order.

        `task` is a module-level function. What it passes to `ask` reaches `answer`, in the caller's thread,
        with the request's index. Requests are drawn only a few ahead of the workers. One run goes on at a time.
        """

    def prepare(self, modules: Sequence[str]) -> None:
        """Has a worker import these in the background, so that the first task need not wait for it."""

    def restart_clock(self) -> None:
        """The time that all runs may take together counts from now."""


def describe_exception(error: BaseException) -> str:
    """Its type and the last line of ours that it passed. The message is left out, as it may quote scanned text."""
    if isinstance(error, PluginFailed):
        return str(error)
    places = [(Path(frame.f_code.co_filename), line) for frame, line in traceback.walk_tb(error.__traceback__)]
    ours = [f"{path.relative_to(_PACKAGE).as_posix()}:{line}" for path, line in places if path.is_relative_to(_PACKAGE)]
    return f"{type(error).__name__} at {ours[-1]}" if ours else type(error).__name__

"""The work queue interface. Each object of a source either waits, or has a result for its fingerprint."""

from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from itertools import islice
from typing import NamedTuple, Protocol


class Lease(NamedTuple):
    """A worker's claim on one object. It becomes invalid once the object is leased again."""

    path: str
    fingerprint: str
    fence: int = 0
    attempts: int = 0


class Result(NamedTuple):
    """The outcome for one object. If it is not `lasting`, as after a timeout, the next listing queues it again."""

    payload: bytes
    lasting: bool = True


class Allowance(NamedTuple):
    """A sweep's budget of `objects`. Each object counts once, however often it is leased."""

    sweep_id: str
    objects: int | None


class Queue(Protocol):
    def alone(self, source: str) -> AbstractContextManager[object]:
        """Keeps other scans that ask the same off this source."""

    def sync(self, source: str, fingerprints: Mapping[str, str]) -> int:
        """Queue the new and changed objects, and drop the vanished. Return how many wait."""

    def claim(self, source: str, most: int, allowance: Allowance | None = None) -> list[Lease]: ...

    def awaits(self, source: str, allowance: Allowance | None = None) -> bool:
        """Whether objects that are paid for still wait: leased by others, or backing off."""

    def complete(self, source: str, results: Mapping[Lease, Result]) -> None: ...

    def release(self, source: str, leases: Sequence[Lease], back_off_s: float | None = None) -> None:
        """With a back-off, it counts as a failed attempt."""

    def results(self, source: str) -> dict[tuple[str, str], bytes]:
        """By path and fingerprint."""


class MemoryQueue:
    """A queue in memory, for one scan of one source that keeps no state."""

    def __init__(self) -> None:
        self._waiting: dict[str, Lease] = {}
        self._results: dict[tuple[str, str], bytes] = {}

    def alone(self, source: str) -> AbstractContextManager[object]:
        return nullcontext()

    def sync(self, source: str, fingerprints: Mapping[str, str]) -> int:
        self._waiting = {path: Lease(path, fingerprint) for path, fingerprint in fingerprints.items()}
        return len(fingerprints)

    def claim(self, source: str, most: int, allowance: Allowance | None = None) -> list[Lease]:
        return [self._waiting.pop(path) for path in list(islice(self._waiting, most))]

    def awaits(self, source: str, allowance: Allowance | None = None) -> bool:
        return bool(self._waiting)

    def complete(self, source: str, results: Mapping[Lease, Result]) -> None:
        self._results |= {(lease.path, lease.fingerprint): result.payload for lease, result in results.items()}

    def release(self, source: str, leases: Sequence[Lease], back_off_s: float | None = None) -> None:
        self._waiting |= {lease.path: lease._replace(attempts=lease.attempts + 1) for lease in leases}

    def results(self, source: str) -> dict[tuple[str, str], bytes]:
        return self._results

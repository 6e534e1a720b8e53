"""The queue as stages see it: each object of a source either waits, or has a result for its fingerprint."""

from collections.abc import Mapping
from typing import NamedTuple, Protocol


class QueuedObject(NamedTuple):
    path: str
    fingerprint: str


class Queue(Protocol):
    def sync(self, source: str, fingerprints: Mapping[str, str]) -> int:
        """Queue the new and changed objects, and drop the vanished. Return how many wait."""

    def results(self, source: str) -> dict[QueuedObject, bytes]: ...

    def complete(self, source: str, results: Mapping[QueuedObject, bytes]) -> None:
        """A result is passed over if its object has been queued again with another fingerprint."""


class ForgetfulQueue:
    """For a scan that keeps no state: every object always waits."""

    def sync(self, source: str, fingerprints: Mapping[str, str]) -> int:
        return len(fingerprints)

    def results(self, source: str) -> dict[QueuedObject, bytes]:
        return {}

    def complete(self, source: str, results: Mapping[QueuedObject, bytes]) -> None:
        pass

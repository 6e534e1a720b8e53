"""The cache as stages see it."""

from collections.abc import Mapping, Sequence
from typing import Protocol


class Cache(Protocol):
    """Results by key. Any entry may be gone at any time, and a damaged one counts as gone."""

    def get_many(self, keys: Sequence[str]) -> dict[str, bytes]:
        """The entries that are there; a miss is left out."""

    def put_many(self, entries: Mapping[str, bytes]) -> None: ...


class MemoryCache:
    """Lasts as long as the object."""

    def __init__(self) -> None:
        self._entries: dict[str, bytes] = {}

    def get_many(self, keys: Sequence[str]) -> dict[str, bytes]:
        return {key: self._entries[key] for key in keys if key in self._entries}

    def put_many(self, entries: Mapping[str, bytes]) -> None:
        self._entries.update(entries)


class RefreshingCache:
    """Misses on everything that was not written through it, so all is worked out anew and stored again."""

    def __init__(self, cache: Cache) -> None:
        self._cache = cache
        self._written: set[str] = set()

    def get_many(self, keys: Sequence[str]) -> dict[str, bytes]:
        return self._cache.get_many([key for key in keys if key in self._written])

    def put_many(self, entries: Mapping[str, bytes]) -> None:
        self._cache.put_many(entries)
        self._written.update(entries)

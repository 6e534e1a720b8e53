"""The cache interface that stages use, and its in-memory implementations."""

from collections.abc import Callable, Mapping, Sequence
from typing import Protocol

_MOST_SCRATCH_BYTES = 128 * 1024 * 1024


class Cache(Protocol):
    """Results by key. Any entry may be gone at any time, and a damaged one counts as gone."""

    def get_many(self, keys: Sequence[str]) -> dict[str, bytes]:
        """The entries that are there; a miss is left out."""

    def put_many(self, entries: Mapping[str, bytes]) -> None: ...

    def rewrite(self, change: Callable[[bytes], bytes | None]) -> bool:
        """Passes every entry through `change`, which gives None to drop it. Says whether any was changed.

        Nothing of such an entry is left in the store's files.
        """


class MemoryCache:
    """A cache in a dict, for scans that keep no state."""

    def __init__(self) -> None:
        self._entries: dict[str, bytes] = {}

    def get_many(self, keys: Sequence[str]) -> dict[str, bytes]:
        return {key: self._entries[key] for key in keys if key in self._entries}

    def put_many(self, entries: Mapping[str, bytes]) -> None:
        self._entries.update(entries)

    def rewrite(self, change: Callable[[bytes], bytes | None]) -> bool:
        before = self._entries
        self._entries = {key: entry for key, old in before.items() if (entry := change(old)) is not None}
        return self._entries != before


class ScratchCache(MemoryCache):
    """Reads a cache, and keeps what is put in memory only. Past a limit, the oldest of those entries go."""

    def __init__(self, cache: Cache) -> None:
        super().__init__()
        self._cache = cache
        self._size = 0

    def get_many(self, keys: Sequence[str]) -> dict[str, bytes]:
        own = super().get_many(keys)
        return self._cache.get_many([key for key in keys if key not in own]) | own

    def put_many(self, entries: Mapping[str, bytes]) -> None:
        self._size += sum(len(entry) - len(self._entries.get(key, b"")) for key, entry in entries.items())
        super().put_many(entries)
        while self._size > _MOST_SCRATCH_BYTES and self._entries:
            self._size -= len(self._entries.pop(next(iter(self._entries))))


class RefreshingCache:
    """Wraps a cache and ignores its earlier entries, so that everything is computed and stored again."""

    def __init__(self, cache: Cache) -> None:
        self._cache = cache
        self._written: set[str] = set()

    def get_many(self, keys: Sequence[str]) -> dict[str, bytes]:
        return self._cache.get_many([key for key in keys if key in self._written])

    def put_many(self, entries: Mapping[str, bytes]) -> None:
        self._cache.put_many(entries)
        self._written.update(entries)

    def rewrite(self, change: Callable[[bytes], bytes | None]) -> bool:
        return self._cache.rewrite(change)

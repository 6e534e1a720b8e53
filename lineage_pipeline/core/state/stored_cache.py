"""The cache in the store's database, which lasts from run to run."""

import time
from collections.abc import Callable, Mapping, Sequence

import sqlalchemy as sa

from lineage_pipeline.core.state.checksum import sealed, unsealed
from lineage_pipeline.core.state.database import Database, in_chunks
from lineage_pipeline.core.state.tables import cache_entries

LIFE_S = 30 * 24 * 3600
# A use is recorded only this often, so that a rescan is not one write for each read.
_USE_RESOLUTION_S = 600


class StoredCache:
    def __init__(self, database: Database, clock: Callable[[], float] = time.time) -> None:
        self._database = database
        self._clock = clock

    def get_many(self, keys: Sequence[str]) -> dict[str, bytes]:
        now = self._clock()
        columns = (cache_entries.c.key, cache_entries.c.value, cache_entries.c.used_at)
        alive = sa.select(*columns).where(cache_entries.c.used_at > now - LIFE_S)
        found: dict[str, bytes] = {}
        for chunk in in_chunks(keys):
            rows = self._database.fetch(alive.where(cache_entries.c.key.in_(chunk)))
            found |= {key: value for key, stored, _ in rows if (value := unsealed(stored)) is not None}
            if resting := [key for key, _, used_at in rows if used_at < now - _USE_RESOLUTION_S]:
                self._database.execute(
                    cache_entries.update().where(cache_entries.c.key.in_(resting)).values(used_at=now)
                )
        return found

    def put_many(self, entries: Mapping[str, bytes]) -> None:
        now = self._clock()
        rows = [
            {"key": key, "used_at": now, "size": len(value), "value": sealed(value)}
            for key, value in sorted(entries.items())
        ]
        self._database.upsert(cache_entries, rows)

    def rewrite(self, change: Callable[[bytes], bytes | None]) -> bool:
        keys, is_changed = [key for (key,) in self._database.fetch(sa.select(cache_entries.c.key))], False
        for chunk in in_chunks(keys):
            entries = sa.select(cache_entries.c.key, cache_entries.c.value).where(cache_entries.c.key.in_(chunk))
            changed = {}
            for key, value in self._database.fetch(entries):
                old = unsealed(value)
                if (new := old and change(old)) is not old or old is None:  # A damaged entry may hold anything.
                    changed[key] = new
            if changed:
                is_changed = True
                self._database.execute(cache_entries.delete().where(cache_entries.c.key.in_(changed)))
                self.put_many({key: entry for key, entry in changed.items() if entry is not None})
        if is_changed:
            self._database.erase_deleted()
        return is_changed

    def evict(self, max_bytes: int) -> None:
        """Drop what has not been used for its life, then the least recently used until the rest fits."""
        self._database.execute(cache_entries.delete().where(cache_entries.c.used_at <= self._clock() - LIFE_S))
        [(total,)] = self._database.fetch(sa.select(sa.func.coalesce(sa.func.sum(cache_entries.c.size), 0)))
        if total <= max_bytes:
            return
        newest_first = (cache_entries.c.used_at.desc(), cache_entries.c.key)
        size_so_far = sa.func.sum(cache_entries.c.size).over(order_by=newest_first).label("size_so_far")
        ranked = sa.select(cache_entries.c.key, size_so_far).subquery()
        surplus = sa.select(ranked.c.key).where(ranked.c.size_so_far > max_bytes)
        self._database.execute(cache_entries.delete().where(cache_entries.c.key.in_(surplus)))

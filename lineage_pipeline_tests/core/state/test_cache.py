from types import SimpleNamespace

import pytest

from lineage_pipeline.core.state.cache import MemoryCache, RefreshingCache
from lineage_pipeline.core.state.keys import cache_key, digest
from lineage_pipeline.core.state.sqlite import SqliteDatabase
from lineage_pipeline.core.state.stored_cache import StoredCache
from lineage_pipeline.core.state.tables import cache_entries

DAY = 24 * 3600


@pytest.fixture
def clock():
    return SimpleNamespace(now=0)


@pytest.fixture
def stored(database, clock):
    return StoredCache(database, lambda: clock.now)


def test_digests_frame_their_parts():
    assert len({digest("ab", "c"), digest("a", "bc"), digest("abc"), digest("abc", ""), cache_key("abc")}) == 5
    assert digest("é") == digest("é".encode())


def test_caches_return_what_was_last_put(stored):
    entries = {str(number): b"%d" % number for number in range(2500)} | {"empty": b""}
    for cache in MemoryCache(), stored:
        cache.put_many({"1": b"old"})
        cache.put_many(entries)
        cache.put_many({})
        assert cache.get_many([*entries, "absent"]) == entries


def test_a_refresh_sees_only_its_own_entries_and_stores_them(stored):
    stored.put_many({"a": b"old", "b": b"old"})
    refreshing = RefreshingCache(stored)
    refreshing.put_many({"a": b"new"})
    assert refreshing.get_many(["a", "b"]) == {"a": b"new"}
    assert stored.get_many(["a", "b"]) == {"a": b"new", "b": b"old"}


def test_a_damaged_entry_is_a_miss(stored, database):
    stored.put_many({"a": b"value", "b": b"value"})
    database.execute(cache_entries.update().where(cache_entries.c.key == "a").values(value=b"\0\0\0\0valuf"))
    assert stored.get_many(["a", "b"]) == {"b": b"value"}


def test_entries_live_thirty_days_from_their_last_use(stored, database, clock):
    stored.put_many({"used": b"x", "idle": b"x"})
    clock.now = 29 * DAY
    stored.get_many(["used"])
    clock.now = 31 * DAY
    assert stored.get_many(["used", "idle"]) == {"used": b"x"}
    stored.evict(max_bytes=100)
    assert [row.key for row in database.fetch(cache_entries.select())] == ["used"]


def test_the_least_recently_used_go_first(stored, clock):
    for day, key in enumerate("abcd"):
        clock.now = day * DAY
        stored.put_many({key: bytes(100)})
    clock.now = 5 * DAY
    stored.get_many(["a"])
    stored.evict(max_bytes=250)
    assert set(stored.get_many(list("abcd"))) == {"a", "d"}


def test_eviction_gives_the_space_back(tmp_path):
    with SqliteDatabase(tmp_path) as database:
        StoredCache(database).put_many({str(number): bytes(100_000) for number in range(50)})
        StoredCache(database).evict(max_bytes=0)
    assert sum(file.stat().st_size for file in tmp_path.iterdir()) < 400_000

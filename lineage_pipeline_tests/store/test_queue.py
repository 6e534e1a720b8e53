import pytest

from lineage_pipeline.store.stored_queue import StoredQueue


@pytest.fixture
def queue(database):
    queue = StoredQueue(database)
    assert queue.sync("etl", {"a": "1", "b": "1", "c": "1", "waiting": "1"}) == 4
    queue.complete("etl", {("a", "1"): b"A", ("b", "1"): b"B", ("c", "1"): b"C"})
    return queue


def test_new_changed_and_unfinished_objects_wait_and_vanished_ones_go(queue):
    assert queue.sync("etl", {"a": "1", "b": "2", "waiting": "1", "new": "1"}) == 3
    assert queue.results("etl") == {("a", "1"): b"A"}


def test_a_result_for_an_older_fingerprint_is_passed_over(queue):
    queue.sync("etl", {"a": "2"})
    queue.complete("etl", {("a", "1"): b"late"})
    assert queue.results("etl") == {}


def test_sources_are_apart(queue):
    assert queue.sync("other", {"a": "1"}) == 1
    queue.complete("other", {("a", "1"): b"other"})
    assert queue.results("etl") == {("a", "1"): b"A", ("b", "1"): b"B", ("c", "1"): b"C"}


def test_a_refresh_queues_everything(queue, database):
    assert StoredQueue(database, refresh=True).sync("etl", {"a": "1", "b": "1"}) == 2
    assert queue.results("etl") == {}


def test_old_rows_are_forgotten(queue):
    queue.forget_older_than(3600)
    assert len(queue.results("etl")) == 3
    queue.forget_older_than(-1)
    assert queue.results("etl") == {}

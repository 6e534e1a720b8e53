import sqlalchemy as sa

from lineage_pipeline.core.state import database as module
from lineage_pipeline.core.state.documents import Documents
from lineage_pipeline.core.state.sqlite import SqliteDatabase
from lineage_pipeline.core.state.stored_cache import StoredCache

ANSWER = b'{\n  "findings": []}'  # Of all cache entries, only those that were paid for stay.


def test_a_store_of_the_first_revision_opens_whole(tmp_path, monkeypatch):
    with monkeypatch.context() as earlier:
        earlier.setattr(module, "REVISION", "0001")
        with SqliteDatabase(tmp_path) as database:
            StoredCache(database).put_many({"key": b"value", "answer": ANSWER})
            assert database.fetch(sa.text("SELECT 1 FROM sqlite_master WHERE name = 'documents'")) == []
    with SqliteDatabase(tmp_path) as database:
        Documents(database).change({"space": {"a": "1"}})
        assert (StoredCache(database).get_many(["key", "answer"]), Documents(database).all("space")) == (
            {"answer": ANSWER},
            {"a": "1"},
        )

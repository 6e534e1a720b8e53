"""SQLite, on real files."""

import sqlite3
from contextlib import closing


def run(path, script):
    with closing(sqlite3.connect(path)) as database:
        database.executescript(script)


def test_a_sqlite_file_is_followed_and_never_created(estate, lineage):
    path, settings = estate.folder / "a #1.db", "sources: {app: {type: sqlite, path: 'a #1.db'}}"
    assert (estate.sweep(settings).status, path.exists(), lineage("source", "test", "app").code) == ("failed", False, 3)
    run(path, "CREATE TABLE t (a); CREATE TABLE log (b); CREATE VIEW v AS SELECT * FROM t;")
    run(path, "CREATE TRIGGER keep AFTER INSERT ON t BEGIN INSERT INTO log VALUES (new.a); END;")
    estate.sweep()
    of_the_view = {"views/v.sql reads t", "views/v.sql writes v", "t.a -> v.a"}
    assert estate.facts == of_the_view | {
        "triggers/keep.sql#keep reads t",
        "triggers/keep.sql#keep writes log",
        "t.a -> log.b",
    }
    run(path, "DROP TRIGGER keep")
    assert (estate.sweep().objects_retired, estate.facts) == (1, of_the_view | {"table log"})
    assert lineage("source", "test").out == "app: readable, with 3 objects\n"

import sqlite3
import stat
import subprocess
import sys
from contextlib import closing

import pytest
import sqlalchemy as sa
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from lineage_pipeline.core.model.errors import LineageError
from lineage_pipeline.core.state.sqlite import SqliteDatabase
from lineage_pipeline.core.state.stored_cache import StoredCache
from lineage_pipeline.core.state.tables import metadata

FILE = "lineage-store.sqlite"


def _mode(path):
    return stat.S_IMODE(path.stat().st_mode)


def test_the_migrations_build_the_declared_tables(tmp_path):
    with (
        SqliteDatabase(tmp_path),
        sa.create_engine(f"sqlite:///{tmp_path / FILE}", poolclass=sa.NullPool).connect() as link,
    ):
        assert compare_metadata(MigrationContext.configure(link), metadata) == []


def test_the_store_is_private(tmp_path):
    (tmp_path / "empty").mkdir(mode=0o755)
    for folder in tmp_path / "new" / "100% odd?", tmp_path / "empty":
        with SqliteDatabase(folder):
            assert (_mode(folder), {_mode(file) for file in folder.iterdir()}) == (0o700, {0o600})


def test_a_folder_of_other_things_keeps_its_mode(tmp_path):
    (tmp_path / "notes.txt").touch()
    tmp_path.chmod(0o755)
    with SqliteDatabase(tmp_path):
        assert (_mode(tmp_path), _mode(tmp_path / FILE)) == (0o755, 0o600)


def test_a_file_in_the_folders_place_is_named(tmp_path):
    (tmp_path / "cache").touch()
    with pytest.raises(LineageError, match="cache: cannot keep the store here"):
        SqliteDatabase(tmp_path / "cache")


def test_state_from_a_newer_release_is_refused_and_kept(tmp_path):
    with SqliteDatabase(tmp_path), closing(sqlite3.connect(tmp_path / FILE)) as connection, connection:
        connection.execute("UPDATE alembic_version SET version_num = '9999'")
    for _ in range(2):
        with pytest.raises(LineageError, match="written by a newer release"):
            SqliteDatabase(tmp_path)


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"garbage" * 999,
        lambda data: data[: len(data) // 2],
        lambda data: data[:60_000].ljust(len(data), b"x"),
    ],
    ids=["replaced", "cut short", "overwritten"],
)
def test_a_damaged_file_is_a_miss(tmp_path, damage):
    entries = {str(number): bytes(9000) for number in range(100)}
    with SqliteDatabase(tmp_path) as database:
        StoredCache(database).put_many(entries)
    (tmp_path / FILE).write_bytes(damage((tmp_path / FILE).read_bytes()))
    with SqliteDatabase(tmp_path) as database:
        cache = StoredCache(database)
        assert cache.get_many(list(entries)) == {}
        cache.put_many({"key": b"value"})
        assert cache.get_many(["key"]) == {"key": b"value"}


def test_processes_share_a_new_store(tmp_path):
    program = (
        "import sys, pathlib\n"
        "from lineage_pipeline.core.state.sqlite import SqliteDatabase\n"
        "from lineage_pipeline.core.state.stored_cache import StoredCache\n"
        "with SqliteDatabase(pathlib.Path(sys.argv[1])) as database:\n"
        "    for number in range(100):\n"
        "        StoredCache(database).put_many({f'{sys.argv[2]}{number}': b'x', 'shared': b'y'})\n"
        "        StoredCache(database).evict(10_000)"
    )
    writers = [subprocess.Popen([sys.executable, "-c", program, tmp_path, name]) for name in "abc"]
    assert [writer.wait() for writer in writers] == [0, 0, 0]
    keys = [f"{name}{number}" for name in "abc" for number in range(100)]
    with SqliteDatabase(tmp_path) as database:
        assert StoredCache(database).get_many(keys) == dict.fromkeys(keys, b"x")

"""The store as a SQLite file. Only its owner can read it, and it is replaced if it is damaged."""

import sqlite3
from collections.abc import Callable, Iterable
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import sqlalchemy as sa
from filelock import FileLock
from sqlalchemy.dialects.sqlite import insert

from lineage_pipeline.core.model.errors import LineageError
from lineage_pipeline.core.state import spare
from lineage_pipeline.core.state.database import Database, T, revision_of
from lineage_pipeline.core.state.layout import FILE_PREFIX, make_private_folder

_BUSY_TIMEOUT_S = 300
# With a write-ahead log, a power cut may lose the last commits but damages nothing.
_SETTINGS = "PRAGMA synchronous=NORMAL; PRAGMA secure_delete=FAST"


class SqliteDatabase(Database):
    """A SQLite store. `with_spare` keeps a backup file, for a workspace's store, which holds more than a cache."""

    def __init__(self, folder: Path, *, with_spare: bool = False) -> None:
        self._file = folder.absolute() / f"{FILE_PREFIX}sqlite"
        self._spare = self._file.with_name(f"{FILE_PREFIX}spare") if with_spare else None
        self._files = [self._file, self._spare] if self._spare else [self._file]
        self._inodes: list[int | None] = []
        self._is_prepared = False
        url = sa.URL.create("sqlite", database=str(self._file))
        engine = sa.create_engine(url, connect_args={"timeout": _BUSY_TIMEOUT_S}, hide_parameters=True)
        sa.event.listen(engine, "connect", lambda connection, _: connection.executescript(_SETTINGS))
        super().__init__(engine)

    def lock(self, name: str) -> FileLock:
        return FileLock(self._file.with_name(f"{FILE_PREFIX}{name}.lock"), mode=0o600)

    def erase_deleted(self, *, may_block: bool = False) -> None:
        self._guarded(lambda: _rewrite(self._files))

    def _insert(self, table: sa.Table) -> Any:
        return insert(table)

    def _begin(self, connection: sa.Connection, alone: str) -> None:
        if self._spare and self._is_prepared:
            spare.begin(connection, self._spare)
        else:
            connection.exec_driver_sql("BEGIN IMMEDIATE")  # The driver begins none for a read or for DDL.

    def _guarded(self, action: Callable[[], T]) -> T:
        try:
            try:
                if self._is_prepared and self._was_replaced():
                    self._prepare()
                return action()
            except sa.exc.DatabaseError as error:
                if not _is_damage(error):
                    raise
                self._set_damaged_files_aside()
                self._prepare()
                return action()
        except sa.exc.DBAPIError as error:
            raise LineageError(f"{self._file}: cannot use the store: {error.orig}") from error
        except OSError as error:
            raise LineageError(f"{self._file.parent}: cannot keep the store here: {error.strerror}") from error

    def _was_replaced(self) -> bool:
        """By another process that found the damage first."""
        return self._inodes != list(map(_inode, self._files))

    def _set_damaged_files_aside(self) -> None:
        self._engine.dispose()
        with self.lock("setup"):
            if not self._was_replaced():
                for file in [file for file in self._files if not self._spare or not _is_sound(file)]:
                    _move(file, _damaged(file))

    def _prepare(self) -> None:
        self._is_prepared = False
        self._engine.dispose()
        make_private_folder(self._file.parent)
        with self.lock("setup"):
            for file in self._files:
                if not file.exists():
                    file.touch(mode=0o600)
            self._inodes = list(map(_inode, self._files))
            with self._engine.connect() as connection:
                if revision_of(connection) is None:
                    connection.exec_driver_sql("PRAGMA page_size=16384")  # Most entries fill several default pages.
                    connection.exec_driver_sql("PRAGMA auto_vacuum=FULL")
                    connection.exec_driver_sql("PRAGMA journal_mode=WAL")
            if self._migrate(str(self._file)):
                _rewrite([self._file])
            if self._spare:
                self._reconcile(self._spare)
        self._is_prepared = True

    def _reconcile(self, spare_file: Path) -> None:
        """A damaged file that has been salvaged gets a name with the time, so that it is kept and not used again."""
        damaged = [file for file in map(_damaged, self._files) if file.exists()]
        with self._engine.begin() as connection:
            spare.reconcile(connection, spare_file, damaged)
        for file in damaged:
            _move(file, file.with_suffix(f".{datetime.now(UTC):%Y%m%dT%H%M%S%f}.damaged"))


def _rewrite(files: Iterable[Path]) -> None:
    for file in files:
        with closing(sqlite3.connect(file, timeout=_BUSY_TIMEOUT_S)) as database:
            database.execute("VACUUM")
            database.execute("PRAGMA wal_checkpoint(TRUNCATE)")


def _damaged(file: Path) -> Path:
    return Path(f"{file}.damaged")


def _inode(file: Path) -> int | None:
    return file.stat().st_ino if file.exists() else None


def _move(file: Path, target: Path) -> None:
    """With its write-ahead log, which may hold the last commits."""
    file.replace(target)
    Path(f"{file}-shm").unlink(missing_ok=True)
    if (log := Path(f"{file}-wal")).exists():
        log.replace(f"{target}-wal")


def _is_sound(file: Path) -> bool:
    try:
        with closing(sqlite3.connect(file, timeout=_BUSY_TIMEOUT_S)) as database:
            return bool(database.execute("PRAGMA integrity_check(1)").fetchone() == ("ok",))
    except sqlite3.DatabaseError:
        return False


def _is_damage(error: sa.exc.DBAPIError) -> bool:
    primary_code = getattr(error.orig, "sqlite_errorcode", 0) & 0xFF
    return primary_code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)

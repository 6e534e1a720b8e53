"""The store in one file: opened privately, and started afresh if it is damaged."""

import sqlite3
from collections.abc import Callable
from pathlib import Path
from typing import Any

import sqlalchemy as sa
from filelock import FileLock
from sqlalchemy.dialects.sqlite import insert

from lineage_pipeline.model.errors import LineageError
from lineage_pipeline.store.database import Database, T, revision_of
from lineage_pipeline.store.layout import FILE_PREFIX, make_private_folder

_BUSY_TIMEOUT_S = 300


class SqliteDatabase(Database):
    def __init__(self, folder: Path) -> None:
        self._file = folder.absolute() / f"{FILE_PREFIX}sqlite"
        url = sa.URL.create("sqlite", database=str(self._file))
        engine = sa.create_engine(url, connect_args={"timeout": _BUSY_TIMEOUT_S}, hide_parameters=True)
        # With a write-ahead log, a power cut may lose the last commits but damages nothing.
        sa.event.listen(engine, "connect", lambda connection, _: connection.execute("PRAGMA synchronous=NORMAL"))
        super().__init__(engine)

    def lock(self, name: str) -> FileLock:
        return FileLock(self._file.with_name(f"{FILE_PREFIX}{name}.lock"), mode=0o600)

    def _insert(self, table: sa.Table) -> Any:
        return insert(table)

    def _begin(self, connection: sa.Connection, alone: str) -> None:
        connection.exec_driver_sql("BEGIN IMMEDIATE")  # The driver begins none for a read or for DDL.

    def _guarded(self, action: Callable[[], T]) -> T:
        try:
            try:
                return action()
            except sa.exc.DatabaseError as error:
                if not _is_damage(error):
                    raise
                self._start_afresh()
                return action()
        except sa.exc.DBAPIError as error:
            raise LineageError(f"{self._file}: cannot use the store: {error.orig}") from error
        except OSError as error:
            raise LineageError(f"{self._file.parent}: cannot keep the store here: {error.strerror}") from error

    def _start_afresh(self) -> None:
        """Lineage can be worked out again. The history cannot, so the damaged file is kept."""
        self._engine.dispose()
        with self.lock("setup"):
            self._file.replace(f"{self._file}.damaged")
            for suffix in "-wal", "-shm":
                Path(f"{self._file}{suffix}").unlink(missing_ok=True)
        self._prepare()

    def _prepare(self) -> None:
        make_private_folder(self._file.parent)
        with self.lock("setup"):
            if not self._file.exists():
                self._file.touch(mode=0o600)
            with self._engine.connect() as connection:
                if revision_of(connection) is None:
                    connection.exec_driver_sql("PRAGMA auto_vacuum=FULL")
                    connection.exec_driver_sql("PRAGMA journal_mode=WAL")
            self._migrate(str(self._file))


def _is_damage(error: sa.exc.DBAPIError) -> bool:
    primary_code = getattr(error.orig, "sqlite_errorcode", 0) & 0xFF
    return primary_code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)

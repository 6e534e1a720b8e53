"""The store's database: opened privately, migrated, and started afresh if it is damaged."""

import sqlite3
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, Self, TypeVar

import sqlalchemy as sa
from filelock import FileLock
from sqlalchemy.dialects.sqlite import insert

from lineage_pipeline.model.errors import LineageError
from lineage_pipeline.store.layout import FILE_PREFIX, make_private_folder
from lineage_pipeline.store.tables import REVISION

_BUSY_TIMEOUT_S = 300
_VALUES_PER_STATEMENT = 900

T = TypeVar("T")
Rows = Sequence[Mapping[str, Any]]


class Database:
    """Each call is one short transaction, so that runs which share the store only ever wait for each other."""

    def __init__(self, folder: Path) -> None:
        self._file = folder.absolute() / f"{FILE_PREFIX}sqlite"
        url = sa.URL.create("sqlite", database=str(self._file))
        self._engine = sa.create_engine(url, connect_args={"timeout": _BUSY_TIMEOUT_S}, hide_parameters=True)
        # With a write-ahead log, a power cut may lose the last commits but damages nothing.
        sa.event.listen(self._engine, "connect", lambda connection, _: connection.execute("PRAGMA synchronous=NORMAL"))
        self._guarded(self._prepare)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._engine.dispose()

    def lock(self, name: str) -> FileLock:
        """Shared by all processes that use this store, and freed when its holder dies."""
        return FileLock(self._file.with_name(f"{FILE_PREFIX}{name}.lock"), mode=0o600)

    def fetch(self, statement: sa.Executable) -> list[Any]:
        def read() -> list[Any]:
            with self._engine.connect() as connection:
                return list(connection.execute(statement))

        return self._guarded(read)

    def execute(self, statement: sa.Executable, rows: Rows | None = None) -> None:
        def write() -> None:
            with self._engine.begin() as connection:
                connection.execute(statement, rows)

        if rows is None or rows:
            self._guarded(write)

    def upsert(self, table: sa.Table, rows: Rows) -> None:
        statement = insert(table)
        changes = {column.name: statement.excluded[column.name] for column in table.c if not column.primary_key}
        self.execute(statement.on_conflict_do_update(index_elements=list(table.primary_key), set_=changes), rows)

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
        """All that the store holds can be worked out again."""
        self._engine.dispose()
        with self.lock("setup"):
            for suffix in "", "-wal", "-shm":
                Path(f"{self._file}{suffix}").unlink(missing_ok=True)
        self._prepare()

    def _prepare(self) -> None:
        make_private_folder(self._file.parent)
        with self.lock("setup"):
            if not self._file.exists():
                self._file.touch(mode=0o600)
            with self._engine.connect() as connection:
                revision = _revision(connection)
                if revision is None:
                    connection.exec_driver_sql("PRAGMA auto_vacuum=FULL")
                    connection.exec_driver_sql("PRAGMA journal_mode=WAL")
                elif revision > REVISION:
                    raise LineageError(f"{self._file} was written by a newer release: upgrade, or delete that file")
                if revision != REVISION:
                    _migrate(connection)


def in_chunks(values: Sequence[T]) -> Iterator[Sequence[T]]:
    """Pieces that fit the IN list of one statement."""
    return (values[start : start + _VALUES_PER_STATEMENT] for start in range(0, len(values), _VALUES_PER_STATEMENT))


def _revision(connection: sa.Connection) -> str | None:
    if not sa.inspect(connection).has_table("alembic_version"):
        return None
    revision: str | None = connection.scalar(sa.text("SELECT version_num FROM alembic_version"))
    return revision


def _migrate(connection: sa.Connection) -> None:
    # Alembic is slow to import, and most runs find the store up to date.
    from alembic import command, config

    settings = config.Config(attributes={"connection": connection})
    settings.set_main_option("script_location", "lineage_pipeline.store:migrations")
    connection.exec_driver_sql("BEGIN")  # The driver begins none for DDL, so a kill would leave half the tables.
    command.upgrade(settings, REVISION)
    connection.commit()


def _is_damage(error: sa.exc.DBAPIError) -> bool:
    primary_code = getattr(error.orig, "sqlite_errorcode", 0) & 0xFF
    return primary_code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)

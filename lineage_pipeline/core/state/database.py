"""What the SQLite store and the PostgreSQL store share: transactions, upserts and migrations."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from typing import Any, Self, TypeVar

import sqlalchemy as sa

from lineage_pipeline.core.model.errors import LineageError
from lineage_pipeline.core.state.tables import REVISION

_VALUES_PER_STATEMENT = 900

T = TypeVar("T")
Rows = Sequence[Mapping[str, Any]]


class Database(ABC):
    """A connection to the store. Each call is one short transaction, so runs that share a store wait only briefly."""

    def __init__(self, engine: sa.Engine) -> None:
        self._engine = engine
        self._guarded(self._prepare)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._engine.dispose()

    @abstractmethod
    def lock(self, name: str) -> AbstractContextManager[object]:
        """Shared by all processes that use this store, and freed when its holder dies."""

    @abstractmethod
    def erase_deleted(self, *, may_block: bool = False) -> None:
        """Rewrites the store's files, so that they hold nothing of the rows that were deleted or replaced.

        Where that shuts out other processes' readers, it is done only if it `may_block` them.
        """

    def fetch(self, statement: sa.Executable) -> list[Any]:
        def read() -> list[Any]:
            with self._engine.connect() as connection:
                return list(connection.execute(statement).all())

        return self._guarded(read)

    def execute(self, statement: sa.Executable, rows: Rows | None = None) -> None:
        if rows is None or rows:
            self.transact(lambda connection: connection.execute(statement, rows))

    def transact(self, work: Callable[[sa.Connection], T], *, alone: str = "") -> T:
        """`work` may be run again after a failure. Transactions that give the same name as `alone` take turns."""

        def write() -> T:
            with self._engine.begin() as connection:
                self._begin(connection, alone)
                return work(connection)

        return self._guarded(write)

    def upsert(self, table: sa.Table, rows: Rows, keeping: Sequence[str] = ()) -> None:
        """A row that is already there keeps the columns in `keeping`."""
        self.execute(self.upserting(table, keeping), rows)

    def upserting(self, table: sa.Table, keeping: Sequence[str] = ()) -> sa.Executable:
        statement = self._insert(table)
        changed = (column.name for column in table.c if not column.primary_key and column.name not in keeping)
        changes = {name: statement.excluded[name] for name in changed}
        upsert: sa.Executable = statement.on_conflict_do_update(index_elements=list(table.primary_key), set_=changes)
        return upsert

    @abstractmethod
    def _insert(self, table: sa.Table) -> Any: ...

    @abstractmethod
    def _begin(self, connection: sa.Connection, alone: str) -> None: ...

    @abstractmethod
    def _guarded(self, action: Callable[[], T]) -> T:
        """Recovers from what it can, and turns the driver's errors into ours."""

    @abstractmethod
    def _prepare(self) -> None: ...

    def _migrate(self, place: str) -> bool:
        """Says whether it changed a store that an earlier release wrote."""
        with self._engine.begin() as connection:
            revision = revision_of(connection)
            if revision and revision > REVISION:
                raise LineageError(f"{place} was written by a newer release: upgrade, or start a new store")
            if revision != REVISION:
                from alembic import command, config  # Slow to import, and most runs find the store up to date.

                self._begin(connection, "setup")
                settings = config.Config(attributes={"connection": connection})
                settings.set_main_option("script_location", "lineage_pipeline.core.state:migrations")
                command.upgrade(settings, REVISION)
        return revision not in (None, REVISION)


def in_chunks(values: Sequence[T]) -> Iterator[Sequence[T]]:
    """Pieces that fit the IN list of one statement."""
    return (values[start : start + _VALUES_PER_STATEMENT] for start in range(0, len(values), _VALUES_PER_STATEMENT))


def revision_of(connection: sa.Connection) -> str | None:
    if not sa.inspect(connection).has_table("alembic_version"):
        return None
    revision: str | None = connection.scalar(sa.text("SELECT version_num FROM alembic_version"))
    return revision

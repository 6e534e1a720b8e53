"""The store in PostgreSQL, for several machines. It keeps to a schema of its own, beside Dagster's tables."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

import sqlalchemy as sa
from sqlalchemy.dialects.postgresql import insert
from tenacity import Retrying, retry_if_exception, stop_after_delay, wait_exponential

from lineage_pipeline.core.config.environment import DATABASE_VARIABLE
from lineage_pipeline.core.model.errors import LineageError
from lineage_pipeline.core.state.database import Database, T
from lineage_pipeline.core.state.keys import digest
from lineage_pipeline.core.state.tables import metadata

_SCHEMA = "lineage"
# Long enough for a restart or a failover.
_PATIENCE_S = 60


class PostgresDatabase(Database):
    def __init__(self, url: str) -> None:
        self._has_connected = False
        options = {"options": f"-c search_path={_SCHEMA}", "connect_timeout": 10}
        super().__init__(sa.create_engine(url, connect_args=options, hide_parameters=True, pool_pre_ping=True))

    @contextmanager
    def lock(self, name: str) -> Iterator[None]:
        def acquire() -> sa.Connection:
            connection = self._engine.connect().execution_options(isolation_level="AUTOCOMMIT")
            connection.execute(sa.select(sa.func.pg_advisory_lock(_number(name))))
            return connection

        connection = self._guarded(acquire)
        try:
            yield
        finally:
            with suppress(sa.exc.DBAPIError), connection:  # A lost connection has freed the lock already.
                connection.execute(sa.select(sa.func.pg_advisory_unlock(_number(name))))

    def erase_deleted(self, *, may_block: bool = False) -> None:
        """The server's own log and backups are beyond its reach."""

        def rewrite() -> None:
            with self._engine.connect().execution_options(isolation_level="AUTOCOMMIT") as connection:
                connection.exec_driver_sql(f"VACUUM {'FULL' if may_block else ''} {', '.join(metadata.tables)}")

        self._guarded(rewrite)

    def _insert(self, table: sa.Table) -> Any:
        return insert(table)

    def _begin(self, connection: sa.Connection, alone: str) -> None:
        if alone:
            connection.execute(sa.select(sa.func.pg_advisory_xact_lock(_number(f"transaction {alone}"))))

    def _guarded(self, action: Callable[[], T]) -> T:
        patiently = Retrying(
            retry=retry_if_exception(lambda error: self._has_connected and _may_pass(error)),
            wait=wait_exponential(0.1, max=2),
            stop=stop_after_delay(_PATIENCE_S),
            reraise=True,
        )
        try:
            return patiently(action)
        except sa.exc.DBAPIError as error:
            # The driver's own words may quote the URL; the server's do not.
            said = getattr(getattr(error.orig, "diag", None), "message_primary", None)
            cause = said or "check its host, port, login and database"
            raise LineageError(f"Cannot use the store at {DATABASE_VARIABLE}: {cause}.") from None

    def _prepare(self) -> None:
        with self._engine.begin() as connection:
            self._has_connected = True
            if not sa.inspect(connection).has_schema(_SCHEMA):
                self._begin(connection, "setup")
                connection.execute(sa.schema.CreateSchema(_SCHEMA, if_not_exists=True))
        self._migrate(f"The store at {DATABASE_VARIABLE}")


def _number(name: str) -> int:
    return int(digest(name)[:15], 16)


def _may_pass(error: BaseException) -> bool:
    """A lost connection, a shutdown or a deadlock; not a full disk."""
    if not isinstance(error, sa.exc.OperationalError | sa.exc.InterfaceError):
        return False
    return (getattr(error.orig, "pgcode", None) or "08")[:2] in ("08", "40", "57")

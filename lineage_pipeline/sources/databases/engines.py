"""Connects to PostgreSQL and MySQL."""

import ssl
from collections.abc import Collection, Mapping, Sequence
from typing import Any

import sqlalchemy as sa

from lineage_pipeline.core.config.sources import LiveDatabase
from lineage_pipeline.core.model.errors import SourceError
from lineage_pipeline.sources.databases.source import DatabaseSource
from lineage_pipeline.sources.source import Listed, Listing

_MYSQL_IS_FULL = (1040, 1203, 1226)
# The server says that a table or a database is missing only to an account that could have read it.
_MYSQL_IS_MISSING = (1049, 1146)
_MYSQL_IS_DENIED = (1044, 1142, 1143)
# A name that no table has. Only an account that may read the whole database is told so.
_NO_TABLE = "lineage-pipeline: no such table"


class PostgresSource(DatabaseSource):
    needs = "CONNECT on the database"
    has_grants = False
    DRIVER = "postgresql+psycopg2"
    # With this search path the server qualifies every name in what it prints.
    READ_ONLY_SESSION = ("SET TRANSACTION READ ONLY", "SET search_path = pg_catalog", "SET lock_timeout = '30s'")

    def _connect_options(self, settings: LiveDatabase) -> dict[str, Any]:
        tls = {"sslmode": settings.ssl_mode, "sslrootcert": settings.ssl_ca_file and str(settings.ssl_ca_file)}
        options = {"connect_timeout": 10, "application_name": "lineage-pipeline", "client_encoding": "utf8"}
        return options | {key: value for key, value in tls.items() if value}

    def _is_busy(self, error: BaseException | None) -> bool:
        return any(words in str(error) for words in ("too many clients", "too many connections", "slots are reserved"))


class MysqlSource(DatabaseSource):
    needs = "SELECT, SHOW VIEW, TRIGGER, EVENT and EXECUTE on the database, and the right to see routines' bodies"
    DRIVER = "mysql+pymysql"
    READ_ONLY_SESSION = ("SET SESSION group_concat_max_len = 1048576, sql_mode = ''", "START TRANSACTION READ ONLY")

    def withheld(self, vanished: Mapping[str, bytes], listed: Collection[str]) -> Collection[str]:
        """Routines, triggers and events of a database that is still listed have their folder's gap instead."""
        with self._session() as session:
            databases = set(session.exec_driver_sql("SHOW DATABASES").scalars())
            return [
                path
                for path in vanished
                for database, kind, name in [path.split("/", 2)]
                if self._database in (None, "", database)
                and (kind in ("tables", "views") or database not in databases)
                and _error_of_reading(session, database, name) not in _MYSQL_IS_MISSING
            ]

    def _shown_in_part(self, session: sa.Connection, listing: Listing) -> Sequence[str]:
        """The server is asked, since its tables of privileges leave out what comes through a role."""
        tables = [path.split("/", 2) for path, found in listing.items() if isinstance(found, Listed)]
        narrowed = {
            database
            for database in {database for database, *_ in tables}
            if _error_of_reading(session, database, _NO_TABLE) not in _MYSQL_IS_MISSING
        }
        return [
            f"{database}/{kind}/{name}"
            for database, kind, name in tables
            if database in narrowed
            and kind in ("tables", "views")
            and _error_of_reading(session, database, name) in _MYSQL_IS_DENIED
        ]

    def _connect_options(self, settings: LiveDatabase) -> dict[str, Any]:
        options: dict[str, Any] = {"connect_timeout": 10, "charset": "utf8mb4"}
        if settings.ssl_mode in (None, "prefer", "disable"):
            return options | {"ssl_disabled": settings.ssl_mode == "disable"}
        try:
            context = ssl.create_default_context(cafile=settings.ssl_ca_file)
        except OSError as error:
            raise SourceError(f"{settings.ssl_ca_file}: {error.strerror}") from None
        context.check_hostname = settings.ssl_mode == "verify-full"
        context.verify_mode = ssl.CERT_NONE if settings.ssl_mode == "require" else ssl.CERT_REQUIRED
        return options | {"ssl": context}

    def _is_busy(self, error: BaseException | None) -> bool:
        return error is not None and bool(error.args) and error.args[0] in _MYSQL_IS_FULL


def _error_of_reading(session: sa.Connection, database: str, table: str) -> int | None:
    """MySQL's error number for a query that names every column and asks for no row."""
    quote = session.dialect.identifier_preparer.quote_identifier
    try:
        session.exec_driver_sql(f"SELECT * FROM {quote(database)}.{quote(table)} LIMIT 0")
    except sa.exc.DBAPIError as error:
        if error.connection_invalidated or error.orig is None:
            raise
        return int(error.orig.args[0])
    return None


ENGINES: dict[str, type[PostgresSource | MysqlSource]] = {"postgres": PostgresSource, "mysql": MysqlSource}

"""The base class for PostgreSQL and MySQL sources. One catalog query both lists and fetches the objects."""

import os
from abc import abstractmethod
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from importlib.resources import files
from typing import Any, ClassVar
from urllib.parse import unquote, urlsplit

import sqlalchemy as sa

from lineage_pipeline.compiler.sql.dialects import dialect_named
from lineage_pipeline.compiler.sql.literals.withholding import without_data
from lineage_pipeline.core.config.connections import connection_from_environment
from lineage_pipeline.core.config.sources import LiveDatabase
from lineage_pipeline.core.model.errors import DriverMissing, SettingsError, SourceError, Throttled
from lineage_pipeline.core.model.gaps import GapCode
from lineage_pipeline.core.model.unread import Unread
from lineage_pipeline.sources.databases.messages import masked_message
from lineage_pipeline.sources.databases.parts import QueryFailed, read_in_parts
from lineage_pipeline.sources.databases.tls import Mode, chosen_tls
from lineage_pipeline.sources.source import HIDDEN, CatalogSource, Listed, Listing, failed

_GONE = Unread("it was dropped after it was listed", GapCode.WORKER_FAILED)
# Once a query has waited in vain, the search for what is locked hardly waits.
_SHORT_LOCK_WAIT_S = 0.02


class DatabaseSource(CatalogSource):
    """A live database.

    The engine's `.sql` file selects a `path`, as `schema/kind/name`, and a `ddl`, which is null if the account may not
    see it. It reads only the given `:parts`, so that one which fails can be left out.
    """

    DRIVER: ClassVar[str]
    READ_ONLY_SESSION: ClassVar[tuple[str, ...]]
    # The SQL that hashes `ddl`. MySQL 9.6 has no MD5, nor has a server in FIPS mode.
    FINGERPRINT: ClassVar[str]
    lock_wait_s: ClassVar[float] = 5

    def __init__(self, settings: LiveDatabase) -> None:
        super().__init__(settings.name or "", settings)
        variable, engine = settings.url_env or "", settings.engine
        connection = connection_from_environment(variable)
        if connection.dialect != engine:
            raise SettingsError(f"{variable} is a URL for {connection.dialect}, and {self.name} is of type {engine}")
        self._database, self._dialect = connection.database, dialect_named(engine)
        self._objects = files(__package__).joinpath(f"{engine}.sql").read_text(encoding="utf-8")
        self._url = _engine_url(self.DRIVER, os.environ[variable])
        options = {key: ",".join(values) for key, values in self._url.normalized_query.items()}
        self._tls = chosen_tls(options, settings.ssl_mode, settings.ssl_ca_file, self._default_mode(options))
        try:
            url = self._url.difference_update_query(options.keys() - self._driver_options(options))
            self._engine = sa.create_engine(url, connect_args=self._connect_arguments(options), poolclass=sa.NullPool)
        except ImportError:
            raise DriverMissing(engine) from None

    def list(self) -> Listing:
        query = sa.text(f"SELECT path, {self.FINGERPRINT}, length(ddl) FROM ({self._objects}) AS o")
        with self._session() as session:
            rows, failures = self._read(session, query, self._parts(session))
            listing: Listing = {
                path: Listed(path, b"", size, hashed) if hashed else HIDDEN for path, hashed, size in rows
            }
            return listing | dict.fromkeys(self._hidden(session, listing), HIDDEN) | failures

    def fetch(self, objects: Sequence[Listed]) -> Mapping[str, str | Unread]:
        paths = [listed.path for listed in objects]
        query = sa.text(f"SELECT path, ddl FROM ({self._objects}) AS o WHERE path IN :paths")
        query = query.bindparams(sa.bindparam("paths", paths, expanding=True))
        with self._session() as session:
            rows, failures = self._read(session, query, self._parts(session, paths))
            found = {path: self._text(session, path, ddl) if ddl else HIDDEN for path, ddl in rows} | failures
        return {path: found.get(path) or failures.get(f"{self.container_of(path)}/", _GONE) for path in paths}

    def names_of(self, path: str) -> tuple[str, ...]:
        schema, _, rest = path.partition("/")
        qualified = f"{schema}.{rest.partition('/')[2].partition('(')[0]}"
        return path, qualified, f"{self._database}.{qualified}"

    def container_of(self, path: str) -> str:
        return path.partition("/")[0]

    def _exact_text(self, session: sa.Connection, path: str, ddl: str) -> str:
        """For an engine whose catalog query may garble an object's text."""
        return ddl

    def _hidden(self, session: sa.Connection, listing: Listing) -> Collection[str]:
        """The objects and folders of which the account sees only a part, or nothing, with no error."""
        return ()

    @abstractmethod
    def _parts(self, session: sa.Connection, paths: Sequence[str] | None = None) -> Mapping[Any, str]:
        """The object or folder that each part stands for: of all parts, or of those that hold these paths."""

    @abstractmethod
    def _wait_for_locks(self, session: sa.Connection, seconds: float) -> None: ...

    @abstractmethod
    def _default_mode(self, options: Mapping[str, str]) -> Mode: ...

    @abstractmethod
    def _driver_options(self, options: Mapping[str, str]) -> Collection[str]:
        """The keys of the URL's query that go to the driver as they are."""

    @abstractmethod
    def _connect_arguments(self, options: Mapping[str, str]) -> dict[str, Any]: ...

    @abstractmethod
    def _is_busy(self, error: BaseException | None) -> bool:
        """Whether the server has no connection to spare."""

    def _text(self, session: sa.Connection, path: str, ddl: str) -> str | Unread:
        try:
            return without_data(self._exact_text(session, path, ddl), self._dialect)
        except sa.exc.DBAPIError as error:
            if error.connection_invalidated:
                raise
            return failed(self._cause(error))

    def _read(
        self, session: sa.Connection, query: sa.TextClause, parts: Mapping[Any, str]
    ) -> tuple[Sequence[Any], dict[str, Unread]]:
        def rows_of(some: Sequence[Any]) -> Sequence[Any]:
            savepoint = session.begin_nested()
            try:
                self._wait_for_locks(session, self.lock_wait_s if len(some) == len(parts) else _SHORT_LOCK_WAIT_S)
                return session.execute(query, {"parts": some}).all()
            except sa.exc.DBAPIError as error:
                if error.connection_invalidated:
                    raise
                raise QueryFailed(self._cause(error)) from None
            finally:
                savepoint.rollback()  # This also frees the locks that the query took.

        rows, failures = read_in_parts(sorted(parts), rows_of)
        return rows, {parts[part]: failed(cause) for part, cause in failures.items()}

    @contextmanager
    def _session(self) -> Iterator[sa.Connection]:
        try:
            with self._engine.connect() as session:
                for statement in self.READ_ONLY_SESSION:
                    session.exec_driver_sql(statement)
                self._wait_for_locks(session, _SHORT_LOCK_WAIT_S)
                yield session
        except sa.exc.DBAPIError as error:
            cause = self._cause(error)
            raise (
                Throttled(cause) if self._is_busy(error.orig) else SourceError(self._tls.with_advice(cause))
            ) from None

    def _cause(self, error: sa.exc.DBAPIError) -> str:
        return masked_message(error.orig, self._url.password)


def _engine_url(driver: str, text: str) -> sa.URL:
    """SQLAlchemy's own parser ends a password at its first `@`, and errors would quote the rest as the host."""
    url = urlsplit(text.strip().removeprefix("jdbc:"))
    user, password, database = (unquote(part) if part else None for part in (url.username, url.password, url.path[1:]))
    return sa.URL.create(driver, user, password, url.hostname, url.port, database).update_query_string(url.query)

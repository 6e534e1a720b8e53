"""The base class for PostgreSQL and MySQL sources. One catalog query both lists and fetches the objects."""

import os
from abc import abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from importlib.resources import files
from typing import Any, ClassVar

import sqlalchemy as sa

from lineage_pipeline.compiler.sql.dialects import dialect_named
from lineage_pipeline.compiler.sql.literals.withholding import without_data
from lineage_pipeline.core.config.connections import connection_from_environment
from lineage_pipeline.core.config.sources import LiveDatabase
from lineage_pipeline.core.model.errors import SettingsError, SourceError, Throttled
from lineage_pipeline.core.model.gaps import GapCode
from lineage_pipeline.core.model.unread import Unread
from lineage_pipeline.core.redaction import mask
from lineage_pipeline.sources.source import HIDDEN, CatalogSource, Listed, Listing

_GONE = Unread("it was dropped after it was listed", GapCode.WORKER_FAILED)


class DatabaseSource(CatalogSource):
    """A live database.

    The engine's `.sql` file selects a `path`, as `schema/kind/name`, and a `ddl`, which is null if the account may not
    see it.
    """

    DRIVER: ClassVar[str]
    READ_ONLY_SESSION: ClassVar[tuple[str, ...]]

    def __init__(self, settings: LiveDatabase) -> None:
        super().__init__(settings.name or "", settings)
        variable, engine = settings.url_env or "", settings.engine
        connection = connection_from_environment(variable)
        if connection.dialect != engine:
            raise SettingsError(f"{variable} is a URL for {connection.dialect}, and {self.name} is of type {engine}")
        self._database = connection.database
        self._objects = files(__package__).joinpath(f"{engine}.sql").read_text(encoding="utf-8")
        self._url = sa.make_url(os.environ[variable].strip().removeprefix("jdbc:")).set(drivername=self.DRIVER)
        try:
            options = self._connect_options(settings)
            self._engine = sa.create_engine(self._url, connect_args=options, poolclass=sa.NullPool)
        except ImportError:
            raise SourceError(f"its driver is missing: install lineage-pipeline[{engine}]") from None

    def list(self) -> Listing:
        with self._session() as session:
            rows = session.execute(sa.text(f"SELECT path, md5(ddl), length(ddl) FROM ({self._objects}) AS o"))
            listing: Listing = {path: Listed(path, b"", size, md5) if md5 else HIDDEN for path, md5, size in rows}
            return listing | dict.fromkeys(self._shown_in_part(session, listing), HIDDEN)

    def fetch(self, objects: Sequence[Listed]) -> Mapping[str, str | Unread]:
        query = sa.text(f"SELECT path, ddl FROM ({self._objects}) AS o WHERE path IN :paths")
        dialect = dialect_named(self.connection().dialect)
        with self._session() as session:
            paths: sa.BindParameter[Any] = sa.bindparam("paths", [listed.path for listed in objects], expanding=True)
            rows = session.execute(query.bindparams(paths))
            found = {path: without_data(ddl, dialect) if ddl else HIDDEN for path, ddl in rows}
        return {listed.path: found.get(listed.path, _GONE) for listed in objects}

    def names_of(self, path: str) -> tuple[str, ...]:
        schema, _, name = path.split("/", 2)
        qualified = f"{schema}.{name.partition('(')[0]}"
        return path, qualified, f"{self._database}.{qualified}"

    def container_of(self, path: str) -> str:
        return path.partition("/")[0]

    def _shown_in_part(self, session: sa.Connection, listing: Listing) -> Sequence[str]:
        """The tables of which the account sees only some columns."""
        return ()

    @abstractmethod
    def _connect_options(self, settings: LiveDatabase) -> dict[str, Any]: ...

    @abstractmethod
    def _is_busy(self, error: BaseException | None) -> bool:
        """Whether the server has no connection to spare."""

    @contextmanager
    def _session(self) -> Iterator[sa.Connection]:
        try:
            with self._engine.connect() as session:
                for statement in self.READ_ONLY_SESSION:
                    session.exec_driver_sql(statement)
                yield session
        except sa.exc.DBAPIError as error:
            cause = " ".join(str(error.orig).split())
            cause = mask(cause.replace(self._url.password, "***") if self._url.password else cause)
            raise (Throttled if self._is_busy(error.orig) else SourceError)(cause) from None

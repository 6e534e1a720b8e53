"""The base class for databases whose driver is an optional dependency: SQL Server and Oracle."""

import os
import re
import time
from abc import abstractmethod
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from importlib import import_module
from typing import Any, ClassVar
from urllib.parse import SplitResult, parse_qsl, unquote, urlsplit

from lineage_pipeline.core.model.errors import DriverMissing, SettingsError, SourceError
from lineage_pipeline.sources.connector import Connector, Objects
from lineage_pipeline.sources.databases.messages import masked_message
from lineage_pipeline.sources.databases.parts import QueryFailed, read_in_parts
from lineage_pipeline.sources.databases.tls import Mode, Tls, chosen_tls
from lineage_pipeline.sources.source import failed

Ask = Callable[[str], list[Any]]


class DriverConnector(Connector):
    outranks_code = True
    driver: ClassVar[str]
    dialect: ClassVar[str]
    # Finds the errors that are about the account.
    denial: ClassVar[re.Pattern[str]]
    login_timeout_s: ClassVar[int] = 15
    query_timeout_s: ClassVar[int] = 600

    @abstractmethod
    def default_mode(self, url: SplitResult) -> Mode: ...

    @abstractmethod
    def connect(self, driver: Any, url: SplitResult, user: str, password: str, tls: Tls) -> Any: ...

    @abstractmethod
    def rows(self, session: Any, query: str) -> list[Any]:
        """All of them, or an error."""

    @abstractmethod
    def schemas(self, ask: Ask) -> Mapping[int, str]:
        """Their folders' names, by id."""

    @abstractmethod
    def catalog(self, ask: Ask, ids: str) -> Objects:
        """That of the schemas whose ids meet this condition, such as `BETWEEN 1 AND 9`."""

    @abstractmethod
    def may_exist(self, ask: Ask, paths: Collection[str]) -> Collection[str]:
        """Those of these unlisted objects that the account's rights could hide."""

    def objects(self) -> Objects:
        """A schema is read whole or not at all, since its tables and synonyms decide what its code's names mean."""

        def objects_of(ids: Sequence[int]) -> Objects:
            return self.catalog(ask, f"BETWEEN {ids[0]} AND {ids[-1]}")

        with self._session() as ask:
            schemas = self.schemas(ask)
            objects, failures = read_in_parts(sorted(schemas), objects_of)
        return [*objects, *((f"{schemas[number]}/", failed(cause)) for number, cause in failures.items())]

    def withheld(self, vanished: Mapping[str, bytes], listed: Collection[str]) -> Collection[str]:
        with self._session() as ask:
            return self.may_exist(ask, vanished)

    def cause(self, error: Exception, password: str) -> str:
        said = masked_message(error, password).removesuffix(".")
        return f"{said}. The account needs {self.needs}" if self.denial.search(str(error)) else said

    @contextmanager
    def _session(self) -> Iterator[Ask]:
        if self.connection().dialect != self.dialect:
            raise SettingsError(f"{self.service.url_env} is not a URL for {self.service.type}")
        driver = self._loaded_driver()
        url = urlsplit(os.environ[self.service.url_env or ""].strip().removeprefix("jdbc:"))
        password = unquote(url.password or "")
        options, ca_file = dict(parse_qsl(url.query)), self.service.login.ssl_ca_file
        tls = chosen_tls(options, self.service.ssl_mode, ca_file, self.default_mode(url), always_verifies=True)
        # Both drivers let some failures of the network out as Python's own errors.
        failures = (driver.Error, OSError, RuntimeError)

        def ask(query: str) -> list[Any]:
            deadline = time.monotonic() + self.query_timeout_s
            try:
                return self.rows(session, query)
            except failures as error:
                # A server that has gone silent is not waited for again with each schema.
                kind = QueryFailed if time.monotonic() < deadline else SourceError
                raise kind(self.cause(error, password)) from None

        try:
            session = self.connect(driver, url, unquote(url.username or ""), password, tls)
        except failures as error:
            raise SourceError(tls.with_advice(self.cause(error, password))) from None
        try:
            yield ask
        finally:
            with suppress(*failures):
                session.close()

    def _loaded_driver(self) -> Any:
        try:
            return import_module(self.driver)
        except ImportError as error:
            if error.name == self.driver:
                raise DriverMissing(self.service.type) from None
            raise SourceError(f"its driver is installed, but does not load: {error}") from None

"""The base class for databases whose driver is an optional dependency: SQL Server and Oracle."""

import os
import re
from abc import abstractmethod
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import partial
from importlib import import_module
from typing import Any, ClassVar
from urllib.parse import SplitResult, unquote, urlsplit

from lineage_pipeline.core.model.errors import SettingsError, SourceError
from lineage_pipeline.core.redaction import MASK, mask
from lineage_pipeline.sources.connector import Connector, Objects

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
    def connect(self, driver: Any, url: SplitResult, user: str, password: str) -> Any: ...

    @abstractmethod
    def rows(self, session: Any, query: str) -> list[Any]:
        """All of them, or an error."""

    @abstractmethod
    def catalog(self, ask: Ask) -> Objects: ...

    @abstractmethod
    def may_exist(self, ask: Ask, paths: Collection[str]) -> Collection[str]:
        """Those of these unlisted objects that the account's rights could hide."""

    def objects(self) -> Objects:
        with self._session() as ask:
            return list(self.catalog(ask))

    def withheld(self, vanished: Mapping[str, bytes], listed: Collection[str]) -> Collection[str]:
        with self._session() as ask:
            return self.may_exist(ask, vanished)

    @contextmanager
    def _session(self) -> Iterator[Ask]:
        if self.connection().dialect != self.dialect:
            raise SettingsError(f"{self.service.url_env} is not a URL for {self.service.type}")
        driver = self._loaded_driver()
        url = urlsplit(os.environ[self.service.url_env or ""].strip().removeprefix("jdbc:"))
        password = unquote(url.password or "")
        # Both drivers let some failures of the network out as Python's own errors.
        failures = (driver.Error, OSError, RuntimeError)
        try:
            session = self.connect(driver, url, unquote(url.username or ""), password)
            try:
                yield partial(self.rows, session)
            finally:
                with suppress(*failures):
                    session.close()
        except failures as error:
            cause = mask(" ".join((str(error).replace(password, MASK) if password else str(error)).split()))
            advice = f". The account needs {self.needs}" if self.denial.search(str(error)) else ""
            raise SourceError(cause.removesuffix(".") + advice) from None

    def _loaded_driver(self) -> Any:
        try:
            return import_module(self.driver)
        except ImportError as error:
            if error.name == self.driver:
                raise SourceError(f"its driver is missing: install lineage-pipeline[{self.service.type}]") from None
            raise SourceError(f"its driver is installed, but does not load: {error}") from None

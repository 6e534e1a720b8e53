"""Databases whose catalog is read through a driver that is an extra."""

import os
from abc import abstractmethod
from collections.abc import Callable
from contextlib import closing
from importlib import import_module
from typing import Any, ClassVar
from urllib.parse import SplitResult, unquote, urlsplit

from lineage_pipeline.model.errors import SettingsError, SourceError
from lineage_pipeline.redaction import MASK, mask
from lineage_pipeline.sources.services.connector import Connector, Objects

Ask = Callable[[str], list[Any]]


class DriverConnector(Connector):
    outranks_code = True
    driver: ClassVar[str]
    dialect: ClassVar[str]

    @abstractmethod
    def connect(self, driver: Any, url: SplitResult, user: str, password: str) -> Any: ...

    @abstractmethod
    def catalog(self, ask: Ask) -> Objects: ...

    def objects(self) -> Objects:
        if self.connection().dialect != self.dialect:
            raise SettingsError(f"{self.service.url_env} is not a URL for {self.service.type}")
        try:
            driver = import_module(self.driver)
        except ImportError:
            raise SourceError(f"its driver is missing: install lineage-pipeline[{self.service.type}]") from None
        url = urlsplit(os.environ[self.service.url_env or ""].strip().removeprefix("jdbc:"))
        password = unquote(url.password or "")
        try:
            with closing(self.connect(driver, url, unquote(url.username or ""), password)) as session:

                def ask(query: str) -> list[Any]:
                    cursor = session.cursor()
                    cursor.execute(query)
                    return list(cursor.fetchall())

                return list(self.catalog(ask))
        except driver.Error as error:
            cause = " ".join(str(error).split())
            raise SourceError(
                f"{mask(cause.replace(password, MASK) if password else cause)}. The account needs {self.needs}"
            ) from None

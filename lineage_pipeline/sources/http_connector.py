"""The base class for connectors that use an HTTP API, with sign-in and paging."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any, ClassVar
from urllib.parse import quote

import httpx

from lineage_pipeline.core.model.errors import SettingsError, SourceError
from lineage_pipeline.core.web.auth import Bearer, Renewed, client_credentials, secret
from lineage_pipeline.core.web.client import Client
from lineage_pipeline.core.web.retries import is_429
from lineage_pipeline.sdk.documents import dig
from lineage_pipeline.sources.connector import Connector, stated

PAGE_SIZE = 100
_LONGEST_TASK_S = 900


class WebConnector(Connector):
    """`token_scope` and `token_audience` are what the vendor's own OAuth server asks for."""

    token_scope: ClassVar[str | None] = None
    token_audience: ClassVar[str | None] = None

    @cached_property
    def client(self) -> Client:
        return self.client_with(self.auth())

    def client_with(self, auth: httpx.Auth) -> Client:
        login = self.service.login
        return Client(login.url, auth, ca_file=login.ssl_ca_file, is_throttling=self.is_throttling)

    @property
    def server(self) -> str:
        return self.service.login.server or httpx.URL(self.service.login.url).host

    @staticmethod
    def is_throttling(response: httpx.Response) -> bool:
        return is_429(response)

    def auth(self) -> httpx.Auth:
        login = self.service.login
        if login.token_env:
            return Bearer(secret(login.token_env))
        if not (login.username and login.password_env):
            raise SettingsError(f"the connection of {self.name} needs `token_env`, or `username` and `password_env`")
        user, password = login.username, secret(login.password_env)
        if url := login.token_url:
            return Renewed(lambda: self.sign_in(url, user, password))
        return httpx.BasicAuth(user, password)

    def sign_in(self, url: str, client_id: str, client_secret: str) -> httpx.Request:
        return client_credentials(url, client_id, client_secret, **self.token_terms)

    @property
    def token_terms(self) -> dict[str, str]:
        login = self.service.login
        return stated(scope=login.token_scope or self.token_scope, audience=login.token_audience or self.token_audience)

    def by_token(self, path: str, items: str, token: str, sent_as: str, **query: object) -> Iterator[Any]:
        """`items` and `token` are dotted keys. An empty page may still have a next one."""
        seen: set[object] = set()
        given = None
        while given not in seen:
            seen.add(given)
            page = self.client.get(path, **query, **{sent_as: given})
            if not isinstance(page, dict):
                raise TypeError
            yield from dig(page, *items.split(".")) or ()
            if not (given := dig(page, *token.split("."))):
                return
        raise SourceError(f"{path} gave the same page twice")

    def by_offset(
        self, path: str, items: str, names: tuple[str, str] = ("offset", "limit"), **query: object
    ) -> Iterator[Any]:
        """Until an empty page, since a server may give fewer than were asked for."""
        offset, last = 0, None
        while True:
            page = self.client.get(path, **query, **{names[0]: offset, names[1]: PAGE_SIZE})
            for key in items.split("."):
                page = page[key]
            if not page:
                return
            if page == last:
                raise SourceError(f"{path} gave the same page twice")
            yield from page
            offset, last = offset + len(page), page


def awaited(first: Any, is_running: Callable[[Any], bool], again: Callable[[Any], Any]) -> Any:
    """The state in which a task of the service ends."""
    state, pause, deadline = first, 0.1, time.monotonic() + _LONGEST_TASK_S
    while is_running(state):
        if time.monotonic() > deadline:
            raise SourceError(f"it did not finish within {_LONGEST_TASK_S} seconds")
        time.sleep(pause)
        state, pause = again(state), min(pause * 2, 10)
    return state


def segment(value: object) -> str:
    """As a part of a URL's path."""
    return quote(str(value), safe="")

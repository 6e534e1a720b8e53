"""Signs in to Google through google-auth. Only default credentials may make it ask the metadata server."""

import json
import ssl
from collections.abc import Generator, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import google.auth
import httpx
import requests
from google.auth.exceptions import GoogleAuthError, TransportError
from google.auth.transport.requests import Request
from google.oauth2 import service_account
from requests.adapters import HTTPAdapter

from lineage_pipeline.core.config.services import Login
from lineage_pipeline.core.model.errors import SettingsError, SignInFailed
from lineage_pipeline.core.redaction import mask
from lineage_pipeline.core.web.client import tls_context

_SCOPES = ["https://www.googleapis.com/auth/bigquery.readonly"]


class GoogleAuth(httpx.Auth):
    def __init__(self, login: Login) -> None:
        session = requests.Session()
        if login.ssl_ca_file:
            session.mount("https://", _Trusting(tls_context(login.ssl_ca_file)))
        self._transport = Request(session)
        self._credentials = _of_key(login.key_file) if login.key_file else self._default()

    def auth_flow(self, request: httpx.Request) -> Generator[httpx.Request, httpx.Response, None]:
        # Not `before_request`, which also calls other hosts of Google's in the background.
        if not self._credentials.valid:
            with _signing_in():
                self._credentials.refresh(self._transport)
        self._credentials.apply(request.headers)
        yield request

    def _default(self) -> Any:
        with _signing_in():
            return google.auth.default(_SCOPES, self._transport)[0]


class _Trusting(HTTPAdapter):
    """Given a CA file, requests would trust that authority alone."""

    def __init__(self, tls: ssl.SSLContext) -> None:
        super().__init__()
        self._tls = tls

    def build_connection_pool_key_attributes(self, *arguments: Any, **named: Any) -> Any:
        host, pool = super().build_connection_pool_key_attributes(*arguments, **named)
        return host, {**pool, "ssl_context": self._tls}


def _of_key(path: Path) -> Any:
    try:
        return service_account.Credentials.from_service_account_info(json.loads(path.read_bytes()), scopes=_SCOPES)
    except (OSError, ValueError, LookupError, AttributeError, TypeError, GoogleAuthError):
        raise SettingsError(f"{path} is not a service account's key that can be read") from None


@contextmanager
def _signing_in() -> Iterator[None]:
    try:
        yield
    except TransportError:
        raise SignInFailed("signing in failed: the server that gives tokens cannot be reached") from None
    except GoogleAuthError as error:
        raise SignInFailed(f"signing in failed: {mask(str(error.args[0]))}") from None

"""HTTP authentication with tokens. Secrets come from environment variables, and are never written anywhere."""

import os
from collections.abc import Callable, Generator

import httpx

from lineage_pipeline.core.model.errors import SettingsError, SourceError


def secret(variable: str) -> str:
    if not (value := os.environ.get(variable, "").strip()):
        raise SettingsError(f"{variable} is not set, and lineage.yaml names it as a credential")
    if not (value.isascii() and value.isprintable()):
        raise SettingsError(f"{variable} must be one line of ASCII text")
    return value


class Bearer(httpx.Auth):
    def __init__(self, token: str) -> None:
        self._token = token

    def auth_flow(self, request: httpx.Request) -> Generator[httpx.Request, httpx.Response, None]:
        request.headers["Authorization"] = f"Bearer {self._token}"
        yield request


class Renewed(httpx.Auth):
    """Authenticates with a token that `sign_in` fetches, and fetches again once it has expired."""

    requires_response_body = True

    def __init__(self, sign_in: Callable[[], httpx.Request], expired: tuple[int, ...] = (401, 403)) -> None:
        self._sign_in = sign_in
        self._expired = expired
        self._token = ""

    def auth_flow(self, request: httpx.Request) -> Generator[httpx.Request, httpx.Response, None]:
        if self._token:
            request.headers["Authorization"] = f"Bearer {self._token}"
            if (yield request).status_code not in self._expired:
                return
        signing_in = self._sign_in()
        signing_in.extensions = request.extensions
        answer = yield signing_in
        try:
            self._token = str(answer.json()["access_token"])
        except (ValueError, LookupError, TypeError):
            raise SourceError(f"signing in failed with {answer.status_code}; check the credentials") from None
        request.headers["Authorization"] = f"Bearer {self._token}"
        yield request

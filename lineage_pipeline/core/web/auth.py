"""HTTP authentication with tokens. Secrets come from environment variables, and are never written anywhere."""

import os
from collections.abc import Callable, Generator

import httpx

from lineage_pipeline.core.model.errors import SettingsError, SignInFailed
from lineage_pipeline.core.web.messages import with_vendor_message
from lineage_pipeline.core.web.retries import TRANSIENT_STATUSES, is_429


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


def bearer_from(variable: str | None) -> Bearer | None:
    """For a service that may need no token."""
    return Bearer(secret(variable)) if variable else None


def client_credentials(
    url: str, client_id: str, client_secret: str, scope: str | None = None, audience: str | None = None
) -> httpx.Request:
    """The request by which an OAuth client gets a token of its own."""
    form = {"grant_type": "client_credentials", "client_id": client_id, "client_secret": client_secret}
    asked_for = {key: value for key, value in (("scope", scope), ("audience", audience)) if value}
    return httpx.Request("POST", url, data=form | asked_for)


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
        if is_429(answer) or answer.status_code in TRANSIENT_STATUSES:
            return  # The client takes it for the request's own answer, and tries again.
        try:
            self._token = str(answer.json()["access_token"])
        except (ValueError, LookupError, TypeError):
            failure = f"signing in failed with {answer.status_code}"
            if not answer.is_success:
                failure = with_vendor_message(failure, answer)
            raise SignInFailed(f"{failure}; check the credentials") from None
        request.headers["Authorization"] = f"Bearer {self._token}"
        yield request

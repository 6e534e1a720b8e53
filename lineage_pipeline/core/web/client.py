"""The JSON client for all services. It signs in, honours rate limits, and keeps secrets out of its errors."""

from __future__ import annotations

import time
from collections.abc import Mapping
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import Any

import httpx

from lineage_pipeline.core.model.errors import Refused, SourceError, Throttled
from lineage_pipeline.core.redaction import mask
from lineage_pipeline.version import VERSION

# A longer wait ends the cycle, and the sweep goes on later.
LONGEST_WAIT_S = 30
_ATTEMPTS = 4
_FIRST_PAUSE_S = 0.25
_PASSING = (429, 502, 503, 504)


class Client:
    """A client for one service. No request leaves the origin of `url`, whatever a redirect or a next link says."""

    def __init__(self, url: str, auth: httpx.Auth | None = None, *, timeout_s: float = 60, ca_file: str = "") -> None:
        self._base = httpx.URL(url.rstrip("/") + "/")
        self._auth = auth
        self._timeout = httpx.Timeout(timeout_s, connect=10)
        try:
            self._tls = httpx.create_ssl_context()
            if ca_file:
                self._tls.load_verify_locations(ca_file)
        except OSError as error:
            raise SourceError(f"{ca_file}: {error.strerror}") from None

    @property
    def host(self) -> str:
        return self._base.host

    def get(self, path: str, **query: object) -> Any:
        return self.json(self.send("GET", path, query))

    def post(self, path: str, body: object, **query: object) -> Any:
        return self.json(self.send("POST", path, query, body))

    def json(self, response: httpx.Response) -> Any:
        try:
            return response.json()
        except (ValueError, RecursionError):
            raise SourceError(f"{response.url.path} did not answer with JSON; check the connection's `url`") from None

    def send(
        self,
        method: str,
        path: str,
        query: Mapping[str, Any] = {},
        body: object = None,
        accept: str = "application/json",
    ) -> httpx.Response:
        url = self._base.join(path).copy_merge_params({key: value for key, value in query.items() if value is not None})
        if (url.scheme, url.host, url.port) != (self._base.scheme, self._base.host, self._base.port):
            raise SourceError(f"{self.host} pointed to another host, which is not followed")
        headers = {"Accept": accept, "User-Agent": f"lineage-pipeline/{VERSION}"}
        for attempt in range(1, _ATTEMPTS + 1):
            try:
                with httpx.Client(auth=self._auth, timeout=self._timeout, verify=self._tls) as session:
                    response = session.request(method, url, json=body, headers=headers)
            except httpx.HTTPError as error:
                raise SourceError(f"{self.host} cannot be reached ({type(error).__name__})") from None
            if response.status_code not in _PASSING:
                break
            wait = _retry_after(response) or _FIRST_PAUSE_S * 2**attempt
            if wait > LONGEST_WAIT_S or (attempt == _ATTEMPTS and response.status_code == 429):
                raise Throttled(f"{self.host} asks us to wait", max(wait, LONGEST_WAIT_S))
            time.sleep(wait if attempt < _ATTEMPTS else 0)
        if not response.is_success:
            # The body may echo a credential in a form that no pattern knows, so it is left out.
            raise Refused(
                mask(f"{url.path} answered {response.status_code} {response.reason_phrase}"), response.status_code
            )
        return response


def _retry_after(response: httpx.Response) -> float:
    """It is a number of seconds, or a date."""
    given = response.headers.get("Retry-After", "").strip()
    if given.replace(".", "", 1).isdecimal():
        return float(given)
    try:
        return max((parsedate_to_datetime(given) - datetime.now(UTC)).total_seconds(), 0.0)
    except (ValueError, TypeError):
        return 0

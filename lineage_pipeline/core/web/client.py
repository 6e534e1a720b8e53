"""The JSON client for every source, sink and model. It keeps connections open, retries, and reports errors safely."""

from __future__ import annotations

import ssl
import weakref
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, Self

import httpx

from lineage_pipeline.core.model.errors import Refused, SourceError, Throttled, Unreachable
from lineage_pipeline.core.web import retries
from lineage_pipeline.core.web.messages import vendor_code, with_vendor_message
from lineage_pipeline.version import VERSION


class Client:
    """A client for one service. No request leaves the origin of `url`, whatever a redirect or a next link says.

    `is_throttling` recognises a vendor's rate limit, if that is not just a 429.
    """

    def __init__(
        self,
        url: str,
        auth: httpx.Auth | None = None,
        *,
        timeout_s: float = 60,
        ca_file: Path | None = None,
        is_throttling: Callable[[httpx.Response], bool] = retries.is_429,
    ) -> None:
        self._base = httpx.URL(url.rstrip("/") + "/")
        self._retries = retries.Retries(is_throttling)
        self._is_throttling = is_throttling
        self._session = httpx.Client(
            auth=auth,
            timeout=httpx.Timeout(timeout_s, connect=10),
            verify=tls_context(ca_file),
            headers={"User-Agent": f"lineage-pipeline/{VERSION}"},
        )
        # A source has no end of its own: its connections close when it is dropped.
        weakref.finalize(self, self._session.close)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._session.close()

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
        """Gives a 2xx response, or raises `Refused`, `Throttled` or `Unreachable`. The request may be sent again."""
        url = self._base.join(path).copy_merge_params({key: value for key, value in query.items() if value is not None})
        if (url.scheme, url.host, url.port) != (self._base.scheme, self._base.host, self._base.port):
            raise SourceError(f"{self.host} pointed to another host, which is not followed")
        try:
            response = self._retries.call(
                lambda: self._session.request(method, url, json=body, headers={"Accept": accept})
            )
        except httpx.HTTPError as error:
            raise self._unreachable(error) from None
        if response.is_success:
            return response
        wait = retries.requested_wait(response)
        if self._is_throttling(response) or (response.is_server_error and wait > retries.LONGEST_WAIT_S):
            message = with_vendor_message(f"{self.host} asks us to wait", response)
            raise Throttled(message, max(wait, retries.LONGEST_WAIT_S))
        status = f"{response.url.path} answered {response.status_code} {response.reason_phrase}"
        raise Refused(with_vendor_message(status, response), response.status_code, vendor_code(response))

    def _unreachable(self, error: httpx.HTTPError) -> Unreachable:
        cause = type(error).__name__
        if untrusted := retries.certificate_error(error):
            cause = f"{untrusted.verify_message}; name a private authority's certificate in `ssl_ca_file`"
        was_sent = not isinstance(error, httpx.ConnectError | httpx.ConnectTimeout)
        return Unreachable(f"{self.host} cannot be reached ({cause})", was_sent=was_sent)


def tls_context(ca_file: Path | None) -> ssl.SSLContext:
    """Trusts the authority in `ca_file` beside the public ones."""
    tls = httpx.create_ssl_context()
    if ca_file:
        try:
            tls.load_verify_locations(ca_file)
        except OSError as error:
            raise SourceError(f"{ca_file}: {error.strerror}") from None
    return tls

"""Decides which requests are sent again, and after how long."""

import ssl
from collections.abc import Callable
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime

import httpx
from tenacity import RetryCallState, Retrying, retry_if_exception, retry_if_result, stop_after_attempt, wait_exponential

# A longer wait ends the cycle, and the sweep goes on later.
LONGEST_WAIT_S = 30
FIRST_PAUSE_S = 0.5
TRANSIENT_STATUSES = (408, 500, 502, 503, 504)
_ATTEMPTS = 4
# A read that timed out is not among them: the server may still be working, and would be as slow again.
_DROPPED = (httpx.NetworkError, httpx.RemoteProtocolError, httpx.ConnectTimeout)


def is_429(response: httpx.Response) -> bool:
    return response.status_code == 429


class Retries:
    """Retries dropped connections, server errors and rate limits.

    Once a request has failed every attempt, the next ones get a single attempt until one is answered. So a service that
    is down costs the pauses once, and not for each of its objects.
    """

    def __init__(self, is_throttling: Callable[[httpx.Response], bool]) -> None:
        self._is_throttling = is_throttling
        self._is_down = False

    def call(self, request: Callable[[], httpx.Response]) -> httpx.Response:
        """The last attempt's response or error."""
        retrying = Retrying(
            retry=retry_if_exception(self._may_reconnect) | retry_if_result(self._may_ask_again),
            stop=stop_after_attempt(_ATTEMPTS),
            wait=_pause,
            retry_error_callback=self._give_up,
        )
        response = retrying(request)
        if response.status_code not in TRANSIENT_STATUSES:
            self._is_down = False
        return response

    def _may_reconnect(self, error: BaseException) -> bool:
        return isinstance(error, _DROPPED) and not certificate_error(error) and not self._is_down

    def _may_ask_again(self, response: httpx.Response) -> bool:
        is_transient = response.status_code in TRANSIENT_STATUSES and not self._is_down
        return (is_transient or self._is_throttling(response)) and requested_wait(response) <= LONGEST_WAIT_S

    def _give_up(self, state: RetryCallState) -> object:
        self._is_down = True
        return state.outcome and state.outcome.result()


def requested_wait(response: httpx.Response) -> float:
    """`Retry-After` in seconds, or 0 if there is none. It may be a date."""
    given = response.headers.get("Retry-After", "").strip()
    if given.replace(".", "", 1).isdecimal():
        return float(given)
    try:
        return max((parsedate_to_datetime(given) - datetime.now(UTC)).total_seconds(), 0.0)
    except (ValueError, TypeError):
        return 0


def certificate_error(error: BaseException | None) -> ssl.SSLCertVerificationError | None:
    """httpx wraps it twice."""
    while error:
        if isinstance(error, ssl.SSLCertVerificationError):
            return error
        error = error.__cause__ or error.__context__
    return None


def _pause(state: RetryCallState) -> float:
    requested = requested_wait(state.outcome.result()) if state.outcome and not state.outcome.failed else 0
    return requested or wait_exponential(FIRST_PAUSE_S)(state)

"""Finds the vendor's own words in an error response, and takes the secrets out of them."""

import base64
import json
from collections.abc import Iterator
from urllib.parse import parse_qsl, quote_plus

import httpx

from lineage_pipeline.core.redaction import MASK, mask

_LONGEST_MESSAGE = 400
_LONGEST_BODY = 1_000_000
# Where vendors put it, the most telling first. What a key holds may again be an object or a list.
_MESSAGE_KEYS = (
    *("error_description", "message", "user_message", "errorMessages", "detail", "msg", "error", "errors"),
    *("status", "title", "value", "code"),
)
_CREDENTIAL_FIELDS = ("password", "client_secret", "assertion", "refresh_token", "subject_token")


def with_vendor_message(summary: str, response: httpx.Response) -> str:
    """A server may echo the credential that it refused, in a form that no pattern knows, so that is masked by value."""
    message = _message(response)
    for credential in sorted(filter(None, _credentials(response.request)), key=len, reverse=True):
        message = message.replace(credential, MASK).replace(quote_plus(credential), MASK)
    words = "".join(character if character.isprintable() else " " for character in mask(message)).split()
    message = " ".join(words).rstrip(".")
    if len(message) > _LONGEST_MESSAGE:
        message = f"{message[:_LONGEST_MESSAGE]}…"
    return f"{mask(summary)}: {message}" if message else mask(summary)


def vendor_code(response: httpx.Response) -> str:
    try:
        return str(response.json()["code"])
    except (ValueError, LookupError, TypeError, RecursionError):
        return ""


def _message(response: httpx.Response) -> str:
    """A page of HTML is a gateway's, and says no more than the status."""
    if len(response.content) > _LONGEST_BODY:
        return ""
    try:
        return _first_text(response.json())
    except (ValueError, RecursionError):
        return "" if response.text.lstrip().startswith(("<", "{", "[")) else response.text


def _first_text(value: object) -> str:
    match value:
        case str():
            return value
        case [first, *_]:
            return _first_text(first)
        case dict():
            return next(filter(None, (_first_text(value.get(key)) for key in _MESSAGE_KEYS)), "")
    return ""


def _credentials(request: httpx.Request) -> Iterator[str]:
    """Those in its `Authorization` header, and in its body if it signs in."""
    scheme, _, token = request.headers.get("Authorization", "").partition(" ")
    yield token
    if scheme == "Basic":
        yield base64.b64decode(token).decode().partition(":")[2]
    body = request.read().decode(errors="replace")
    fields = json.loads(body) if body.startswith("{") else dict(parse_qsl(body))
    yield from (str(fields.get(name, "")) for name in _CREDENTIAL_FIELDS)

"""A secret's place in a text, and the shape of a rule that finds one."""

from collections.abc import Callable, Iterable
from enum import StrEnum
from typing import NamedTuple

MASK = "***"


class SecretKind(StrEnum):
    URL_PASSWORD = "url_password"
    URL_PARAMETER = "url_parameter"
    CONNECTION_STRING = "connection_string"
    ASSIGNMENT = "assignment"
    SQL_CREDENTIAL = "sql_credential"
    FUNCTION_ARGUMENT = "function_argument"
    AUTHORIZATION = "authorization"
    TOKEN = "token"
    PRIVATE_KEY = "private_key"


class Secret(NamedTuple):
    """`text[start:end]` is the secret, without its quotes."""

    start: int
    end: int
    kind: SecretKind


class Rule(NamedTuple):
    """`read(text, at)` is called wherever one of the lower-case `triggers` starts, in any case.

    It may look only a bounded distance around `at`, beyond what it reports: that keeps a scan linear.
    """

    triggers: tuple[str, ...]
    read: Callable[[str, int], Iterable[Secret]]

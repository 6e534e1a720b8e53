"""Tells production from staging and development, by the words in a name or a path."""

import re
from enum import IntEnum


class Environment(IntEnum):
    """In the order in which they are preferred."""

    PRODUCTION = 0
    UNSTATED = 1
    STAGING = 2
    DEVELOPMENT = 3


_ENVIRONMENT_WORDS = {
    **dict.fromkeys(("prod", "production", "prd", "live"), Environment.PRODUCTION),
    **dict.fromkeys(("staging", "stage", "stg", "preprod", "uat", "qa", "acc"), Environment.STAGING),
    **dict.fromkeys(("dev", "develop", "development", "local", "sandbox"), Environment.DEVELOPMENT),
}


def words_in(path: str) -> list[str]:
    return re.findall("[a-z]+", path.lower())


def environment_of(path: str) -> Environment:
    stated = (_ENVIRONMENT_WORDS[word] for word in reversed(words_in(path)) if word in _ENVIRONMENT_WORDS)
    return next(stated, Environment.UNSTATED)

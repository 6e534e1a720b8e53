"""Decides whether the name of a variable, an option or a column suggests that its value is a secret."""

import re
from enum import Enum, auto
from functools import lru_cache

TRIGGERS = ("pass", "pw", "secret", "token", "key", "credential", "fs.azure.")
NAME_RUN = re.compile(r"[\w.-]{0,120}+")

_WORD_BREAK = re.compile(r"(?<=[a-z0-9])(?=[A-Z])|[-.]")
_VARIANT = r"(?:_?(?:\d++|prod(?:uction)?|dev|test|qa|uat|live|new|old|val(?:ue)?|str(?:ing)?|text|plain|base64)){0,3}$"
_SECRET = re.compile(
    rf"""
    (?: pass_?(?:word|phrase|code) | passwd | pwd | (?:^|_)pw | secret | token | credentials
      | (?: ^ | ^[vp]_ | db_? | pg_? | sql_? | ftp_? | smtp_? | user_? | admin_? | root_? | proxy_?
          | (?: postgres | oracle | snowflake | redshift | mongo | redis | mq | ldap | mail | ssh ) _? ) pass
      | (?: api | access | secret | private | priv | auth | encryption | encrypt | decryption | enc | signing | aes
          | symmetric | master | licen[sc]e | sas | hmac | crypto | ssh | apim_subscription ) _?key
      | (?: access | aws ) _?key_?id | secret_key_base
    ) {_VARIANT}
    | ^(?:spark_hadoop_)? fs_azure_ (?: account_key | sas | account_oauth2_client_secret ) _
    """,
    re.VERBOSE,
)
_KEY = re.compile(rf"(?:key(?:_id)?|credential){_VARIANT}")
_FLAG = re.compile(r"(?:is|has|use|needs|requires?|must_change|num|count|max|min)_")
_HEX_ID = re.compile(r"[0-9a-fA-F-]+")
_KEY_ALPHABET = re.compile(r"[\w+/=-]{16,}")
_CLASSES = (re.compile("[a-z]"), re.compile("[A-Z]"), re.compile("[0-9]"))


class Naming(Enum):
    SECRET = auto()
    # Most keys in a warehouse are join keys, so the value has to decide.
    KEY = auto()
    PLAIN = auto()


@lru_cache(maxsize=4096)
def classify(name: str) -> Naming:
    """The last word decides: `db_password` and `apiKey` are secrets, `password_hash` and `token_type` are not."""
    words = _WORD_BREAK.sub("_", name).lower().strip("_")
    if _FLAG.match(words):
        return Naming.PLAIN
    if _SECRET.search(words):
        return Naming.SECRET
    return Naming.KEY if _KEY.search(words) else Naming.PLAIN


def looks_generated(value: str) -> bool:
    """Long, with both cases and digits, and neither a digest, a UUID nor words joined by underscores."""
    if not _KEY_ALPHABET.fullmatch(value) or _HEX_ID.fullmatch(value):
        return False
    longest_piece = max(re.split("[_-]", value), key=len)
    return len(longest_piece) >= 16 and is_mixed(longest_piece)


def is_mixed(run: str) -> bool:
    """Whether it has both cases and a digit, as few words and names have."""
    return all(kind.search(run) for kind in _CLASSES)

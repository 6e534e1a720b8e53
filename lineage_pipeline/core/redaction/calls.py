"""Finds keys and passwords that are passed by position to known functions and procedures."""

import re
from collections.abc import Iterator, Sequence

from lineage_pipeline.core.redaction.literals import end_of, is_placeholder, read_literal, run_around, text_before
from lineage_pipeline.core.redaction.names import Naming, classify
from lineage_pipeline.core.redaction.secret import Secret, SecretKind, SecretRule

_SECRET_POSITIONS = {
    "crypt": (0,),
    "encryptbypassphrase": (0,),
    "decryptbypassphrase": (0,),
    "pwdencrypt": (0,),
    "password": (0,),
    "old_password": (0,),
    "hmac": (1,),
    "pgp_pub_decrypt": (1, 2),
    "pgp_pub_decrypt_bytea": (1, 2),
    "mongodb": (4,),
    "azureblobstorage": (4,),
    "sp_addlinkedsrvlogin": (4,),
    "sp_addlogin": (1,),
    "sp_password": (0, 1),
    "login": (1,),
    "basicauth": (1,),
    "httpbasicauth": (1,),
    "httpdigestauth": (1,),
    "basicawscredentials": (1,),
    "getconnection": (2,),
}
# The place of the password in each driver's `connect`.
_DRIVERS = {"cx_oracle": 1, "oracledb": 1, "pymssql": 2, "pymysql": 2, "mysqldb": 2}
_AUTH_PAIR = re.compile(r"\bauth ?= ?\(")
_SETTER = re.compile(r"(?:set|with)_?(\w+)")
_CIPHER = re.compile(r"(?:pgp_sym_|aes_|des_|try_|try_aes_)?(?:en|de)crypt(?:_bytea|_iv|_raw|_mysql)?")
_OBJECT_STORES = {"s3": 1, "gcs": 1, "s3queue": 1, "deltalake": 1, "iceberg": 1, "hudi": 1, "s3cluster": 2}
_DATABASES = ("mysql", "postgresql", "materializedmysql", "materializedpostgresql")
_SERVERS = ("remote", "remotesecure")
TAKE_A_LOGIN = ("openrowset", *_OBJECT_STORES, *_DATABASES, *_SERVERS)
_CLICKHOUSE_FORMAT = re.compile(r"NOSIGN|CSV|TSV|TabSep|JSON|Parquet|ORC|Avro|Arrow|Native|RowBinary|LineAs|auto", re.I)
_DATABASE_ENGINE = re.compile(r"\bcreate\s+database\b[^;]*\Z", re.I)

_WORD_PART = re.compile(r"\w{0,40}")
_OPENING = re.compile(r"\s{0,80}\(")
_SPACE = re.compile(r"(?:\s|--[^\n]{0,200}\n|/\*[^*]{0,200}\*/){0,200}")
_CONVERSION = re.compile(r"(?:(?:unhex|sha2?|md5|decode|cast|to_binary|from_base64|from_hex|unbase64)\s*\(\s*)*", re.I)
_TOKEN = re.compile(r"\w{1,200}|\s{1,200}|.", re.DOTALL)
_MOST_TOKENS = 400
_DEEPEST_NESTING = 8

# The span of an argument's text, if it is a literal.
_Argument = tuple[int, int] | None


def _read_call(text: str, at: int) -> Iterator[Secret]:
    start, end = run_around(_WORD_PART, text, at)
    name = text[start:end].lower()
    if name not in _SECRET_POSITIONS and name not in TAKE_A_LOGIN and not _CIPHER.fullmatch(name):
        return
    if name.startswith("sp_"):
        arguments = _arguments(text, end + text.startswith("]", end), separators=",")
    elif opening := _OPENING.match(text, end):
        arguments = _arguments(text, opening.end(), separators=",;")
    else:
        return
    values = [text[slice(*span)] if span else "" for span in arguments]
    for position in _positions(name, values, text_before(text, start)):
        yield from _literal_at(position, arguments, text)


def _read_setter(text: str, at: int) -> Iterator[Secret]:
    """`setPassword("x")`, and a builder's `withSecretKey("x")`."""
    start, end = run_around(_WORD_PART, text, at)
    if (setter := _SETTER.fullmatch(text, start, end)) and classify(setter[1]) is Naming.SECRET:
        yield from _literal_at(0, [_leading_literal(text, end + 1)], text)


def _read_connect(text: str, at: int) -> Iterator[Secret]:
    start, _ = run_around(_WORD_PART, text, at)
    if position := _DRIVERS.get(text[start:at].lower()):
        yield from _literal_at(position, _arguments(text, at + len(".connect("), separators=","), text)


def _read_auth_pair(text: str, at: int) -> Iterator[Secret]:
    if pair := _AUTH_PAIR.match(text, at):
        yield from _literal_at(1, _arguments(text, pair.end(), separators=","), text)


def _literal_at(position: int, arguments: Sequence[_Argument], text: str) -> Iterator[Secret]:
    if position < len(arguments) and (span := arguments[position]) and not is_placeholder(text[slice(*span)]):
        yield Secret(*span, SecretKind.FUNCTION_ARGUMENT)


def _positions(name: str, values: Sequence[str], before: str) -> Sequence[int]:
    if name in _SECRET_POSITIONS:
        return _SECRET_POSITIONS[name]
    if name == "openrowset":
        # 'provider', 'server'; 'user'; 'password', query. The other form has a connection string and three arguments.
        return (3,) if len(values) >= 4 and values[0] else ()
    if name in _OBJECT_STORES:
        key = _OBJECT_STORES[name]
        following = values[key : key + 3]
        count = next((n for n, value in enumerate(following) if _CLICKHOUSE_FORMAT.match(value)), len(following))
        return range(key, key + count) if count >= 2 else ()
    if name in _DATABASES:
        return (3,) if len(values) == 4 or _DATABASE_ENGINE.search(before) else (4,)
    if name in _SERVERS:
        return (3,) if len(values) == 4 else (4,)
    # ClickHouse names the cipher first.
    return (2,) if values[0].lower().startswith("aes-") else (1,)


def _arguments(text: str, at: int, separators: str) -> list[_Argument]:
    arguments = [_leading_literal(text, at)]
    depth = 0
    for _ in range(_MOST_TOKENS):
        if literal := read_literal(text, at):
            at = literal.after
            continue
        token = _TOKEN.match(text, at)
        if token is None:
            break
        at = token.end()
        depth += (token[0] == "(") - (token[0] == ")")
        if depth == 0 and token[0] in separators:
            arguments.append(_leading_literal(text, at))
        elif token[0] == ";" or not 0 <= depth <= _DEEPEST_NESTING:
            break
    return arguments


def _leading_literal(text: str, at: int) -> _Argument:
    literal = read_literal(text, end_of(_CONVERSION, text, end_of(_SPACE, text, at)))
    return (literal.start, literal.end) if literal else None


RULES = (
    SecretRule(
        (
            "crypt",
            "password(",
            "sp_addl",
            "sp_password",
            "openrowset",
            *(f"{name}(" for name in ("hmac", "mongodb", "azureblobstorage", *_OBJECT_STORES, *_DATABASES, *_SERVERS)),
            *(f"{name}(" for name in ("login", "auth", "credentials", "getconnection")),
        ),
        _read_call,
    ),
    SecretRule(("passphrase(", "secret(", "token(", "key(", "password("), _read_setter),
    SecretRule((".connect(",), _read_connect),
    SecretRule(("auth=", "auth ="), _read_auth_pair),
)

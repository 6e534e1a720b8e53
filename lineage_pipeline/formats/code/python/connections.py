"""Works out which database a connection, a cursor or an engine leads to."""

import re

from lineage_pipeline.formats.code.python.values import Call, Unknown, Value, options_of
from lineage_pipeline.sdk.connections import (
    UNKNOWN_CONNECTION,
    dialect_of,
    from_settings,
    in_schema,
    is_unknown,
    labelled,
    parse_connection,
)
from lineage_pipeline.sdk.model import Connection
from lineage_pipeline.sdk.text import Text

_CONNECTING = {
    "connect",
    "create_engine",
    "create_async_engine",
    "create_pool",
    "getConnection",
    "Client",
    "create",
    "configs",
    "DB",
}
_NEEDS_QUOTES = re.compile(r"(?=\d|.*[A-Z -])[\w -]+")
_DJANGO_SETTINGS = r"(?:^|/)settings(?:/\w+)?\.py$"
_BACKEND = re.compile(r"\.db\.backends\.(\w+)")
_CONNECTION_ID = re.compile(r"(?!aws_|gcp_|google_|s3_|ssh_|s?ftp_|wasb_|http_|slack_)(?:\w+_)?conn_id")
# Without the date that it may end in.
_DATABASE_FILE = re.compile(r"(?<![\w-])(?!zqhole)([\w-]+?)(?:[_-]zqhole\w+)?\.(?:db|sqlite3?|duckdb)$")
_URL_KEYS = ("dsn", "conninfo", "url", "connection_string", "drivername")


def as_identifier(name: Text) -> Text:
    """A name in the quotes that psycopg and SQLAlchemy give it, where they matter."""
    if not _NEEDS_QUOTES.fullmatch(name):
        return name
    return name.substituted([(0, 0, '"'), (len(name), len(name), '"')])


def name_for_sqlalchemy(name: Text | None, connection: Connection, call: Call) -> Text | None:
    """It quotes a name with capitals, which PostgreSQL then keeps."""
    return as_identifier(name) if name and (connection.dialect or call.recorder.options.dialect) == "postgres" else name


def connection_of(value: Value) -> Connection:
    value = options_of(value)[0]
    if isinstance(value, Text):
        return parse_connection(value)
    if not isinstance(value, Unknown):
        return UNKNOWN_CONNECTION
    connection = _made_by(value)
    return connection if connection.label or connection.server else labelled(connection, _label_of(value))


def connection_id(call: Call, *keys: str) -> Value:
    """The Airflow connection that an operator or a hook is given, by one of these keys or else by its only such key."""
    given = [key for key in keys if key in call.kwargs] or [key for key in call.kwargs if _CONNECTION_ID.fullmatch(key)]
    own = [key for key in given if key != "conn_id"] or given
    return call.kwargs[own[0]] if len(own) == 1 else None


def _label_of(value: Value, depth: int = 4) -> str | None:
    """The id of the hook, or the setting that holds the address, from which a cursor or an engine was made."""
    for link in reversed(value.chain()) if isinstance(value, Unknown) and depth else ():
        if not (call := link.called):
            continue
        if link.name.endswith("Hook") or link.name in ("get_connection", "get_hook"):
            given = options_of(connection_id(call) or call.get(0))[0]
            return given if isinstance(given, Text) else None
        if link.name in _CONNECTING:
            given = options_of(call.get(0, *_URL_KEYS, "host"))[0]
            if isinstance(given, Text) and (file := _DATABASE_FILE.search(given)):
                return file[1]
            if isinstance(given, Text):
                return parse_connection(given).label
            if isinstance(given, Unknown):
                return _label_of(given, depth - 1) or (call.as_text(given) if given.label else None)
    return None


def _made_by(value: Unknown, depth: int = 4) -> Connection:
    if value.path.startswith("django.db.connection.") and (made := value.call_of("cursor")):
        return Connection(django_dialect(made))
    links = list(value.chain())
    hooks = (link.name for link in links if link.name.endswith("Hook"))
    dialect = (
        dialect_of(next(hooks, "") or ".".join(link.name for link in links[::-1] if not link.called))
        if links[-1].called is None and not links[-1].label
        else None
    )
    for link in reversed(links):
        if link.called and link.name in _CONNECTING and not is_unknown(found := _stated(link.called, dialect)):
            return found
    wrapped = (
        argument
        for link in links
        if link.called and depth
        for argument in link.called.values
        if isinstance(argument, Unknown)
    )
    inner = (_made_by(argument, depth - 1) for argument in wrapped if argument.link(*_CONNECTING))
    return next((connection for connection in inner if not is_unknown(connection)), Connection(dialect))


def django_dialect(call: Call) -> str | None:
    """That of the one engine that the project's settings name. SQLite there is mostly for tests."""
    tree = call.recorder.tree
    texts = (tree.text(path) or "" for path in tree.matching(_DJANGO_SETTINGS))
    dialects = {dialect_of(found.replace("postgis", "postgres")) for text in texts for found in _BACKEND.findall(text)}
    dialects -= {"sqlite", None}
    return dialects.pop() if len(dialects) == 1 else None


def _stated(call: Call, dialect: str | None) -> Connection:
    first = options_of(call.get(0, *_URL_KEYS))[0]
    if isinstance(first, Text) and ("=" in first or ":" in first):
        return (
            parse_connection(first, dialect)
            if "drivername" not in call.kwargs
            else _stated(call.given(**{k: v for k, v in call.kwargs.items() if k != "drivername"}), dialect_of(first))
        )
    if isinstance(first, Unknown) and first.called and first.name in ("URL", "create"):
        return _stated(first.called, dialect or dialect_of(first.path))
    given = first if isinstance(first, dict) else call.kwargs
    settings = {str(key).lower(): str(value) for key, value in given.items() if isinstance(value, Text | int)}
    return in_schema(from_settings(settings, dialect), settings.get("schema") if dialect == "snowflake" else None)

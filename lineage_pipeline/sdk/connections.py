"""Takes the dialect, the server and the database from a connection string. Credentials are never kept."""

import re
from collections.abc import Mapping

from msgspec.structs import replace

from lineage_pipeline.compiler.templating.holes import hole_words_in
from lineage_pipeline.core.config.connections import ENGINES, Connection, server_name

UNKNOWN_CONNECTION = Connection()

# The first that is found in the name of a driver, a hook or a URL's scheme.
_DIALECT_MARKS = {
    "redshift": "redshift",
    "snowflake": "snowflake|snowpark|snowsql",
    "bigquery": "bigquery|gbq",
    "databricks": "databricks",
    "duckdb": "duckdb",
    "sqlite": "sqlite",
    "postgres": r"postgres|psycopg|pg8000|asyncpg|npgsql|^pgdb|^pg\b",
    "mysql": "mysql|mariadb",
    "tsql": r"mssql|sql ?server|sqlncli|sqloledb|msoledbsql|sqlclient|jtds(?!:sybase)|synapse",
    "oracle": "oracle|oraoledb|msdaora",
    "trino": "trino|presto",
    "athena": "athena",
    "clickhouse": "clickhouse",
    "teradata": "teradata",
    "db2": r"\bdb2|ibm_db|ibm i access|iseries|as400",
    "hive": "hive|impala",
    "spark": "spark",
}
_PORTS = dict(ENGINES.values())
_SERVER_KEYS = ("account", "host", "hostname", "server", "server_hostname", "data source", "servername", "addr")
_DATABASE_KEYS = ("dbname", "database", "db", "initial catalog", "databasename", "catalog", "project", "service_name")
_URL = re.compile(
    r"(?:jdbc:)?(?P<scheme>[\w+:-]+?):@?//(?:.*@)?(?P<host>[^/;?@]*)(?:/(?P<path>[^;?]*?(?=:\w+=)|[^;?]*))?(?P<rest>.*)",
    re.S,
)
_PAIR = re.compile(r"([A-Za-z_][\w ]*?)\s*=\s*('[^']*'|\{[^}]*\}|[^;&\s]*)")
# Where semicolons part the pairs, a value may have spaces: `Initial Catalog=Sales Mart;`.
_SPACED_PAIR = re.compile(
    r"([A-Za-z_][\w ]*?)\s*=\s*('[^']*'|\"[^\"]*\"|\{[^}]*\}|[^;=]*[^;=\s](?=\s*(?:;|$))|[^;&\s]*)"
)
_PLAIN_NAME = re.compile(r"(?!-)[\w.\\-]+")
# What an example's author leaves for the reader to fill in.
_PLACEHOLDER = re.compile(
    r"your(?:[_.-]|host|server|db|database)[\w.-]*|x{3,}[x.-]*|\.{2,}|change[_-]?me|replace[_-]?me|placeholder"
    r"|none|null|(?:db[_-]?)?(?:host|server|database|db)[_-]?(?:name|address|ip)|ip[_-]?address|[\w-]*[_-]here",
    re.IGNORECASE,
)


class InSchema(Connection, frozen=True):
    """A connection that also says in which schema an unqualified name is looked for."""

    schema: str = ""


class BiServer(Connection, frozen=True):
    """Where a BI tool keeps its models and reports. Its `dialect` is the tool's name, and no dialect of SQL."""


def in_schema(connection: Connection, schema: object) -> Connection:
    if not isinstance(schema, str) or not _is_known(schema):
        return connection
    return InSchema(connection.dialect, connection.server, connection.database, connection.label, str(schema))


def labelled(connection: Connection, label: object) -> Connection:
    """With the id or the setting by which code knows it. Of a text with holes, only the holes are kept."""
    if not isinstance(label, str):
        return connection
    if holes := hole_words_in(label):
        return replace(connection, label=" ".join(holes))
    return replace(connection, label=str(label)) if _is_known(label) else connection


def is_unknown(connection: Connection) -> bool:
    """Whether nothing but perhaps a label says where it leads."""
    return not (connection.dialect or connection.server or connection.database)


def dialect_of(name: str) -> str | None:
    return next((dialect for dialect, mark in _DIALECT_MARKS.items() if re.search(mark, name.lower())), None)


def dialect_in(title: str) -> str | None:
    """The engine that a name such as `PG_Billing` or `Shop (MySQL)` mentions. `Archive` does not mention Hive."""
    words = re.split(r"[\W_]+", title.lower())
    marks = _DIALECT_MARKS.items()
    return next((dialect for word in words for dialect, mark in marks if re.match(mark, word)), None)


def parse_connection(text: str, dialect: str | None = None) -> Connection:
    """A URL, a JDBC URL, or pairs of keys and values as libpq, ODBC and ADO.NET take them."""
    url = _URL.fullmatch(text.strip())
    rest = url["rest"] if url else text
    pairs = {key.lower(): value.strip("'\"{}") for key, value in (_SPACED_PAIR if ";" in rest else _PAIR).findall(rest)}
    if url is None:
        driver = text.split(":")[1] if text.startswith("jdbc:") else pairs.get("driver") or pairs.get("provider")
        connection = from_settings(pairs, dialect or dialect_of(driver or "") or dialect_in(pairs.get("dsn", "")))
        return labelled(connection, text) if hole_words_in(text) == [text.lower()] else connection
    dialect = dialect_of(url["scheme"]) or dialect
    if dialect == "bigquery":
        return from_settings({"project": url["host"]}, dialect)
    return from_settings({"host": url["host"], "database": (url["path"] or "").partition("/")[0]} | pairs, dialect)


def from_settings(settings: Mapping[str, str], dialect: str | None) -> Connection:
    """A part that is only known at run time is left out, so that the source's own settings supply it."""
    if dialect in ("sqlite", "duckdb"):
        return Connection(dialect)
    address = next(filter(None, map(settings.get, _SERVER_KEYS)), "").lower().removeprefix("tcp:")
    host, _, port = address.replace(",", ":").partition(":")
    port = port or settings.get("port", "")
    database = next(filter(None, map(settings.get, _DATABASE_KEYS)), "")
    number = int(port) if port.isdecimal() and len(port) < 6 else _PORTS.get(dialect or "")
    server = server_name(host, number) if _is_known(host) and host != "." else None
    is_named = _is_known(database.replace(" ", "_") if dialect == "tsql" else database)
    label = " ".join(hole_words_in(f"{host} {database}"))
    return Connection(dialect, server, database if is_named else None, label)


def _is_known(name: str) -> bool:
    return _PLAIN_NAME.fullmatch(name) is not None and "zqhole" not in name.lower() and not _PLACEHOLDER.fullmatch(name)

"""Takes the dialect, the server and the database from a connection URL. Its user and password are never kept."""

import os
import re
from urllib.parse import unquote, urlsplit

from msgspec import Struct

from lineage_pipeline.core.model.errors import SettingsError

# By URL scheme: the dialect and the default port.
ENGINES: dict[str, tuple[str, int | None]] = {
    "bigquery": ("bigquery", None),
    "clickhouse": ("clickhouse", 9000),
    "databricks": ("databricks", None),
    "hive": ("hive", 10000),
    "mariadb": ("mysql", 3306),
    "mssql": ("tsql", 1433),
    "mysql": ("mysql", 3306),
    "oracle": ("oracle", 1521),
    "postgres": ("postgres", 5432),
    "postgresql": ("postgres", 5432),
    "redshift": ("redshift", 5439),
    "snowflake": ("snowflake", None),
    "sqlserver": ("tsql", 1433),
    "teradata": ("teradata", 1025),
    "trino": ("trino", 8080),
}
_HOST = re.compile(r"[\w.:-]*")
_SIGNS_OF_A_CREDENTIAL = re.compile(r"[;=:]")


class Connection(Struct, frozen=True):
    """`label` is what code calls one whose address it does not spell out, such as an Airflow connection's id."""

    dialect: str | None = None
    server: str | None = None
    database: str | None = None
    label: str = ""


def connection_from_environment(variable: str) -> Connection:
    """Errors name the variable and never quote its value."""
    text = os.environ.get(variable, "").strip()
    if not text:
        raise SettingsError(f"{variable} is not set, and lineage.yaml names it as a connection's `url_env`")
    malformed = SettingsError(
        f"{variable} must be a URL such as postgresql://user:password@host:5432/database, "
        "with any @ / ? # in the user or password percent-encoded"
    )
    try:
        url = urlsplit(text.removeprefix("jdbc:"))
        host, port = url.hostname or "", url.port
    except ValueError:
        raise malformed from None
    database = url.path.lstrip("/").partition("/")[0]
    # An @ beyond the host means that the URL was split inside its password.
    split_wrongly = "@" in url.path + url.query + url.fragment
    if "://" not in text or split_wrongly or not _HOST.fullmatch(host) or _SIGNS_OF_A_CREDENTIAL.search(database):
        raise malformed
    engine = ENGINES.get(url.scheme.partition("+")[0])
    if engine is None:
        raise SettingsError(f"{variable} names an unknown engine; its URL must start with one of {', '.join(ENGINES)}")
    dialect, default_port = engine
    if dialect == "bigquery":
        return Connection(dialect, database=host or None)
    return Connection(dialect, server_name(host, port or default_port), unquote(database) or None)


def server_name(host: str, port: int | None) -> str | None:
    if not host:
        return None
    host = f"[{host}]" if ":" in host else host.removesuffix(".snowflakecomputing.com")
    return f"{host}:{port}" if port else host

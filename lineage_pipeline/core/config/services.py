"""Settings of the sources that are read through a vendor's API or database driver."""

from pathlib import Path

from msgspec import Struct

from lineage_pipeline.core.config.sources import SourceSettings

DRIVER_TYPES = ("mssql", "oracle")
WEB_TYPES = (
    *("bigquery", "databricks", "snowflake", "airflow", "dbt_cloud", "powerbi"),
    *("fivetran", "airbyte", "matillion", "sap", "jira", "confluence"),
)


class Login(Struct, frozen=True, kw_only=True):
    """The credentials for a service.

    It holds a token, or a user and a password, or a client id and secret that are exchanged for a token at `token_url`.
    A `key_file` is Google's or Snowflake's. With it, `password_env` holds the key's passphrase.
    """

    url: str = ""
    server: str | None = None
    token_env: str | None = None
    username: str | None = None
    password_env: str | None = None
    token_url: str | None = None
    token_scope: str | None = None
    token_audience: str | None = None
    key_file: Path | None = None
    default_credentials: bool = False
    ssl_ca_file: Path | None = None


class Service(SourceSettings, frozen=True, kw_only=True):
    """One account of a service.

    An empty `select` reads everything. `path` is a SQLite file, or the file of a custom scanner's calls.
    """

    type: str
    login: Login = Login()
    select: tuple[str, ...] = ()
    path: Path | None = None
    scanner: str | None = None
    warehouse: str | None = None
    role: str | None = None
    account_id: int | None = None
    history_days: int = 0
    schemas: bool = True
    ssl_mode: str | None = None

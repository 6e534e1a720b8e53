"""How each engine is connected to."""

import ssl
from typing import Any

from lineage_pipeline.config.sources import LiveDatabase
from lineage_pipeline.model.errors import SourceError
from lineage_pipeline.sources.databases.source import DatabaseSource

_MYSQL_IS_FULL = (1040, 1203, 1226)


class PostgresSource(DatabaseSource):
    needs = "CONNECT on the database"
    DRIVER = "postgresql+psycopg2"
    # With this search path the server qualifies every name in what it prints.
    READ_ONLY_SESSION = ("SET TRANSACTION READ ONLY", "SET search_path = pg_catalog", "SET lock_timeout = '30s'")

    def _connect_options(self, settings: LiveDatabase) -> dict[str, Any]:
        tls = {"sslmode": settings.ssl_mode, "sslrootcert": settings.ssl_ca_file and str(settings.ssl_ca_file)}
        options = {"connect_timeout": 10, "application_name": "lineage-pipeline", "client_encoding": "utf8"}
        return options | {key: value for key, value in tls.items() if value}

    def _is_busy(self, error: BaseException | None) -> bool:
        return any(words in str(error) for words in ("too many clients", "too many connections", "slots are reserved"))


class MysqlSource(DatabaseSource):
    needs = "SELECT, SHOW VIEW, TRIGGER, EVENT and EXECUTE on the database, and the right to see routines' bodies"
    DRIVER = "mysql+pymysql"
    READ_ONLY_SESSION = ("SET SESSION group_concat_max_len = 1048576, sql_mode = ''", "START TRANSACTION READ ONLY")

    def _connect_options(self, settings: LiveDatabase) -> dict[str, Any]:
        options: dict[str, Any] = {"connect_timeout": 10, "charset": "utf8mb4"}
        if settings.ssl_mode in (None, "prefer", "disable"):
            return options | {"ssl_disabled": settings.ssl_mode == "disable"}
        try:
            context = ssl.create_default_context(cafile=settings.ssl_ca_file)
        except OSError as error:
            raise SourceError(f"{settings.ssl_ca_file}: {error.strerror}") from None
        context.check_hostname = settings.ssl_mode == "verify-full"
        context.verify_mode = ssl.CERT_NONE if settings.ssl_mode == "require" else ssl.CERT_REQUIRED
        return options | {"ssl": context}

    def _is_busy(self, error: BaseException | None) -> bool:
        return error is not None and bool(error.args) and error.args[0] in _MYSQL_IS_FULL


ENGINES: dict[str, type[PostgresSource | MysqlSource]] = {"postgres": PostgresSource, "mysql": MysqlSource}

"""Reads PostgreSQL's catalog. A part is one object, since printing a definition waits for the tables that it names."""

import os
import ssl
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import Any

import certifi
import sqlalchemy as sa

from lineage_pipeline.sources.databases.source import DatabaseSource
from lineage_pipeline.sources.databases.tls import Mode, default_mode, mode_named, other_options


class PostgresSource(DatabaseSource):
    needs = "CONNECT on the database"
    has_grants = False
    DRIVER = "postgresql+psycopg2"
    READ_ONLY_SESSION = (
        # An object that is replaced between two queries is seen by both as it was.
        "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY",
        # With this search path the server qualifies every name in what it prints.
        "SET search_path = pg_catalog",
    )
    FINGERPRINT = "encode(sha256(convert_to(ddl, 'UTF8')), 'hex')"

    def _parts(self, session: sa.Connection, paths: Sequence[str] | None = None) -> Mapping[int, str]:
        """The server computes no `ddl` that is not selected, so this takes no lock."""
        query = sa.text(f"SELECT oid, path FROM ({self._objects}) AS o WHERE :paths IS NULL OR path = ANY(:paths)")
        return {row.oid: row.path for row in session.execute(query, {"parts": None, "paths": paths})}

    def _wait_for_locks(self, session: sa.Connection, seconds: float) -> None:
        session.exec_driver_sql(f"SET lock_timeout = {round(seconds * 1000)}")

    def _default_mode(self, options: Mapping[str, str]) -> Mode:
        """Libpq also takes hosts from the URL's query, its environment and its file of services."""
        if stated := mode_named(os.environ.get("PGSSLMODE", "")):
            return stated
        host = options.get("host") or self._url.host
        if not host and ("service" in options or "PGSERVICE" in os.environ):
            return Mode.VERIFY_FULL
        address = options.get("hostaddr") or os.environ.get("PGHOSTADDR")
        return default_mode((address or host or os.environ.get("PGHOST", "")).split(","))

    def _driver_options(self, options: Mapping[str, str]) -> Collection[str]:
        return other_options(options)

    def _connect_arguments(self, options: Mapping[str, str]) -> dict[str, Any]:
        tls = self._tls
        arguments = {
            "connect_timeout": 10,
            "application_name": "lineage-pipeline",
            "client_encoding": "utf8",
            "sslmode": str(tls.mode),
            "sslrootcert": self._authorities(),
            "sslcert": tls.cert_file,
            "sslkey": tls.key_file,
            "sslpassword": tls.key_password,
        }
        return {key: value for key, value in arguments.items() if value}

    def _authorities(self) -> str | None:
        """The libpq in psycopg2's wheels does not know where the system keeps its own."""
        named = self._tls.ca_file or os.environ.get("PGSSLROOTCERT")
        libpq_has_some = Path("~/.postgresql/root.crt").expanduser().exists()
        if named == "system" or (self._tls.mode >= Mode.VERIFY_CA and not named and not libpq_has_some):
            return ssl.get_default_verify_paths().cafile or certifi.where()
        return named

    def _is_busy(self, error: BaseException | None) -> bool:
        return any(words in str(error) for words in ("too many clients", "too many connections", "slots are reserved"))

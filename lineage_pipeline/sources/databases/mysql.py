"""Reads the catalog of MySQL or MariaDB. A part is one database."""

import math
import re
from collections.abc import Collection, Mapping, Sequence
from typing import Any

import sqlalchemy as sa

from lineage_pipeline.sources.databases.mysql_grants import Grants
from lineage_pipeline.sources.databases.source import DatabaseSource
from lineage_pipeline.sources.databases.tls import Mode, default_mode, known_options
from lineage_pipeline.sources.source import Listed, Listing

_IS_FULL = (1040, 1203, 1226)
# The server says that a table or a database is missing only to an account that could have read it.
_IS_MISSING = (1049, 1146)
_IS_DENIED = (1044, 1142, 1143)
# A name that no table has. Only an account that may read the whole database is told so.
_NO_TABLE = "lineage-pipeline: no such table"
_DATABASES = """
SELECT schema_name FROM information_schema.schemata WHERE IFNULL(
  schema_name = DATABASE(), schema_name NOT IN ('mysql', 'sys', 'information_schema', 'performance_schema'))"""
# Without one of these rights, what is in the folder is not even listed.
_RIGHTS_TO_LIST = {
    "triggers": {"TRIGGER"},
    "procedures": {"EXECUTE", "SHOW_ROUTINE"},
    "functions": {"EXECUTE", "SHOW_ROUTINE"},
    "events": {"EVENT"},
}
# By folder: the word for SHOW CREATE, and the column of its answer that has the statement.
_PROGRAMS = {
    "procedures": ("PROCEDURE", 2),
    "functions": ("FUNCTION", 2),
    "triggers": ("TRIGGER", 2),
    "events": ("EVENT", 3),
}
_DEFINER = re.compile(r"\ACREATE DEFINER=(?:`[^`]*`|\"[^\"]*\"|\S)+ ")
_DRIVER_OPTIONS = (
    *("user", "password", "host", "port", "unix_socket", "bind_address", "read_timeout", "write_timeout"),
    *("init_command", "program_name", "read_default_file", "read_default_group", "server_public_key"),
)
_CONTEXT_OPTIONS = ("ssl_capath", "ssl_cipher")


class MysqlSource(DatabaseSource):
    needs = (
        "SELECT, SHOW VIEW, TRIGGER and EVENT on the database, and SHOW_ROUTINE "
        "(on MariaDB, EXECUTE on the database and SELECT on mysql.proc)"
    )
    DRIVER = "mysql+pymysql"
    READ_ONLY_SESSION = ("SET SESSION group_concat_max_len = 1048576, sql_mode = ''", "START TRANSACTION READ ONLY")
    FINGERPRINT = "SHA2(ddl, 256)"

    def withheld(self, vanished: Mapping[str, bytes], listed: Collection[str]) -> Collection[str]:
        """Routines, triggers and events of a database that is still listed have their folder's gap instead."""
        with self._session() as session:
            databases = self._parts(session)
            return [
                path
                for path in vanished
                for database, kind, name in [path.split("/", 2)]
                if self._database in (None, "", database)
                and (kind in ("tables", "views") or database not in databases)
                and _error_of_reading(session, database, name) not in _IS_MISSING
            ]

    def _exact_text(self, session: sa.Connection, path: str, ddl: str) -> str:
        """`information_schema` takes the escapes out of a program's strings, so `'it''s'` would end too early."""
        database, folder, name = path.split("/", 2)
        if folder not in _PROGRAMS or not any(quote in ddl for quote in "'\""):
            return ddl
        kind, column = _PROGRAMS[folder]
        statement = session.exec_driver_sql(f"SHOW CREATE {kind} {_quoted(session, database, name)}").one()[column]
        use, _, _ = ddl.partition("\n")
        return f"{use}\n{_DEFINER.sub('CREATE ', statement)};" if statement else ddl

    def _hidden(self, session: sa.Connection, listing: Listing) -> Collection[str]:
        grants = Grants(session.exec_driver_sql("SHOW GRANTS").scalars())
        folders = [
            f"{database}/{folder}/"
            for database in self._parts(session)
            for folder, rights in _RIGHTS_TO_LIST.items()
            if not grants.has_any(rights, database)
        ]
        self._wait_for_locks(session, 0)  # Rights are checked before a lock is taken.
        return [*folders, *_granted_by_column(session, listing)]

    def _parts(self, session: sa.Connection, paths: Sequence[str] | None = None) -> Mapping[str, str]:
        databases = session.exec_driver_sql(_DATABASES).scalars() if paths is None else map(self.container_of, paths)
        return {database: f"{database}/" for database in databases}

    def _wait_for_locks(self, session: sa.Connection, seconds: float) -> None:
        session.exec_driver_sql(f"SET SESSION lock_wait_timeout = {max(1, math.ceil(seconds))}")

    def _default_mode(self, options: Mapping[str, str]) -> Mode:
        if "unix_socket" in options:
            return Mode.PREFER
        host = options.get("host") or self._url.host
        is_named_elsewhere = not host and ("read_default_file" in options or "read_default_group" in options)
        return Mode.VERIFY_FULL if is_named_elsewhere else default_mode([host or ""])

    def _driver_options(self, options: Mapping[str, str]) -> Collection[str]:
        return known_options(options, (*_DRIVER_OPTIONS, *_CONTEXT_OPTIONS)).keys() - _CONTEXT_OPTIONS

    def _connect_arguments(self, options: Mapping[str, str]) -> dict[str, Any]:
        arguments, tls = {"connect_timeout": 10, "charset": "utf8mb4"}, self._tls
        if tls.mode is Mode.DISABLE or (tls.mode is Mode.PREFER and not tls.cert_file):
            return arguments | {"ssl_disabled": tls.mode is Mode.DISABLE}
        context = tls.context(ca_folder=options.get("ssl_capath"))
        if ciphers := options.get("ssl_cipher"):
            context.set_ciphers(ciphers)
        return arguments | {"ssl": context}

    def _is_busy(self, error: BaseException | None) -> bool:
        return error is not None and bool(error.args) and error.args[0] in _IS_FULL


def _granted_by_column(session: sa.Connection, listing: Listing) -> list[str]:
    """The tables of which the account sees only some columns."""
    tables = [path.split("/", 2) for path, found in listing.items() if isinstance(found, Listed)]
    narrowed = {
        database
        for database in {database for database, *_ in tables}
        if _error_of_reading(session, database, _NO_TABLE) not in _IS_MISSING
    }
    return [
        f"{database}/{kind}/{name}"
        for database, kind, name in tables
        if database in narrowed
        and kind in ("tables", "views")
        and _error_of_reading(session, database, name) in _IS_DENIED
    ]


def _error_of_reading(session: sa.Connection, database: str, table: str) -> int | None:
    """MySQL's error number for a query that names every column and asks for no row."""
    try:
        session.exec_driver_sql(f"SELECT * FROM {_quoted(session, database, table)} LIMIT 0")
    except sa.exc.DBAPIError as error:
        if error.connection_invalidated or error.orig is None:
            raise
        return int(error.orig.args[0])
    return None


def _quoted(session: sa.Connection, *parts: str) -> str:
    return ".".join(map(session.dialect.identifier_preparer.quote_identifier, parts))

"""Reads Oracle's catalog from the `DBA_` views, or else from the `ALL_` views, which list only what was granted."""

import os
import re
from collections.abc import Callable, Collection, Mapping
from concurrent.futures import Future, wait
from threading import Thread
from typing import Any
from urllib.parse import SplitResult, parse_qsl

from lineage_pipeline.core.model.errors import SourceError
from lineage_pipeline.core.model.records import ColumnRecord
from lineage_pipeline.sources.connector import Objects, grouped, quoted, table_node
from lineage_pipeline.sources.databases.drivers import Ask, DriverConnector
from lineage_pipeline.sources.databases.parts import QueryFailed
from lineage_pipeline.sources.databases.tls import Mode, Tls, default_mode, known_options
from lineage_pipeline.sources.source import HIDDEN

_USERS = "(SELECT username FROM all_users WHERE oracle_maintained = 'N')"
_SCHEMAS = "SELECT user_id, username FROM all_users WHERE oracle_maintained = 'N'"
# Each query that has `{ids}` is asked for a range of schemas, and its `{views}` are `dba` or `all`.
_OWN = "o.owner IN (SELECT username FROM all_users WHERE oracle_maintained = 'N' AND user_id {ids})"
_CATALOG_VIEWS = ("tab_columns", "col_comments", "tab_cols", "views", "mviews", "source", "synonyms", "dependencies")
_COLUMNS = f"""
SELECT o.owner, o.table_name, o.column_name, o.data_type, c.comments
FROM {{views}}_tab_columns o
LEFT JOIN {{views}}_col_comments c
  ON c.owner = o.owner AND c.table_name = o.table_name AND c.column_name = o.column_name
WHERE {_OWN} AND o.table_name NOT LIKE 'BIN$%' ORDER BY o.owner, o.table_name, o.column_id"""
_VIRTUAL_COLUMNS = f"""
SELECT o.owner, o.table_name, o.column_name, o.data_default FROM {{views}}_tab_cols o
WHERE {_OWN} AND o.virtual_column = 'YES' AND o.user_generated = 'YES' AND o.table_name NOT LIKE 'BIN$%'
ORDER BY o.owner, o.table_name, o.internal_column_id"""
# TEXT is whole, where TEXT_VC stops at 4,000 characters. LONG columns cannot be united, so there are two queries.
_VIEWS = f"SELECT o.owner, o.view_name, o.text FROM {{views}}_views o WHERE {_OWN}"
_SNAPSHOTS = f"SELECT o.owner, o.mview_name, o.query FROM {{views}}_mviews o WHERE {_OWN}"
_SOURCE = f"""
SELECT o.owner, o.name, o.type, o.text FROM {{views}}_source o
WHERE {_OWN} AND o.type IN ('PROCEDURE', 'FUNCTION', 'PACKAGE', 'PACKAGE BODY', 'TYPE BODY', 'TRIGGER')
ORDER BY o.owner, o.name, o.type, o.line"""
# A public synonym has no schema, so it is listed in each one whose code uses it.
_SYNONYMS = f"""
SELECT o.owner, o.synonym_name, o.table_owner, o.table_name, o.db_link FROM {{views}}_synonyms o WHERE {_OWN}
UNION
SELECT o.owner, s.synonym_name, s.table_owner, s.table_name, s.db_link
FROM {{views}}_dependencies o JOIN {{views}}_synonyms s
  ON s.owner = o.referenced_owner AND s.synonym_name = o.referenced_name
WHERE {_OWN} AND s.owner = 'PUBLIC' AND (s.db_link IS NOT NULL OR s.table_owner IN {_USERS})"""
# ALL_USERS lists every user, whatever the grants.
_OTHER_USERS = "SELECT username FROM all_users WHERE username NOT IN (SELECT username FROM user_users)"
_PRIVILEGES = "SELECT privilege FROM session_privs"
_READ_ANY_TABLE = {"SELECT ANY TABLE", "READ ANY TABLE"}
# DBA_OBJECTS lists every object, for an account that may read the dictionary.
_EXISTING = f"SELECT DISTINCT o.owner, o.object_name FROM dba_objects o WHERE o.owner IN {_USERS}"
_NOT_GRANTED = re.compile("ORA-(?:00942|01031)")
_DRIVER_OPTIONS = ("service_name", "wallet_location", "wallet_password", "ssl_server_cert_dn")
# The driver has one mode for the whole process, so this is no setting of a connection.
_THICK_VARIABLE = "LINEAGE_ORACLE_THICK_MODE"
_ROWS_PER_FETCH = 1000
_ROUTINE = re.compile(r"\b(?:procedure|function)\b", re.IGNORECASE)
_WRAPPED = re.compile(r"[^\n]*\bwrapped\s*\n", re.IGNORECASE)


class Oracle(DriverConnector):
    needs = "CREATE SESSION, and either SELECT_CATALOG_ROLE or SELECT on the tables and DEBUG on the code"
    driver, dialect = "oracledb", "oracle"
    denial = re.compile("ORA-(?:00942|01017|01031|01045)")

    def default_mode(self, url: SplitResult) -> Mode:
        return (
            Mode.VERIFY_FULL if "wallet_location" in dict(parse_qsl(url.query)) else default_mode([url.hostname or ""])
        )

    def connect(self, driver: Any, url: SplitResult, user: str, password: str, tls: Tls) -> Any:
        is_thick = os.environ.get(_THICK_VARIABLE, "").strip().lower() not in ("", "0", "false", "no")
        address: dict[str, Any] = {
            "host": url.hostname,
            "port": url.port or 1521,
            "service_name": self.connection().database,
        }
        address |= known_options(dict(parse_qsl(url.query)), _DRIVER_OPTIONS) | _tls_arguments(tls, is_thick)
        if not address["service_name"]:
            raise SourceError(f"{self.service.url_env} must name a service, as in oracle://user:password@host/service")
        if is_thick:
            driver.init_oracle_client()
        session = _logged_in(lambda: driver.connect(user=user, password=password, **address), self.login_timeout_s)
        session.call_timeout = self.query_timeout_s * 1000
        return session

    def rows(self, session: Any, query: str) -> list[Any]:
        cursor = session.cursor()
        cursor.arraysize = _ROWS_PER_FETCH
        return list(cursor.execute(query))

    def cause(self, error: Exception, password: str) -> str:
        said = super().cause(error, password)
        return f"{said}. Install Oracle Instant Client, and set {_THICK_VARIABLE}=1" if "DPY-3001" in said else said

    def schemas(self, ask: Ask) -> Mapping[int, str]:
        return {int(number): name for number, name in ask(_SCHEMAS)}

    def catalog(self, ask: Ask, ids: str) -> Objects:
        views = "dba" if _may_read_dba(ask, *_CATALOG_VIEWS) else "all"

        def rows_of(query: str) -> list[Any]:
            return ask(query.format(ids=ids, views=views))

        connection, columns = self.connection(), dict(grouped(rows_of(_COLUMNS), 2))
        for owner, name, text in (*rows_of(_VIEWS), *rows_of(_SNAPSHOTS)):
            listed = ", ".join(quoted(column[0]) for column in columns.pop((owner, name), ()))
            header = f"CREATE VIEW {quoted(owner, name)} {listed and f'({listed}) '}AS"
            yield f"{owner}/views/{name}.sql", f"{_within(owner)}{header}\n{text};" if text else HIDDEN
        for (owner, name), fields in columns.items():
            yield (
                f"{owner}/tables/{name}",
                [
                    table_node(
                        connection,
                        ((connection.database or "").upper(), owner, name),
                        (ColumnRecord(*field) for field in fields),
                    )
                ],
            )
        # A column of XML or of an object type is virtual too, and has no expression.
        for (owner, name), virtual in grouped([row for row in rows_of(_VIRTUAL_COLUMNS) if row[-1]], 2):
            added = (
                f"ALTER TABLE {quoted(owner, name)} ADD ({quoted(column)} AS ({text}));" for column, text in virtual
            )
            yield f"{owner}/tables/{name}.sql", _within(owner) + "\n".join(added)
        for (owner, name), lines in grouped(rows_of(_SOURCE), 2):
            parts = {kind: "".join(text or "" for (text,) in rows) for (kind,), rows in grouped(lines, 1)}
            is_hidden = parts.keys() == {"PACKAGE"} and _ROUTINE.search(parts["PACKAGE"])
            code = _within(owner) + "".join(f"CREATE {part}\n/\n" for part in parts.values())
            yield (
                f"{owner}/routines/{name}.sql",
                HIDDEN if is_hidden or any(map(_WRAPPED.match, parts.values())) else code,
            )
        for owner, name, *table, link in rows_of(_SYNONYMS):
            target = f"{'.'.join(filter(None, table))}@{link}" if link else quoted(*filter(None, table))
            yield (
                f"{owner}/synonyms/{name}.sql",
                f"CREATE SYNONYM {quoted(owner, name)} FOR {target};",
            )

    def may_exist(self, ask: Ask, paths: Collection[str]) -> Collection[str]:
        """An account sees all of its own schema, and all of any other only through an ANY privilege."""
        objects = {path: path.removesuffix(".sql").split("/", 2) for path in paths}
        others, privileges = ({name for (name,) in ask(query)} for query in (_OTHER_USERS, _PRIVILEGES))
        sees_tables, sees_code = bool(privileges & _READ_ANY_TABLE), "DEBUG ANY PROCEDURE" in privileges
        sees_all = {"tables": sees_tables, "views": sees_tables, "routines": sees_code}
        existing = set(map(tuple, ask(_EXISTING))) if _may_read_dba(ask, "objects") else None
        return [
            path
            for path, (owner, kind, name) in objects.items()
            if owner in others
            and not sees_all.get(kind, sees_tables and sees_code)
            and (existing is None or (owner, name) in existing)
        ]


def _may_read_dba(ask: Ask, *views: str) -> bool:
    try:
        ask(" UNION ALL ".join(f"SELECT 1 FROM dba_{view} WHERE 1 = 0" for view in views))
    except QueryFailed as error:
        if _NOT_GRANTED.search(str(error)):
            return False
        raise
    return True


def _tls_arguments(tls: Tls, is_thick: bool) -> dict[str, Any]:
    """A port speaks TLS or does not, so there is no `prefer`."""
    if tls.mode is Mode.DISABLE or (tls.mode is Mode.PREFER and not tls.ca_file):
        return {}
    if tls.mode is Mode.PREFER:
        tls = tls._replace(mode=Mode.VERIFY_FULL)
    arguments = {"protocol": "tcps", "ssl_server_dn_match": tls.mode is Mode.VERIFY_FULL}
    if not is_thick:
        return arguments | {"ssl_context": tls.context()}
    if tls.ca_file or tls.cert_file:
        raise SourceError("in thick mode, certificates come from a wallet: name it with `wallet_location` in the URL")
    return arguments


def _logged_in(log_in: Callable[[], Any], seconds: int) -> Any:
    """The driver limits only the opening of the socket, and would wait forever for a listener that says nothing."""
    session: Future[Any] = Future()

    def attempt() -> None:
        try:
            session.set_result(log_in())
        except Exception as error:
            session.set_exception(error)

    Thread(target=attempt, daemon=True).start()
    if not wait([session], seconds).done:
        raise SourceError(f"its login timed out after {seconds} s")
    return session.result()


def _within(owner: str) -> str:
    return f"ALTER SESSION SET CURRENT_SCHEMA = {quoted(owner)};\n"

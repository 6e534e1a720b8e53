"""Reads SQL Server's catalog.

Definitions come from `sys.sql_modules`, because `INFORMATION_SCHEMA` cuts them at 4,000 characters.
"""

import os
import re
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from threading import Lock
from typing import Any
from urllib.parse import SplitResult, parse_qsl

from msgspec.structs import replace

from lineage_pipeline.core.model.errors import SourceError
from lineage_pipeline.core.model.nodes import DatasetKind
from lineage_pipeline.core.model.records import ColumnRecord
from lineage_pipeline.sources.connector import Objects, grouped, quoted, table_node
from lineage_pipeline.sources.databases.drivers import Ask, DriverConnector
from lineage_pipeline.sources.databases.tls import Mode, Tls, other_options
from lineage_pipeline.sources.definitions import under_its_name
from lineage_pipeline.sources.source import HIDDEN

_SCHEMAS = "SELECT schema_id, name FROM sys.schemas"
# Each query that has `{ids}` is asked for a range of schemas.
_OWN = "JOIN sys.schemas s ON s.schema_id = o.schema_id WHERE o.is_ms_shipped = 0 AND s.schema_id {ids}"
# Those of a view whose text is hidden too: a bare name in its schema may mean it.
_COLUMNS = f"""
SELECT s.name, o.name, RTRIM(o.type), c.name, t.name, CAST(p.value AS nvarchar(4000))
FROM sys.objects o
JOIN sys.columns c ON c.object_id = o.object_id
LEFT JOIN sys.types t ON t.user_type_id = c.user_type_id
LEFT JOIN sys.extended_properties p
  ON p.class = 1 AND p.major_id = c.object_id AND p.minor_id = c.column_id AND p.name = 'MS_Description'
LEFT JOIN sys.sql_modules m ON m.object_id = o.object_id
{_OWN} AND (o.type IN ('U', 'ET') OR o.type = 'V' AND m.definition IS NULL)
ORDER BY s.name, o.name, c.column_id"""
_COMPUTED = f"""
SELECT s.name, o.name, c.name, c.definition, CASE WHEN c.is_persisted = 1 THEN ' PERSISTED' ELSE '' END
FROM sys.objects o JOIN sys.computed_columns c ON c.object_id = o.object_id
{_OWN} AND o.type = 'U' ORDER BY s.name, o.name, c.column_id"""
# Versions before 2016 have no history tables, and would refuse the second query.
_HAS_HISTORIES = "SELECT name FROM sys.all_columns WHERE name = 'history_table_id'"
_HISTORIES = f"""
SELECT ts.name, t.name, s.name, o.name FROM sys.tables t
JOIN sys.schemas ts ON ts.schema_id = t.schema_id JOIN sys.objects o ON o.object_id = t.history_table_id {_OWN}"""
# The last four types are .NET code, which has no definition. A trigger's parent is its table, in the same schema.
_MODULES = f"""
SELECT s.name, o.name, RTRIM(o.type), m.definition, p.name
FROM sys.objects o LEFT JOIN sys.sql_modules m ON m.object_id = o.object_id
LEFT JOIN sys.objects p ON p.object_id = o.parent_object_id
{_OWN} AND o.type IN ('V', 'P', 'FN', 'IF', 'TF', 'TR', 'PC', 'FS', 'FT', 'TA')"""
# A trigger on the database is no object, and is in no schema. These are read as if they were in one of this id.
_NO_SCHEMA = 0
_DDL_TRIGGERS = f"""
SELECT t.name, m.definition FROM sys.triggers t LEFT JOIN sys.sql_modules m ON m.object_id = t.object_id
WHERE t.parent_class = 0 AND t.is_ms_shipped = 0 AND {_NO_SCHEMA} {{ids}}"""
_SYNONYMS = f"SELECT s.name, o.name, o.base_object_name FROM sys.synonyms o {_OWN}"
# The views leave out what the account may not see, with no error. Ids from 16384 are the fixed roles' schemas.
_HIDDEN_SCHEMAS = """
SELECT name FROM sys.schemas WHERE schema_id < 16384 AND name NOT IN ('guest', 'sys', 'INFORMATION_SCHEMA')
AND schema_id {ids} AND HAS_PERMS_BY_NAME(QUOTENAME(name), 'SCHEMA', 'VIEW DEFINITION') = 0"""
# A DENY of VIEW DEFINITION or CONTROL hides an object, its name included, within a schema that the account may see.
_DENIED_OBJECTS = """
SELECT type FROM sys.database_permissions WHERE class = 1 AND state = 'D' AND RTRIM(type) IN ('VW', 'CL')
AND major_id NOT IN (SELECT object_id FROM sys.objects)"""
_FOLDERS = {"V": "views", "TR": "triggers", "TA": "triggers"}
_SWITCHES = ("multisubnetfailover", "trusted_connection")
_POSITIONS = {"true": "yes", "false": "no"}
_LOCK_WAIT_MS = 5000
_ENVIRONMENT_LOCK = Lock()
_LIBRARIES = "libltdl7, libkrb5-3 and libgssapi-krb5-2 on Debian or Ubuntu, their like elsewhere, or OpenSSL on macOS"


class SqlServer(DriverConnector):
    needs = "CONNECT and VIEW DEFINITION on the database"
    driver, dialect = "mssql_python", "tsql"
    denial = re.compile("Login failed|Cannot open database|authorization specification|access violation")

    def default_mode(self, url: SplitResult) -> Mode:
        """As the driver's own, also on this machine."""
        return Mode.VERIFY_FULL

    def connect(self, driver: Any, url: SplitResult, user: str, password: str, tls: Tls) -> Any:
        keys = {
            "server": f"{url.hostname},{url.port or 1433}",
            "database": self.connection().database,
            "uid": user,
            "pwd": password,
        }
        pairs = (keys | _tls_keys(url, tls) | _further_keys(url)).items()
        text = ";".join(f"{key}={{{value.replace('}', '}}')}}}" for key, value in pairs if value)
        # Its pool would keep the session open between sweeps.
        driver.pooling(enabled=False)
        try:
            with _trusting(tls):
                session = driver.connect(text, autocommit=True, timeout=self.login_timeout_s)
        except driver.exceptions.ConnectionStringParseError as error:
            cause = "; ".join(error.errors)
            raise SourceError(f"its driver refuses the query of {self.service.url_env}: {cause}") from None
        except (driver.Error, RuntimeError) as error:
            if "Failed to load the driver" in str(error):
                raise SourceError(f"its driver cannot load its system libraries: install {_LIBRARIES}") from None
            raise
        session.timeout = self.query_timeout_s
        # An open transaction that has altered a table holds the catalog's rows for it.
        session.cursor().execute(f"SET LOCK_TIMEOUT {_LOCK_WAIT_MS}")
        return session

    def rows(self, session: Any, query: str) -> list[Any]:
        """The driver takes a connection that breaks between two rows for the answer's end, so each row counts all."""
        cursor = session.cursor()
        cursor.execute(query.replace("SELECT", "SELECT COUNT(*) OVER (),", 1))
        rows = [tuple(row) for row in cursor.fetchall()]
        if rows and len(rows) != rows[0][0]:
            raise SourceError(f"its answer broke off after {len(rows):,} of {rows[0][0]:,} rows")
        return [row[1:] for row in rows]

    def schemas(self, ask: Ask) -> Mapping[int, str]:
        return {_NO_SCHEMA: "triggers"} | dict(ask(_SCHEMAS))

    def catalog(self, ask: Ask, ids: str) -> Objects:
        def rows_of(query: str) -> list[Any]:
            return ask(query.format(ids=ids))

        connection = self.connection()
        for (schema, name, kind), columns in grouped(rows_of(_COLUMNS), 3):
            fields = (ColumnRecord(*column) for column in columns)
            node = table_node(connection, (connection.database or "", schema, name), fields)
            node = replace(node, kind=DatasetKind.VIEW) if kind == "V" else node
            yield f"{schema}/{_FOLDERS.get(kind, 'tables')}/{name}", [node]
        for (schema, name), computed in grouped(rows_of(_COMPUTED), 2):
            statements = [
                text and f"ALTER TABLE {quoted(schema, name)} ADD {quoted(column)} AS {text}{stored};"
                for column, text, stored in computed
            ]
            yield f"{schema}/tables/{name}.sql", "\n".join(statements) if all(statements) else HIDDEN
        for schema, name, history_schema, history in rows_of(_HISTORIES) if ask(_HAS_HISTORIES) else ():
            versioning = f"SYSTEM_VERSIONING = ON (HISTORY_TABLE = {quoted(history_schema, history)})"
            yield f"{history_schema}/tables/{history}.sql", f"ALTER TABLE {quoted(schema, name)} SET ({versioning});"
        for schema, name, kind, definition, table in rows_of(_MODULES):
            text = under_its_name(definition, (schema, name), table and (schema, table)) if definition else HIDDEN
            yield f"{schema}/{_FOLDERS.get(kind, 'routines')}/{name}.sql", text
        for name, definition in rows_of(_DDL_TRIGGERS):
            yield f"triggers/{name}.sql", definition or HIDDEN
        for schema, name, target in rows_of(_SYNONYMS):
            yield f"{schema}/synonyms/{name}.sql", f"CREATE SYNONYM {quoted(schema, name)} FOR {target};"
        for (schema,) in rows_of(_HIDDEN_SCHEMAS):
            yield f"{schema}/", HIDDEN

    def may_exist(self, ask: Ask, paths: Collection[str]) -> Collection[str]:
        return paths if ask(_DENIED_OBJECTS) else ()


def _tls_keys(url: SplitResult, tls: Tls) -> dict[str, str]:
    if tls.cert_file:
        raise SourceError("SQL Server's driver takes no client certificate")
    if "encrypt=strict" in url.query.lower():  # TDS 8, which always verifies.
        return {"encrypt": "strict"}
    # Even with no encryption the login goes over TLS, and the driver would check the certificate for that.
    return {
        "encrypt": "no" if tls.mode is Mode.DISABLE else "yes",
        "trustservercertificate": "no" if tls.mode >= Mode.VERIFY_CA else "yes",
    }


@contextmanager
def _trusting(tls: Tls) -> Iterator[None]:
    """The driver has no key for an authority. Its OpenSSL looks at these variables anew for each login."""
    variables = {}
    if tls.ca_file:
        tls.context()  # OpenSSL would pass over a missing or damaged file in silence.
        variables = {"SSL_CERT_FILE": tls.ca_file, "SSL_CERT_DIR": os.devnull}
    with _ENVIRONMENT_LOCK:
        earlier = {name: os.environ[name] for name in variables if name in os.environ}
        os.environ.update(variables)
        try:
            yield
        finally:
            for name in variables:
                del os.environ[name]
            os.environ.update(earlier)


def _further_keys(url: SplitResult) -> dict[str, str]:
    """Those of the URL's query. One written for another client may name its driver, and say `true` for `yes`."""
    options = other_options(dict(parse_qsl(url.query)))
    given = {key.lower(): value for key, value in options.items() if key.lower() != "driver"}
    return given | {key: _POSITIONS.get(given[key].lower(), given[key]) for key in _SWITCHES if key in given}

"""SQL Server. `sys.sql_modules` has whole definitions, where `INFORMATION_SCHEMA` cuts them at 4,000 characters."""

from typing import Any
from urllib.parse import SplitResult, parse_qsl

from lineage_pipeline.model.records import Field
from lineage_pipeline.sources.services.connector import Objects, grouped, quoted, table_node
from lineage_pipeline.sources.services.drivers import Ask, DriverConnector
from lineage_pipeline.sources.source import HIDDEN

_OWN = "JOIN sys.schemas s ON s.schema_id = o.schema_id WHERE o.is_ms_shipped = 0"
_COLUMNS = f"""
SELECT s.name, o.name, c.name, t.name, CAST(p.value AS nvarchar(4000))
FROM sys.objects o
JOIN sys.columns c ON c.object_id = o.object_id
LEFT JOIN sys.types t ON t.user_type_id = c.user_type_id
LEFT JOIN sys.extended_properties p
  ON p.class = 1 AND p.major_id = c.object_id AND p.minor_id = c.column_id AND p.name = 'MS_Description'
{_OWN} AND o.type = 'U' ORDER BY s.name, o.name, c.column_id"""
_MODULES = f"""
SELECT s.name, o.name, RTRIM(o.type), m.definition
FROM sys.objects o LEFT JOIN sys.sql_modules m ON m.object_id = o.object_id
{_OWN} AND o.type IN ('V', 'P', 'FN', 'IF', 'TF', 'TR')"""
_SYNONYMS = f"SELECT s.name, o.name, o.base_object_name FROM sys.synonyms o {_OWN}"
_FOLDERS = {"V": "views", "TR": "triggers"}


class SqlServer(DriverConnector):
    needs = "CONNECT and VIEW DEFINITION on the database"
    driver, dialect = "mssql_python", "tsql"

    def connect(self, driver: Any, url: SplitResult, user: str, password: str) -> Any:
        """The URL's query holds further keys, such as `TrustServerCertificate=yes`."""
        keys = {
            "Server": f"{url.hostname},{url.port or 1433}",
            "Database": self.connection().database,
            "UID": user,
            "PWD": password,
        }
        pairs = (keys | dict(parse_qsl(url.query))).items()
        return driver.connect(";".join(f"{key}={{{value.replace('}', '}}')}}}" for key, value in pairs if value))

    def catalog(self, ask: Ask) -> Objects:
        connection = self.connection()
        for (schema, name), columns in grouped(ask(_COLUMNS), 2):
            fields = (Field(*each) for each in columns)
            yield f"{schema}/tables/{name}", [table_node(connection, (connection.database or "", schema, name), fields)]
        for schema, name, kind, definition in ask(_MODULES):
            yield f"{schema}/{_FOLDERS.get(kind, 'routines')}/{name}.sql", definition or HIDDEN
        for schema, name, target in ask(_SYNONYMS):
            yield f"{schema}/synonyms/{name}.sql", f"CREATE SYNONYM {quoted(schema, name)} FOR {target};"

"""Power Query's connectors, and navigation from them to tables and files."""

import re
from collections.abc import Iterable
from dataclasses import replace

from lineage_pipeline.formats.bi.powerbi import m_fabric
from lineage_pipeline.formats.bi.powerbi.m_links import has_links, related_table
from lineage_pipeline.formats.bi.powerbi.m_values import (
    FILE_DETAILS,
    Choice,
    Content,
    Database,
    Opaque,
    Value,
    Workspaces,
    frames_in,
)
from lineage_pipeline.formats.bi.powerbi.tmdl import TmdlNode
from lineage_pipeline.sdk.connections import dialect_of, from_settings, parse_connection
from lineage_pipeline.sdk.datasets.queries import SqlRunner
from lineage_pipeline.sdk.datasets.transfers import Transfers
from lineage_pipeline.sdk.files.paths import below
from lineage_pipeline.sdk.frames.formulas import Formula
from lineage_pipeline.sdk.frames.relational import Relational
from lineage_pipeline.sdk.model import Basis, Confidence, Connection
from lineage_pipeline.sdk.recording.recorder import Frame, Recorder
from lineage_pipeline.sdk.source_text import Span
from lineage_pipeline.sdk.text import Text

# By function: the dialect, and whether its second argument is a database.
_DATABASES = {
    "Sql.Database": ("tsql", True),
    "Sql.Databases": ("tsql", False),
    "PostgreSQL.Database": ("postgres", True),
    "MySQL.Database": ("mysql", True),
    "MariaDB.Contents": ("mysql", True),
    "AmazonRedshift.Database": ("redshift", True),
    "Oracle.Database": ("oracle", False),
    "Teradata.Database": ("teradata", False),
    "Snowflake.Databases": ("snowflake", False),
    "GoogleBigQuery.Database": ("bigquery", False),
    "Databricks.Catalogs": ("databricks", False),
    "DatabricksMultiCloud.Catalogs": ("databricks", False),
    "AmazonAthena.Databases": ("athena", False),
}
_FOLDERS = {
    "Folder.Files",
    "Folder.Contents",
    "SharePoint.Files",
    "SharePoint.Contents",
    "AzureStorage.DataLake",
    "AzureStorage.Blobs",
}
_FILES = {
    "File.Contents",
    "Web.Contents",
    "Web.BrowserContents",
    "OData.Feed",
    "SharePoint.Tables",
    "AzureStorage.DataLakeContents",
}
_SHEET_DETAILS = ("Name", "Item", "Kind", "Hidden")
_DECODERS = {
    "Csv.Document",
    "Excel.Workbook",
    "Parquet.Document",
    "Json.Document",
    "Xml.Tables",
    "Binary.Buffer",
    "Html.Table",
    "Web.Page",
    "Pdf.Tables",
}
_OTHER_CONNECTOR = re.compile(
    r"(?!Table\.|List\.|Record\.|Value\.)\w+\.(?:Databases?|Contents|Feed|Query|Tables|Data|Dataflows|Cubes?|Catalogs)"
)
_WORKBOOK = re.compile(r"\.xls[xmb]?$", re.IGNORECASE)
_LINKED = Basis(Confidence.INFERRED, "a column that a query expands is taken for the link to the table of that name")
_PROTOCOLS = {"tds": "tsql"}


def data_source(entry: TmdlNode) -> Value:
    """The value of a data source that an Analysis Services model declares, and that its queries name."""
    protocol = entry.get("protocol")
    if dialect := _PROTOCOLS.get(protocol) or dialect_of(protocol):
        return Database(from_settings({key: entry.get(key) for key in ("server", "database")}, dialect))
    return Content(path) if (path := entry.get("path") or entry.get("url")) else Opaque(source=entry.name)


class Connectors:
    """Follows the connector calls and the navigation that are written at one place."""

    def __init__(self, recorder: Recorder, place: Span) -> None:
        self._recorder = recorder
        self._place = place
        self._transfers = Transfers(recorder, place)

    def connect(self, function: str, arguments: list[Value]) -> Value:
        """None where the function is no connector."""
        first, second, *_ = (*arguments, None, None)
        options = next((argument for argument in arguments if isinstance(argument, dict)), {})
        if function in _DATABASES:
            dialect, has_database = _DATABASES[function]
            settings = {"host": first, "database": second if has_database else None}
            database = Database(
                from_settings({key: value for key, value in settings.items() if isinstance(value, Text)}, dialect)
            )
            return self._native(database, options["Query"]) if "Query" in options else database
        if function == m_fabric.OTHER_MODEL and isinstance(second, Text) and "Query" not in options:
            return Workspaces(function, second)
        if function in m_fabric.CONNECTORS:
            return Workspaces(function)
        if function.startswith(("Odbc.", "OleDb.")):
            database = Database(parse_connection(first, dialect_of(first)) if isinstance(first, Text) else Connection())
            return self._native(database, second) if function.endswith("Query") else database
        if function == "Value.NativeQuery" and isinstance(first, Database):
            named = first.path[0] if first.path and not first.connection.database else first.connection.database
            return self._native(Database(Connection(first.connection.dialect, first.connection.server, named)), second)
        if function in _FILES | _FOLDERS:
            parts = first, *filter(None, [options.get("RelativePath")])
            return Content(below(*map(self._text, parts)), function in _FOLDERS)
        if function in _DECODERS and isinstance(first, Content | Frame):
            return self._decoded(function, first)
        if function in _DECODERS and isinstance(first, Opaque) and len(first.frames) == 1 and not first.source:
            return self._decoded(function, first.frames[0])  # A file's text, which the query has patched up.
        return Opaque(frames_in(arguments), function) if _OTHER_CONNECTOR.fullmatch(function) else None

    def navigate(self, source: Value, key: Value) -> Value:
        """`source{[Schema = "a", Item = "b"]}`."""
        if isinstance(source, Workspaces) and isinstance(key, dict):
            stated = {str(part): self._text(value) for part, value in key.items() if part in m_fabric.KEYS}
            return m_fabric.navigate(source, stated, self._recorder, self._place)
        named = (
            [self._text(key[part]) for part in ("Catalog", "Schema", "Item", "Name", "Id") if part in key]
            if isinstance(key, dict)
            else []
        )
        if isinstance(source, Database):
            return replace(source, path=(*source.path, *named))
        if not isinstance(source, Content) or _WORKBOOK.search(source.path):
            return source
        folder = key.get("Folder Path") if isinstance(key, dict) else None
        is_folder = source.is_folder and bool(named) and "." not in named[-1]
        return Content(below(folder if isinstance(folder, Text) else source.path, *named[-1:]), is_folder)

    def rows(self, value: Value) -> Frame:
        if isinstance(value, Frame):
            return value
        if isinstance(value, Choice):
            return self.rows_of_any(value.arms)
        if isinstance(value, Content):
            rows = self._transfers.frame(self._transfers.file(value.path))
            return self._listing(rows, FILE_DETAILS, "Content") if value.is_folder else rows
        if isinstance(value, Database) and value.path:
            return self._table(value)
        if isinstance(value, Workspaces):
            value = Opaque(source=value.connector)
        source = value.source if isinstance(value, Opaque) else "a database" if isinstance(value, Database) else ""
        reason = f"what {source} reads is not known" if source else "these rows are made by code that is not followed"
        return Relational(self._recorder, self._place).opaque(frames_in([value]), reason)

    def rows_of_any(self, arms: Iterable[Value]) -> Frame:
        """The steps that follow need the same columns of whichever arm is taken."""
        return Relational(self._recorder, self._place).union(list(dict.fromkeys(map(self.rows, arms))))

    def _table(self, table: Database) -> Frame:
        """With the related tables that the query expands nested in it."""
        rows = self._transfers.frame(self._transfers.table_in_parts(table.path[-3:], table.connection))
        for link, further in table.links.items() if has_links(table) else ():
            path = related_table(link.weakened(_LINKED), table.path)
            rows.aliases[link] = Connectors(self._recorder, link.place)._table(
                Database(table.connection, path, further)
            )
        return rows

    def _decoded(self, function: str, file: Content | Frame) -> Frame:
        """A workbook lists its sheets, and an XML document nests its elements in tables at any depth."""
        rows = self.rows(replace(file, is_folder=False) if isinstance(file, Content) else file)
        if function == "Excel.Workbook":
            return self._listing(rows, _SHEET_DETAILS, "Data")
        if function == "Xml.Tables":
            rows.aliases["Table"] = rows
        return rows

    def _listing(self, rows: Frame, details: tuple[str, ...], nested_as: str) -> Frame:
        """A row for each file or sheet, with its own rows nested in it. The `details` are no columns of those."""
        listing = Relational(self._recorder, self._place).select(rows, [Formula(name=name) for name in details])
        listing.aliases[nested_as] = rows
        return listing

    def _native(self, database: Database, query: Value) -> Value:
        return (
            SqlRunner(self._recorder, self._place, database.connection).run(self._text(query), keeps_rows=True).rows
            or Opaque()
        )

    def _text(self, value: Value) -> Text:
        return value if isinstance(value, Text) else self._recorder.hole("value", self._place)

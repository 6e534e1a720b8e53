"""Maps a data source to a database or a cube's server. Of its connection string, no login or password is kept."""

from collections.abc import Mapping
from enum import Enum, auto
from typing import NamedTuple

from lineage_pipeline.formats.bi.ssrs.expressions import strings_of
from lineage_pipeline.formats.bi.ssrs.files import SHARED_DATA_SOURCES, find_file
from lineage_pipeline.sdk.connections import dialect_of, parse_connection
from lineage_pipeline.sdk.documents import Element
from lineage_pipeline.sdk.model import Connection
from lineage_pipeline.sdk.recording.recorder import Recorder
from lineage_pipeline.sdk.text import Text


class Provider(Enum):
    DATABASE = auto()
    ANALYSIS_SERVICES = auto()
    TYPED_IN = auto()  # The query holds the rows themselves.
    OTHER = auto()


class DataSource(NamedTuple):
    """`extension` is the provider's name, as the file gives it."""

    provider: Provider
    connection: Connection
    extension: str = ""


_PROVIDERS = {
    **dict.fromkeys(("OLEDB-MD", "PBIDATASET", "AZUREAS"), Provider.ANALYSIS_SERVICES),
    **dict.fromkeys(("OLEDB", "ODBC"), Provider.DATABASE),
    "ENTERDATA": Provider.TYPED_IN,
}
_SQL_SERVER = ("SQL", "SQLAZURE", "SQLDW", "SQLPDW")


def data_source(holder: Element, recorder: Recorder, defaults: Mapping[str, Text]) -> DataSource:
    """`holder` has the connection's properties, or names a shared data source. `defaults` are those of parameters.

    One that only the server knows is taken for SQL Server, unless the settings give a dialect.
    """
    shared = find_file(holder.text_at("DataSourceReference"), SHARED_DATA_SOURCES, recorder.tree)
    properties = (
        (shared.root.find("ConnectionProperties") or shared.root) if shared else holder.find("ConnectionProperties")
    )
    if properties is None:
        is_set = recorder.options.dialect and not recorder.options.dialect_detected
        return DataSource(Provider.DATABASE, Connection(None if is_set else "tsql"))
    extension = str(properties.text_at("DataProvider") or properties.text_at("Extension"))
    stated = strings_of(properties.text_at("ConnectString"), recorder, defaults)
    dialect = "tsql" if extension.upper() in _SQL_SERVER else dialect_of(extension)
    provider = _PROVIDERS.get(extension.upper(), Provider.DATABASE if dialect else Provider.OTHER)
    if "msolap" in stated[0].lower():
        provider = Provider.ANALYSIS_SERVICES
    if provider is Provider.ANALYSIS_SERVICES:
        dialect = "tsql"  # Its databases are named as those of SQL Server are.
    first, *others = (parse_connection(f"{string};", dialect) for string in stated)
    server = first.server if all(other.server == first.server for other in others) else None
    database = first.database if all(other.database == first.database for other in others) else None
    # The Power BI service gives a model an id as its catalog, so Report Builder keeps the name beside it.
    database = str(holder.text_at("PowerBIDatasetName")) or database
    return DataSource(provider, Connection(first.dialect, server, database), extension)

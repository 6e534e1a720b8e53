"""The source class for each engine that is read through SQLAlchemy."""

from lineage_pipeline.sources.databases.mysql import MysqlSource
from lineage_pipeline.sources.databases.postgres import PostgresSource

ENGINES: dict[str, type[PostgresSource | MysqlSource]] = {"postgres": PostgresSource, "mysql": MysqlSource}

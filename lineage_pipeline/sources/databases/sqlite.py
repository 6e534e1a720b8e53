"""Reads the schema of a SQLite file, which is opened read-only."""

import sqlite3
from contextlib import closing

from lineage_pipeline.core.config.connections import Connection
from lineage_pipeline.core.model.errors import SourceError
from lineage_pipeline.sources.connector import Connector, Objects

_OBJECTS = (
    "SELECT type, name, sql FROM sqlite_master WHERE type <> 'index' AND sql NOT NULL AND name NOT GLOB 'sqlite_*'"
)


class Sqlite(Connector):
    needs = "the right to read the file"
    has_grants = False
    outranks_code = True

    def connection(self) -> Connection:
        return Connection("sqlite")

    def objects(self) -> Objects:
        assert self.service.path
        try:
            with closing(sqlite3.connect(f"{self.service.path.absolute().as_uri()}?mode=ro", uri=True)) as database:
                return [(f"{kind}s/{name}.sql", f"{sql};") for kind, name, sql in database.execute(_OBJECTS)]
        except sqlite3.Error as error:
            raise SourceError(f"{self.service.path}: {error}") from None

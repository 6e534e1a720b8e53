"""Stores small JSON documents by space and key: the items of custom scanners, each sink's outbox, and alerts."""

from collections.abc import Iterable, Mapping

import sqlalchemy as sa

from lineage_pipeline.core.state.database import Database, in_chunks
from lineage_pipeline.core.state.tables import documents

# By space. A document that is None is removed.
Changes = Mapping[str, Mapping[str, str | None]]


class Documents:
    def __init__(self, database: Database) -> None:
        self.lock = database.lock
        self._database = database

    def all(self, space: str) -> dict[str, str]:
        rows = self._database.fetch(sa.select(documents.c.key, documents.c.value).where(documents.c.space == space))
        return dict(sorted(map(tuple, rows)))

    def spaces(self) -> list[str]:
        return [space for (space,) in self._database.fetch(sa.select(documents.c.space).distinct())]

    def change(self, changes: Changes, emptied: Iterable[str] = ()) -> None:
        """All of it or none."""
        spaces = list(emptied)

        def write(connection: sa.Connection) -> None:
            connection.execute(documents.delete().where(documents.c.space.in_(spaces)))
            for space, changed in changes.items():
                for keys in in_chunks([key for key, value in changed.items() if value is None]):
                    connection.execute(documents.delete().where(documents.c.space == space, documents.c.key.in_(keys)))
                if rows := [
                    {"space": space, "key": key, "value": value} for key, value in changed.items() if value is not None
                ]:
                    connection.execute(self._database.upserting(documents), rows)

        self._database.transact(write)

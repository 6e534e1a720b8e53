"""Stores the history of each dataset's lineage in the journal."""

import re
from collections.abc import Iterator, Sequence

import msgspec
import sqlalchemy as sa

from lineage_pipeline.core.model.history import DatasetChanges
from lineage_pipeline.core.state.database import Database
from lineage_pipeline.core.state.tables import journal

_KIND = DatasetChanges.__name__
_PAGE = 500


class History:
    """The journal's indexed column `source` holds the last part of the dataset's name."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def record(self, entries: Sequence[DatasetChanges]) -> None:
        rows = [
            {"kind": _KIND, "source": _parts(entry.dataset.name)[-1], "entry": msgspec.json.encode(entry).decode()}
            for entry in entries
        ]
        self._database.execute(journal.insert(), rows)

    def entries(self, name: str | None) -> Iterator[DatasetChanges]:
        """The newest first. With a dataset's or a column's name, those of the datasets that it could mean."""
        wanted = sa.select(journal.c.id, journal.c.entry).where(journal.c.kind == _KIND)
        if name:
            wanted = wanted.where(journal.c.source.in_(_parts(name)))
        page = first_page = wanted.order_by(journal.c.id.desc()).limit(_PAGE)
        while rows := self._database.fetch(page):
            yield from (msgspec.json.decode(row.entry, type=DatasetChanges) for row in rows)
            page = first_page.where(journal.c.id < rows[-1].id)


def _parts(name: str) -> list[str]:
    return re.split("[./#]", name.casefold())

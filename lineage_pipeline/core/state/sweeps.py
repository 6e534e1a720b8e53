"""Stores the state of each source's latest sweep, and a journal of earlier outcomes."""

from collections.abc import Callable
from typing import Any, TypeVar

import msgspec
import sqlalchemy as sa

from lineage_pipeline.core.model.sweeps import SourceState, Spend
from lineage_pipeline.core.state.database import Database
from lineage_pipeline.core.state.ledger import TOKENS
from lineage_pipeline.core.state.tables import journal, ledger, objects, sweeps

T = TypeVar("T")


class Sweeps:
    def __init__(self, database: Database) -> None:
        self._database = database

    def state(self, source: str) -> SourceState:
        return _decoded(self._database.fetch(_row(source)))

    def change(self, source: str, change: Callable[[SourceState], SourceState], record: object = None) -> SourceState:
        """A new sweep's id starts the spend from nothing. `record` enters the journal in the same transaction."""

        def write(connection: sa.Connection) -> SourceState:
            before = _decoded(connection.execute(_row(source)).all())
            after = change(before)
            row = {"source": source, "state": _encoded(after), "objects": 0, "seconds": 0}
            kept = ("objects", "seconds") if after.sweep_id == before.sweep_id else ()
            connection.execute(self._database.upserting(sweeps, kept), row)
            if record is not None:
                connection.execute(_entry(source, record))
            return after

        return self._database.transact(write, alone=source)

    def update(self, source: str, **fields: Any) -> SourceState:
        return self.change(source, lambda state: msgspec.structs.replace(state, **fields))

    def spend(self, source: str) -> Spend:
        rows = self._database.fetch(sa.select(sweeps).where(sweeps.c.source == source))
        [(tokens,)] = self._database.fetch(sa.select(TOKENS).where(ledger.c.scan == _decoded(rows).sweep_id))
        return Spend(rows[0].objects, round(rows[0].seconds, 3), int(tokens)) if rows else Spend()

    def add_seconds(self, source: str, seconds: float) -> None:
        adding = sweeps.update().values(seconds=sweeps.c.seconds + seconds)
        self._database.execute(adding.where(sweeps.c.source == source))

    def record(self, source: str, record: object) -> None:
        self._database.execute(_entry(source, record))

    def records(self, kind: type[T], source: str | None, most: int) -> list[T]:
        """The newest first."""
        entries = sa.select(journal.c.entry).where(journal.c.kind == kind.__name__).order_by(journal.c.id.desc())
        rows = self._database.fetch((entries.where(journal.c.source == source) if source else entries).limit(most))
        return [msgspec.json.decode(row.entry, type=kind) for row in rows]

    def forget_sources_except(self, kept: list[str]) -> None:
        """Their journal stays."""
        for table in sweeps, objects:
            self._database.execute(table.delete().where(table.c.source.not_in(kept)))


def _row(source: str) -> sa.Select[str]:
    return sa.select(sweeps.c.state).where(sweeps.c.source == source)


def _entry(source: str, record: object) -> sa.Insert:
    return journal.insert().values(kind=type(record).__name__, source=source, entry=_encoded(record))


def _encoded(value: object) -> str:
    return msgspec.json.encode(value).decode()


def _decoded(rows: Any) -> SourceState:
    return msgspec.json.decode(rows[0].state, type=SourceState) if rows else SourceState()

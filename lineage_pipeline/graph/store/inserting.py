"""Inserts many rows quickly."""

import sqlite3
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import chain, islice

Row = Sequence[object]

# Old builds of SQLite take 999 parameters, and the widest table has 16 columns.
_ROWS_AT_ONCE = 60


def insert(database: sqlite3.Connection, table: str, rows: Iterable[Row]) -> None:
    """Many rows to a statement, which takes half as long as `executemany`."""
    rows = iter(rows)
    while len(batch := list(islice(rows, _ROWS_AT_ONCE))) == _ROWS_AT_ONCE:
        database.execute(_statement(table, len(batch[0]), _ROWS_AT_ONCE), [*chain.from_iterable(batch)])
    if batch:
        database.executemany(_statement(table, len(batch[0]), 1), batch)


@cache
def _statement(table: str, columns: int, rows: int) -> str:
    places = f"({', '.join('?' * columns)})"
    return f"INSERT INTO {table} VALUES {', '.join([places] * rows)}"

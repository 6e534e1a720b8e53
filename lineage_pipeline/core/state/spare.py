"""Keeps a second SQLite file as a backup of the data that a rescan could not rebuild.

Triggers copy each change to it within the same transaction. Both files count their transactions in `user_version`, so
the one that is behind, new or empty is filled from the other when the store opens.
"""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import sqlalchemy as sa

from lineage_pipeline.core.state import tables
from lineage_pipeline.core.state.losses import LOSSES

# Each table, with the condition on a `{row}` that is kept. The published graph has the rows that no facts
# give any more, after an upgrade. The other results of the whole estate follow from the sources' own.
_KEPT = {
    tables.documents: "1",
    tables.ledger: "1",
    tables.journal: "1",
    tables.sweeps: "1",
    tables.results: "({row}.source <> '' OR {row}.asset = 'redacted_graph')",
}

Row = dict[str, Any]


def begin(connection: sa.Connection, spare: Path) -> None:
    """Starts a transaction that writes to both files."""
    run = connection.exec_driver_sql
    if not connection.info.get("has_triggers"):
        _attach(connection, spare)
        for table in _KEPT:
            for trigger in _triggers(table):
                run(trigger)
        connection.info["has_triggers"] = True
    run("BEGIN IMMEDIATE")
    for schema in "main", "spare":
        run(f"PRAGMA {schema}.user_version = {_count(connection, schema) + 1}")


def reconcile(connection: sa.Connection, spare: Path, damaged: Sequence[Path]) -> None:
    """Makes the two files agree. A new store takes what it can from the `damaged` files, and records what it cannot."""
    run = connection.exec_driver_sql
    _attach(connection, spare)
    run("BEGIN IMMEDIATE")
    of_store, of_spare = _count(connection, "main"), _count(connection, "spare")
    if of_store == of_spare > 0 and run("PRAGMA spare.application_id").scalar() == int(tables.REVISION):
        return
    if of_spare > of_store:
        _restore(connection, [spare, *damaged])
    elif damaged and not any(connection.scalar(sa.select(sa.func.count()).select_from(table)) for table in _KEPT):
        _restore(connection, damaged)
    for table, kept in _KEPT.items():
        run(f"DROP TABLE IF EXISTS spare.spare_{table}")
        run(f"CREATE TABLE spare.spare_{table} ({_listed(table.c)}, PRIMARY KEY ({_listed(table.primary_key)}))")
        run(f"INSERT INTO spare_{table} SELECT {_listed(table.c)} FROM {table} WHERE {kept.format(row=table)}")
    run(f"PRAGMA spare.application_id = {int(tables.REVISION)}")
    for schema in "main", "spare":
        run(f"PRAGMA {schema}.user_version = {max(of_store, of_spare) + 1}")


def _attach(connection: sa.Connection, spare: Path) -> None:
    run = connection.exec_driver_sql
    if "spare" not in run("SELECT name FROM pragma_database_list").scalars().all():
        run("ATTACH ? AS spare", (str(spare),))
        run("PRAGMA spare.journal_mode = WAL")
        run("PRAGMA spare.synchronous = NORMAL")


def _count(connection: sa.Connection, schema: str) -> int:
    return int(connection.exec_driver_sql(f"PRAGMA {schema}.user_version").scalar_one())


def _listed(columns: Any, prefix: str = "") -> str:
    return ", ".join(f'{prefix}"{column.name}"' for column in columns)


def _triggers(table: sa.Table) -> Iterator[str]:
    """Only a temporary trigger may write to another file."""
    key = _listed(table.primary_key)
    for event, row in ("INSERT", "new"), ("UPDATE", "new"), ("DELETE", "old"):
        delete = f"DELETE FROM spare_{table} WHERE ({key}) = ({_listed(table.primary_key, f'{row}.')});"
        insert = "" if event == "DELETE" else f"INSERT INTO spare_{table} VALUES ({_listed(table.c, 'new.')});"
        yield (
            f"CREATE TEMP TRIGGER IF NOT EXISTS {table}_{event} AFTER {event} ON main.{table} "
            f"WHEN {_KEPT[table].format(row=row)} BEGIN {delete} {insert} END"
        )


def _restore(connection: sa.Connection, files: Sequence[Path]) -> None:
    """Each table comes from the first file that has it whole, or else from all their readable rows."""
    lost = []
    for table in _KEPT:
        rows: list[Row] = []
        for file in files:
            found, is_whole = _readable_rows(file, table)
            rows = found if is_whole else rows + found
            if is_whole:
                break
        else:
            lost.append(table.name)
        connection.execute(table.delete())
        if rows:
            insert = f"INSERT OR IGNORE INTO {table} ({_listed(table.c)}) VALUES ({', '.join('?' * len(table.c))})"
            connection.exec_driver_sql(insert, [tuple(row.get(column.name) for column in table.c) for row in rows])
    now = datetime.now(UTC).isoformat()
    for name in lost:
        connection.execute(
            tables.documents.insert().prefix_with("OR REPLACE").values(space=LOSSES, key=name, value=now)
        )


def _readable_rows(file: Path, table: sa.Table) -> tuple[list[Row], bool]:
    """The rows before a damaged page and those after it, and whether there was none."""
    rows: list[Row] = []
    for direction in "ASC", "DESC":
        try:
            with closing(sqlite3.connect(file)) as database:
                database.row_factory = sqlite3.Row
                database.execute("PRAGMA writable_schema = ON")  # Else a file that is cut short does not open.
                in_spare = database.execute("SELECT 1 FROM sqlite_master WHERE name = ?", [f"spare_{table}"]).fetchone()
                name = f"spare_{table}" if in_spare else table.name
                for row in database.execute(f"SELECT * FROM {name} ORDER BY rowid {direction}"):
                    rows.append(dict(row))  # One by one, since the rows before an error count.
                return rows, database.execute(f"PRAGMA quick_check({name})").fetchone()[0] == "ok"
        except sqlite3.DatabaseError:
            continue
    return rows, False

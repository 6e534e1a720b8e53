"""Writes graph.sqlite, and brings a database up to date by replacing the rows of the datasets and jobs that changed."""

import hashlib
import os
import shutil
import sqlite3
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import closing, suppress
from operator import attrgetter
from pathlib import Path
from typing import TypeVar

import msgspec

from lineage_pipeline.core.model.errors import LineageError
from lineage_pipeline.core.model.gaps import Gap
from lineage_pipeline.core.model.nodes import NodeId
from lineage_pipeline.core.model.packed import Packed
from lineage_pipeline.graph.store.generation import Generation, JobRows
from lineage_pipeline.graph.store.inserting import insert
from lineage_pipeline.graph.store.layout import (
    APPLICATION_ID,
    FORMAT_VERSION,
    INDEXES,
    JOB_TABLES,
    NODE_BITS,
    NODE_COLUMNS,
    ROW_BITS,
    TABLES,
)
from lineage_pipeline.graph.store.node_ids import IdsWouldShift, add_nodes, remove_unused_nodes
from lineage_pipeline.graph.store.rows import TableRows, as_record

_T = TypeVar("_T")

_OWNERS_AT_ONCE = 500
# Where the header counts the changes of the schema, which a file's history would show in.
_SCHEMA_COOKIE_OFFSET = 40

# The working copy is thrown away on any error, so it needs no journal.
_WORKING_COPY_SETTINGS = "PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA page_size = 4096;"


def write_database(generation: Generation, path: Path, earlier: Path | None = None) -> None:
    """`earlier` is a file that this same code wrote. It saves time, and has no effect on the bytes.

    Where a row lands in a file depends on the order of updates, so the result is a compacted copy of the working one.
    """
    working = path.with_name(f".{path.name}.working")
    try:
        if earlier:
            shutil.copyfile(earlier, working)
        with closing(sqlite3.connect(working)) as database:
            database.executescript(_WORKING_COPY_SETTINGS)
            update(database, generation)
            database.execute("VACUUM INTO CAST(? AS TEXT)", [os.fsencode(path.absolute())])
    except sqlite3.OperationalError as error:
        raise LineageError(f"Cannot write {path}: {error}.") from error
    finally:
        working.unlink(missing_ok=True)
    with path.open("rb+") as file:
        file.seek(_SCHEMA_COOKIE_OFFSET)
        file.write((1).to_bytes(4))
        file.flush()
        os.fsync(file.fileno())


def update(database: sqlite3.Connection, generation: Generation) -> None:
    """Makes the database hold this generation. It may be empty, or hold any other. Only new rows are decoded."""
    with database:
        database.execute("BEGIN")
        wanted = _digests(generation)
        if _has_tables(database):
            held = {digest for (digest,) in database.execute("SELECT digest FROM owners")}
            added = wanted - held
            # To fill tables and then index them is quicker than to replace most of their rows.
            if len(added) <= len(wanted) // 2:
                with suppress(IdsWouldShift):
                    _replace_rows(database, generation, held - wanted, added)
                    return
        _create_empty_tables(database)
        _replace_rows(database, generation, (), wanted)
        for statement in INDEXES:
            database.execute(statement)


def _digests(generation: Generation) -> set[bytes]:
    return {*map(attrgetter("digest"), (*generation.datasets.values(), *generation.jobs.values()))}


def _has_tables(database: sqlite3.Connection) -> bool:
    return bool(database.execute("PRAGMA user_version").fetchone() == (FORMAT_VERSION,))


def _create_empty_tables(database: sqlite3.Connection) -> None:
    query = "SELECT type, name FROM sqlite_master WHERE type IN ('table', 'view')"
    for kind, name in database.execute(query).fetchall():
        database.execute(f"DROP {kind} {name}")
    database.execute(f"PRAGMA application_id = {APPLICATION_ID}")
    database.execute(f"PRAGMA user_version = {FORMAT_VERSION}")
    for statement in TABLES:
        database.execute(statement)


def _replace_rows(
    database: sqlite3.Connection, generation: Generation, removed: Iterable[bytes], added: set[bytes]
) -> None:
    maybe_unused = {number for digest in removed for number in _delete_owner(database, digest)}
    gaps, removed_gaps = _changed_records(database, "gaps", generation.gaps)
    for number in removed_gaps:
        maybe_unused.update(*database.execute("SELECT job, dataset FROM gaps WHERE id = ?", [number]))
        database.execute("DELETE FROM gaps WHERE id = ?", [number])
    datasets = {node: packed for node, packed in generation.datasets.items() if packed.digest in added}
    jobs = {node: packed for node, packed in generation.jobs.items() if packed.digest in added}
    ids = add_nodes(database, _nodes_named(generation, datasets, jobs, gaps.values()))
    _insert_owners(database, ids, datasets, lambda rows, _, dataset: rows.add_dataset(dataset), is_dataset=True)
    _insert_owners(database, ids, jobs, TableRows.add_job, is_dataset=False)
    gap_rows = (
        (number, str(gap.code), gap.job and ids[gap.job], gap.dataset and ids[gap.dataset], as_record(gap))
        for number, gap in gaps.items()
    )
    insert(database, "gaps", gap_rows)
    remove_unused_nodes(database, filter(None, maybe_unused.difference(ids.values())))
    _replace_files_and_sources(database, generation)


def _delete_owner(database: sqlite3.Connection, digest: bytes) -> list[int]:
    """Gives the nodes that its rows led to, and itself."""
    node, is_dataset = database.execute("SELECT node, is_dataset FROM owners WHERE digest = ?", [digest]).fetchone()
    database.execute("DELETE FROM owners WHERE digest = ?", [digest])
    if is_dataset:
        database.execute("DELETE FROM datasets WHERE id = ?", [node])
        database.execute("DELETE FROM columns WHERE dataset = ?", [node])
        return [node]
    first, last = node << ROW_BITS, ((node + 1) << ROW_BITS) - 1
    owned = {table: f"FROM {table} WHERE {key} BETWEEN {first} AND {last}" for table, key in JOB_TABLES.items()}
    query = " UNION ".join(f"SELECT {column} {owned[table]}" for table, column in NODE_COLUMNS if table in owned)
    named = [number for (number,) in database.execute(query)]
    database.execute("DELETE FROM jobs WHERE id = ?", [node])
    for rows in owned.values():
        database.execute(f"DELETE {rows}")
    return [node, *named]


def _nodes_named(
    generation: Generation, datasets: Iterable[NodeId], jobs: Mapping[NodeId, Packed[JobRows]], gaps: Iterable[Gap]
) -> set[NodeId]:
    nodes = {*datasets, *jobs, *(node for gap in gaps for node in (gap.job, gap.dataset) if node)}
    for job, packed in jobs.items():
        nodes.update(generation.uses[job], map(attrgetter("dataset"), packed.value.references))
    return nodes


def _insert_owners(
    database: sqlite3.Connection,
    ids: Mapping[NodeId, int],
    owners: Mapping[NodeId, Packed[_T]],
    add: Callable[[TableRows, NodeId, _T], None],
    *,
    is_dataset: bool,
) -> None:
    """In the order of their ids, so that each table grows at its end."""
    ordered = sorted(owners, key=ids.__getitem__)
    for start in range(0, len(ordered), _OWNERS_AT_ONCE):
        rows = TableRows(ids)
        for node in ordered[start : start + _OWNERS_AT_ONCE]:
            add(rows, node, owners[node].value)
        for table, table_rows in rows.tables.items():
            insert(database, table, table_rows)
    insert(database, "owners", sorted((packed.digest, ids[node], int(is_dataset)) for node, packed in owners.items()))


def _replace_files_and_sources(database: sqlite3.Connection, generation: Generation) -> None:
    files, removed = _changed_records(database, "files", generation.files)
    database.executemany("DELETE FROM files WHERE id = ?", zip(removed))
    insert(database, "files", ((number, file.source, file.path, as_record(file)) for number, file in files.items()))
    database.execute("DELETE FROM sources")
    sources = ((number, source.name, as_record(source)) for number, source in enumerate(generation.sources))
    insert(database, "sources", sources)
    meta = {
        "format_version": FORMAT_VERSION,
        "partial": generation.partial,
        "redaction_count": generation.redaction_count,
    }
    database.executemany("REPLACE INTO meta VALUES (?, ?)", meta.items())


def _changed_records(database: sqlite3.Connection, table: str, records: Sequence[_T]) -> tuple[dict[int, _T], set[int]]:
    """For a table whose ids are hashes of its records: those that it lacks by id, and the ids that it must lose."""
    encode = msgspec.msgpack.Encoder().encode
    stamp = (f"{table}_digest", hashlib.sha256(encode(records)).hexdigest())
    if database.execute("SELECT 1 FROM meta WHERE key = ? AND value = ?", stamp).fetchone():
        return {}, set()
    database.execute("REPLACE INTO meta VALUES (?, ?)", stamp)
    wanted: dict[int, _T] = {}
    for record in records:
        number = int.from_bytes(hashlib.sha256(encode(record)).digest()[:8]) >> (64 - NODE_BITS - ROW_BITS)
        while number in wanted:
            number += 1
        wanted[number] = record
    held = {number for (number,) in database.execute(f"SELECT id FROM {table}")}
    return {number: wanted[number] for number in sorted(wanted.keys() - held)}, held - wanted.keys()

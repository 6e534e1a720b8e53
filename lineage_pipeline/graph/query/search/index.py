"""The full-text search index. It lives in the cache folder, and is updated entry by entry to match the graph."""

import hashlib
import re
import sqlite3
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from lineage_pipeline.core.model.nodes import Dataset, Job
from lineage_pipeline.graph.store.lookup import Store

FORMAT_VERSION = 1
_TABLES = """
CREATE TABLE IF NOT EXISTS entries (id INTEGER PRIMARY KEY, digest TEXT UNIQUE, kind TEXT, namespace TEXT, name TEXT,
    column_name TEXT, description TEXT);
CREATE VIRTUAL TABLE IF NOT EXISTS words USING fts5(name, context, description, code, tokenize = 'porter unicode61');
CREATE TABLE IF NOT EXISTS vectors (model TEXT, entry INTEGER, vector BLOB, PRIMARY KEY (model, entry));
CREATE TABLE IF NOT EXISTS state (stamp TEXT, entries INTEGER);
"""
_CAMEL_BREAK = re.compile(r"(?<=[a-z0-9])(?=[A-Z])")
_WORD = re.compile(r"[^\W_]+")


class SearchEntry(NamedTuple):
    kind: str
    namespace: str
    name: str
    column: str
    description: str
    code: str = ""


def open_index(file: Path | None) -> sqlite3.Connection:
    """A damaged index is started afresh."""
    index = sqlite3.connect(file or ":memory:", timeout=60)
    try:
        index.executescript(f"PRAGMA secure_delete = ON; {_TABLES}")
    except sqlite3.DatabaseError as error:
        index.close()
        if file is None or isinstance(error, sqlite3.OperationalError):
            raise
        file.unlink()
        return open_index(file)
    return index


def bring_up_to_date(index: sqlite3.Connection, store: Store, stamp: str) -> int:
    """Gives the number of entries that were missing."""
    counts = index.execute("SELECT (SELECT count(*) FROM entries), (SELECT count(*) FROM words_docsize)").fetchone()
    if index.execute("SELECT stamp, entries, entries FROM state").fetchone() == (stamp, *counts):
        return 0
    wanted = {hashlib.sha256(repr(entry).encode()).hexdigest(): entry for entry in _entries(store)}
    with index:
        index.execute("DELETE FROM state")
        whole = dict(index.execute("SELECT digest, id FROM entries WHERE id IN (SELECT rowid FROM words)"))
        kept = str([number for digest, number in whole.items() if digest in wanted])
        for table, key in ("entries", "id"), ("words", "rowid"), ("vectors", "entry"):
            index.execute(f"DELETE FROM {table} WHERE {key} NOT IN (SELECT value FROM json_each(?))", [kept])
        if not whole.keys() <= wanted.keys():
            # Old code may hold a value that is now withheld, and FTS5 keeps deleted words until it merges its index.
            index.execute("INSERT INTO words (words) VALUES ('optimize')")
        missing = {digest: entry for digest, entry in wanted.items() if digest not in whole}
        for digest, entry in missing.items():
            number = index.execute(
                "INSERT INTO entries VALUES (NULL, ?, ?, ?, ?, ?, ?)", (digest, *entry[:5])
            ).lastrowid
            own, context = (entry.column, entry.name) if entry.column else (entry.name, "")
            texts = (_searchable(own), _searchable(context), entry.description, entry.code)
            index.execute(
                "INSERT INTO words (rowid, name, context, description, code) VALUES (?, ?, ?, ?, ?)", (number, *texts)
            )
        index.execute("INSERT INTO state VALUES (?, ?)", (stamp, len(wanted)))
    return len(missing)


def by_words(index: sqlite3.Connection, text: str, kind: str | None, most: int) -> list[int]:
    """Entries with all the words, or failing that with any."""
    query = """
        SELECT id FROM words JOIN entries ON id = words.rowid WHERE words MATCH ?1 AND coalesce(?2, kind) = kind
        ORDER BY bm25(words, 10, 2, 4, 1), entries.name, column_name, namespace LIMIT ?3
    """
    terms = [f'"{word}"*' for word in words_of(text)]
    for operator in (" AND ", " OR ") if terms else ():
        if found := [row[0] for row in index.execute(query, (operator.join(terms), kind, most))]:
            return found
    return []


def words_of(text: str) -> list[str]:
    return _WORD.findall(_CAMEL_BREAK.sub(" ", text))


def _searchable(name: str) -> str:
    """`OrderDate` is found as `order date` and as `orderdate`."""
    return " ".join(dict.fromkeys([*words_of(name), *_WORD.findall(name)]))


def _entries(store: Store) -> Iterator[SearchEntry]:
    for dataset in store.records(Dataset, "datasets"):
        node, described = dataset.id, {column.name: column.description for column in dataset.schema.columns}
        kind = "page" if dataset.kind == "page" else "dataset"
        yield SearchEntry(kind, node.namespace, node.name, "", dataset.description or "")
        yield from (
            SearchEntry("column", node.namespace, node.name, name, described.get(name) or "")
            for name in store.columns(node)
        )
    for job in store.records(Job, "jobs"):
        yield SearchEntry("job", job.id.namespace, job.id.name, "", job.description or "", job.sql or "")

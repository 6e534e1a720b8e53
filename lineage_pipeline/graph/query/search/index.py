"""The full-text search index. It lives in the cache folder, and is updated entry by entry to match the graph.

It outlasts the graph that it was made from, so it holds no code: a literal in that may turn out to be data.
"""

import hashlib
import re
import sqlite3
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from lineage_pipeline.core.model.nodes import Dataset, Job
from lineage_pipeline.graph.query.search.centrality import Match, central_first
from lineage_pipeline.graph.store.inserting import insert
from lineage_pipeline.graph.store.lookup import Store

FORMAT_VERSION = 2
_TABLES = """
CREATE TABLE IF NOT EXISTS entries (id INTEGER PRIMARY KEY, digest TEXT UNIQUE, kind TEXT, namespace TEXT, name TEXT,
    column_name TEXT, description TEXT);
CREATE VIRTUAL TABLE IF NOT EXISTS words USING fts5(name, context, description, tokenize = 'porter unicode61');
CREATE TABLE IF NOT EXISTS vectors (model TEXT, entry INTEGER, vector BLOB, PRIMARY KEY (model, entry));
CREATE TABLE IF NOT EXISTS state (stamp TEXT, entries INTEGER);
"""
_ADD_WORDS = "INSERT INTO words (rowid, name, context, description) VALUES (?, ?, ?, ?)"
_MOST_LIKES = 8
_CAMEL_BREAK = re.compile(r"(?<=[a-z0-9])(?=[A-Z])")
_WORD = re.compile(r"[^\W_]+")


class SearchEntry(NamedTuple):
    kind: str
    namespace: str
    name: str
    column: str
    description: str


def open_index(file: Path | None) -> sqlite3.Connection:
    """A damaged index is started afresh."""
    index = sqlite3.connect(file or ":memory:", timeout=60)
    try:
        index.executescript(f"PRAGMA secure_delete = ON; PRAGMA cache_size = -65536; {_TABLES}")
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
    wanted = {_digest(entry): entry for entry in _entries(store)}
    with index:
        index.execute("DELETE FROM state")
        whole = dict(index.execute("SELECT digest, id FROM entries WHERE id IN (SELECT rowid FROM words)"))
        kept = str([number for digest, number in whole.items() if digest in wanted])
        for table, key in ("entries", "id"), ("words", "rowid"), ("vectors", "entry"):
            index.execute(f"DELETE FROM {table} WHERE {key} NOT IN (SELECT value FROM json_each(?))", [kept])
        missing = {digest: entry for digest, entry in wanted.items() if digest not in whole}
        (first,) = index.execute("SELECT coalesce(max(id), 0) + 1 FROM entries").fetchone()
        numbered = list(enumerate(missing.items(), first))
        insert(index, "entries", ((number, digest, *entry) for number, (digest, entry) in numbered))
        index.executemany(_ADD_WORDS, ((number, *_texts(entry)) for number, (_, entry) in numbered))
        index.execute("INSERT INTO state VALUES (?, ?)", (stamp, len(wanted)))
    return len(missing)


def by_words(index: sqlite3.Connection, store: Store, text: str, kind: str | None, most: int) -> list[int]:
    """Entries with all the words, and then the jobs that have them in their code. Failing that, entries with any."""
    query = """
        SELECT id, -bm25(words, 10, 2, 4), kind, namespace, entries.name, column_name
        FROM words JOIN entries ON id = words.rowid WHERE words MATCH ?1 AND coalesce(?2, kind) = kind
        ORDER BY 2 DESC, entries.name, column_name, namespace LIMIT ?3
    """
    if not (words := words_of(text)):
        return []

    def matching(operator: str) -> list[int]:
        rows = index.execute(query, (operator.join(f'"{word}"*' for word in words), kind, most))
        return central_first(store, [*map(Match._make, rows)], text)

    found = matching(" AND ")
    if len(found) < most and kind in (None, "job"):
        digests = (_digest(_job_entry(job)) for job in _jobs_with(store, words))
        in_code = (row[0] for key in digests for row in index.execute("SELECT id FROM entries WHERE digest = ?", [key]))
        found = list(dict.fromkeys([*found, *islice(in_code, most)]))[:most]
    return found or matching(" OR ")


def _jobs_with(store: Store, words: list[str]) -> Iterator[Job]:
    """Each of the words starts one in the job's name, description or code."""
    plain = [word for word in words if word.isascii()][:_MOST_LIKES]  # LIKE ignores the case of these alone.
    where = " AND ".join(["1", *("record LIKE ?" for _ in plain)])
    starts = [re.compile(rf"(?<![^\W_]){word}|(?-i:(?<=[a-z0-9])(?=[A-Z])){word}", re.IGNORECASE) for word in words]
    for job in store.records(Job, "jobs", where, *(f"%{word}%" for word in plain)):
        if job.sql and all(start.search(f"{job.id.name} {job.description or ''} {job.sql}") for start in starts):
            yield job


def words_of(text: str) -> list[str]:
    return _WORD.findall(_CAMEL_BREAK.sub(" ", text))


def _texts(entry: SearchEntry) -> tuple[str, str, str]:
    own, context = (entry.column, entry.name) if entry.column else (entry.name, "")
    return _searchable(own), _searchable(context), entry.description


@lru_cache(maxsize=4096)  # A table's name comes with each of its columns.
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
    yield from map(_job_entry, store.records(Job, "jobs"))


def _job_entry(job: Job) -> SearchEntry:
    return SearchEntry("job", job.id.namespace, job.id.name, "", job.description or "")


def _digest(entry: SearchEntry) -> str:
    return hashlib.sha256(repr(entry).encode()).hexdigest()

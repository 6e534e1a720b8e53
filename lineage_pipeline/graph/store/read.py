"""Reads the whole graph back from graph.sqlite."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TypeVar

import msgspec

from lineage_pipeline.core.model.confidence import Basis, Confidence
from lineage_pipeline.core.model.edges import ColumnEdge, Edge, Position, Role
from lineage_pipeline.core.model.errors import LineageError
from lineage_pipeline.core.model.gaps import Gap
from lineage_pipeline.core.model.graph import FileRecord, Graph, Source
from lineage_pipeline.core.model.nodes import Dataset, Evidence, Job, NodeId
from lineage_pipeline.core.model.redacted_graph import RedactedGraph
from lineage_pipeline.core.model.references import Reference
from lineage_pipeline.graph.store.layout import APPLICATION_ID, FORMAT_VERSION

_T = TypeVar("_T")


def read_database(path: Path) -> RedactedGraph:
    with reading(path), closing(open_database(path)) as database:
        return whole_graph(database)


def open_database(path: Path) -> sqlite3.Connection:
    with reading(path):
        database = sqlite3.connect(f"{path.absolute().as_uri()}?mode=ro", uri=True)
        try:
            _check_format(database, path)
        except BaseException:
            database.close()
            raise
    return database


def whole_graph(database: sqlite3.Connection) -> RedactedGraph:
    (redaction_count,) = database.execute("SELECT value FROM meta WHERE key = 'redaction_count'").fetchone()
    return RedactedGraph(_graph(database), redaction_count)


@contextmanager
def reading(path: Path | None) -> Iterator[None]:
    try:
        yield
    except (sqlite3.Error, msgspec.DecodeError) as error:
        raise LineageError(f"Cannot read the graph in {path}: {error}.") from error


def _check_format(database: sqlite3.Connection, path: Path) -> None:
    if database.execute("PRAGMA application_id").fetchone() != (APPLICATION_ID,):
        raise LineageError(f"{path} is not a lineage graph.")
    (version,) = database.execute("PRAGMA user_version").fetchone()
    if version != FORMAT_VERSION:
        raise LineageError(f"{path} has format {version}, and this release reads format {FORMAT_VERSION}. Scan again.")


def _graph(database: sqlite3.Connection) -> Graph:
    def records(table: str, kind: type[_T]) -> tuple[_T, ...]:
        decode = msgspec.json.Decoder(kind).decode
        return tuple(decode(record) for (record,) in database.execute(f"SELECT record FROM {table} ORDER BY id"))

    return Graph(
        sources=records("sources", Source),
        files=records("files", FileRecord),
        datasets=records("datasets", Dataset),
        jobs=records("jobs", Job),
        edges=records("edges", Edge),
        column_edges=_column_edges(database),
        gaps=records("gaps", Gap),
        references=records("name_references", Reference),
    )


def _column_edges(database: sqlite3.Connection) -> tuple[ColumnEdge, ...]:
    nodes = {n: NodeId(*name) for n, *name in database.execute("SELECT id, namespace, name FROM nodes")}
    expressions = dict(database.execute("SELECT * FROM expressions"))
    evidence = {n: Evidence(*fields) for n, *fields in database.execute("SELECT * FROM evidence")}
    bases = {
        n: Basis(Confidence(confidence), reason, bool(interpolated))
        for n, confidence, reason, interpolated in database.execute("SELECT * FROM bases")
    }
    rows = database.execute("SELECT * FROM column_edges ORDER BY id")
    return tuple(
        ColumnEdge(
            job=nodes[job],
            src=nodes.get(src),
            src_column=src_column,
            dst=nodes.get(dst),
            dst_column=dst_column,
            role=Role(role),
            expression=expressions[expression],
            named=bool(named),
            basis=bases[basis],
            evidence=evidence[cited],
            position=Position(position),
        )
        for _, job, src, src_column, dst, dst_column, role, expression, named, basis, cited, position in rows
    )

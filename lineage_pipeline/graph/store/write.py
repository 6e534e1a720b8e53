"""Writes graph.sqlite. The same statements in the same order give the same bytes."""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing
from itertools import chain, islice
from pathlib import Path

import msgspec

from lineage_pipeline.core.model.confidence import Basis
from lineage_pipeline.core.model.errors import LineageError
from lineage_pipeline.core.model.graph import Graph
from lineage_pipeline.core.model.nodes import Evidence, NodeId
from lineage_pipeline.core.model.numbering import Numbering
from lineage_pipeline.core.model.redacted_graph import RedactedGraph
from lineage_pipeline.graph.store.generation import Generation
from lineage_pipeline.graph.store.layout import APPLICATION_ID, FORMAT_VERSION, INDEXES, TABLES

_Table = tuple[str, Iterable[tuple[object, ...]]]
# Old builds of SQLite take 999 parameters.
_ROWS_AT_ONCE = 80

# The file is new and is thrown away on any error, so it needs no journal.
_SETTINGS = f"""
PRAGMA journal_mode = OFF;
PRAGMA synchronous = OFF;
PRAGMA page_size = 4096;
PRAGMA application_id = {APPLICATION_ID};
PRAGMA user_version = {FORMAT_VERSION};
"""


def write_database(generation: Generation, path: Path) -> None:
    try:
        with closing(sqlite3.connect(path)) as database:
            update(database, generation)
    except sqlite3.OperationalError as error:
        raise LineageError(f"Cannot write {path}: {error}.") from error


def update(database: sqlite3.Connection, generation: Generation) -> None:
    """Makes the database, which may be empty, hold this generation."""
    redacted = generation.whole
    for (table,) in database.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall():
        database.execute(f"DROP TABLE {table}")
    database.executescript(_SETTINGS + TABLES)
    for table, rows in _tables(redacted):
        _insert(database, table, iter(rows))
    database.commit()
    database.executescript(INDEXES)


def _insert(database: sqlite3.Connection, table: str, rows: Iterator[tuple[object, ...]]) -> None:
    """Many rows to a statement, which takes half as long as `executemany`."""
    while batch := list(islice(rows, _ROWS_AT_ONCE)):
        places = [f"({', '.join('?' * len(batch[0]))})"] * len(batch)
        database.execute(f"INSERT INTO {table} VALUES {', '.join(places)}", [*chain.from_iterable(batch)])


def _tables(redacted: RedactedGraph) -> Iterator[_Table]:
    """Each table's rows must be used up before the next is asked for: numbers are handed out on first use."""
    graph = redacted.graph
    meta = {"format_version": FORMAT_VERSION, "partial": graph.partial, "redaction_count": redacted.redaction_count}
    yield "meta", meta.items()
    yield "sources", ((n, source.name, _record(source)) for n, source in enumerate(graph.sources))
    yield "files", ((n, file.source, file.path, _record(file)) for n, file in enumerate(graph.files))
    nodes = Numbering[NodeId]()
    yield from _node_tables(graph, nodes)
    yield from _edge_tables(graph, nodes)
    yield from _column_edge_tables(graph, nodes)
    gaps = (
        (n, gap.code.value, gap.job and nodes[gap.job], gap.dataset and nodes[gap.dataset], _record(gap))
        for n, gap in enumerate(graph.gaps)
    )
    yield "gaps", gaps
    yield "name_references", ((n, nodes[used.dataset], _record(used)) for n, used in enumerate(graph.references))
    yield "nodes", ((n, node.namespace, node.name, node.name.casefold()[::-1]) for node, n in nodes.items())


def _node_tables(graph: Graph, nodes: Numbering[NodeId]) -> Iterator[_Table]:
    datasets = (
        (n, nodes[dataset.id], dataset.kind.value, _record(dataset)) for n, dataset in enumerate(graph.datasets)
    )
    columns = (
        (nodes[dataset.id], position, column.name, column.type)
        for dataset in graph.datasets
        for position, column in enumerate(dataset.schema.columns, start=1)
    )
    yield "datasets", datasets
    yield "columns", columns
    yield "jobs", ((n, nodes[job.id], job.kind, _record(job)) for n, job in enumerate(graph.jobs))


def _edge_tables(graph: Graph, nodes: Numbering[NodeId]) -> Iterator[_Table]:
    edges = (
        (n, nodes[edge.job], edge.kind.value, nodes[edge.node], edge.basis.confidence.value, _record(edge))
        for n, edge in enumerate(graph.edges)
    )
    yield "edges", edges
    yield "feeds", ((n, nodes[edge.node], nodes[fed]) for n, edge in enumerate(graph.edges) for fed in edge.feeds)


def _column_edge_tables(graph: Graph, nodes: Numbering[NodeId]) -> Iterator[_Table]:
    expressions, bases, evidence = Numbering[str](), Numbering[Basis](), Numbering[Evidence]()
    edges = (
        (
            n,
            nodes[edge.job],
            edge.src and nodes[edge.src],
            edge.src_column,
            edge.dst and nodes[edge.dst],
            edge.dst_column,
            str(edge.role),
            expressions[edge.expression],
            int(edge.named),
            bases[edge.basis],
            evidence[edge.evidence],
            str(edge.position),
        )
        for n, edge in enumerate(graph.column_edges)
    )
    yield "column_edges", edges
    yield "expressions", enumerate(expressions)
    yield "bases", ((n, *msgspec.structs.astuple(basis)) for basis, n in bases.items())
    yield "evidence", ((n, *msgspec.structs.astuple(cited)) for cited, n in evidence.items())


def _record(value: msgspec.Struct) -> str:
    return msgspec.json.encode(value).decode()

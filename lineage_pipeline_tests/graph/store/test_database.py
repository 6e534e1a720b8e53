import sqlite3
from contextlib import closing

import pytest

from lineage_pipeline.core.model.errors import LineageError
from lineage_pipeline.core.redaction import RedactedGraph
from lineage_pipeline.graph.store import read_database, write_database
from lineage_pipeline_tests.outputs.graphs import annotated, generation, graph_of, named_after, shop

UPSTREAM = """
WITH RECURSIVE walk (node, name) AS (
    SELECT id, 'total' FROM nodes WHERE reversed_name >= :tail AND reversed_name < :tail || char(0x10ffff)
    UNION
    SELECT src, src_column FROM walk JOIN column_edges ON dst = walk.node AND dst_column = walk.name
)
SELECT nodes.name, walk.name FROM walk JOIN nodes ON nodes.id = walk.node
"""


@pytest.fixture
def path(tmp_path):
    write_database(generation(shop(), 2), tmp_path / "graph.sqlite")
    return tmp_path / "graph.sqlite"


@pytest.mark.parametrize(
    "graph", [shop(), annotated(), graph_of(), named_after("\0é'\n")], ids=["shop", "tags", "empty", "odd names"]
)
def test_the_graph_comes_back_whole(tmp_path, graph):
    write_database(generation(graph, 3), tmp_path / "a ?#.sqlite")
    assert read_database(tmp_path / "a ?#.sqlite") == RedactedGraph(graph, 3)


def test_a_walk_from_a_names_tail_uses_indexes(path):
    tail = {"tail": "top_days"[::-1]}
    with closing(sqlite3.connect(path)) as database:
        assert set(database.execute(UPSTREAM, tail)) == {
            ("mart.top_days", "total"),
            ("mart.revenue", "total"),
            ("raw.orders", "amount"),
            ("raw.orders", "paid"),
            ("raw.refunds", "amount"),
        }
        plan = [step[-1] for step in database.execute(f"EXPLAIN QUERY PLAN {UPSTREAM}", tail)]
    assert {step for step in plan if step.startswith("SCAN") or "AUTOMATIC" in step} == {"SCAN walk"}


def test_another_format_is_refused(path):
    with closing(sqlite3.connect(path)) as database:
        database.execute("PRAGMA user_version = 99")
    with pytest.raises(LineageError, match=r"graph\.sqlite has format 99"):
        read_database(path)


def test_a_damaged_file_is_named(path):
    path.write_text("not a database, though long enough to have been one")
    with pytest.raises(LineageError, match=r"Cannot read the graph in .*graph\.sqlite"):
        read_database(path)

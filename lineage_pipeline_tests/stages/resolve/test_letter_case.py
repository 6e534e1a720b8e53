"""The writers and readers of a column that nobody declares meet, in whichever letter case they spell it."""

import pytest

import lineage_pipeline
from lineage_pipeline_tests.trees import write_tree

APPEND = "spark.read.csv('s3://a/in.csv').select({}).write.mode('append').saveAsTable('crew')"


def _columns_of_crew(graph):
    ends = ((edge.src, edge.src_column) for edge in graph.column_edges)
    ends = (*ends, *((edge.dst, edge.dst_column) for edge in graph.column_edges))
    ends = (*ends, *((at.dataset, at.column) for at in graph.references))
    return {column for node, column in ends if node and node.name.endswith("crew") and column}


@pytest.mark.parametrize(
    ("files", "dialect", "columns"),
    [
        ({"a.py": APPEND.format("'FirstName'"), "b.sql": "SELECT FirstName FROM crew"}, "spark", {"FirstName"}),
        ({"a.py": APPEND.format("'Pay'"), "b.sql": "INSERT INTO crew (pay) SELECT n FROM t"}, "spark", {"Pay"}),
        ({"a.sql": 'INSERT INTO crew ("A", a) SELECT x, y FROM t'}, "postgres", {"A", "a"}),
        ({"a.sql": 'SELECT "A", a FROM crew'}, "postgres", {"A", "a"}),
        ({"a.sql": "INSERT INTO crew (A) SELECT x FROM t", "b.sql": "SELECT a FROM crew"}, "clickhouse", {"A", "a"}),
    ],
    ids=["frame-and-query", "two-writers", "one-job-writes-both", "nobody-writes", "engine-that-keeps-case"],
)
def test_which_spellings_are_one_column(tmp_path, files, dialect, columns):
    assert _columns_of_crew(lineage_pipeline.analyze(write_tree(tmp_path, files), dialect).graph) == columns


def test_a_reader_follows_the_edits_of_the_writer(tmp_path):
    root = write_tree(tmp_path, {"a.py": "", "b.sql": "CREATE VIEW names AS SELECT FirstName FROM crew"})
    edits = [
        ("a.py", APPEND.format("'FirstName'"), {"default.crew.FirstName", "in.csv.FirstName"}),
        ("b.sql", "CREATE VIEW names AS SELECT firstname FROM crew", {"default.crew.FirstName", "in.csv.FirstName"}),
        ("a.py", "", {"default.crew.firstname"}),
    ]
    with lineage_pipeline.open_project(root, dialect="spark") as project:
        for path, text, sources in edits:
            write_tree(root, {path: text})
            project.refresh([path])
            results = project.queries().upstream("names.firstname")["results"]
            assert {f"{result['dataset']}.{result['column']}" for result in results} == sources

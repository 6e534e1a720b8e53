"""What the edges of code cite: their own expression, and the line of code that holds it."""

import json

import pytest

from lineage_pipeline_tests.formats.test_references import scan, written_at
from lineage_pipeline_tests.places import Scanned

SPARK = [
    'TABLE = "raw.orders"  # é𝄞',
    'net = F.col("amount") - F.col("tax")',
    "rows = (",
    "    spark.table(TABLE)",
    '    .filter(F.col("day") > 1)',
    '    .select("id", net.alias("net"), F.expr("upper(note) AS note"))',
    ")",
    'rows.write.mode("append").saveAsTable("mart.x")',
    'spark.sql("INSERT INTO mart.y (a) SELECT b FROM raw.u")',
    'spark.sql("INSERT INTO mart.z (a) WITH s AS (SELECT c, unused FROM raw.v) SELECT c FROM s")',
]
IMPORTS = "from pyspark.sql import functions as F"
# Each edge, the code that it cites, and the index of that line.
SPARK_EDGES = {
    ("reads raw.orders", "table(TABLE)", 3),
    ("day -> mart.x FILTER", 'F.col("day") > 1', 4),
    ("id -> mart.x.id IDENTITY", "id", 5),
    ("amount -> mart.x.net TRANSFORMATION", 'F.col("amount") - F.col("tax")', 1),
    ("tax -> mart.x.net TRANSFORMATION", 'F.col("amount") - F.col("tax")', 1),
    ("note -> mart.x.note TRANSFORMATION", "upper(note) AS note", 5),
    ("writes mart.x", "x", 7),
    ("reads raw.u", "u", 8),
    ("b -> mart.y.a IDENTITY", "b", 8),
    ("writes mart.y", "y", 8),
    ("reads raw.v", "v", 9),
    ("c -> mart.z.a IDENTITY", "c", 9),
    ("unused -> mart.z REFERENCE", "unused", 9),
    ("writes mart.z", "z", 9),
}


def cited(folder, files):
    """Each edge in words, with the code that it cites and its evidence."""
    graph = scan(folder, files)
    for edge in graph.edges:
        yield f"{edge.kind} {edge.node.name}", written_at(files, edge.evidence), edge.evidence
    for edge in graph.column_edges:
        target = ".".join(filter(None, (edge.dst and edge.dst.name, edge.dst_column)))
        yield f"{edge.src_column} -> {target} {edge.role}", written_at(files, edge.evidence), edge.evidence


def test_a_frame_cites_the_expression_wherever_it_was_built(tmp_path):
    found = cited(tmp_path, {"job.py": "\n".join([IMPORTS, *SPARK])})
    assert {(edge, code, evidence.line - 2) for edge, code, evidence in found} == SPARK_EDGES


@pytest.mark.parametrize("indent", [1, None], ids=["a line for each cell", "all on one line"])
def test_a_cell_that_is_one_string_still_has_lines_of_its_own(indent, tmp_path):
    cells = [{"cell_type": "code", "source": source} for source in (IMPORTS, "\n".join(SPARK))]
    found = cited(tmp_path, {"job.ipynb": json.dumps({"cells": cells}, indent=indent)})
    assert {(edge, json.loads(f'"{code}"'), evidence.snippet.partition(":")[0]) for edge, code, evidence in found} == {
        (edge, code, f"cell 2, line {index + 1}") for edge, code, index in SPARK_EDGES
    }


def test_joined_strings_and_constants_are_cited_where_they_are_put_in(tmp_path):
    code = [
        "from names import SOURCE",
        "cur.execute(",
        '    "INSERT INTO mart.x (a, b) "',
        '    "SELECT p + 1, " "q "',
        '    f"FROM {SOURCE} "',
        '    "WHERE r > %s"',
        ")",
    ]
    found = cited(tmp_path, {"load.py": "\n".join(code), "names.py": 'SOURCE = "raw.t"'})
    assert {(edge, text, evidence.file, evidence.line) for edge, text, evidence in found} == {
        ("writes mart.x", "x", "load.py", 3),
        ("p -> mart.x.a TRANSFORMATION", "p + 1", "load.py", 4),
        ("q -> mart.x.b IDENTITY", "q", "load.py", 4),
        ("reads raw.t", "{SOURCE}", "load.py", 5),
        ("r -> mart.x FILTER", "r > %s", "load.py", 6),
    }


def test_a_parameter_is_cited_at_its_own_place(tmp_path):
    mapper = """<mapper namespace="m"><insert id="add">INSERT INTO mart.x (a, b, c) VALUES (
        #{first},
        NULL, #{third,jdbcType=INTEGER})</insert>
        <update id="set">UPDATE mart.x SET d = #{d}, e = NULL</update></mapper>"""
    assert {(edge, code, evidence.line) for edge, code, evidence in cited(tmp_path, {"M.xml": mapper})} == {
        ("writes mart.x", "x", 1),
        ("writes mart.x", "x", 4),
        (" -> mart.x.a TRANSFORMATION", "#{first}", 2),
        (" -> mart.x.b TRANSFORMATION", "NULL", 3),
        (" -> mart.x.c TRANSFORMATION", "#{third,jdbcType=INTEGER}", 3),
        (" -> mart.x.d TRANSFORMATION", "d = #{d}", 4),
        (" -> mart.x.e TRANSFORMATION", "e = NULL", 4),
    }


def test_sql_in_settings_is_quoted_without_its_neighbours(tmp_path):
    files = {
        "a.json": '{"owner": "ann", "x_sql": "SELECT a\\nFROM raw.t", "y_sql": "SELECT b FROM raw.u"}',
        "b.yaml": "sql: >\n  SELECT c\n  FROM raw.v\n  WHERE d = 'one\n  two' AND e > 0\n",
    }
    assert {(evidence.line, evidence.snippet) for _, _, evidence in cited(tmp_path, files)} == {
        (1, "SELECT a"),
        (1, "FROM raw.t"),
        (1, "SELECT b FROM raw.u"),
        (2, "SELECT c"),
        (3, "FROM raw.v"),
        (4, "WHERE d = 'one two' AND e > 0"),
        (5, "WHERE d = 'one two' AND e > 0"),
    }


def test_an_edge_between_jobs_cites_the_name_or_the_command(tmp_path):
    files = {
        "routines.sql": "CREATE PROCEDURE etl.tidy() AS $$ BEGIN DELETE FROM t; END $$;\n"
        "CREATE FUNCTION etl.net(a int) RETURNS int AS 'a + 1';\n"
        "CREATE TASK first AS DELETE FROM t;\n"
        "CREATE TASK second AFTER first AS CALL etl.tidy();\n",
        "run.sql": "SELECT 1,\n  2 * etl.net(a) FROM t;\nEXECUTE TASK first;",
        "sweep.sh": "cat a.csv > b.csv",
        "crontab": "0 1 * * * cd /opt && ./sweep.sh",
    }
    scanned = Scanned(tmp_path, files, "snowflake")
    assert {edge for edge in scanned.edges() if edge.startswith(("executes", "depends_on"))} == {
        "executes tidy: routines.sql:4 tidy",
        "depends_on sql#first: routines.sql:4 first",
        "executes net: run.sql:2 net",
        "executes sql#first: run.sql:3 first",
        "executes sh: crontab:1 ./sweep.sh",
    }

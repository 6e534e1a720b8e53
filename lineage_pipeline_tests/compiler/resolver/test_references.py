"""The whole set of references to a name, and the expression that each edge cites."""

import re
from pathlib import Path

import pytest
import yaml

from lineage_pipeline import analyze
from lineage_pipeline.compiler.sql.extraction import extract_sql
from lineage_pipeline.core.model.settings import ReadOptions
from lineage_pipeline.core.plan.steps import Body
from lineage_pipeline_tests.trees import write_tree

CASES = yaml.safe_load((Path(__file__).parent / "references.yaml").read_text(encoding="utf-8"))
DDL = "CREATE TABLE t (id int, a int, b int);\nCREATE TABLE u (id int, a int, c int);"
MARK = re.compile("«(.) (.*?)»")
ROLES = {"d": "definition", "r": "read", "w": "write"}


def marked_places(path, text):
    for line_number, line in enumerate(text.split("\n"), 1):
        for mark in MARK.finditer(line):
            position = len(MARK.sub(r"\2", line[: mark.start()])) + 1
            yield path, line_number, position, ROLES[mark[1].lower()], mark[1].islower()


@pytest.mark.parametrize("case", CASES, ids=[case["why"][:60] for case in CASES])
def test_references(case, tmp_path):
    marked = case.get("files") or {"use.sql": case["sql"]}
    files = {path: MARK.sub(r"\2", text) for path, text in marked.items()}
    lineage = analyze(
        write_tree(tmp_path, files if case.get("bare") else files | {"ddl.sql": DDL}), case.get("dialect", "postgres")
    )
    results = lineage.queries().references(case["name"])["results"]
    found = [(at["file"], at["line"], at["position"], at["role"], at["editable"]) for at in results]
    expected = [place for path, text in marked.items() for place in marked_places(path, text)]
    assert [place for place in found if place[0] != "ddl.sql"] == expected


def cited(sql, tmp_path, dialect="postgres"):
    """Each edge, with the text at its evidence."""
    graph = analyze(write_tree(tmp_path, {"ddl.sql": DDL, "use.sql": sql}), dialect).graph
    lines = sql.split("\n")

    def text(at):
        assert at.snippet == lines[at.line - 1].strip()
        stretch = lines[at.line - 1 : at.end_line]
        stretch[-1] = stretch[-1][: at.end_position - 1]
        return " ".join("\n".join(stretch)[at.position - 1 :].split())

    def name(node):
        return node.name.rpartition(".")[2].lower() if node else ""

    tables = {(f"{edge.kind} {name(edge.node)}", text(edge.evidence)) for edge in graph.edges}
    return tables | {
        (
            f"{name(edge.src)}.{edge.src_column.lower()} {edge.role} {edge.dst_column.lower()}".strip(),
            text(edge.evidence),
        )
        for edge in graph.column_edges
    }


def test_an_edge_cites_its_own_expression_and_not_where_the_column_came_in(tmp_path):
    sql = """CREATE VIEW v AS
        WITH picked AS (
            SELECT id, a,
                   b AS weight
            FROM t)
        SELECT p.id,
               weight,
               sum(p.a * 2) AS total,
               1 AS one
        FROM picked p
        JOIN public.u
          ON u.id = p.id AND (u.a > 0 OR u.c > 0)
        WHERE p.weight BETWEEN 1 AND 9
          AND NOT (p.a + 1) * 2 IS NULL
        GROUP BY 1, weight
        ORDER BY total DESC"""
    assert cited(sql, tmp_path) == {
        ("reads t", "t"),
        ("reads u", "u"),
        ("writes v", "v"),
        ("t.id IDENTITY id", "p.id"),
        ("t.b IDENTITY weight", "b AS weight"),
        ("t.a AGGREGATION total", "sum(p.a * 2) AS total"),
        (". TRANSFORMATION one", "1 AS one"),
        ("t.id JOIN", "u.id = p.id"),
        ("u.id JOIN", "u.id = p.id"),
        ("u.a JOIN", "(u.a > 0 OR u.c > 0)"),
        ("u.c JOIN", "(u.a > 0 OR u.c > 0)"),
        ("t.b FILTER", "p.weight BETWEEN 1 AND 9"),
        ("t.a FILTER", "NOT (p.a + 1) * 2 IS NULL"),
        ("t.id GROUP_BY", "1"),
        ("t.b GROUP_BY", "weight"),
        ("t.a SORT", "total"),
    }


def test_below_the_first_line_of_an_expression_an_edge_cites_the_name(tmp_path):
    sql = "SELECT CASE WHEN a > 0\n THEN t.b END AS x FROM t"
    assert cited(sql, tmp_path) == {
        ("reads t", "t"),
        ("t.a CONDITIONAL x", "CASE WHEN a > 0 THEN t.b END AS x"),
        ("t.b TRANSFORMATION x", "t.b"),
    }


def test_a_value_that_waits_in_a_variable_or_a_temporary_table_is_cited_where_it_gets_its_role(tmp_path):
    sql = """DECLARE @top int;
        SELECT @top = max(c) FROM u;
        SELECT a, b INTO #some FROM t;
        UPDATE m SET x = s.a + 1 FROM #some s
        WHERE s.b > @top;"""
    assert cited(sql, tmp_path, "tsql") == {
        ("reads t", "t"),
        ("reads u", "u"),
        ("writes m", "m"),
        ("t.a TRANSFORMATION x", "x = s.a + 1"),
        ("t.b FILTER", "s.b > @top"),
        ("u.c FILTER", "s.b > @top"),
    }


@pytest.mark.parametrize(
    ("dialect", "before", "expression", "after"),
    [
        ("postgres", "SELECT DISTINCT id, ", "CAST(a AS text) x", ", b FROM t"),
        ("postgres", "SELECT DISTINCT ON (id) ", "-(a + 1)::text || 'x'", " FROM t"),
        ("postgres", "SELECT ", "current_date - a", " FROM t"),
        ("postgres", "SELECT ", '"t"."a"', " FROM t"),
        ("postgres", "SELECT ", "left(a, 2) IS DISTINCT FROM b AND true AS end", " FROM t"),
        ("postgres", "SELECT ", "percentile_cont(0.5) WITHIN GROUP (ORDER BY a) AS p", " FROM t"),
        ("postgres", "SELECT ", "sum(a) OVER (PARTITION BY id, b)", ", 1 FROM t"),
        ("postgres", "SELECT (SELECT ", "max(a)", " FROM t) + 1"),
        ("postgres", "SELECT id FROM t WHERE (b = 1 AND ", "a IN (1, 2)", ") ORDER BY id"),
        ("postgres", "SELECT id FROM t WHERE ", "b = 1 OR id = 2 AND a = 3", " LIMIT 1"),
        ("postgres", "SELECT id FROM t WHERE ", "(SELECT 1 FROM u) > a", " UNION SELECT 1"),
        ("postgres", "SELECT b FROM t JOIN u USING (", "a", ")"),
        ("postgres", "SELECT t.", "*", " FROM t"),
        ("postgres", "MERGE INTO u USING t ON u.id = t.id WHEN MATCHED AND ", "t.a > 0", " THEN DELETE"),
        ("postgres", "MERGE INTO u USING t ON u.id = t.id WHEN NOT MATCHED THEN INSERT (c) VALUES (", "(t.a) * 2", ")"),
        ("tsql", "SELECT TOP 10 ", "x = a + 1", " FROM t"),
        ("tsql", "SELECT TOP (10) ", "(a + 1) AS x", " INTO m FROM t"),
    ],
)
def test_an_expression_is_cited_from_its_first_token_to_its_last(dialect, before, expression, after, tmp_path):
    found = cited(before + expression + after, tmp_path, dialect)
    assert {text for edge, text in found if edge.startswith("t.a ")} == {expression}


def test_a_constant_with_no_name_or_literal_is_cited_too(tmp_path):
    sql = "INSERT INTO m (v, w, x, y, z)\nSELECT true,\n CAST(NULL AS int),\n a,\n current_date,\n NULL AS z FROM t"
    assert {pair for pair in cited(sql, tmp_path) if pair[0].startswith(".")} == {
        (". TRANSFORMATION v", "true"),
        (". TRANSFORMATION w", "CAST(NULL AS int)"),
        (". TRANSFORMATION y", "current_date"),
        (". TRANSFORMATION z", "NULL AS z"),
    }


@pytest.mark.parametrize(
    "sql",
    [
        'UPDATE t SET a = = "harbour"',
        "UPDATE t SET a = = 'it's harbour' WHERE b = 1",
        "INSERT INTO t VALUES (1 2, harbour)",
        'CREATE INDEX ON t (a) WHERE b = = "harbour"',
    ],
)
def test_no_value_is_stored_among_the_words_of_a_statement_that_does_not_parse(sql):
    (unit,) = extract_sql(sql, ReadOptions("postgres")).units
    assert "harbour" not in repr(Body.decode(unit.body).steps)


def test_the_order_of_a_limited_change_decides_its_rows(tmp_path):
    assert cited("DELETE FROM t ORDER BY a LIMIT 3", tmp_path, "mysql") == {
        ("writes t", "t"),
        ("t.a SORT", "a"),
    }

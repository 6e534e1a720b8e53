import io
import json

import pytest

from lineage_pipeline import LineageError, analyze_sql

JOIN = "SELECT o.*, name AS customer, 1 AS one\nFROM raw.orders o JOIN raw.customers c USING (id)\nWHERE c.active"
SCHEMAS = {"raw.orders": ["id", "total"], "raw.customers": {"id": "int", "name": "text", "active": None}}


def direct(lineage):
    return {(e.source, e.source_column, e.target, e.target_column) for e in lineage.edges if e.kind == "direct"}


def test_a_bare_select_has_columns_and_no_target():
    lineage = analyze_sql(JOIN, "postgres", SCHEMAS)
    assert lineage.output_columns == ("id", "total", "customer", "one")
    assert (lineage.referenced_tables, lineage.written_tables) == (("raw.customers", "raw.orders"), ())
    assert [node.name for node in lineage.nodes] == ["raw.customers", "raw.orders"]
    assert direct(lineage) == {
        ("raw.orders", "id", None, "id"),
        ("raw.orders", "total", None, "total"),
        ("raw.customers", "name", None, "customer"),
        (None, None, None, "one"),
    }
    assert [(e.line, e.snippet) for e in lineage.edges if e.subtype == "FILTER"] == [(3, "WHERE c.active")]
    assert (lineage.statements_parsed, lineage.errors) == (1, ())


def test_a_target_receives_the_select():
    lineage = analyze_sql(JOIN, "snowflake", SCHEMAS, target="mart.sales")
    assert {(e.source, e.target) for e in lineage.edges if e.kind == "table"} == {
        ("RAW.ORDERS", "MART.SALES"),
        ("RAW.CUSTOMERS", "MART.SALES"),
    }


@pytest.mark.parametrize(
    ("text", "columns"),
    [
        ("SELECT * FROM t", None),
        ("CREATE VIEW v (x, y) AS SELECT a, b FROM t", ("x", "y")),
        ("CREATE TABLE x (a int, b int, c int);\nINSERT INTO x (c, a) SELECT p, q FROM t", ("a", "c")),
        ("INSERT INTO x SELECT p FROM t", None),
        ("UPDATE x SET a = 1; SELECT b FROM x", ("b",)),
        ("", None),
    ],
)
def test_output_columns_are_known_in_full_or_unknown(text, columns):
    assert analyze_sql(text, "postgres").output_columns == columns


def test_a_broken_statement_is_an_error_and_is_not_counted():
    lineage = analyze_sql("SELECT a FROM t;\nSELECT FROM WHERE (;\nSELECT 1; SELECT 1;", "postgres")
    assert lineage.statements_parsed == 3
    assert [(error.code, error.line) for error in lineage.errors] == [("statement_unreadable", 2)]


def test_the_dialect_is_worked_out_and_secrets_are_masked():
    lineage = analyze_sql("COPY t FROM 's3://b/k' IAM_ROLE 'r' CREDENTIALS 'aws_secret_access_key=Sup3rSecret9';")
    assert (lineage.dialect, lineage.referenced_tables) == ("redshift", ("s3://b/k",))
    assert "Sup3rSecret9" not in json.dumps(lineage.to_dict())


@pytest.mark.parametrize("arguments", [{"dialect": "klingon"}, {"schemas": {"t": "a, b"}}, {"schemas": ["t"]}])
def test_a_bad_argument_is_refused(arguments):
    with pytest.raises(LineageError):
        analyze_sql("SELECT 1", **arguments)


def test_the_command_reads_a_file_and_leaves_none(lineage, tmp_path):
    (tmp_path / "q.sql").write_text(JOIN, encoding="utf-16")
    (tmp_path / "schemas.json").write_text(json.dumps(SCHEMAS))
    result = lineage("sql", "q.sql", "--dialect", "postgres", "--schemas", "schemas.json", "--json")
    assert json.loads(result.out) == analyze_sql(JOIN, "postgres", SCHEMAS).to_dict()
    assert sorted(path.name for path in tmp_path.iterdir()) == ["q.sql", "schemas.json"]


def test_the_command_reads_standard_input(lineage, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(b"SELECT a + 1 AS b FROM t")))
    result = lineage("sql", "--target", "x")
    assert (result.code, result.out.splitlines()[-1]) == (0, "line 1: t.a -> x.b  [TRANSFORMATION, grounded]")


def test_the_command_names_a_missing_file(lineage):
    result = lineage("sql", "nowhere.sql")
    assert (result.code, result.err) == (64, "Error: nowhere.sql: No such file or directory\n")

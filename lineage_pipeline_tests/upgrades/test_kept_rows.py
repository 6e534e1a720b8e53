"""A later release, which cannot use the stored facts, publishes what this one would have published with them."""

import shutil

import pytest

from lineage_pipeline.core.model.errors import LineageError
from lineage_pipeline.core.state.checksum import sealed
from lineage_pipeline.core.state.tables import results
from lineage_pipeline.workspace.opening import open_database
from lineage_pipeline.workspace.registry import workspace_in
from lineage_pipeline_tests.oracles.seeds import seeds
from lineage_pipeline_tests.stages.random_estate import RandomEstate
from lineage_pipeline_tests.trees import write_tree
from lineage_pipeline_tests.upgrades.releases import lineage_of, next_release


def settings(dialect="postgres", scope=(), more=""):
    code = f"{{type: folder, path: code, dialect: {dialect}, scope: {{mode: exclude, patterns: {list(scope)}}}}}"
    return f"vendor: false\nsources:\n  code: {code}\n{more}"


@pytest.mark.parametrize("seed", seeds(4, 1))
def test_a_source_that_is_offline_is_published_as_before(seed, estate, tmp_path):
    write_tree(tmp_path / "code", RandomEstate(seed).files)
    estate.sweep(settings())
    shutil.rmtree(tmp_path / "code")
    estate.sweep()
    with_facts = estate.graph
    for _ in range(2):
        next_release(tmp_path)
        estate.sweep()
        assert estate.graph == with_facts


@pytest.mark.parametrize(
    ("dialect", "table"),
    [
        ("postgres", '"Odd.Schema"."My Table"'),
        ("snowflake", "shop.sales.orders"),
        ("snowflake", "orders"),
        ("tsql", "far.shop.dbo.orders"),
        ("mysql", "shop.orders"),
        ("bigquery", "`acme-data.Sales.Orders`"),
        ("oracle", "orders"),
        ("trino", "hive.sales.orders"),
        ("generic", "orders"),
    ],
)
def test_a_star_finds_the_columns_of_a_kept_table(dialect, table, estate, tmp_path):
    view = {"code/view.sql": f"CREATE VIEW copied AS SELECT * FROM {table}"}
    write_tree(tmp_path, {"code/old/table.sql": f"CREATE TABLE {table} (id int, total int)"} | view)
    estate.sweep(settings(dialect))
    expected = lineage_of(estate.graph)
    write_tree(tmp_path, {"code/view.sql": "\n" + view["code/view.sql"]})
    next_release(tmp_path)
    estate.sweep(settings(dialect, ["old"]))
    assert (lineage_of(estate.graph), estate.gaps) == (expected, set())
    assert len(estate.graph.column_edges) == 2


DBT = {"dbt_project.yml": "name: shop", "models/top.sql": "select * from {{ ref('middle') }}"}
NEEDS = {
    "a file's header": {
        "old/rates.csv": "id,rate\n1,2\n",
        "load.py": "import pandas\npandas.read_csv('old/rates.csv').to_parquet('s3://lake/rates')",
    },
    "a procedure": {
        "old/fill.sql": "CREATE PROCEDURE fill(n int) LANGUAGE sql AS $$ INSERT INTO t (a) SELECT b + n FROM u $$",
        "run.sql": "CALL fill(1)",
    },
    "a caller": {
        "fill.sql": "CREATE PROCEDURE fill() LANGUAGE sql AS $$ SELECT 1 $$",
        "old/run.sql": "CALL fill()",
    },
    "an included script": {"old/part.sql": "INSERT INTO t (a) SELECT b FROM u;", "all.sql": "\\i old/part.sql\n"},
    "a parent": {
        "old/tables.sql": "CREATE TABLE t (a int) PARTITION BY LIST (a); CREATE TABLE t1 PARTITION OF t DEFAULT",
        "use.sql": "CREATE VIEW v AS SELECT * FROM t1",
    },
    "a tag": {"old/tags.sql": "COMMENT ON COLUMN t.a IS '@pii'", "table.sql": "CREATE TABLE t (a int)"},
    "an earlier migration": {
        "m/V1__old.sql": "CREATE TABLE t (a int, b int)",
        "m/V2__change.sql": "ALTER TABLE t DROP COLUMN b; ALTER TABLE t ADD COLUMN c int",
    },
    "an ephemeral model": DBT
    | {
        "models/old/base.sql": "{{ config(materialized='ephemeral') }} select a from raw.t",
        "models/middle.sql": "select * from {{ ref('base') }}",
    },
    "a macro": DBT
    | {
        "macros/old/columns.sql": "{% macro columns() %}a, b{% endmacro %}",
        "models/middle.sql": "select {{ columns() }} from raw.t",
    },
    "a dbt source": DBT
    | {
        "models/old/sources.yml": "sources: [{name: raw, schema: landed, tables: [{name: t}]}]",
        "models/middle.sql": "select a from {{ source('raw', 't') }}",
    },
}


@pytest.mark.parametrize("files", NEEDS.values(), ids=NEEDS)
@pytest.mark.slow
def test_code_that_needs_a_kept_file_loses_nothing(files, estate, tmp_path):
    write_tree(tmp_path / "code", files)
    estate.sweep(settings())
    expected = lineage_of(estate.graph), estate.gaps
    for _ in range(2):
        next_release(tmp_path)
        estate.sweep(settings(scope=["old", "*__old.sql"]))
        assert (lineage_of(estate.graph), estate.gaps) == expected


def test_kept_rows_follow_what_happens_to_the_other_files(estate, tmp_path):
    files = {
        "old/view.sql": "CREATE VIEW v AS SELECT a FROM t; CALL fill();",
        "table.sql": "CREATE TABLE t (a int)",
        "fill.sql": "CREATE PROCEDURE fill() LANGUAGE sql AS $$ DELETE FROM log $$",
        "reader.sql": "CREATE VIEW w AS SELECT a FROM v",
    }
    code = write_tree(tmp_path / "code", files)
    estate.sweep(settings())
    next_release(tmp_path)
    for name in "table.sql", "fill.sql", "reader.sql":
        (code / name).unlink()
    write_tree(code, {"note.sql": "COMMENT ON VIEW v IS 'Still used.'"})
    estate.sweep(settings(scope=["old"]))
    assert estate.facts == {"old/view.sql reads public.t", "old/view.sql writes public.v", "public.t.a -> public.v.a"}
    assert (estate.node("public.t").declared_at, estate.node("public.v").description) == (None, "Still used.")
    assert [notice.partition(".")[0] for notice in estate.notices] == [
        "code keeps an earlier release's rows for 1 of its objects"
    ]

    write_tree(code, {"old/view.sql": "CREATE VIEW v AS SELECT b FROM u"})
    estate.sweep(settings())
    assert estate.facts == {"old/view.sql reads public.u", "old/view.sql writes public.v", "public.u.b -> public.v.b"}
    assert estate.notices == ()


def test_a_mass_deletion_at_an_upgrade_still_waits_for_confirmation(estate, tmp_path):
    views = {f"v{number}.sql": f"CREATE VIEW v{number} AS SELECT a FROM t" for number in range(12)}
    code = write_tree(tmp_path / "code", views)
    estate.sweep(settings())
    expected = estate.facts
    next_release(tmp_path)
    shutil.rmtree(code)
    code.mkdir()
    assert (estate.sweep().stop_reason, estate.facts) == ("mass_deletion", expected)
    next_release(tmp_path)
    write_tree(code / "moved", views)
    assert estate.sweep().stop_reason == "drained"


def test_a_source_that_leaves_the_workspace_keeps_nothing(estate, tmp_path):
    write_tree(tmp_path, {"code/a.sql": "CREATE TABLE a (id int)", "other/b.sql": "CREATE TABLE b (id int)"})
    estate.sweep(settings(more="  other: {type: folder, path: other}"))
    next_release(tmp_path)
    estate.sweep(settings())
    assert estate.facts == {"table public.a"}


def test_a_graph_that_cannot_be_understood_is_not_replaced(estate, tmp_path):
    write_tree(tmp_path, {"code/a.sql": "CREATE TABLE a (id int)"})
    estate.sweep(settings())
    next_release(tmp_path)
    with open_database(workspace_in(tmp_path)) as database:
        database.execute(results.update().where(results.c.asset == "redacted_graph").values(payload=sealed(b"{}")))
    with pytest.raises(LineageError, match="written by a newer release"):
        estate.sweep()


@pytest.mark.parametrize("scope", [["V2*"], ["V*"]])
def test_a_kept_migration_that_describes_a_table_does_not_replace_it(scope, estate, tmp_path):
    files = {
        "V1__people.sql": "CREATE TABLE people (id int, handle text)",
        "V2__tags.sql": "COMMENT ON COLUMN people.handle IS 'What friends call them. @pii'",
        "everyone.sql": "CREATE VIEW everyone AS SELECT * FROM people",
    }
    write_tree(tmp_path / "code", files)
    estate.sweep(settings())
    expected = lineage_of(estate.graph)
    for _ in range(2):
        next_release(tmp_path)
        estate.sweep(settings(scope=scope))
        assert lineage_of(estate.graph) == expected


def test_a_described_table_that_no_file_declares_keeps_its_other_columns(estate, tmp_path):
    code = "ALTER TABLE t ADD COLUMN a int; COMMENT ON TABLE t IS 'Takings'; INSERT INTO t (a) SELECT b FROM u"
    write_tree(tmp_path / "code", {"fill.sql": code})
    estate.sweep(settings())
    expected = lineage_of(estate.graph)
    shutil.rmtree(tmp_path / "code")
    next_release(tmp_path)
    estate.sweep()
    assert lineage_of(estate.graph) == expected
    assert [column.name for column in estate.node("public.t").schema.columns] == ["a"]

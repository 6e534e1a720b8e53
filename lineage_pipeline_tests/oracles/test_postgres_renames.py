"""Renames each source column in a real PostgreSQL and runs the SQL again. What fails there must be our `fails`."""

import re
from pathlib import Path

import psycopg2
import pytest

import lineage_pipeline
from lineage_pipeline_tests.oracles.generator.dice import Dice
from lineage_pipeline_tests.oracles.generator.names import TABLES, create_tables, quoted
from lineage_pipeline_tests.oracles.generator.queries import Queries
from lineage_pipeline_tests.oracles.postgres import columns_by_relation, new_database
from lineage_pipeline_tests.oracles.scanning import assert_no_faults, difference
from lineage_pipeline_tests.oracles.seeds import seeds
from lineage_pipeline_tests.trees import write_tree

EXAMPLES = Path(__file__).parents[2] / "examples"
VIEWS_PER_SEED = 25
SAME_NAME_TWICE = (
    "SELECT y FROM b WHERE y IN (SELECT id FROM a)",
    "SELECT y FROM b WHERE y IN (SELECT a.id FROM a)",
    "SELECT y FROM b WHERE y IN (SELECT id FROM a WHERE a.id > 0)",
    "SELECT y FROM b WHERE EXISTS (SELECT 1 FROM a WHERE id = y)",
    "SELECT y FROM b WHERE y IN (SELECT id FROM (SELECT * FROM a) AS s)",
    "SELECT y FROM b WHERE y IN (WITH c AS (SELECT id AS k FROM a) SELECT k FROM c)",
    "SELECT x FROM a AS o WHERE x IN (SELECT id FROM a)",
    "SELECT k FROM b, (SELECT id AS k FROM a) AS s",
    "SELECT k FROM b, LATERAL (SELECT id AS k FROM a) AS s",
    "SELECT y FROM b JOIN (SELECT 1 AS one) AS s ON y IN (SELECT id FROM a)",
    "WITH c AS (SELECT id AS k FROM a) SELECT k FROM b, c",
    "SELECT y FROM b UNION SELECT id FROM a",
    "SELECT x AS id FROM a GROUP BY id, x",
    "SELECT x AS id FROM a WHERE id > 0",
    "SELECT x, y FROM a NATURAL JOIN b",
    "SELECT id FROM a NATURAL JOIN b",
    "SELECT a.id FROM a NATURAL JOIN b",
    "SELECT id FROM a JOIN b USING (id)",
)


def refused(cursor, sql):
    cursor.execute("SAVEPOINT before")
    try:
        cursor.execute(sql)
    except psycopg2.ProgrammingError:
        cursor.execute("ROLLBACK TO before")
        return True
    return False


def failing(queries, name):
    return {row["job"] for row in queries.impact(name)["results"] if row["effect"] == "fails"}


@pytest.mark.parametrize("seed", seeds(75, VIEWS_PER_SEED))
def test_generated_views(postgres_url, tmp_path, seed):
    generator, views, faults = Queries(Dice(seed), "public"), {}, {}
    with new_database(postgres_url) as (_, cursor):
        cursor.execute(";".join(create_tables()))
        cursor.execute("BEGIN")
        while len(views) < VIEWS_PER_SEED:
            sql = generator.create_view(generator.new_name("v"), TABLES).sql
            if not refused(cursor, sql):
                views[f"view_{len(views)}.sql"] = sql
        cursor.execute("ROLLBACK")
        files = views | {"tables.sql": ";\n".join(create_tables())}
        with lineage_pipeline.analyze(write_tree(tmp_path, files), "postgres").queries() as queries:
            for table, column in ((table, column) for table, columns in TABLES.items() for column in columns):
                cursor.execute(f"BEGIN; ALTER TABLE {quoted(table)} RENAME {quoted(column)} TO renamed")
                there = {file for file, sql in views.items() if refused(cursor, sql)}
                cursor.execute("ROLLBACK")
                for file in there ^ failing(queries, f"public.{table}.{column}"):
                    faults[views[file]] = f"{table}.{column} {'fails' if file in there else 'does not fail'} there"
    assert_no_faults(faults)


@pytest.mark.parametrize("query", SAME_NAME_TWICE)
def test_silent_results_are_those_that_still_run(postgres_url, tmp_path, query):
    tables, view = "CREATE TABLE a (id int, x int); CREATE TABLE b (id int, y int)", f"CREATE VIEW v AS {query}"
    lineage = lineage_pipeline.analyze(write_tree(tmp_path, {"t.sql": tables, "v.sql": view}), "postgres")
    with new_database(postgres_url) as (_, cursor), lineage.queries() as queries:
        cursor.execute(f"{tables}; BEGIN; {view}; DROP VIEW v; ALTER TABLE a RENAME id TO renamed")
        assert {row["silent"] for row in queries.impact("a.id")["results"]} == {not refused(cursor, view)}


def test_the_example_estate(postgres_url, tmp_path):
    """Where a job fails, a stand-in with its old columns is left, as if it had been mended, so that each is tried."""
    warehouse, analytics = EXAMPLES / "warehouse", EXAMPLES / "analytics"
    migrations = {file.name: file.read_text() for file in sorted(warehouse.glob("migrations/*.sql"))}
    paths = [
        *warehouse.glob("routines/*"),
        *warehouse.glob("views/*"),
        *analytics.glob("views/*"),
        *analytics.glob("snapshots/*"),
    ]
    jobs = {file.name: file.read_text() for file in paths}
    for query in sorted(analytics.glob("queries/*/*/query.sql")):
        select = query.read_text().replace("{{ sales_schema }}", "sales")
        jobs[f"{query.parent.name}.sql"] = f"CREATE TABLE finance.{query.parent.name} AS {select}"
    lineage = lineage_pipeline.analyze(write_tree(tmp_path, migrations | jobs), "postgres")
    jobs["post_invoices.sql"] += "; CALL sales.post_invoices()"
    targets = {edge.job.name: edge.node.name for edge in lineage.graph.edges if edge.kind == "writes"}

    with new_database(postgres_url) as (_, cursor), lineage.queries() as queries:
        cursor.execute(";".join(migrations.values()))
        sources = columns_by_relation(cursor)
        cursor.execute("BEGIN")
        assert [file for file, sql in jobs.items() if refused(cursor, sql)] == []
        cursor.execute(
            "SELECT attrelid::regclass::text, string_agg(format('%I %s', attname, atttypid::regtype), ',') "
            "FROM pg_attribute WHERE attnum > 0 GROUP BY 1"
        )
        shapes = dict(cursor.fetchall())
        cursor.execute("ROLLBACK")
        faults = {}
        for table, column in ((table, column) for table, columns in sources.items() for column in columns):
            cursor.execute(f"BEGIN; ALTER TABLE {table} RENAME {column} TO renamed")
            there = set()
            for file in (file for file, sql in jobs.items() if refused(cursor, sql)):
                there.add(file)
                if file in targets:
                    cursor.execute(f"CREATE TABLE {targets[file]} ({shapes[targets[file]]})")
            cursor.execute("ROLLBACK")
            faults[f"{table}.{column}"] = difference(
                there, {re.sub("#.*", "", job) for job in failing(queries, f"{table}.{column}")}
            )
    assert_no_faults(faults)

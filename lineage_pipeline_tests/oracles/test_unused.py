"""Drops all that `unused` lists without doubts, and builds the estate for real. What remains must have its old rows."""

import subprocess
from collections import Counter

import duckdb
import psycopg2
import pytest
import yaml

import lineage_pipeline
from lineage_pipeline_tests.oracles.generator.dice import Dice
from lineage_pipeline_tests.oracles.generator.estates import new_estate
from lineage_pipeline_tests.oracles.postgres import columns_by_relation, new_database
from lineage_pipeline_tests.oracles.seeds import seeds
from lineage_pipeline_tests.oracles.test_dbt_build import DBT, ENVIRONMENT
from lineage_pipeline_tests.trees import write_tree

MODELS_PER_SEED = 40
DBT_MODELS_PER_SEED = 60


def listed(folder, dialect=None):
    """Those without doubts and those with, as pairs of a table and a column."""
    with lineage_pipeline.analyze(folder, dialect).queries() as queries:
        results = queries.unused()["results"]
    found = {(row["dataset"].rpartition(".")[2], row["column"]): row["doubts"] for row in results}
    return {key for key in found if not found[key]}, {key for key in found if found[key]}


def contents(cursor, columns_by_table):
    found = {}
    for table, columns in columns_by_table.items():
        cursor.execute(f"SELECT {', '.join(columns)} FROM {table}")
        found[table.rpartition(".")[2]] = [dict(zip(columns, row, strict=True)) for row in cursor.fetchall()], columns
    return found


def remaining(built, dropped=()):
    """Each table's columns, and the count of each of its rows."""
    kept = {
        table: [column for column in columns if (table, column) not in dropped]
        for table, (_, columns) in built.items()
        if (table, None) not in dropped
    }
    return {
        table: (columns, Counter(tuple(row[column] for column in columns) for row in built[table][0]))
        for table, columns in kept.items()
    }


def assert_is_a_real_cut(sure, estate):
    tables = {table for table, column in sure if column is None}
    assert tables and len(sure) > len(tables)
    assert not {(table, part) for table, column in estate.consumed for part in (column, None)} & sure


def scripts(estate):
    """In the order in which they run. People's queries are in a log."""
    files = {}
    for table in estate.tables:
        create = f"CREATE TABLE {table.name} ({table.typed_columns()});\nINSERT INTO {table.name}"
        start = {
            "view": f"CREATE VIEW {table.name} AS",
            "table": f"CREATE TABLE {table.name} AS",
            "by_name": f"{create} ({', '.join(table.items)})",
            "by_position": create,
        }[table.stored_as]
        files[f"{table.name}.sql"] = f"{start}\n{table.query(str)}" if table.shape else table.source_sql(table.name)
    files["grants.sql"] = ";\n".join(
        f"GRANT SELECT ({column}) ON {table} TO PUBLIC" for table, column in estate.checked
    )
    return files


def built_on_postgres(cursor, estate):
    cursor.execute("BEGIN")
    try:
        for script in scripts(estate).values():
            cursor.execute(script)
        return contents(cursor, columns_by_relation(cursor))
    finally:
        cursor.execute("ROLLBACK")


@pytest.mark.parametrize("seed", seeds(160, MODELS_PER_SEED))
def test_on_postgres(postgres_url, tmp_path, seed):
    estate = new_estate(Dice(seed), MODELS_PER_SEED, {"view": 4, "table": 4, "by_name": 2, "by_position": 1})
    log = "".join(
        f"2026-01-02 03:04:05.000 UTC [7] LOG:  statement: SELECT {column} FROM {table}\n"
        for table, column in estate.consumed
    )
    files = scripts(estate)
    if seed % 2:  # One job then does everything.
        files = {"all.sql": ";\n".join(files.values())}
    sure, in_doubt = listed(write_tree(tmp_path, files | {"postgresql.log": log}), "postgres")
    assert_is_a_real_cut(sure, estate)
    with new_database(postgres_url) as (_, cursor):
        before = built_on_postgres(cursor, estate)
        assert remaining(built_on_postgres(cursor, estate.without(sure))) == remaining(before, sure)
        with pytest.raises(psycopg2.Error):  # The doubts are not idle.
            built_on_postgres(cursor, estate.without(sure | in_doubt))


def project(estate):
    sources = [table.name for table in estate.tables if not table.shape]

    def relation(name):
        return f"source('raw', '{name}')" if name.startswith("raw") else f"ref('{name}')"

    models = {
        f"models/{table.name}.sql": f"{{{{ config(materialized='{table.stored_as}') }}}}\n"
        + table.query(lambda name: f"{{{{ {relation(name)} }}}}")
        for table in estate.tables
        if table.shape
    }
    properties = {
        "sources": [{"name": "raw", "tables": [{"name": name} for name in sources]}],
        "models": [
            {"name": table, "columns": [{"name": column, "data_tests": ["not_null"]}]}
            for table, column in estate.checked
        ],
        "exposures": [
            {"name": f"of_{table}", "type": "dashboard", "owner": {"name": "Sales"}, "depends_on": [relation(table)]}
            for table, _ in estate.consumed
        ],
    }
    raw = ";\n".join(table.source_sql(f"dw.raw.{table.name}") for table in estate.tables if not table.shape)
    return models | {
        "dbt_project.yml": "{name: shop, profile: shop}",
        "profiles.yml": "shop: {target: dev, outputs: {dev: {type: duckdb, path: dw.duckdb}}}",
        "models/properties.yml": yaml.safe_dump(properties),
        "raw/tables.sql": f"CREATE SCHEMA raw;\n{raw}",
    }


def built_by_dbt(folder, estate):
    write_tree(folder, files := project(estate))
    with duckdb.connect(folder / "dw.duckdb") as database:
        database.execute(files["raw/tables.sql"])
    done = subprocess.run([DBT, "build", "--warn-error"], cwd=folder, env=ENVIRONMENT, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout[-3000:]
    listing = """SELECT table_schema || '.' || table_name, list(column_name ORDER BY ordinal_position)
        FROM information_schema.columns GROUP BY 1"""
    with duckdb.connect(folder / "dw.duckdb") as database:
        return contents(database, dict(database.execute(listing).fetchall()))


@pytest.mark.server
@pytest.mark.skipif(not DBT.exists(), reason="needs a server: dbt is not installed; `make test` installs it")
@pytest.mark.parametrize("seed", seeds(60, DBT_MODELS_PER_SEED))
def test_with_dbt(tmp_path, seed):
    estate = new_estate(Dice(seed), DBT_MODELS_PER_SEED, {"view": 4, "table": 4, "ephemeral": 1, "incremental": 1})
    sure, _ = listed(write_tree(tmp_path / "scanned", project(estate)), "duckdb")
    assert_is_a_real_cut(sure, estate)
    before = built_by_dbt(tmp_path / "before", estate)
    assert remaining(built_by_dbt(tmp_path / "after", estate.without(sure))) == remaining(before, sure)

"""Code joins a live source where only that one fits. Where its names say too little, it is told how to join it."""

import pytest

from lineage_pipeline.workspace.registry import workspace_in
from lineage_pipeline.workspace.unconnected import unconnected_notices
from lineage_pipeline_tests.sources.databases.test_sqlite import run
from lineage_pipeline_tests.sources.services.test_contract import SECRET, account, settings
from lineage_pipeline_tests.trees import write_tree

CODE = "  etl: {type: folder, path: etl}\n"


def notices(estate):
    return list(unconnected_notices(workspace_in(estate.folder), estate.graph))


def add_code_that_reads_a_table(estate, given, before=""):
    estate.sweep(given)
    table = next(dataset.id for dataset in estate.graph.datasets if dataset.declared_at and dataset.kind == "table")
    write_tree(estate.folder, {"etl/copy.sql": f"{before}CREATE TABLE copied AS SELECT * FROM {table.name}"})
    estate.sweep(given + CODE)
    return table


def is_joined(estate, table):
    read = {edge.node for edge in estate.graph.edges if edge.job.namespace == "etl" and edge.kind == "reads"}
    return read == {table}


def test_a_sqlite_file_is_joined_with_no_setting(estate):
    run(estate.folder / "app.db", "CREATE TABLE orders (id)")
    table = add_code_that_reads_a_table(estate, "sources:\n  app: {type: sqlite, path: app.db}\n")
    assert (notices(estate), is_joined(estate, table)) == ([], True)


def test_code_that_seems_to_be_for_another_engine_is_joined_by_its_dialect(estate, lineage):
    run(estate.folder / "app.db", "CREATE TABLE orders (id)")
    looks_like_mysql = "CREATE TABLE notes (id int AUTO_INCREMENT);\n"
    table = add_code_that_reads_a_table(estate, "sources:\n  app: {type: sqlite, path: app.db}\n", looks_like_mysql)
    (notice,) = notices(estate)
    assert not is_joined(estate, table)
    assert lineage(*notice.split("`")[1].split()[1:]).code == 0
    estate.sweep()
    assert (notices(estate), is_joined(estate, table)) == ([], True)


@pytest.mark.parametrize("kind", ["bigquery", "snowflake", "databricks"])
@pytest.mark.slow
def test_a_warehouse_is_joined_with_no_connection(kind, estate, monkeypatch):
    monkeypatch.setenv("VENDOR_SECRET", SECRET)
    with account(kind) as server:
        table = add_code_that_reads_a_table(estate, settings(kind, server))
    assert (notices(estate), is_joined(estate, table)) == ([], True)

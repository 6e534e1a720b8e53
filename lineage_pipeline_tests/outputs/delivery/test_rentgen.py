"""Real Data.Rentgen on real PostgreSQL. Only Kafka is left out."""

import json
import os
import shutil
import subprocess
from datetime import UTC, datetime
from pathlib import Path

import pytest

from lineage_pipeline.core.model.edges import DIRECT_ROLES, Role
from lineage_pipeline_tests.servers import run_sql
from lineage_pipeline_tests.trees import write_tree

ROOT = Path(__file__).parents[3]
PYTHON = ROOT / ".venv" / "rentgen" / "bin" / "python"
CONSUMER = Path(__file__).parent / "catalogs" / "rentgen_consumer.py"
SINK = "deliver: {rentgen: {type: file, path: sent.ndjson, profile: rentgen}}\n"
ETL = "sources: {etl: {type: folder, path: etl, dialect: postgres}}\n"
# The bits of `DatasetColumnRelationType`.
ROLES = {2: "IDENTITY", 4: "TRANSFORMATION", 16: "AGGREGATION", 64: "FILTER", 128: "JOIN", 256: "GROUP_BY"}
ROLES |= {512: "SORT", 1024: "WINDOW", 2048: "CONDITIONAL"}
DATASETS = """
    WITH named AS (
        SELECT dataset.id, location.type || '://' || location.name AS namespace, dataset.name
        FROM dataset JOIN location ON location.id = location_id
    )
"""
COLUMN_EDGES = f"""{DATASETS}
    SELECT job.name, source.namespace, source.name, source_column, target.namespace, target.name, target_column, type
    FROM column_lineage
    JOIN dataset_column_relation USING (fingerprint)
    JOIN job ON job.id = job_id
    JOIN named source ON source.id = source_dataset_id
    JOIN named target ON target.id = target_dataset_id
"""
TABLE_EDGES = f"""{DATASETS}
    SELECT job.name, kind, namespace, named.name
    FROM (
        SELECT 'reads' AS kind, job_id, dataset_id FROM input UNION SELECT 'writes', job_id, dataset_id FROM output
    ) AS uses
    JOIN job ON job.id = job_id
    JOIN named ON named.id = dataset_id
"""


@pytest.fixture
def consume(estate, postgres):
    """Gives the URL of a database that has taken all that the sink got."""
    if not PYTHON.exists():
        pytest.skip("needs Data.Rentgen: run `make .venv/rentgen/installed`")

    def run():
        url = postgres.new_database()
        # It insists on a password, which this server ignores.
        own_url = url.replace("postgresql://postgres@", "postgresql+asyncpg://postgres:unused@")
        environment = os.environ | {"DATA_RENTGEN__DATABASE__URL": own_url}
        command = [PYTHON, "-I", CONSUMER, "sent.ndjson"]
        result = subprocess.run(
            command, cwd=estate.folder, env=environment, capture_output=True, text=True, check=False
        )
        assert result.returncode == 0, result.stderr
        return url

    return run


def test_the_example_estate_ends_in_its_database_with_every_table_and_column_edge(estate, consume, monkeypatch):
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "946684800")  # A time that has no partition.
    left_out = shutil.ignore_patterns("lineage-out", ".lineage")
    shutil.copytree(ROOT / "examples", estate.folder, dirs_exist_ok=True, ignore=left_out)
    estate.sweep(SINK + (estate.folder / "lineage.yaml").read_text())
    url, graph = consume(), estate.graph
    assert "dbt" in {job.extractor_id for job in graph.jobs}
    assert set(run_sql(url, TABLE_EDGES)) == {
        (edge.job.name, edge.kind, edge.node.namespace, edge.node.name)
        for edge in graph.edges
        if edge.kind in ("reads", "writes")
    }
    stored = {(*edge, role) for *edge, bits in run_sql(url, COLUMN_EDGES) for bit, role in ROLES.items() if bits & bit}
    # It ties an indirect edge to the dataset, and not to a column.
    assert stored == {
        (
            edge.job.name,
            *(edge.src.namespace, edge.src.name, edge.src_column),
            *(edge.dst.namespace, edge.dst.name, edge.dst_column if edge.role in DIRECT_ROLES else ""),
            edge.role,
        )
        for edge in graph.column_edges
        if edge.src and edge.dst and edge.role is not Role.REFERENCE
    }


def test_long_tags_and_columns_and_airflows_tasks_do_not_fail_the_batch(estate, consume):
    meta, column = {"k" * 40: "v " * 200}, "c" * 300
    model = f'{{{{ config(meta={meta}) }}}} SELECT "{column}" AS total FROM sales.orders'
    dag = (
        "from airflow import DAG\nfrom airflow.providers.postgres.operators.postgres import PostgresOperator\n"
        "with DAG('night'):\n    PostgresOperator(task_id='copy', sql='INSERT INTO b (y) SELECT x FROM a')"
    )
    write_tree(estate.folder / "etl", {"dbt_project.yml": "name: shop", "models/totals.sql": model, "night.py": dag})
    estate.sweep(SINK + ETL)
    url = consume()
    assert {(edge[3], edge[6]) for edge in run_sql(url, COLUMN_EDGES)} == {("c" * 255, "total"), ("x", "y")}
    assert ("k" * 32,) in run_sql(url, "SELECT name FROM tag")


def test_each_job_has_one_run_a_day_until_it_is_gone(estate, monkeypatch):
    def runs_on(day):
        today = datetime(2030, 5, day, tzinfo=UTC)
        monkeypatch.setattr("lineage_pipeline.outputs.delivery.profiles.rentgen._today", lambda: today)
        (sent := estate.folder / "sent.ndjson").write_text("")
        estate.sweep(SINK + ETL)
        events = list(map(json.loads, sent.read_text().splitlines()))
        assert all(int(event["run"]["runId"][:13].replace("-", ""), 16) == today.timestamp() * 1000 for event in events)
        return {event["job"]["name"] for event in events}

    write_tree(estate.folder / "etl", {"a.sql": "DELETE FROM x", "b.sql": "DELETE FROM y"})
    assert (runs_on(1), runs_on(1)) == ({"a.sql", "b.sql"}, set())
    (estate.folder / "etl/b.sql").unlink()
    assert runs_on(2) == {"a.sql"}

import json

from lineage_pipeline_tests.trees import write_tree

DAG = """from airflow import DAG
from airflow.providers.postgres.operators.postgres import PostgresOperator
with DAG("quiet"):
    PostgresOperator(task_id="t", sql="DELETE FROM mart.scratch")
"""


def dataset(name, **facets):
    return {"namespace": "postgres://db1:5432", "name": f"dw.{name}", "facets": facets}


def event(run, state, day, inputs=(), outputs=()):
    return json.dumps(
        {
            "eventType": state,
            "eventTime": f"2026-01-{day:02}T02:00:00Z",
            "run": {"runId": run},
            "job": {"name": run},
            "inputs": inputs,
            "outputs": outputs,
        }
    )


def test_runs_annotate_the_graph_and_show_what_it_missed(estate, lineage):
    failed = {"assertions": [{"assertion": "not_null", "column": "id", "success": False}]}
    ephemeral = dataset("mart.step", dbt_model={"config": {"materialized": "ephemeral"}})
    events = [
        event(
            "load", "COMPLETE", 1, outputs=[dataset("raw.orders", schema={"fields": [{"name": "id"}, {"name": "new"}]})]
        ),
        event("reload", "FAIL", 5, outputs=[dataset("raw.orders")]),
        event("build", "START", 5, [dataset("raw.orders", dataQualityAssertions=failed), dataset("raw.rates")]),
        "{",
        event("build", "COMPLETE", 5, [ephemeral], [dataset("mart.big")]),
    ]
    code = "CREATE TABLE raw.orders (id int); CREATE TABLE mart.big AS SELECT id FROM raw.orders;"
    write_tree(estate.folder, {"etl/a.sql": code, "etl/dag.py": DAG, "runs/day.ndjson": ""})
    estate.sweep("sources: {etl: {type: folder, path: etl, dialect: postgres}, runs: {type: folder, path: runs}}")
    static = estate.graph
    assert (lineage("check").code, lineage("check", "--runtime").code) == (0, 3)
    write_tree(estate.folder, {"runs/day.ndjson": "\n".join(events)})
    estate.sweep()
    orders = estate.node("raw.orders")
    assert (estate.graph.edges, [column.name for column in orders.schema.columns]) == (static.edges, ["id"])
    assert dict(orders.annotations.meta) == {
        "runtime.job": "reload",
        "runtime.state": "FAIL",
        "runtime.last_run": "2026-01-05T02:00:00+00:00",
        "runtime.last_written": "2026-01-01T02:00:00+00:00",
        "runtime.freshness": "stale",
        "runtime.schema": "id, new",
        "runtime.quality": "failed: not_null id",
    }
    assert estate.gaps == {("edge_missed", "day.ndjson"), ("syntax_error", "day.ndjson")}
    assert [failure["message"] for failure in json.loads(lineage("check", "--runtime", "--json").out)["failures"]] == [
        "build was seen to fill mart.big from dw.raw.rates, which no code says",
        "dag.py#quiet emits no run events",
    ]
    assert [line for line in lineage("upstream", "mart.big").out.splitlines() if line.startswith("raw.orders:")] == [
        "raw.orders: its last run ended as FAIL",
        "raw.orders: stale, last written 2026-01-01T02:00:00+00:00",
        "raw.orders: quality failed: not_null id",
    ]

"""Airflow and dbt Cloud."""

from lineage_pipeline_tests.sources.services.vendors.vendor import ADDRESS, Vendor, by_offset

DAG = f"""from airflow import DAG
from airflow.providers.standard.operators.bash import BashOperator

with DAG("NAME", schedule=None):
    BashOperator(task_id="clear", bash_command="psql {ADDRESS} -c 'TRUNCATE raw.NAME'")
"""
AIRFLOW_2 = Vendor(
    {
        "/api/v1/version": {"version": "2.10.0"},
        "/api/v1/dags": by_offset(
            [{"dag_id": n, "fileloc": f"/dags/{n}.py", "file_token": f"t.{n}"} for n in "ab"], "dags"
        ),
        "/api/v1/importErrors": by_offset([], "import_errors"),
        r"/api/v1/dagSources/t\.(.)": lambda _, name: {"content": DAG.replace("NAME", name)},
    },
    {
        fact
        for n in "ab"
        for fact in (f"dags/{n}.py#{n} schedules dags/{n}.py#{n}.clear", f"dags/{n}.py#{n}.clear writes shop.raw.{n}")
    },
)


def _manifest(_, run):
    model = {
        "unique_id": f"model.shop.m{run}", "resource_type": "model", "package_name": "shop", "name": f"m{run}",
        "alias": f"m{run}", "database": "dw", "schema": "mart",
        "original_file_path": f"models/m{run}.sql", "config": {"materialized": "view"}, "description": ADDRESS,
        "compiled_code": "select id from dw.raw.orders",
    }  # fmt: skip
    about = {
        "dbt_schema_version": "https://schemas.getdbt.com/dbt/manifest/v12.json",
        "adapter_type": "postgres",
        "project_name": "shop",
    }
    return {"metadata": about, "nodes": {f"model.shop.m{run}": model}}


DBT_CLOUD = Vendor(
    {
        "/api/v2/accounts/": {"data": [{"id": 1}]},
        "/api/v2/accounts/1/jobs/": by_offset(
            [
                {"id": n, "project_id": 5, "environment_id": e, "job_type": t}
                for n, e, t in ((1, 1, "other"), (2, 1, "other"), (3, 2, "other"), (4, 2, "ci"))
            ],
            "data",
        ),
        "/api/v2/accounts/1/runs/": lambda request: {
            "data": [{"id": int(request.query["job_definition_id"]), "has_docs_generated": False}]
        },
        r"/api/v2/accounts/1/runs/(\d)/artifacts/manifest.json": _manifest,
    },
    {
        fact
        for environment, run in ((1, 2), (2, 3))
        for job in [f"project-5/environment-{environment}/manifest.json#model.shop.m{run}"]
        for fact in (
            f"{job} reads dw.raw.orders",
            f"{job} writes dw.mart.m{run}",
            f"dw.raw.orders.id -> dw.mart.m{run}.id",
        )
    },
)

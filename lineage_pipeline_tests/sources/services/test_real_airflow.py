import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from lineage_pipeline_tests.servers import free_port, serving_on
from lineage_pipeline_tests.sources.services.vendors.orchestrators import DAG
from lineage_pipeline_tests.sources.services.vendors.vendor import PLANTED
from lineage_pipeline_tests.trees import write_tree

AIRFLOW = Path(sys.prefix, "airflow/bin/airflow")


@pytest.mark.skipif(not AIRFLOW.exists(), reason="needs a server: Airflow, which `make test` installs")
@pytest.mark.server
def test_dags_are_read_from_airflow_3(estate, tmp_path_factory, monkeypatch):
    users = {"simple_auth_manager_passwords.json.generated": json.dumps({"scan": "hG4kPz9vQw"})}
    dags = {f"dags/{name}.py": DAG.replace("NAME", name) for name in "ab"}
    home = write_tree(tmp_path_factory.mktemp("airflow"), users | dags)
    write_tree(home, {"dags/broken.py": "from airflow import DAG, missing"})
    environment = os.environ | {
        "AIRFLOW_HOME": str(home),
        "AIRFLOW__CORE__LOAD_EXAMPLES": "false",
        "AIRFLOW__CORE__SIMPLE_AUTH_MANAGER_USERS": "scan:viewer",
        "AIRFLOW__API__MAXIMUM_PAGE_LIMIT": "1",
    }
    for command in ("db", "migrate"), ("dags", "reserialize"):
        subprocess.run([AIRFLOW, *command], env=environment, check=True, capture_output=True)
    monkeypatch.setenv("AIRFLOW_PASSWORD", "hG4kPz9vQw")
    port = free_port()  # Only now, or another test may take it while Airflow migrates.
    login = f"{{url: 'http://127.0.0.1:{port}', username: scan, password_env: AIRFLOW_PASSWORD}}"
    with serving_on(
        [AIRFLOW, "api-server", "--host", "127.0.0.1", "--port", str(port), "--workers", "1"], port, environment
    ):
        outcome = estate.sweep(f"connections: {{it: {login}}}\nsources: {{air: {{type: airflow, connection: it}}}}")
    assert (outcome.status, outcome.detail) == ("complete", None)
    jobs = {n: f"dags-folder/{n}.py#{n}" for n in "ab"}
    assert estate.facts == {
        fact for n, job in jobs.items() for fact in (f"{job} schedules {job}.clear", f"{job}.clear writes shop.raw.{n}")
    }
    assert estate.gaps == {("file_unreadable", "dags-folder/broken.py")}
    assert estate.holds(PLANTED) + estate.holds("hG4kPz9vQw") == []

import json

import pytest

from lineage_pipeline import analyze, open_project
from lineage_pipeline.formats.code.python import machine, program
from lineage_pipeline_tests.trees import write_tree

FACTORY = """
import glob, json, os
from airflow import DAG
from airflow.providers.google.cloud.operators.bigquery import BigQueryInsertJobOperator

for folder in glob.glob(os.path.join(os.environ.get("DAGS", "/opt/airflow/dags"), "tables/*")):
    dataset = os.path.basename(folder)
    with DAG(dataset):
        for path in glob.glob(f"{folder}/*.json"):
            name = json.load(open(path))["table"]
            sql = f"create or replace table {dataset}.{name} as select n from raw.logs"
            BigQueryInsertJobOperator(task_id=name, configuration={"query": {"query": sql}})
"""


def _define(root, dataset, file, table):
    path = root / f"dags/tables/{dataset}/{file}.json"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps({"table": table}))
    return path


def _written(graph):
    return {(edge.node.name, edge.evidence.file) for edge in graph.edges if edge.kind == "writes"}


@pytest.mark.parametrize(("folders", "files"), [(1, 520), (60, 2)])
def test_the_limits_grow_with_the_definitions(folders, files, tmp_path, monkeypatch):
    monkeypatch.setattr(machine, "MOST_STEPS", 500)
    monkeypatch.setattr(program, "_BUDGETS_IN_ALL", 1)
    tables = [(f"d{folder}", f"t{file}") for folder in range(folders) for file in range(files)]
    for dataset, table in tables:
        _define(tmp_path, dataset, table, table)
    (tmp_path / "dags/factory.py").write_text(FACTORY)
    graph = analyze(tmp_path, "bigquery").graph
    assert _written(graph) == {(f"{name}.{table}", f"dags/tables/{name}/{table}.json") for name, table in tables}
    assert graph.gaps == ()


LINTER = """
import glob, yaml
for path in glob.glob("{folder}/*.yml"):
    for other in glob.glob("{folder}/*.yml"):
        print(yaml.safe_load(open(path))["table"] == yaml.safe_load(open(other))["table"])
"""


@pytest.mark.parametrize(("folder", "gaps"), [("tables", {"evaluation_limit"}), ("models", set())])
def test_code_that_only_checks_definitions_is_cut_short_or_never_lists_them(folder, gaps, tmp_path, monkeypatch):
    for limit in "MOST_STEPS", "_MOST_IDLE_STEPS", "_STEPS_BETWEEN_CHECKS":
        monkeypatch.setattr(machine, limit, 500)
    files = {f"{folder}/t{number}.yml": f"table: t{number}" for number in range(20)}
    write_tree(tmp_path, files | {"dbt_project.yml": "name: zoo", "lint.py": LINTER.format(folder=folder)})
    assert {gap.code for gap in analyze(tmp_path, "bigquery").graph.gaps} == gaps


def test_a_rescan_follows_each_change_to_a_definition(tmp_path):
    first = _define(tmp_path, "birds", "a", "owls")
    (tmp_path / "dags/factory.py").write_text(FACTORY)
    edits = (
        (lambda: _define(tmp_path, "bats", "b", "noctules"), {"birds.owls", "bats.noctules"}),
        (lambda: _define(tmp_path, "bats", "b", "serotines"), {"birds.owls", "bats.serotines"}),
        (first.unlink, {"bats.serotines"}),
        (lambda: (tmp_path / "dags/factory.py").write_text("import json"), set()),
    )
    with open_project(tmp_path, dialect="bigquery") as project:
        for edit, tables in edits:
            edit()
            project.refresh()
            assert {name for name, _ in _written(project.graph)} == tables
            assert project.graph == analyze(tmp_path, "bigquery").graph

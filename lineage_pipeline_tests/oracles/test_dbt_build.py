"""A demanding project is built by real dbt-core on DuckDB. We read its files alone, and must find what was built."""

import json
import os
import shlex
import shutil
import subprocess
from pathlib import Path

import duckdb
import pytest

import lineage_pipeline
from lineage_pipeline_tests.trees import files_in, write_tree

# dbt's pins are not ours, so it has an environment of its own.
DBT = Path(__file__).parents[2] / ".venv" / "dbt" / "bin" / "dbt"
ENVIRONMENT = os.environ | {"DO_NOT_TRACK": "1", "DBT_SEND_ANONYMOUS_USAGE_STATS": "false"}
FILES = files_in(Path(__file__).with_name("dbt_project.txt"))
RAW = """
CREATE SCHEMA raw;
CREATE TABLE raw.port_calls (id int, ship text, flag text, berth_id int, net_fee int, at_time timestamp);
CREATE TABLE raw.berths (id int, depth int);
"""

pytestmark = [pytest.mark.server, pytest.mark.xdist_group("dbt")]


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    if not DBT.exists():
        pytest.skip("needs a server: dbt is not installed; `make test` installs it")
    folder = write_tree(tmp_path_factory.mktemp("built"), FILES)
    with duckdb.connect(folder / "dw.duckdb") as database:
        database.execute(RAW)
    for command in ["deps"], ["build"], ["docs", "generate"]:
        done = subprocess.run([DBT, *command], cwd=folder, env=ENVIRONMENT, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout
    return folder


def columns_built(folder):
    listing = """
        SELECT concat_ws('.', table_catalog, table_schema, table_name), list(column_name ORDER BY ordinal_position)
        FROM information_schema.columns WHERE table_schema <> 'raw' GROUP BY 1
    """
    with duckdb.connect(folder / "dw.duckdb", read_only=True) as database:
        return dict(database.execute(listing).fetchall())


def parents_built(folder):
    manifest = json.loads((folder / "target" / "manifest.json").read_text())
    nodes = manifest["nodes"] | manifest["sources"]

    def parents(node):
        for parent in map(nodes.get, node["depends_on"].get("nodes", ())):
            yield from [parent["relation_name"].replace('"', "")] if parent["relation_name"] else parents(parent)

    stored = (node for node in manifest["nodes"].values() if node["relation_name"])
    return {node["relation_name"].replace('"', ""): set(parents(node)) for node in stored}


def assert_agrees(folder, built):
    graph = lineage_pipeline.analyze(folder).graph
    written = {edge.job: edge.node for edge in graph.edges if edge.kind == "writes"}
    columns = {d.id.name: [c.name for c in d.schema.columns] for d in graph.datasets if d.id in written.values()}
    parents = {
        node.name: {e.node.name for e in graph.edges if (e.job, e.kind) == (job, "reads") and e.node.name[:3] == "dw."}
        - {node.name}
        for job, node in written.items()
    }
    assert (columns, parents, graph.gaps) == (columns_built(built), parents_built(built), ())


def test_relations_parents_and_columns_are_those_that_dbt_built(built, tmp_path):
    assert_agrees(write_tree(tmp_path, FILES), built)


def test_the_artifacts_alone_give_the_same(built, tmp_path):
    """But for what only dbt itself adds: a seed's header, and a snapshot's own columns."""
    for name in "manifest.json", "catalog.json":
        shutil.copy(built / "target" / name, write_tree(tmp_path, {}))
    graph = lineage_pipeline.analyze(tmp_path).graph
    columns = {dataset.id.name: [column.name for column in dataset.schema.columns] for dataset in graph.datasets}
    expected = columns_built(built)
    assert {name for name in expected if columns[name] != expected[name]} == {
        "dw.dev_seeds.flags",
        "dw.past.berth_history",
        "dw.dev_mart.history",
    }
    assert columns["dw.raw.berths"] == ["id", "depth"]


def test_ignored_artifacts_stand_in_for_the_profile_until_the_source_changes(built, tmp_path):
    files = {path: text for path, text in FILES.items() if path != "profiles.yml"} | {".gitignore": "target/\n"}
    shutil.copytree(built / "target", write_tree(tmp_path, files) / "target")
    written = {e.node.name for e in lineage_pipeline.analyze(tmp_path, "duckdb").graph.edges if e.kind == "writes"}
    assert written == set(columns_built(built))
    write_tree(tmp_path, {"models/marts/history.sql": "select 1 as one"})
    [gap] = lineage_pipeline.analyze(tmp_path, "duckdb").gaps
    assert (gap.code, gap.file, "models/marts/history.sql" in gap.reason) == (
        "artifact_stale",
        "target/manifest.json",
        True,
    )


def test_the_command_of_rebuild_selects_what_dbt_has_downstream(built, tmp_path):
    def selected(*selectors):
        command = [DBT, "ls", "--quiet", "--exclude-resource-type=source", "--exclude=config.materialized:ephemeral"]
        done = subprocess.run([*command, *selectors], cwd=built, env=ENVIRONMENT, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout
        return set(done.stdout.split())

    with lineage_pipeline.analyze(write_tree(tmp_path, FILES)).queries() as queries:
        [line] = queries.rebuild("raw.berths")["dbt"]
    downstream = selected("--select=source:port.berths+")
    assert (selected(*shlex.split(line["command"])[2:]), len(downstream)) == (downstream, 5)

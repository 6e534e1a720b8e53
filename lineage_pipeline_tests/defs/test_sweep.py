import csv
import json
import stat
from contextlib import closing
from pathlib import Path

import dagster as dg
import psycopg2
import pytest

from lineage_pipeline.core.state.sqlite import SqliteDatabase
from lineage_pipeline.core.state.tables import results
from lineage_pipeline_tests.trees import write_tree

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("workspace")]
ALL_COLUMNS = {"public.ids.id", "public.sales.id", "public.sales.total"}
ONLY_SHOP = "sources: {shop: {type: folder, path: shop, dialect: postgres}}"


def _columns():
    with Path("lineage-out/column_edges.csv").open() as file:
        return {f"{row['dst_dataset']}.{row['dst_column']}" for row in csv.DictReader(file)}


def _reworked(result):
    return next(line for line in result.out.splitlines() if line.startswith("Reworked")).removeprefix("Reworked  ")


def test_a_sweep_joins_the_sources_and_is_on_record(lineage, workspace):
    result = lineage("sweep")
    assert (result.code, result.err) == (0, "")
    assert result.out.splitlines()[-1] == f"Report: {workspace / 'lineage-out' / 'report.html'}"
    assert _columns() == ALL_COLUMNS
    assert stat.S_IMODE((workspace / ".lineage" / "state").stat().st_mode) == 0o700
    with dg.DagsterInstance.get() as instance:
        assert not instance.telemetry_enabled
        assert instance.get_materialized_partitions(dg.AssetKey("extracted_facts")) == {"shop", "marts"}
        runs = instance.get_runs()
    assert [(run.job_name, run.is_success) for run in runs] == [("publish", True), ("scan", True), ("scan", True)]
    assert json.loads(Path("lineage-out/manifest.json").read_text())["run_id"] == runs[0].run_id


def test_a_rerun_reworks_what_changed_and_a_refresh_all(lineage):
    everything = "hashed 3 of 3 files, parsed 3 of 3, linked 3 of 3 units"
    assert _reworked(lineage("sweep")) == everything
    assert _reworked(lineage("sweep")) == "hashed 0 of 3 files, parsed 0 of 3, linked 0 of 3 units"
    assert _reworked(lineage("sweep", "--refresh")) == everything


def test_other_sources_keep_their_last_facts_until_they_are_removed(lineage, workspace):
    assert "Note: marts has never been swept" in lineage("sweep", "shop").out
    lineage("sweep", "marts")
    write_tree(workspace, {"shop/orders.sql": "CREATE TABLE orders (id int, tax int);", "marts/sales.sql": ""})
    assert _reworked(lineage("sweep", "shop")).startswith("hashed 1 of 2 files, parsed 1 of 2")
    assert _columns() == {"public.ids.id", "public.sales.id", "public.sales.tax"}
    write_tree(workspace, {"lineage.yaml": ONLY_SHOP})
    lineage("sweep")
    assert _columns() == {"public.ids.id"}


def test_facts_of_another_release_are_read_again(lineage, workspace):
    lineage("sweep")
    with SqliteDatabase(workspace / ".lineage" / "state") as database:
        database.execute(results.update().values(code_version="older"))
    assert (lineage("sweep", "shop").code, _columns()) == (0, ALL_COLUMNS)


def test_a_folder_source_gives_the_events_of_analyze(lineage, workspace):
    write_tree(workspace, {"lineage.yaml": "sources: {all: {type: folder, path: .}}\nwith_static_run: true"})
    lineage("sweep")
    lineage("analyze", ".", "--source-name", "all", "--with-static-run", "--output-dir", "direct")
    for name in "openlineage.ndjson", "column_edges.csv", "errors.jsonl", "report.html":
        assert Path("lineage-out", name).read_bytes() == Path("direct", name).read_bytes()


def test_partial_under_strict(lineage, monkeypatch):
    monkeypatch.setenv("LINEAGE_MAX_DURATION_S", "0")
    result = lineage("sweep", "--strict")
    assert (result.code, result.out.splitlines()[-1]) == (3, "PARTIAL: some lineage is missing (3 time_limit).")


@pytest.mark.parametrize(
    ("files", "arguments", "code", "message"),
    [
        ({}, ["shopp"], 64, "has no source 'shopp'; it has shop, marts"),
        ({"lineage.yaml": "sources: {a: {type: folder, path: gone}}"}, [], 64, "gone: cannot scan this folder"),
        ({"marts/.lineage/config.yaml": "\nshema: a"}, ["marts"], 64, "config.yaml:2: `shema`: unknown key"),
        ({"lineage-out": "a file"}, [], 70, "Cannot write to the output folder"),
        ({".lineage": "a file"}, [], 70, "cannot keep state here"),
    ],
)
def test_a_mistake_is_one_line(lineage, workspace, files, arguments, code, message):
    write_tree(workspace, files)
    result = lineage("sweep", *arguments)
    [line] = result.err.splitlines()
    assert (result.code, result.out) == (code, "")
    assert message in line


@pytest.mark.parametrize("command", ["sweep", "ui"])
def test_without_a_workspace(lineage, command):
    Path("lineage.yaml").unlink()
    result = lineage(command)
    assert (result.code, "There is no lineage.yaml" in result.err) == (64, True)


def test_dagster_moves_to_postgresql(lineage, workspace, postgres_url, monkeypatch):
    with closing(psycopg2.connect(postgres_url)) as server:
        server.autocommit = True
        server.cursor().execute("CREATE DATABASE dagster")
    url = postgres_url.replace("postgres@", "postgres:hunter2@").removesuffix("postgres")

    monkeypatch.setenv("LINEAGE_DATABASE_URL", url + "absent")
    refused = lineage("sweep")
    assert (refused.code, "LINEAGE_DATABASE_URL" in refused.err, "hunter2" in refused.err) == (70, True, False)

    monkeypatch.setenv("LINEAGE_DATABASE_URL", url + "dagster")
    assert (lineage("sweep").code, _columns()) == (0, ALL_COLUMNS)
    with closing(psycopg2.connect(url + "dagster")) as database, database.cursor() as cursor:
        cursor.execute("SELECT pipeline_name, status FROM runs ORDER BY id")
        assert cursor.fetchall() == [("scan", "SUCCESS"), ("scan", "SUCCESS"), ("publish", "SUCCESS")]
    assert [path.name for path in workspace.rglob("*.db")] == []
    assert [path.name for path in workspace.rglob("*") if path.is_file() and b"hunter2" in path.read_bytes()] == []

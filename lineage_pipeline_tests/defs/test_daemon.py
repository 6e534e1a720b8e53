"""A real web server and daemon, on SQLite and on PostgreSQL. The tests share them, and each has its own source."""

import os
import socket
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import dagster as dg
import pytest

from lineage_pipeline.core.runtime.timing import Stage
from lineage_pipeline_tests.defs.live import environment, running_ui
from lineage_pipeline_tests.mock_server import serving
from lineage_pipeline_tests.operating import views
from lineage_pipeline_tests.trees import commit_tree, write_tree

pytestmark = pytest.mark.server

SETTINGS = """
vendor: false
parallel: 1
schedule: {cron: "0 0 29 2 *"}
webhook: {url_env: ALERT_URL}
sources:
  remote: {type: git, url: remote, dialect: postgres}
  down: {type: folder, path: down, dialect: postgres}
  capped: {type: folder, path: capped, dialect: postgres, budget: {objects: 1}}
  hangs: {type: git, url: hangs}
  slow: {type: folder, path: slow, dialect: postgres}
"""
# A format whose reader writes its process id to the file that its text names, and waits until that is removed.
GATE = """
import os, time
from pathlib import Path

SUFFIXES, PRECISION = [".gate"], 1.0

def read(text):
    Path(text).write_text(str(os.getpid()))
    while Path(text).exists():
        time.sleep(0.1)
    return []
"""
FILES = {
    "lineage.yaml": SETTINGS,
    "dagster.py": "raise SystemExit('scanned code was imported')",
    "site/gate.py": GATE,
    "site/gate-1.dist-info/METADATA": "Name: gate\nVersion: 1\n",
    "site/gate-1.dist-info/entry_points.txt": "[lineage_pipeline.formats]\ngate = gate\n",
}
# What the button "Materialize all" sends.
MATERIALIZE_ALL = """mutation($assets: [AssetKeyInput!], $sources: [String!]) {
  launchPartitionBackfill(backfillParams: {assetSelection: $assets, partitionNames: $sources}) {
    ... on LaunchBackfillSuccess { backfillId } } }"""
BACKFILL = "query($id: String!) { partitionBackfillOrError(backfillId: $id) { ... on PartitionBackfill { status } } }"
REPORT = """{ assetNodeOrError(assetKey: {path: ["lineage_report"]}) { ... on AssetNode {
  assetMaterializations(limit: 1) { metadataEntries { ... on UrlMetadataEntry { url } } } } } }"""
PARTITIONS = """{ assetNodeOrError(assetKey: {path: ["extracted_facts"]}) { ... on AssetNode {
  assetPartitionStatuses { ... on DefaultPartitionStatuses { failedPartitions materializedPartitions } } } } }"""


@pytest.fixture(
    scope="module",
    params=[pytest.param(name, marks=pytest.mark.xdist_group(f"daemon on {name}")) for name in ("sqlite", "postgres")],
)
def ui(request, tmp_path_factory):
    """The remote `hangs` was silent for the first tick of `on_push`. Each other source has had its first run."""
    folder = write_tree(tmp_path_factory.mktemp("live"), FILES)
    commit_tree(folder / "remote", views(["from_git"]))
    write_tree(folder / "capped", views(["first", "second"]))
    write_tree(folder / "slow", views(["from_slow"]))
    search_path = os.pathsep.join(filter(None, [os.environ.get("PYTHONPATH"), str(folder / "site")]))
    variables = {"PYTHONPATH": search_path, "LINEAGE_FILE_TIMEOUT_S": "3600", "no_proxy": "127.0.0.1"}
    if request.param == "postgres":
        variables["LINEAGE_DATABASE_URL"] = request.getfixturevalue("postgres").new_database()
    commit_tree(folder / "hangs", views(["from_hangs"]))
    subprocess.run(
        [sys.executable, "-P", "-m", "lineage_pipeline", "sweep", "hangs"],
        cwd=folder,
        env=environment(variables),
        check=True,
    )
    with ExitStack() as stack:
        silent = stack.enter_context(socket.create_server(("127.0.0.1", 0)))
        silent_url = f"http://127.0.0.1:{silent.getsockname()[1]}/models.git"
        edit_settings(folder, "url: hangs", f"url: '{silent_url}'")
        webhook = stack.enter_context(serving(lambda request: ""))
        ui = stack.enter_context(running_ui(folder, variables | {"ALERT_URL": webhook.url}))
        ui.alerts = lambda: {
            (request.body["source"], request.body["status"])
            for request in webhook.requests
            if request.body["event"] == "failure"
        }
        ui.database = variables.get("LINEAGE_DATABASE_URL", "")
        ui.silent_tick = ui.until(
            lambda: next((tick for tick in ui.ticks("on_push") if tick["logEvents"]["events"]), None)
        )
        silent.close()
        ui.ended("hangs", origin="remote_error")
        edit_settings(folder, f"url: '{silent_url}'", "url: hangs")
        ui.first = {source: ui.ended(source, origin="new_source") for source in ("remote", "down", "capped", "slow")}
        yield ui
    assert bool(list(folder.rglob("*.db"))) == (request.param == "sqlite")


def edit_settings(folder, old, new):
    """In one step, since a sensor may be reading them."""
    draft = folder / "draft.yaml"
    draft.write_text((folder / "lineage.yaml").read_text().replace(old, new))
    draft.replace(folder / "lineage.yaml")


def is_alive(pid):
    return Path(f"/proc/{pid}").exists()


def test_a_source_that_is_down_is_red_while_the_others_publish(ui):
    statuses = {source: run["status"] for source, run in ui.first.items()}
    assert statuses == {"remote": "SUCCESS", "down": "FAILURE", "capped": "SUCCESS", "slow": "SUCCESS"}
    ui.until(lambda: ui.ask(PARTITIONS)["assetPartitionStatuses"]["failedPartitions"] == ["down"])
    ui.until(lambda: ui.stale_sources() == {"down"})
    assert "public.from_git" in ui.published("column_edges.csv")
    assert ("down", "failed") in ui.alerts()


def test_a_source_that_is_back_is_swept_unasked(ui):
    write_tree(ui.folder / "back", views(["from_down"])).rename(ui.folder / "down")
    ui.ended("down", origin="retry", status="SUCCESS")
    assert (ui.stale_sources(), "public.from_down" in ui.published("column_edges.csv")) == (set(), True)
    ui.until(lambda: ui.ask(PARTITIONS)["assetPartitionStatuses"]["failedPartitions"] == [])


@pytest.mark.parametrize(("job", "cause"), [("scan_and_publish", "terminate"), ("scan", "maximum run time")])
def test_a_run_that_is_stopped_during_extraction_stays_stopped(ui, lineage, monkeypatch, job, cause):
    gate, earlier = ui.folder / f"{job}.pid", len(ui.runs("slow"))
    write_tree(ui.folder / "slow", {"wait.gate": str(gate), **views(["never"])})
    run_id = ui.launch(job, "slow")
    reader = ui.until(lambda: gate.exists() and gate.read_text())
    monkeypatch.chdir(ui.folder)
    monkeypatch.setenv("LINEAGE_DATABASE_URL", ui.database)
    monkeypatch.setenv("DAGSTER_HOME", str(ui.folder / ".lineage/state/dagster"))
    with dg.DagsterInstance.get() as instance:
        if cause == "terminate":
            ui.terminate(run_id)
        else:  # Only now, so that a slow start does not use it up.
            instance.add_run_tags(run_id, {"dagster/max_runtime": "1"})
        run = ui.ended("slow", id=run_id)
        ui.until(lambda: not is_alive(reader) and '"cancelled"' in lineage("status", "slow", "--json").out)
        ui.await_a_tick()
        started = instance.all_logs(run_id, dg.DagsterEventType.STEP_START)
    (ui.folder / "slow/wait.gate").unlink()
    assert run["status"] in ({"CANCELED"} if cause == "terminate" else {"FAILURE", "CANCELED"})
    assert (started[-1].step_key, len(ui.runs("slow"))) == ("extracted_facts", earlier + 1)
    assert "public.never" not in ui.published("column_edges.csv")
    if cause == "maximum run time":
        ui.until(lambda: ("slow", "run_failed") in ui.alerts())


def test_a_halted_sweep_goes_on_when_its_budget_is_raised(ui):
    assert (ui.first["capped"]["tags"]["lineage/sweep"], len(ui.runs("capped"))) == ("halted", 1)
    edit_settings(ui.folder, "objects: 1", "objects: 9")
    ui.ended("capped", origin="budget_raised", sweep="complete", status="SUCCESS")
    assert "public.second" in ui.published("column_edges.csv")


def test_a_preview_of_the_schedule_starts_nothing(ui):
    preview = ui.preview_schedule("nightly")
    assert preview["error"] is None
    assert {"remote", "slow"} <= {request["runKey"] for request in preview["runRequests"]}
    ui.await_a_tick()
    assert [run for run in ui.runs() if run["tags"].get("lineage/origin") == "schedule"] == []


def test_materialize_all_ends_with_a_link_to_the_whole_report(ui):
    write_tree(ui.folder / "slow", views(["by_backfill"]))
    assets = [{"path": [stage]} for stage in Stage]
    backfill = ui.ask(MATERIALIZE_ALL, assets=assets, sources=["remote", "slow"])["backfillId"]
    ui.until(lambda: ui.ask(BACKFILL, id=backfill) != {"status": "REQUESTED"})
    assert ui.ask(BACKFILL, id=backfill) == {"status": "COMPLETED_SUCCESS"}
    [shown] = ui.ask(REPORT)["assetMaterializations"]
    [link] = filter(None, (entry.get("url") for entry in shown["metadataEntries"]))
    assert "public.by_backfill" in ui.web.get(link).text


def test_discovered_tables_appear_with_no_reload_by_hand(ui):
    edit_settings(ui.folder, "vendor: false", "vendor: false\nexternal_assets: true")
    table = {
        "groupName": "discovered/public",
        "assetKey": {"path": ["discovered", "postgres_default", "public", "first"]},
    }
    ui.until(lambda: table in ui.ask("{ assetNodes { groupName assetKey { path } } }"))


def test_a_remote_that_hangs_is_named_and_fails_no_tick(ui):
    complaint = "hangs cannot be asked: git ls-remote: no answer within 10 seconds"
    assert any(complaint in event["message"] for event in ui.silent_tick["logEvents"]["events"])
    assert (ui.silent_tick["status"], ui.ended("hangs", origin="remote_error")["status"]) == ("SUCCESS", "FAILURE")

"""The schedule and the sensors: what they ask for, what they say when they do not, and that they change nothing."""

import json
import os
import socket
import sqlite3
from contextlib import closing
from pathlib import Path

import dagster as dg
import pytest
from dagster._core.storage.compute_log_manager import ComputeIOType

from lineage_pipeline.core.state.holders import Holder
from lineage_pipeline.defs.location import load_workspace
from lineage_pipeline.workspace.opening import open_database
from lineage_pipeline_tests.operating import views
from lineage_pipeline_tests.trees import commit_tree, git, write_tree

pytestmark = pytest.mark.slow
Status = dg.DagsterRunStatus
PUSH = [("scan_and_publish", "models", "push")]


def add_source(workspace, line):
    with (workspace / "lineage.yaml").open("a") as file:
        file.write(f"\n          {line}\n")


@pytest.fixture
def models(dagster, workspace):
    """A Git source that has been swept. Gives what pushes to it."""
    commit_tree(workspace / "models", views("a"))
    add_source(workspace, "models: {type: git, url: models, dialect: postgres}")
    dagster.instance.add_dynamic_partitions("sources", ["models"])
    for source in "shop", "marts", "models":
        dagster.run("scan", source)
    return lambda names: commit_tree(workspace / "models", views(names))


def requested(tick):
    return {request.partition_key for request in tick.run_requests}


def test_a_preview_changes_nothing(dagster, workspace, models):
    def everything():
        with closing(sqlite3.connect(workspace / ".lineage/state/lineage-store.sqlite")) as store:
            rows = list(store.iterdump())
        return rows, dagster.instance.get_runs(), dagster.instance.get_dynamic_partitions("sources")

    models("b")
    add_source(workspace, "more: {type: folder, path: shop}")
    dagster.instance.add_dynamic_partitions("sources", ["gone"])
    before = everything()
    ticks = {name: dagster.preview(name) for name in ("nightly", "on_push", "continuation")}
    assert everything() == before
    assert (requested(ticks["nightly"]), requested(ticks["on_push"])) == ({"shop", "marts", "models"}, {"models"})
    assert requested(ticks["continuation"]) == {"more", None}
    assert [change.partition_keys for change in ticks["continuation"].dynamic_partitions_requests] == [
        ["more"],
        ["gone"],
    ]
    for name, tick in ticks.items():
        keys = [request.run_key for request in tick.run_requests]
        assert all(keys) and keys == [request.run_key for request in dagster.preview(name).run_requests]


def test_each_push_is_scanned_once_also_one_that_goes_back(dagster, workspace, models):
    first = git(workspace / "models", "rev-parse", "HEAD")
    assert dagster.preview("on_push").skip_message == f"models: no push since {first[:8]}"
    second = models("b")
    assert (dagster.tick("on_push"), dagster.tick("on_push")) == (PUSH, [])
    assert json.loads(dagster.cursors["on_push"]) == {"models": second}
    for head in first, second:
        git(workspace / "models", "reset", "--hard", head)
        assert dagster.tick("on_push") == PUSH


def test_a_dead_and_a_hanging_remote_are_named_and_hold_up_no_other(dagster, workspace, models, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    commit_tree(workspace / "dead", views("d"))
    with socket.create_server(("127.0.0.1", 0)) as silent:
        add_source(workspace, "dead: {type: git, url: dead}")
        add_source(workspace, "hangs: {type: git, url: hangs}")
        commit_tree(workspace / "hangs", views("h"))
        dagster.instance.add_dynamic_partitions("sources", ["dead", "hangs"])
        for source in "dead", "hangs":
            dagster.run("scan", source)
        (workspace / "dead").rename(workspace / "away")
        settings, url = workspace / "lineage.yaml", f"http://127.0.0.1:{silent.getsockname()[1]}/models.git"
        settings.write_text(settings.read_text().replace("url: hangs", f"url: '{url}'"))

        models("b")
        tick = dagster.preview("on_push")
        with silent.accept()[0] as connection, connection.makefile("rb") as request:
            connection.settimeout(300)
            assert request.read().startswith(b"GET ")  # It ends only if Git's helper is gone too.
    origins = {request.partition_key: request.tags["lineage/origin"] for request in tick.run_requests}
    assert origins == {"models": "push", "dead": "remote_error", "hangs": "remote_error"}
    log = dagster.instance.compute_log_manager.get_log_data(tick.log_key).stderr.decode()
    assert "hangs cannot be asked: git ls-remote: no answer within 10 seconds" in log
    assert "dead cannot be asked: git ls-remote: " in log


def test_a_dead_remote_gets_one_run_that_shows_it_as_down(dagster, workspace, models):
    (workspace / "models").rename(workspace / "away")
    assert (dagster.tick("on_push"), dagster.last.success) == ([("scan_and_publish", "models", "remote_error")], False)
    assert dagster.preview("on_push").skip_message.startswith("models cannot be asked: git ls-remote: ")
    (workspace / "away").rename(workspace / "models")
    assert dagster.tick("on_push") == []


def test_only_a_push_follows_a_first_scan_that_was_terminated_before_it_fetched(dagster, workspace, monkeypatch):
    add_source(workspace, "models: {type: git, url: models}")
    dagster.instance.add_dynamic_partitions("sources", ["models"])

    def terminate(*_):
        context = dg.OpExecutionContext.get()
        context.instance.report_run_canceling(context.run)
        raise dg.DagsterExecutionInterruptedError

    with monkeypatch.context() as patch:
        patch.setattr("lineage_pipeline.workspace.sweeper.open_source", terminate)
        dagster.run("scan", "models")
    assert dagster.tick("on_push") == []  # The remote is not there yet.
    commit_tree(workspace / "models", views("a"))
    assert dagster.tick("on_push") == []
    commit_tree(workspace / "models", views("b"))
    assert dagster.tick("on_push") == PUSH


def test_requests_merge_while_a_source_has_a_run(dagster, models):
    queued = dagster.add_run("scan", "models", Status.NOT_STARTED)
    models("b"), models("c")
    assert (dagster.tick("on_push"), dagster.preview("on_push").skip_message) == ([], "models: it has a run already")
    assert requested(dagster.preview("nightly")) == {"shop", "marts"}
    dagster.instance.report_run_canceled(queued)
    assert (dagster.tick("on_push"), dagster.tick("on_push")) == (PUSH, [])

    # A run that has started may have missed what the night is to find.
    dagster.add_run("scan", "models", Status.STARTED)
    assert requested(dagster.preview("nightly")) == {"shop", "marts", "models"}


def test_a_push_to_a_sweep_that_keeps_to_its_commit_is_scanned_after_it(dagster, lineage, models):
    models("bc")
    lineage("budget", "set", "models", "--objects", "1")
    assert dagster.tick("on_push") == PUSH
    newest = models("d")
    assert dagster.preview("on_push").skip_message == "models: its budget of objects is spent"
    lineage("budget", "set", "models", "--objects", "null")
    assert dagster.tick("on_push") == PUSH
    assert dagster.tick("continuation") == PUSH
    assert json.loads(lineage("history", "models", "--json").out)[0]["commit"] == newest


def test_a_global_budget_of_zero_stops_the_schedule(dagster, lineage):
    lineage("budget", "set", "--tokens", "0")
    assert dagster.preview("nightly").skip_message == "shop: the global budget is 0; marts: the global budget is 0"


def test_a_source_that_is_removed_loses_its_partition_and_its_lineage(dagster, lineage, workspace):
    for source in "shop", "marts":
        dagster.run("scan", source)
    lineage("source", "remove", "marts")
    assert (dagster.tick("continuation"), dagster.tick("continuation")) == ([("publish", None, None)], [])
    assert dagster.instance.get_dynamic_partitions("sources") == ["shop"]
    assert "public.sales" not in (workspace / "lineage-out/column_edges.csv").read_text()


def test_the_logs_of_old_ticks_are_removed(dagster, workspace):
    def log(tick):
        with dagster.instance.compute_log_manager.open_log_stream(["on_push", tick], ComputeIOType.STDERR) as stream:
            return Path(stream.name)

    os.utime(log("old"), (0, 0))
    recent = log("recent")
    assert {path.stem for path in log("new").parent.iterdir()} == {recent.stem, "new"}


def test_run_monitoring_learns_of_a_run_whose_process_is_gone(dagster, workspace, monkeypatch):
    run, launcher = dagster.add_run("scan", "shop", Status.STARTED), dagster.instance.run_launcher
    assert launcher.check_run_worker_health(run).status.name == "RUNNING"
    monkeypatch.setattr("lineage_pipeline.defs.launcher._SILENCE_S", 0)
    with open_database(load_workspace()) as database, Holder(database):
        assert launcher.check_run_worker_health(run).status.name == "RUNNING"
    assert [launcher.check_run_worker_health(run).status.name for _ in range(2)] == ["RUNNING", "NOT_FOUND"]
    write_tree(workspace, {"lineage.yaml": "sources: ["})
    assert launcher.check_run_worker_health(run).status.name == "RUNNING"

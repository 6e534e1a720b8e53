"""What goes on by itself: new sources, sources that are back, and sweeps whose budget was raised."""

import time
from types import SimpleNamespace

import pytest

from lineage_pipeline.defs.runs import runs_of
from lineage_pipeline.workspace.sweeper import Sweeper

pytestmark = pytest.mark.slow


def scans(started):
    return [(source, origin) for _, source, origin in started if source]


@pytest.fixture
def swept(dagster):
    for source in "shop", "marts":
        dagster.run("scan", source)


@pytest.fixture
def clock(monkeypatch):
    """The sensor's clock stands `seconds` after the moment `since`."""
    clock = SimpleNamespace(since=time.time(), seconds=0)
    clock.time = lambda: clock.since + clock.seconds
    monkeypatch.setattr("lineage_pipeline.defs.automation.time", clock)
    return clock


def after_the_last_run(dagster, clock, seconds):
    """The scans that a tick then starts."""
    [last] = runs_of("shop", dagster.instance, 1)
    clock.since, clock.seconds = last.end_time, seconds
    return scans(dagster.tick("continuation"))


def test_new_sources_are_swept_at_once(dagster, lineage, workspace):
    assert scans(dagster.tick("continuation")) == [("shop", "new_source"), ("marts", "new_source")]
    assert dagster.preview("continuation").skip_message == "No sweep is unfinished."
    (workspace / "more").mkdir()
    lineage("source", "add", "more")
    assert (scans(dagster.tick("continuation")), dagster.tick("continuation")) == ([("more", "new_source")], [])


def test_a_failed_source_is_retried_with_back_off_until_it_is_back(dagster, swept, workspace, clock):
    retry = [("shop", "retry")]
    (workspace / "shop").rename(workspace / "away")
    dagster.run("scan", "shop")
    assert after_the_last_run(dagster, clock, 29) == []
    assert dagster.preview("continuation").skip_message.startswith("shop: it is tried again at ")
    assert [after_the_last_run(dagster, clock, seconds) for seconds in (31, 59, 61)] == [retry, [], retry]
    (workspace / "away").rename(workspace / "shop")
    (workspace / "lineage.yaml").touch()
    assert (after_the_last_run(dagster, clock, 119), dagster.last.failed_checks) == (retry, set())
    assert "source_stale" not in (workspace / "lineage-out/errors.jsonl").read_text()
    assert after_the_last_run(dagster, clock, 9999) == []


def test_files_that_come_back_end_the_wait_for_confirmation(dagster, swept, workspace, clock):
    (workspace / "shop").rename(workspace / "away")
    (workspace / "shop").mkdir()
    assert dagster.run("scan", "shop").tags["lineage/sweep"] == "awaiting_confirmation"
    (workspace / "away").replace(workspace / "shop")
    assert [after_the_last_run(dagster, clock, seconds) for seconds in (29, 31)] == [[], [("shop", "retry")]]
    assert dagster.last.tags["lineage/sweep"] == "complete"


def test_a_run_that_crashes_is_not_started_again_at_once(dagster, swept, monkeypatch, clock):
    with monkeypatch.context() as patch:
        patch.setattr(Sweeper, "gather", lambda *_: 1 / 0)
        dagster.run("scan", "shop")
    assert [after_the_last_run(dagster, clock, seconds) for seconds in (29, 31)] == [[], [("shop", "continuation")]]


def test_raising_a_budget_resumes_the_sweep(dagster, lineage):
    lineage("budget", "set", "shop", "--objects", "1")
    dagster.tick("continuation")
    assert dagster.preview("continuation").skip_message == "shop: its budget of objects is spent"
    lineage("budget", "set", "shop", "--objects", "2")
    assert scans(dagster.tick("continuation")) == [("shop", "budget_raised")]
    assert (dagster.last.tags["lineage/sweep"], dagster.tick("continuation")) == ("complete", [])


@pytest.mark.parametrize("asset", ["swept_objects", "extracted_facts"])
def test_a_later_asset_alone_asks_the_source_again(dagster, workspace, asset):
    (workspace / "shop").rename(workspace / "away")
    dagster.run("scan", "shop")
    (workspace / "shop").write_text("no folder")
    [message] = dagster.run("scan", "shop", only=[asset]).failures.values()
    assert "Not a directory" in message
    (workspace / "shop").unlink()
    (workspace / "away").rename(workspace / "shop")
    run = dagster.run("scan", "shop", only=[asset])
    assert (run.success, run.shown[asset]["files"]) == (True, 2)

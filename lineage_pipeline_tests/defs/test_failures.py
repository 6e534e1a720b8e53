"""What Dagster shows of a source that is down, halted or waiting for a confirmation."""

import json
from pathlib import Path

import dagster as dg
import pytest

from lineage_pipeline.core.model.errors import SourceError
from lineage_pipeline.defs.partitions import SOURCES
from lineage_pipeline_tests.defs.in_process import values
from lineage_pipeline_tests.operating import views
from lineage_pipeline_tests.trees import write_tree

pytestmark = pytest.mark.slow
PUBLISH = [("publish", None, None)]


def gaps():
    return {json.loads(line)["code"] for line in Path("lineage-out/errors.jsonl").read_text().splitlines()}


def test_a_source_that_is_down_fails_its_run_its_partition_and_its_own_check(dagster, workspace):
    (workspace / "shop").rename(workspace / "away")
    failed, passed = dagster.run("scan_and_publish", "shop"), dagster.run("scan_and_publish", "marts")
    assert (failed.success, failed.shown, failed.tags["lineage/sweep"]) == (False, {}, "failed")
    assert "shop cannot be read: " in failed.failures["source_inventory"]
    assert "cannot scan this folder" in failed.checks["not_stale"].description
    assert (passed.success, gaps()) == (True, {"source_stale", "star_unresolved", "language_unsupported"})

    facts = dg.AssetKey("extracted_facts")
    statuses = dagster.instance.get_status_by_partition(facts, ["shop", "marts"], SOURCES)
    assert {source: status.name for source, status in statuses.items()} == {"shop": "FAILED", "marts": "MATERIALIZED"}
    stored = dagster.instance.event_log_storage.get_asset_check_execution_history(
        dg.AssetCheckKey(facts, "not_stale"), 9
    )
    assert {check.partition: check.status.name for check in stored} == {"shop": "FAILED", "marts": "SUCCEEDED"}


@pytest.mark.parametrize(("stage", "step"), [("drain", "swept_objects.collect"), ("extract_facts", "extracted_facts")])
def test_a_source_that_goes_down_later_fails_that_step_and_shows_no_secret(dagster, lineage, monkeypatch, stage, step):
    def refuse(*_):
        raise SourceError("postgresql://bot:hunter2@db/shop refused")

    monkeypatch.setattr(f"lineage_pipeline.workspace.sweeper.{stage}", refuse)
    run = dagster.run("scan_and_publish", "shop")
    assert (list(run.failures), run.failed_checks) == ([step], {"not_stale"})
    assert "hunter2" not in str(dagster.instance.all_logs(run.result.run_id))
    assert [outcome["status"] for outcome in json.loads(lineage("history", "--json").out)] == ["failed"]


def test_what_a_failure_kept_from_being_published_is_published_once(dagster, workspace, monkeypatch):
    monkeypatch.setattr("lineage_pipeline.defs.automation._RETRY_AFTER_S", [3600])
    for source in "shop", "marts":
        dagster.run("scan_and_publish", source)
    (workspace / "shop").rename(workspace / "away")
    dagster.run("scan_and_publish", "shop")
    assert (dagster.tick("continuation"), dagster.tick("continuation")) == (PUBLISH, [])
    assert "source_stale" in gaps()

    # As in a backfill, which does not get as far as publishing.
    write_tree(workspace / "marts", views(["fresh"]))
    for source in "shop", "marts":
        dagster.run("scan", source)
    assert dagster.tick("continuation") == PUBLISH
    assert "public.fresh" in Path("lineage-out/column_edges.csv").read_text()


def test_a_halt_shows_the_budget_the_spend_and_how_to_go_on(dagster, lineage):
    lineage("budget", "set", "shop", "--objects", "1")
    run = dagster.run("scan_and_publish", "shop")
    check = run.checks["not_halted"]
    shown = values(check.metadata)
    assert (run.success, run.failed_checks, run.tags["lineage/sweep"]) == (True, {"not_halted"}, "halted")
    assert check.description == f"shop: its budget of objects is spent, with 1 objects waiting\n\n{shown['next_step']}"
    assert [shown[key] for key in ("budget_exhausted", "objects_spent", "objects_budget")] == ["objects", 1, 1]
    assert "`lineage budget set shop --objects N`" in shown["next_step"]


def test_a_mass_deletion_names_the_job_that_confirms_it(dagster, workspace):
    dagster.run("scan", "shop")
    for file in (workspace / "shop").iterdir():
        file.unlink()
    waiting = dagster.run("scan", "shop")
    assert (waiting.failed_checks, waiting.tags["lineage/sweep"]) == ({"not_stale"}, "awaiting_confirmation")
    assert "`confirm_deletion`" in values(waiting.checks["not_stale"].metadata)["next_step"]
    confirmed = dagster.run("confirm_deletion", "shop")
    assert (confirmed.success, values(confirmed.checks["not_stale"].metadata)["objects_retired"]) == (True, 2)

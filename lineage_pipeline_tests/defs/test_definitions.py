import subprocess
import sys
from datetime import timedelta
from pathlib import Path
from types import SimpleNamespace

import dagster as dg
import pytest
import yaml
from dagster._daemon import controller

from lineage_pipeline.core.model.errors import LineageError
from lineage_pipeline.core.runtime.timing import Stage
from lineage_pipeline.defs.location import load_workspace
from lineage_pipeline.defs.partitions import SOURCES
from lineage_pipeline.defs.wiring import build_definitions
from lineage_pipeline_tests.trees import write_tree

CHECKOUT = Path(__file__).parents[2]


def test_seven_assets_of_which_three_are_by_source():
    specs = build_definitions(None).resolve_all_asset_specs()
    by_source = {Stage.INVENTORY, Stage.SWEEP, Stage.EXTRACT}
    assert {spec.key.to_user_string(): spec.partitions_def for spec in specs} == {
        stage: SOURCES if stage in by_source else None for stage in Stage
    }


def test_materialisations_show_counts_gaps_and_the_report(dagster, workspace):
    assert dagster.run("scan_and_publish", "marts").shown["resolved_graph"]["sources_never_swept"] == "shop"
    shown = dagster.run("scan_and_publish", "shop").shown
    assert shown["source_inventory"] == {"files": 2, "to_open": 2, "queued": 2}
    assert shown["extracted_facts"] == {
        "units": 2,
        "files": 2,
        "files_reworked": 2,
        "status": "COMPLETE",
        "gaps": 0,
        "sweep": "complete",
    }
    graph = shown["resolved_graph"]
    assert (graph["sources"], graph["datasets"], graph["column_edges"], graph["gaps"]) == (2, 3, 3, 1)
    assert "| `language_unsupported` | 1 |" in graph["gaps_by_kind"]
    assert Path(shown["lineage_report"]["path"]).samefile(workspace / "lineage-out" / "report.html")


def test_every_asset_has_a_group_kinds_and_a_description():
    specs = build_definitions(None).resolve_all_asset_specs()
    assert {spec.group_name for spec in specs} == {"sources", "graph", "outputs"}
    assert [spec.key for spec in specs if not (spec.kinds and spec.description)] == []


@pytest.mark.parametrize(
    ("cron", "warn_hours", "fail_hours"), [("0 2 * * *", 27, 51), ("0 9-17 * * 1-5", 67, 131), ("0 * * * *", 4, 5)]
)
def test_the_outputs_are_fresh_for_the_schedules_longest_interval(workspace, cron, warn_hours, fail_hours):
    write_tree(workspace, {"lineage.yaml": f"schedule: {{cron: '{cron}'}}"})
    specs = build_definitions(load_workspace()).resolve_all_asset_specs()
    policy = dg.FreshnessPolicy.time_window(timedelta(hours=fail_hours), timedelta(hours=warn_hours))
    policies = {spec.key.to_user_string(): spec.freshness_policy for spec in specs if spec.freshness_policy}
    assert policies == {Stage.EMIT: policy, Stage.REPORT: policy}


def test_no_step_leaves_a_value_on_the_local_disk(dagster):
    result = dagster.run("scan_and_publish", "shop").result
    handled = [event.event_specific_data for event in result.all_events if event.is_handled_output]
    assert {output.manager_key for output in handled} == {"workspace_store"}


def test_steps_log_their_progress(dagster, monkeypatch):
    monkeypatch.setattr("lineage_pipeline.defs.progress._LOG_EVERY_S", 0)
    assert dagster.run("scan", "shop").log == [
        "Listing shop",
        "shop: 2 objects are new or changed.",
        *(f"{verb} shop: {done} of 2" for verb in ("Hashing", "Reading") for done in range(3)),
        "shop: 2 files have facts, and the sweep is complete.",
    ]


def test_the_daemon_waits_a_second_between_the_turns_of_a_backfill(dagster, monkeypatch):
    """This fails if a release of Dagster takes the interval from elsewhere."""
    monkeypatch.setattr(controller, "DEFAULT_DAEMON_INTERVAL_SECONDS", 30)
    waits, daemon = [], controller.create_daemon_of_type("BACKFILL", dagster.instance)
    with daemon:
        turns = daemon.core_loop(SimpleNamespace(instance=dagster.instance), SimpleNamespace(wait=waits.append))
        next(turn for turn in turns if waits)
    assert waits[0] <= 1


def test_refresh_is_run_configuration(dagster):
    refresh = {"resources": {"estate": {"config": {"refresh": True}}}}
    shown = [dagster.run("scan", "shop", config).shown for config in (None, None, refresh)]
    assert [metadata["extracted_facts"]["files_reworked"] for metadata in shown] == [2, 0, 2]


def test_publishing_before_any_scan_says_what_to_do(dagster):
    with pytest.raises(LineageError, match="materialise extracted_facts first"):
        dagster.run("publish", raise_on_error=True)


@pytest.mark.parametrize(
    ("files", "failed"),
    [
        ({}, set()),
        ({"lineage.yaml": "sources: {shop: {type: folder, path: shop, budget: {objects: 1}}}"}, {"not_halted"}),
        ({f"shop/{name}.R": "x" for name in "abc"}, {"few_gaps"}),
    ],
)
@pytest.mark.slow
def test_checks_tell_what_a_green_run_hides(dagster, workspace, files, failed):
    write_tree(workspace, files)
    assert dagster.run("scan_and_publish", "shop").failed_checks == failed


@pytest.mark.parametrize("in_checkout", [False, True])
@pytest.mark.slow
def test_the_code_location_loads_with_an_empty_environment(tmp_path, in_checkout):
    [location] = yaml.safe_load((CHECKOUT / "workspace.yaml").read_text())["load_from"]
    program = (
        f"from {location['python_module']['module_name']} import defs\n"
        "defs.validate_loadable(defs)\n"
        "print(*(trigger.name for trigger in [*defs.schedules, *defs.sensors]))"
    )
    names = subprocess.check_output([sys.executable, "-c", program], cwd=CHECKOUT if in_checkout else tmp_path, env={})
    assert names.decode().split() == (["nightly", "on_push", "continuation"] if in_checkout else [])


def test_the_package_carries_the_checkouts_dagster_yaml():
    assert (CHECKOUT / "lineage_pipeline/defs/dagster.yaml").read_text() == (CHECKOUT / "dagster.yaml").read_text()


@pytest.mark.slow
def test_a_failed_redaction_fails_its_check_and_publishes_nothing(dagster, workspace, monkeypatch):
    monkeypatch.setattr("lineage_pipeline.stages.redact.scrubbing.find_secrets", lambda text: 1 / 0)
    run = dagster.run("scan_and_publish", "shop")
    assert (run.failed_checks, (workspace / "lineage-out").exists()) == ({"no_secret_left"}, False)

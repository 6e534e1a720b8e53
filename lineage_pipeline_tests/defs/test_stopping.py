"""A stopped run stops its work, and nothing starts it again. test_daemon.py presses the real button."""

import json
import signal

import dagster as dg
import pytest

from lineage_pipeline.workspace import sweeper
from lineage_pipeline.workspace.estate import Estate

pytestmark = pytest.mark.slow


@pytest.fixture
def during_extraction(monkeypatch):
    """Calls a function with the run's context, just before the files are parsed."""
    extract_facts = sweeper.extract_facts

    def arrange(act):
        def interrupted(*arguments):
            act(dg.OpExecutionContext.get())
            return extract_facts(*arguments)

        monkeypatch.setattr(sweeper, "extract_facts", interrupted)

    return arrange


def terminate_with_no_signal(context):
    context.instance.report_run_canceling(context.run)


def terminate(context):
    terminate_with_no_signal(context)
    signal.raise_signal(signal.SIGINT)


def status(lineage):
    return json.loads(lineage("status", "shop", "--json").out)["status"]


@pytest.mark.parametrize("stop", [terminate, terminate_with_no_signal])
def test_terminate_is_not_retried_published_or_resumed(dagster, lineage, workspace, during_extraction, stop):
    during_extraction(stop)
    run = dagster.run("scan_and_publish", "shop")
    assert dagster.instance.get_run_by_id(run.result.run_id).status is dg.DagsterRunStatus.CANCELED
    assert (set(run.shown), (workspace / "lineage-out").exists()) == ({"source_inventory", "swept_objects"}, False)
    assert status(lineage) == "cancelled"
    assert "shop" not in [request.partition_key for request in dagster.preview("continuation").run_requests]


def test_a_sweep_from_the_command_line_can_be_terminated_too(lineage, workspace, during_extraction):
    during_extraction(terminate_with_no_signal)
    result = lineage("sweep")
    assert (result.code, "was terminated in Dagster" in result.err, status(lineage)) == (70, True, "cancelled")
    assert not (workspace / "lineage-out").exists()


def test_an_unfinished_sweep_goes_on_unless_its_last_run_was_terminated(dagster):
    dagster.run("scan", "marts")
    dagster.run("scan", "shop", only=["source_inventory"])
    assert [request.partition_key for request in dagster.preview("continuation").run_requests] == ["shop"]
    dagster.instance.report_run_canceled(dagster.add_run("scan", "shop", dg.DagsterRunStatus.NOT_STARTED))
    assert dagster.tick("continuation") == []


@pytest.mark.parametrize(("job", "tries"), [("scan_and_publish", 3), ("publish", 1)])
def test_an_unattended_step_is_tried_three_times(dagster, monkeypatch, job, tries):
    calls = []
    monkeypatch.setattr("lineage_pipeline.defs.steps._FIRST_PAUSE_S", 0)
    monkeypatch.setattr(Estate, "resolve", lambda estate: calls.append(estate) or 1 / 0)
    run = dagster.run(job, "shop" if tries > 1 else None)
    assert (list(run.failures), len(calls)) == (["resolved_graph"], tries)

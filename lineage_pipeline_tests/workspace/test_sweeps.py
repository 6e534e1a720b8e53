"""Budgets, time slices, cancelling, scope and retirement, on a folder."""

import shutil

import pytest

from lineage_pipeline.workspace.cycle import Cycle
from lineage_pipeline.workspace.registry import workspace_in
from lineage_pipeline.workspace.sweeps import sweep_control
from lineage_pipeline.workspace.triggers import open_triggers
from lineage_pipeline_tests.operating import views
from lineage_pipeline_tests.trees import let_files_rest, write_tree

NAMES = "abcdefghijkl"
ETL = "sources:\n  etl: {type: folder, path: etl, dialect: postgres}\n"


@pytest.fixture
def etl(operator):
    operator.configure(ETL)
    let_files_rest(folder := write_tree(operator.folder / "etl", views(NAMES)))
    return folder


def fields(outcome, names):
    return tuple(outcome[name] for name in names.split())


def due(operator):
    with open_triggers(workspace_in(operator.folder)) as triggers:
        return triggers.obstacle("etl") or triggers.due("etl")


def test_a_budget_halts_a_sweep_until_it_is_raised(operator, etl):
    operator.run("budget", "set", "etl", "--objects", "5")
    halted = operator.sweep("etl")
    assert fields(halted, "status stop_reason queue_remaining queue_drained") == ("halted", "budget", 7, False)
    assert fields(halted, "budget_exhausted_units reschedule_allowed") == (["objects"], False)
    assert (operator.last.code, "HALTED: etl: its budget of objects is spent" in operator.last.out) == (0, True)
    assert (operator.targets(), operator.gaps()) == (set("abcde"), {("not_swept", f"{name}.sql") for name in "fghijkl"})
    assert (operator.ask("status", "etl")["budget_has_room_now"], operator.ask("queue", "etl")["waiting"]) == (False, 7)
    assert operator.sweep("etl")["spend"]["objects"] == 5

    operator.run("budget", "set", "etl", "--objects", "12")
    assert (operator.ask("status", "etl")["budget_has_room_now"], due(operator)) == (True, "budget_raised")
    done = operator.sweep("etl")
    assert fields(done, "sweep_id status queue_drained") == (halted["sweep_id"], "complete", True)
    assert (done["spend"]["objects"], operator.targets(), operator.gaps()) == (12, set(NAMES), set())

    again = operator.sweep("etl")
    assert (again["sweep_id"] == done["sweep_id"], again["spend"]["objects"]) == (False, 0)


def test_seconds_are_a_budget_too(operator, etl):
    operator.run("budget", "set", "etl", "--seconds", "0")
    assert fields(operator.sweep("etl"), "status budget_exhausted_units queue_remaining") == ("halted", ["seconds"], 12)


def test_only_a_complete_sweep_retires(operator, etl):
    operator.sweep("etl")
    (etl / "a.sql").unlink()
    let_files_rest(write_tree(etl, views("mn") | {"l.sql": ""}))
    operator.run("budget", "set", "etl", "--objects", "0")
    assert (operator.sweep("etl")["objects_retired"], operator.targets()) == (0, set(NAMES))
    operator.run("budget", "set", "etl", "--objects", "null")
    assert (operator.sweep("etl")["objects_retired"], operator.targets()) == (1, set("bcdefghijkmn"))


def test_cycles_follow_each_other_after_a_time_slice(operator, etl):
    operator.configure(f"time_slice_minutes: 0.000001\n{ETL}")
    operator.sweep("etl")
    cycles = operator.ask("history", "etl")[::-1]
    assert [fields(cycle, "stop_reason queue_remaining reschedule_allowed") for cycle in cycles] == [
        ("time_slice", 8, True),
        ("time_slice", 4, True),
        ("drained", 0, False),
    ]
    assert (len({cycle["sweep_id"] for cycle in cycles}), operator.targets()) == (1, set(NAMES))


def test_a_cancelled_sweep_stops_and_the_next_goes_on(operator, etl, monkeypatch):
    def spend_and_cancel(cycle, seconds):
        with sweep_control(workspace_in(operator.folder)) as control:
            assert control.cancel("etl")

    with monkeypatch.context() as patch:
        patch.setattr(Cycle, "spend", spend_and_cancel)
        cancelled = operator.sweep("etl")
    assert fields(cancelled, "status queue_remaining reschedule_allowed") == ("cancelled", 12, False)
    assert (due(operator), operator.run("cancel").out) == (None, "Nothing is running or waiting.\n")
    assert fields(operator.sweep("etl"), "sweep_id status") == (cancelled["sweep_id"], "complete")


def test_a_mass_deletion_waits_but_a_move_does_not(operator, etl):
    operator.sweep("etl")
    shutil.move(etl, etl.with_name("moved"))
    etl.mkdir()
    shutil.move(etl.with_name("moved"), etl)
    assert operator.sweep("etl")["status"] == "complete"
    for name in NAMES[1:]:
        (etl / "moved" / f"{name}.sql").unlink()
    assert operator.sweep("etl")["status"] == "awaiting_confirmation"
    assert (operator.targets(), operator.gaps()) == (set(NAMES), {("source_stale", "etl")})
    assert operator.sweep("etl", "--confirm-deletion")["objects_retired"] == 11
    assert (operator.targets(), operator.gaps()) == ({"a"}, set())


def test_a_failing_source_is_stale_and_the_others_publish(operator, etl):
    operator.configure(ETL + "  other: {type: folder, path: other}")
    write_tree(operator.folder / "other", views("x"))
    operator.run("sweep")
    shutil.rmtree(etl)
    write_tree(operator.folder / "other", views("y"))
    result = operator.run("sweep", "--strict")
    assert (result.code, "FAILED: etl: " in result.out) == (3, True)
    assert (operator.targets(), operator.gaps()) == ({*NAMES, "x", "y"}, {("source_stale", "etl")})
    assert [status["stale"] for status in operator.ask("status")] == [True, False]


def test_out_of_scope_is_neither_read_nor_deleted(operator, etl):
    operator.sweep("etl")
    write_tree(etl, {f"old/{path}": text for path, text in views("xy").items()} | {"a.sql": ""})
    preview = operator.ask("scope", "etl", "--add", "old", "--add", "a.*", "--preview")
    assert fields(preview, "containers_admitted containers objects_admitted objects changed") == (1, 2, 11, 14, False)
    operator.ask("scope", "etl", "--add", "old", "--add", "a.*")
    assert operator.sweep("etl")["scope"] == {"mode": "exclude", "patterns": ["old", "a.*"]}
    assert operator.targets() == set(NAMES)
    [change] = operator.ask("scope", "etl", "--audit")
    assert (change["before"]["patterns"], change["after"]["patterns"], bool(change["who"])) == (
        [],
        ["old", "a.*"],
        True,
    )


def test_a_change_of_scope_is_made_whole_or_not_at_all(operator, etl):
    before = (operator.folder / "lineage.yaml").read_text()
    for wrong in ["--remove", "absent"], ["--add", "{a,b}"], ["--mode", "include", "--add", "nowhere|x"]:
        assert operator.run("scope", "etl", "--add", "fine", *wrong).code == 64
    assert ((operator.folder / "lineage.yaml").read_text(), operator.ask("scope", "etl", "--audit")) == (before, [])
    [warning] = operator.ask("scope", "etl", "--add", "nowhere|*")["warnings"]
    assert warning.endswith("there is no `nowhere` under `connections`, so its pattern excludes nothing")
    assert operator.ask("scope", "etl", "--preview")["objects_admitted"] == 12


def test_the_global_budget_is_shown_and_zero_stops_background_work(operator, etl):
    assert fields(operator.ask("budget"), "cap window_hours remaining exhausted") == (None, 720, None, False)
    operator.run("budget", "set", "--tokens", "0")
    assert (fields(operator.ask("budget"), "cap remaining exhausted"), due(operator)) == (
        (0, 0, True),
        "the global budget is 0",
    )
    assert operator.ask("usage") == {"totals": {"calls": 0, "tokens": 0}, "rows": [], "next_cursor": None}
    assert operator.run("usage", "--cursor", "nonsense").code == 64

"""What a sink does not take is reported and waits, and holds up nothing else."""

import dagster as dg
import pytest

from lineage_pipeline.outputs.delivery.profiles import PROFILES
from lineage_pipeline.outputs.delivery.profiles.static import Static
from lineage_pipeline_tests.mock_server import HANG_UP, Reply, serving
from lineage_pipeline_tests.outputs.delivery.catalogs import deliver
from lineage_pipeline_tests.outputs.delivery.catalogs.datahub import DataHub
from lineage_pipeline_tests.trees import write_tree

JOBS = {f"{name}.sql": "DELETE FROM log" for name in "abcdefgh"}


def job_of(request):
    return request.body.get("job", {}).get("name")


@pytest.mark.parametrize("reply", [*(Reply("", status) for status in (400, 409, 413, 422, 500, 504)), HANG_UP])
def test_an_event_that_fails_holds_up_no_other(estate, reply):
    with serving(lambda request: reply if job_of(request) in ("b.sql", "e.sql") else Reply()) as server:
        delivered = deliver(estate, server, "static", JOBS)
    assert (delivered.sent, delivered.waiting, delivered.refused) == (7, 2, 2)
    assert [refusal.partition(":")[0] for refusal in delivered.refusals] == ["b.sql", "e.sql"]


def test_a_sink_that_answers_nothing_is_left_alone_and_its_next_sweep_starts_with_other_events(estate):
    with serving(lambda request: Reply() if job_of(request) == "new.sql" else HANG_UP) as server:
        assert deliver(estate, server, "static", JOBS).waiting == 9
        first = {job_of(request) for request in server.requests}
        server.requests.clear()
        deliver(estate, server, "static", {})
        second = {job_of(request) for request in server.requests}
        assert (len(first), len(second), first & second) == (3, 3, set())
        deliver(estate, server, "static", {})
        assert deliver(estate, server, "static", {"new.sql": "DELETE FROM log"}).sent == 1


def test_the_command_and_the_asset_name_what_was_refused_in_the_catalogs_words(operator, monkeypatch):
    def answer(request):
        refusal = {"message": f"no such owner; signed in with {request.headers['Authorization']}"}
        return Reply(refusal, 422) if job_of(request) in ("a.sql", "b.sql") else Reply()

    monkeypatch.setenv("CATALOG_TOKEN", "hG4kPz9vQw")
    write_tree(operator.folder / "etl", JOBS)
    with serving(answer) as server:
        operator.configure(
            "sources: {etl: {type: folder, path: etl}}\n"
            f"deliver: {{hub: {{type: http, url: '{server.url}', token_env: CATALOG_TOKEN}}}}"
        )
        shown = " ".join(operator.run("sweep").out.split())
    refusals = [
        f"{job}: /api/v1/lineage answered 422 Unprocessable Entity: no such owner; signed in with Bearer ***"
        for job in ("a.sql", "b.sql")
    ]
    assert f"2 events wait for the next sweep, since hub did not take them: {refusals[0]}" in shown
    assert f"hub did not take {refusals[1]}" in shown
    with dg.DagsterInstance.get() as instance:
        event = instance.get_latest_materialization_event(dg.AssetKey("openlineage_events"))
    metadata = {key: entry.value for key, entry in event.asset_materialization.metadata.items() if "hub_" in key}
    counts = {"hub_sent": 7, "hub_waiting": 2, "hub_refused": 2, "hub_skipped": 0, "hub_withheld": 0}
    assert metadata == counts | {"hub_refusals": refusals}
    assert operator.files_holding("hG4kPz9vQw") == []


def test_events_that_an_earlier_version_of_a_profile_queued_are_replaced_once_the_graph_is_whole(estate, monkeypatch):
    """Release 0.1.0 queued events with schemas for DataHub, which answered 500 to them."""
    datahub, files = DataHub(), {"a.sql": "INSERT INTO b (y) SELECT x FROM a", "gone.sql": "DELETE FROM log"}
    with serving(datahub) as server:
        with monkeypatch.context() as earlier_release:
            earlier_release.setitem(PROFILES, "datahub", Static())
            earlier_release.setattr(Static, "endpoint", "openapi/openlineage/api/v1/lineage")
            assert deliver(estate, server, "datahub", files).waiting == 5
        server.requests.clear()
        (estate.folder / "etl/gone.sql").unlink()
        with monkeypatch.context() as limited:
            limited.setenv("LINEAGE_HARD_FILE_LIMIT_MB", "0.001")
            assert deliver(estate, server, "datahub", {"big.sql": "\n-- padding" * 200}).withheld == 1
        assert deliver(estate, server, "datahub", {}).waiting == 0
    assert [job_of(request) for request in server.requests] == ["a.sql"]

from lineage_pipeline.workspace.alerts import Alerts
from lineage_pipeline.workspace.opening import open_database
from lineage_pipeline.workspace.registry import workspace_in
from lineage_pipeline_tests.mock_server import Reply, serving
from lineage_pipeline_tests.sources.databases.mocks.certificate import server_context


def test_a_webhook_behind_a_private_authority_is_reached_and_its_address_is_never_quoted(tmp_path, monkeypatch, caplog):
    caplog.set_level("INFO")
    statuses = [200, 404, 429]

    def answer(request):
        return Reply({"message": f"No use for {request.path}"}, statuses.pop(), {"Retry-After": 3600})

    (tmp_path / "lineage.yaml").write_text("webhook: {url_env: ALERT_URL, ssl_ca_file: ca.pem}")
    workspace = workspace_in(tmp_path)
    with serving(answer, server_context(tmp_path / "ca.pem")) as server, open_database(workspace) as database:
        monkeypatch.setenv("ALERT_URL", f"{server.url}/hidden")
        alerts = Alerts(workspace, database)
        alerts.run_failed("publish", None, "the disk is full", None)
        assert [alerts.deliver() for _ in range(3)] == ["it asks us to wait", "it answered 404", None]
    assert "hidden" not in caplog.text

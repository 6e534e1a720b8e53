import socket
from http.client import HTTPConnection

import pytest

from lineage_pipeline.defs.location import load_workspace
from lineage_pipeline.defs.report_server import ReportServer, report_address
from lineage_pipeline.defs.wiring import build_definitions
from lineage_pipeline_tests.servers import free_port
from lineage_pipeline_tests.trees import write_tree

PAGE = b"<html>The report</html>"


@pytest.fixture
def fetch(workspace):
    """Asks a server whose settings name a proxy. Gives the status and the body."""
    settings = "report_url: https://lineage.example.com/report.html"
    write_tree(workspace, {"lineage.yaml": settings, ".lineage/state/.gitignore": "", "lineage-out/graph.sqlite": "x"})
    with ReportServer(load_workspace(), 0) as server, server.serving():
        assert server.server_address[0] == "127.0.0.1"

        def fetch(path, method="GET", **headers):
            connection = HTTPConnection(*server.server_address)
            connection.request(method, path, headers=headers)
            with connection.getresponse() as response:
                return response.status, response.read()

        yield fetch


def test_only_the_report_is_served(fetch, workspace):
    status, body = fetch("/report.html")
    assert (status, b"There is no report yet" in body) == (404, True)
    write_tree(workspace, {"lineage-out/report.html": PAGE})
    assert {fetch(path) for path in ("/", "/report.html", "/report.html?at=1")} == {(200, PAGE)}
    others = "/graph.sqlite", "/../lineage.yaml", "/%2e%2e/lineage.yaml", "/report.html/../graph.sqlite", "/.lineage/"
    assert {fetch(path)[0] for path in others} == {404}
    assert (fetch("/", "HEAD"), fetch("/", "POST")[0]) == ((200, b""), 501)


def test_a_link_in_the_reports_place_is_not_followed(fetch, workspace):
    (workspace / "lineage-out/report.html").symlink_to(workspace / "lineage.yaml")
    assert fetch("/")[0] == 404


def test_it_answers_only_under_its_own_names(fetch, workspace):
    write_tree(workspace, {"lineage-out/report.html": PAGE})
    hosts = {"localhost:8000": 200, "Lineage.example.com": 200, "other.example.com": 421, "": 421}
    assert {host: fetch("/", Host=host)[0] for host in hosts} == hosts


@pytest.mark.slow
def test_the_link_follows_the_last_server_unless_the_settings_give_one(dagster, workspace):
    def links():
        specs = {spec.key.path[0]: spec for spec in build_definitions(load_workspace()).resolve_all_asset_specs()}
        shown = dagster.run("scan_and_publish", "shop").shown["lineage_report"]
        return {shown["report"], specs["lineage_report"].metadata["report"].value}

    assert report_address(load_workspace()) == "http://127.0.0.1:3001/report.html"
    with ReportServer(load_workspace(), 0) as server, server.serving():
        assert links() == {f"http://127.0.0.1:{server.server_port}/report.html"}
    settings = workspace / "lineage.yaml"
    settings.write_text(f"{settings.read_text()}\n        report_url: https://example.com/lineage/")
    assert links() == {"https://example.com/lineage/"}


@pytest.mark.slow
@pytest.mark.parametrize("flag", ["--port", "--report-port"])
def test_a_port_in_use_is_named(lineage, workspace, flag):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        result = lineage("ui", "--port", free_port(), flag, listener.getsockname()[1])
    assert (result.code, f"give another {flag}" in result.err) == (64, True)

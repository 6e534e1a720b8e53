"""Serves a workspace's report on loopback, and gives the address by which Dagster links to it."""

import os
import shutil
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlencode, urlsplit

from lineage_pipeline.core.config.workspace import Workspace
from lineage_pipeline.core.model.nodes import NodeId
from lineage_pipeline.stages.report.writing import PAGE

LOOPBACK = "127.0.0.1"
_USUAL_PORT = 3001
_PORT_FILE = "report-port"


def report_address(workspace: Workspace) -> str:
    """That of the settings, or else where `lineage ui` served it last."""
    try:
        port = int((workspace.state_dir / _PORT_FILE).read_text())
    except (OSError, ValueError):
        port = _USUAL_PORT
    return workspace.report_url or f"http://{LOOPBACK}:{port}/{PAGE}"


def place_address(report: str, dataset: NodeId, column: str = "") -> str:
    """That of a dataset's or a column's page, as the report's route.js reads it."""
    choices = {"dataset": dataset.name, "in": dataset.namespace, "column": column}
    return f"{report}#{urlencode({key: value for key, value in choices.items() if value})}"


class ReportServer(ThreadingHTTPServer):
    """It answers with the report's page, and with no other file. The port 0 is any free one."""

    def __init__(self, workspace: Workspace, port: int) -> None:
        super().__init__((LOOPBACK, port), _Handler)
        self.workspace = workspace
        # Under any other name, a foreign web page that points its own at 127.0.0.1 could read the report.
        self.host_names = {LOOPBACK, "localhost", urlsplit(workspace.report_url or "").hostname} - {None}

    @contextmanager
    def serving(self) -> Iterator[None]:
        (self.workspace.state_dir / _PORT_FILE).write_text(str(self.server_port))
        threading.Thread(target=self.serve_forever, daemon=True).start()
        try:
            yield
        finally:
            self.shutdown()


class _Handler(BaseHTTPRequestHandler):
    server: ReportServer
    timeout = 60

    def do_GET(self) -> None:
        if self.headers.get("Host", "").lower().partition(":")[0] not in self.server.host_names:
            self.send_error(HTTPStatus.MISDIRECTED_REQUEST, explain="Set report_url in lineage.yaml to use this name")
        elif self.path.partition("?")[0] not in ("/", f"/{PAGE}"):
            self.send_error(HTTPStatus.NOT_FOUND, explain="Only the report is served here")
        else:
            self._send_report()

    def do_HEAD(self) -> None:
        self.do_GET()

    def log_message(self, format: str, *arguments: object) -> None:
        pass

    def _send_report(self) -> None:
        file = self.server.workspace.output_dir / PAGE
        if file.is_symlink() or not file.is_file():
            self.send_error(HTTPStatus.NOT_FOUND, explain="There is no report yet. Materialise lineage_report first")
            return
        with file.open("rb") as page, suppress(ConnectionError):
            self.send_response(HTTPStatus.OK)
            self.send_header("Content-Type", "text/html; charset=utf-8")
            self.send_header("Content-Length", str(os.fstat(page.fileno()).st_size))
            self.send_header("Cache-Control", "no-store")
            self.end_headers()
            if self.command == "GET":
                shutil.copyfileobj(page, self.wfile)

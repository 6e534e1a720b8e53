import json
import signal
import socket
import subprocess
import sys
import time
from pathlib import Path
from urllib.request import ProxyHandler, Request, build_opener

import pytest

from lineage_pipeline.core.runtime.timing import Stage

# What the button "Materialize all" sends.
MATERIALIZE_ALL = """
mutation($assets: [AssetKeyInput!]) {
  launchPartitionBackfill(backfillParams: {assetSelection: $assets, partitionNames: ["shop", "marts"]}) {
    ... on LaunchBackfillSuccess { backfillId }
  }
}
"""
STATUS = "query($id: String!) { partitionBackfillOrError(backfillId: $id) { ... on PartitionBackfill { status } } }"


def _ask(port, query, **variables):
    body = json.dumps({"query": query, "variables": variables}).encode()
    request = Request(f"http://127.0.0.1:{port}/graphql", body, {"Content-Type": "application/json"})
    try:
        with build_opener(ProxyHandler({})).open(request, timeout=60) as response:
            [answer] = json.load(response)["data"].values()
    except OSError:
        return None
    return answer


def _eventually(question):
    return next(filter(None, (question() or time.sleep(0.5) for _ in range(600))), None)


@pytest.mark.server
def test_materialize_all_ends_with_the_whole_report(workspace):
    (workspace / "dagster.py").write_text("raise SystemExit('scanned code was imported')")
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = listener.getsockname()[1]
    with subprocess.Popen([Path(sys.executable).with_name("lineage"), "ui", "--port", str(port)]) as ui:
        try:
            assert _eventually(lambda: ui.poll() or _ask(port, "{ assetNodes { id } }")) and ui.poll() is None
            backfill = _ask(port, MATERIALIZE_ALL, assets=[{"path": [stage]} for stage in Stage])["backfillId"]
            _eventually(lambda: _ask(port, STATUS, id=backfill) != {"status": "REQUESTED"})
            assert _ask(port, STATUS, id=backfill) == {"status": "COMPLETED_SUCCESS"}
        finally:
            ui.send_signal(signal.SIGTERM)
    counters = json.loads((workspace / "lineage-out" / "manifest.json").read_text())["counters"]
    assert (counters["datasets"], counters["column_edges"]) == (3, 3)
    assert "public.sales" in (workspace / "lineage-out" / "report.html").read_text()


def test_a_port_in_use_is_named(lineage, workspace):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        result = lineage("ui", "--port", listener.getsockname()[1])
    assert (result.code, "give another --port" in result.err) == (64, True)

"""Starts a real `lineage ui`, and does through GraphQL what its buttons do."""

import json
import os
import signal
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx

from lineage_pipeline_tests.servers import free_port

PATIENCE_S = 900
_LOCATION = {"repositoryLocationName": "lineage_pipeline.definitions", "repositoryName": "__repository__"}
_RUNS = """query($tags: [ExecutionTag!]) { runsOrError(filter: {tags: $tags}) {
  ... on Runs { results { id status jobName endTime tags { key value } } } } }"""
_TICKS = """query($sensor: SensorSelector!, $after: Float) { sensorOrError(sensorSelector: $sensor) { ... on Sensor {
  sensorState { ticks(afterTimestamp: $after) { status logEvents { events { message } } } } } } }"""
_LAUNCH = """mutation($run: ExecutionParams!) { launchRun(executionParams: $run) {
  __typename ... on LaunchRunSuccess { run { id } } } }"""
_PREVIEW = """mutation($of: ScheduleSelector!, $at: Float) { scheduleDryRun(selectorData: $of, timestamp: $at) {
  ... on DryRunInstigationTick { evaluationResult { error { message } runRequests { runKey } } } } }"""


class LiveUi:
    def __init__(self, folder, web, process):
        self.folder, self.web, self._process = folder, web, process

    def ask(self, query, **variables):
        body = {"query": query, "variables": variables}
        response = self.web.post("/graphql", json=body).json()
        assert "errors" not in response, response["errors"]
        [answer] = response["data"].values()
        return answer

    def until(self, question):
        """The first answer that is true. It asks seldom, to leave the cores to the runs."""
        deadline = time.monotonic() + PATIENCE_S
        while not (answer := question()):
            assert self._process.poll() is None, "lineage ui has ended"
            assert time.monotonic() < deadline, "it never happened"
            time.sleep(0.5)
        return answer

    def is_up(self):
        with suppress(httpx.TransportError):
            return self.ask("{ assetNodes { id } }")

    def runs(self, source=None):
        """The newest first, with their tags as a dictionary."""
        tags = [{"key": "dagster/partition", "value": source}] if source else None
        runs = self.ask(_RUNS, tags=tags)["results"]
        return [run | {"tags": {tag["key"]: tag["value"] for tag in run["tags"]}} for run in runs]

    def ended(self, source, **wanted):
        """Waits for a run of the source to end that has these fields, or these tags of ours."""

        def fits(run):
            found = run | {key.removeprefix("lineage/"): value for key, value in run["tags"].items()}
            return run["status"] in ("SUCCESS", "FAILURE", "CANCELED") and wanted.items() <= found.items()

        return self.until(lambda: next(filter(fits, self.runs(source)), None))

    def launch(self, job, source):
        tags = [{"key": "dagster/partition", "value": source}]
        run = {"selector": _LOCATION | {"jobName": job}, "executionMetadata": {"tags": tags}}
        return self.ask(_LAUNCH, run=run)["run"]["id"]

    def terminate(self, run_id):
        answer = self.ask("mutation($id: String!) { terminateRun(runId: $id) { __typename } }", id=run_id)
        assert answer == {"__typename": "TerminateRunSuccess"}

    def ticks(self, sensor, after=None):
        """Those that began after that time, and have ended."""
        ticks = self.ask(_TICKS, sensor=_LOCATION | {"sensorName": sensor}, after=after)["sensorState"]["ticks"]
        return [tick for tick in ticks if tick["status"] != "STARTED"]

    def await_a_tick(self):
        now = time.time()
        self.until(lambda: self.ticks("continuation", now))

    def preview_schedule(self, name):
        return self.ask(_PREVIEW, of=_LOCATION | {"scheduleName": name}, at=time.time())["evaluationResult"]

    def published(self, name):
        file = self.folder / "lineage-out" / name
        return file.read_text() if file.exists() else ""

    def stale_sources(self):
        gaps = map(json.loads, self.published("errors.jsonl").splitlines())
        return {gap["source"] for gap in gaps if gap["code"] == "source_stale"}


def environment(variables):
    return {
        name: value for name, value in os.environ.items() if not name.startswith(("LINEAGE_", "DAGSTER_"))
    } | variables


@contextmanager
def running_ui(folder, variables):
    port = free_port()
    command = [Path(sys.executable).with_name("lineage"), "ui", "--port", str(port)]
    options = {"timeout": PATIENCE_S, "trust_env": False, "headers": {"Connection": "close"}}
    with (
        httpx.Client(base_url=f"http://127.0.0.1:{port}", **options) as web,
        subprocess.Popen(command, cwd=folder, env=environment(variables), start_new_session=True) as process,
    ):
        try:
            ui = LiveUi(folder, web, process)
            ui.until(ui.is_up)
            yield ui
            process.send_signal(signal.SIGTERM)
            assert process.wait(PATIENCE_S) == 0
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)

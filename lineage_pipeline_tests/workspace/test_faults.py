"""Kills, a database restart and a full disk. FAULT_KILLS=50 is the whole run; CI makes a few kills."""

import json
import os
import resource
import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from random import Random

import pytest

from lineage_pipeline_tests.operating import views
from lineage_pipeline_tests.servers import eventually, run_sql, running_postgres, running_redis
from lineage_pipeline_tests.trees import let_files_rest, write_tree

PROGRAMS = Path(sys.executable).parent
KILLS = int(os.environ.get("FAULT_KILLS", 3))
FILES, BUDGET = 300, 200
COMPARED = ("openlineage.ndjson", "column_edges.csv", "errors.jsonl", "graph.sqlite", "report.html")


@pytest.fixture
def etl(operator, monkeypatch):
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "1700000000")
    operator.configure("sources:\n  etl: {type: folder, path: etl, dialect: postgres}")
    let_files_rest(folder := write_tree(operator.folder / "etl", views(f"v{number}" for number in range(FILES))))
    return folder


@contextmanager
def started(program, *arguments, **options):
    """It is killed at the end, with all that it started."""
    command = [PROGRAMS / program, *arguments]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, start_new_session=True, **options) as process:
        try:
            yield process
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


def assert_equals_a_clean_scan(operator):
    operator.run("analyze", "etl", "--dialect", "postgres", "--no-vendor", "--output-dir", "clean")
    assert [n for n in COMPARED if Path("lineage-out", n).read_bytes() != Path("clean", n).read_bytes()] == []


def assert_output_is_readable():
    assert json.loads(Path("lineage-out/openlineage.json").read_text())["events"]
    assert json.loads(Path("lineage-out/manifest.json").read_text())["outputs"]
    assert Path("lineage-out/report.html").read_text().rstrip().endswith("</html>")
    with closing(sqlite3.connect("file:lineage-out/graph.sqlite?mode=ro", uri=True)) as graph:
        assert graph.execute("PRAGMA integrity_check").fetchone() == ("ok",)


@contextmanager
def full_disk(folder):
    """Where no small file system can be mounted, no file may grow. Gives the options for a process."""
    saved = {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file()}
    size = f"size={sum(map(len, saved.values())) + 100_000}"
    if subprocess.run(["mount", "-t", "tmpfs", "-o", size, "tmpfs", folder], capture_output=True).returncode:
        yield {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))}
        return
    try:
        write_tree(folder, saved)
        yield {}
    finally:
        subprocess.run(["umount", folder], check=True)


@pytest.mark.parametrize("store", ["sqlite", "postgres"])
@pytest.mark.server
def test_faults_end_equal_to_a_clean_scan(operator, etl, monkeypatch, store):
    dice = Random(store)
    with running_postgres() as server:
        if store == "postgres":
            monkeypatch.setenv("LINEAGE_DATABASE_URL", server.url)
        began = time.monotonic()
        subprocess.run([PROGRAMS / "lineage", "sweep"], check=True, capture_output=True)
        seconds = time.monotonic() - began
        operator.run("budget", "set", "etl", "--objects", str(BUDGET))
        for number in range(KILLS + 1):
            changed = dice.sample(range(FILES), 60)
            write_tree(etl, {f"v{n}.sql": f"CREATE VIEW v{n} AS SELECT c{number} FROM v{n // 2};" for n in changed})
            with started("lineage", "sweep", stderr=subprocess.DEVNULL) as sweep:
                time.sleep(dice.uniform(0.25, 0.9) * seconds)
                if number == KILLS:
                    server.stop()
                    server.start()
                    sweep.wait()
            assert_output_is_readable()
            if operator.ask("status", "etl")["status"] == "halted":
                operator.run("budget", "set", "etl", "--objects", str(BUDGET * (number + 2)))
        staging = write_tree(operator.folder / "lineage-out/.lineage-staging", {"half.json": "{"})  # As a kill may.
        with full_disk(operator.folder / "lineage-out") as options, started("lineage", "sweep", **options) as sweep:
            assert sweep.wait() == 70
            assert_output_is_readable()
        outcomes = operator.ask("history", "--limit", "999")[:-1]
        assert [
            outcome for outcome in outcomes if outcome["spend"]["objects"] > outcome["budget_at_outcome"]["objects"]
        ] == []
        operator.run("budget", "set", "etl", "--objects", "null")
        assert operator.sweep("etl")["status"] == "complete"
    assert not staging.exists()
    assert_equals_a_clean_scan(operator)


def test_two_celery_workers_give_the_bytes_of_one_process_though_one_is_killed(operator, etl, postgres, monkeypatch):
    url = postgres.new_database()
    with running_redis() as broker:
        monkeypatch.setenv("LINEAGE_DATABASE_URL", url)
        monkeypatch.setenv("LINEAGE_BROKER_URL", broker)
        monkeypatch.setenv("LINEAGE_REDELIVERY_S", "20")
        operator.ask("status")

        def worker(name):
            """Its folder has the settings, and none of the state."""
            settings = (operator.folder / "lineage.yaml").read_text().replace("path: etl", f"path: {etl}")
            folder = write_tree(operator.folder / name, {"lineage.yaml": settings})
            arguments = ("--app", "lineage_pipeline.defs.worker", "worker", "--concurrency=1", f"--hostname={name}")
            return started("celery", *arguments, cwd=folder, stderr=subprocess.DEVNULL)

        def leaseholders():
            held = "SELECT pid FROM lineage.holders WHERE id IN (SELECT holder FROM lineage.objects)"
            return [os.getpgid(pid) for (pid,) in run_sql(url, held)]

        with worker("first") as first, worker("second") as second, started("lineage", "sweep") as sweep:
            [victim, *_] = eventually(lambda: sweep.poll() is not None or leaseholders())
            assert victim in (first.pid, second.pid)
            os.killpg(victim, signal.SIGKILL)
            assert sweep.wait(400) == 0
            assert_equals_a_clean_scan(operator)

            etl.rename(etl.with_name("away"))
            failed = operator.run("sweep")
    assert (failed.code, "cannot scan this folder" in failed.err, operator.gaps()) == (
        70,
        True,
        {("source_stale", "etl")},
    )

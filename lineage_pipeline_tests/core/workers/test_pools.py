import os
import re
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from lineage_pipeline.core.model.gaps import GapCode
from lineage_pipeline.core.workers.inline import InlinePool
from lineage_pipeline.core.workers.killable import KillablePool
from lineage_pipeline.core.workers.pool import OUT_OF_TIME, Failure
from lineage_pipeline_tests.core.workers.tasks import leave_cycles, obey


@pytest.fixture(params=["inline", "killable"])
def pool(request):
    if request.param == "inline":
        yield InlinePool()
    else:
        with KillablePool(2) as pool:
            yield pool


def test_every_request_gets_its_result(pool):
    requests = [b"", b"a\nb", b"x" * 1_000_000, b"print", *(b"n%d" % n for n in range(50))]
    assert sorted(pool.run(obey, iter(requests))) == [(index, text.upper()) for index, text in enumerate(requests)]


def test_questions_reach_the_caller_with_their_index(pool):
    results = pool.run(obey, [b"ask a", b"ask b"], lambda index, question: b"%d%s" % (index, question))
    assert dict(results) == {0: b"0a0a", 1: b"1b1b"}


def test_an_exception_names_our_line_and_no_scanned_text(pool):
    results = dict(pool.run(obey, [b"raise hunter2", b"fine"]))
    assert results[0].code is GapCode.WORKER_FAILED
    assert re.fullmatch(r"TypeError at core/state/keys\.py:\d+", results[0].reason)
    assert results[1] == b"FINE"


def test_nothing_starts_after_the_deadline():
    for pool in InlinePool(max_seconds=0), KillablePool(2, max_seconds=0):
        assert dict(pool.run(obey, [b"a", b"b", b"c"])) == dict.fromkeys(range(3), OUT_OF_TIME)


def test_the_deadline_stops_a_running_task():
    with KillablePool(1, max_seconds=0.5) as pool:
        assert dict(pool.run(obey, [b"hang", b"a"])) == {0: OUT_OF_TIME, 1: OUT_OF_TIME}


def test_a_crash_costs_one_request():
    with KillablePool(1) as pool:
        results = dict(pool.run(obey, [b"a", b"crash", b"b"]))
    crash = Failure(GapCode.WORKER_FAILED, f"the worker crashed ({signal.strsignal(signal.SIGKILL)})")
    assert results == {0: b"A", 1: crash, 2: b"B"}


@pytest.mark.slow
def test_a_hang_costs_one_request():
    with KillablePool(1, task_seconds=3) as pool:
        results = dict(pool.run(obey, [b"hang", b"a"]))
    hang = Failure(GapCode.WORKER_FAILED, "the worker was stopped after 3 s (LINEAGE_FILE_TIMEOUT_S)")
    assert results == {0: hang, 1: b"A"}


@pytest.mark.parametrize("fault", [b"crash", b"hang"])
@pytest.mark.slow
def test_requests_that_were_sent_ahead_outlive_their_worker(fault):
    requests = [b"ask q%d" % n if n % 3 else b"n%d" % n for n in range(120)]
    requests[60], requests[62] = fault, b"x" * 1_000_000
    with KillablePool(1, task_seconds=3) as pool:
        results = sorted(pool.run(obey, requests, lambda index, question: b"%d" % index))
    assert results.pop(60)[1].code is GapCode.WORKER_FAILED
    expected = [(n, b"%d%d" % (n, n) if text.startswith(b"ask") else text.upper()) for n, text in enumerate(requests)]
    assert results == expected[:60] + expected[61:]


def test_workers_last_from_run_to_run_and_end_with_the_pool():
    with KillablePool(1) as pool:
        [pid] = {int(result) for _ in range(3) for _, result in pool.run(obey, [b"pid"])}
    assert not _running(pid)


def test_a_run_left_early_does_not_leak_into_the_next():
    with KillablePool(2) as pool:
        next(pool.run(obey, [b"a", b"hang", b"b"]))
        assert dict(pool.run(obey, [b"x", b"y"])) == {0: b"X", 1: b"Y"}


def test_workers_import_nothing_from_the_current_folder(tmp_path, monkeypatch):
    (tmp_path / "planted.py").touch()
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setenv("PYTHONPATH", ".")
    with KillablePool(1) as pool:
        assert dict(pool.run(obey, [b"find planted", b"find json"])) == {0: b"not found", 1: b"found"}


@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGINT])
def test_a_busy_worker_dies_with_its_parent(tmp_path, stop):
    pid_file = tmp_path / "pid"
    program = (
        "from lineage_pipeline.core.workers.killable import KillablePool\n"
        "from lineage_pipeline_tests.core.workers.tasks import leave_cycles, obey\n"
        "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        f"with KillablePool(1) as pool: list(pool.run(obey, [{b'hang ' + bytes(pid_file)!r}]))"
    )
    with subprocess.Popen([sys.executable, "-c", program], cwd=Path(__file__).parents[3]) as parent:
        assert _eventually(lambda: pid_file.exists() and pid_file.read_text())
        parent.send_signal(stop)
    assert _eventually(lambda: not _running(int(pid_file.read_text())))


def _running(pid):
    try:
        os.kill(pid, 0)
        status = Path(f"/proc/{pid}/stat")
        return not status.exists() or ") Z " not in status.read_text()
    except OSError:
        return False


def _eventually(condition):
    return any(condition() or time.sleep(0.05) for _ in range(1200))


def test_a_worker_frees_a_tasks_cycles_before_the_next():
    with KillablePool(1) as pool:
        assert dict(pool.run(leave_cycles, [b"1000"] * 3)) == dict.fromkeys(range(3), b"0")

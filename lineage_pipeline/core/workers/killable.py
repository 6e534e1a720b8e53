"""A pool of processes, so that a crash or a hang costs one request.

It uses `subprocess` because `multiprocessing` cannot start inside the daemonic workers of a task queue.
"""

import math
import time
from collections.abc import Iterable, Iterator, Sequence
from queue import Empty, SimpleQueue
from typing import NamedTuple, Self

from lineage_pipeline.core.model.gaps import GapCode
from lineage_pipeline.core.workers.frames import Kind
from lineage_pipeline.core.workers.pool import OUT_OF_TIME, Answer, Failure, Task
from lineage_pipeline.core.workers.process import Inbox, Worker

_LONGEST_WAIT_S = 60.0


class _Assignment(NamedTuple):
    request_index: int
    due: float


class KillablePool:
    """Starts up to `size` workers as they are needed, and keeps them between runs."""

    def __init__(self, size: int, *, task_seconds: float = math.inf, max_seconds: float = math.inf) -> None:
        self._size = size
        self._task_seconds = task_seconds
        self._max_seconds = max_seconds
        self.restart_clock()
        self._inbox: Inbox = SimpleQueue()
        self._idle: list[Worker] = []
        self._busy: dict[Worker, _Assignment] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._abandon_tasks()
        while self._idle:
            self._idle.pop().kill()

    def prepare(self, modules: Sequence[str]) -> None:
        self._idle.append(worker := self._free_worker())
        worker.send(Kind.IMPORT, " ".join(modules).encode())

    def restart_clock(self) -> None:
        self._deadline = time.monotonic() + self._max_seconds

    def run(
        self, task: Task, requests: Iterable[bytes], answer: Answer | None = None
    ) -> Iterator[tuple[int, bytes | Failure]]:
        heading = f"{task.__module__}:{task.__qualname__}\n".encode()
        waiting = enumerate(requests)
        self._abandon_tasks()  # Those of a run that its caller left early.
        finished = None
        while True:
            # Workers get their next request before the caller gets the last result, so both work at once.
            while len(self._busy) < self._size and (entry := next(waiting, None)):
                index, request = entry
                if time.monotonic() < self._deadline:
                    self._assign(index, heading + request)
                else:
                    yield index, OUT_OF_TIME
            if finished:
                yield finished
            if not self._busy:
                return
            finished = self._await_result(answer)

    def _assign(self, index: int, message: bytes) -> None:
        worker = self._free_worker()
        self._busy[worker] = _Assignment(index, min(time.monotonic() + self._task_seconds, self._deadline))
        worker.send(Kind.REQUEST, message)

    def _free_worker(self) -> Worker:
        while self._idle:
            worker = self._idle.pop()
            if worker.alive:
                return worker
            worker.kill()
        return Worker(self._inbox)

    def _await_result(self, answer: Answer | None) -> tuple[int, bytes | Failure]:
        while True:
            first_due = min(self._busy, key=lambda worker: self._busy[worker].due)
            seconds_left = self._busy[first_due].due - time.monotonic()
            try:
                worker, frame = self._inbox.get(timeout=min(max(seconds_left, 0), _LONGEST_WAIT_S))
            except Empty:
                if seconds_left <= 0:
                    return self._time_out(first_due)
                continue
            if worker not in self._busy:
                continue
            if frame is None:
                return self._busy.pop(worker).request_index, Failure(GapCode.WORKER_FAILED, worker.cause_of_death())
            kind, payload = frame
            if kind is Kind.QUESTION:
                assert answer is not None, "the task asks questions, but nothing answers them"
                worker.send(Kind.ANSWER, answer(self._busy[worker].request_index, payload))
                continue
            self._idle.append(worker)
            result = payload if kind is Kind.RESULT else Failure(GapCode.WORKER_FAILED, payload.decode())
            return self._busy.pop(worker).request_index, result

    def _time_out(self, worker: Worker) -> tuple[int, Failure]:
        index, due = self._busy.pop(worker)
        worker.kill()
        if due >= self._deadline:
            return index, OUT_OF_TIME
        reason = f"the worker was stopped after {self._task_seconds:g} s (LINEAGE_FILE_TIMEOUT_S)"
        return index, Failure(GapCode.WORKER_FAILED, reason)

    def _abandon_tasks(self) -> None:
        while self._busy:
            self._busy.popitem()[0].kill()

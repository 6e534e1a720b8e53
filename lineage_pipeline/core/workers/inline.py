"""A pool that runs its tasks in the calling process, for callers that want no start-up cost."""

import math
import time
from collections.abc import Iterable, Iterator, Sequence

from lineage_pipeline.core.model.gaps import GapCode
from lineage_pipeline.core.workers.collector import collect_after_task
from lineage_pipeline.core.workers.pool import OUT_OF_TIME, Answer, Failure, Task, describe_exception


class InlinePool:
    """Runs tasks one by one in the caller. It cannot stop a task, so it checks the deadline only between them."""

    def __init__(self, max_seconds: float = math.inf) -> None:
        self._max_seconds = max_seconds
        self.restart_clock()

    def prepare(self, modules: Sequence[str]) -> None:
        """The caller would wait for the imports now as it does later."""

    def restart_clock(self) -> None:
        self._deadline = time.monotonic() + self._max_seconds

    def run(
        self, task: Task, requests: Iterable[bytes], answer: Answer | None = None
    ) -> Iterator[tuple[int, bytes | Failure]]:
        for index, request in enumerate(requests):
            yield index, _attempt(task, index, request, answer) if time.monotonic() < self._deadline else OUT_OF_TIME


def _attempt(task: Task, index: int, request: bytes, answer: Answer | None) -> bytes | Failure:
    def ask(question: bytes) -> bytes:
        assert answer is not None, "the task asks questions, but nothing answers them"
        return answer(index, question)

    try:
        return task(request, ask)
    except Exception as error:
        return Failure(GapCode.WORKER_FAILED, describe_exception(error))
    finally:
        collect_after_task()

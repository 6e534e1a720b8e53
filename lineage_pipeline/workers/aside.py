"""Work on data that is too large to send to a worker, done in a copy of this process."""

import os
import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager


@contextmanager
def aside(work: Callable[[], int], *, wanted: bool) -> Iterator[Callable[[], int]]:
    """Yields what waits for the result. Where the copy fails or there can be none, that does the work itself."""
    if not (wanted and hasattr(os, "fork")):
        yield work
        return
    reading, writing = os.pipe()
    if not (child := os.fork()):
        try:
            os.write(writing, b"%d" % work())
        finally:
            os._exit(0)
    os.close(writing)
    try:
        yield lambda: int(answer) if (answer := os.read(reading, 32)) else work()
    finally:
        os.close(reading)
        os.kill(child, signal.SIGKILL)
        os.waitpid(child, 0)

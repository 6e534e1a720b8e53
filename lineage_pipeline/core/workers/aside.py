"""Runs a function in a forked copy of this process, for data that is too large to send to a worker."""

import os
import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

import msgspec

_T = TypeVar("_T")


@contextmanager
def aside(work: Callable[[], _T], result: type[_T], *, wanted: bool) -> Iterator[Callable[[], _T]]:
    """Yields what waits for the result. Where the copy fails or there can be none, that does the work itself."""
    if not (wanted and hasattr(os, "fork")):
        yield work
        return
    reading, writing = os.pipe()
    if not (child := os.fork()):
        try:
            with os.fdopen(writing, "wb") as answer:
                answer.write(msgspec.msgpack.encode(work()))
        finally:
            os._exit(0)
    os.close(writing)
    try:
        with os.fdopen(reading, "rb") as answer:
            yield lambda: msgspec.msgpack.decode(encoded, type=result) if (encoded := answer.read()) else work()
    finally:
        os.kill(child, signal.SIGKILL)
        os.waitpid(child, 0)

"""Tasks for the pools' tests. Workers import them by name."""

import importlib.util
import os
import signal
import time
import weakref
from pathlib import Path

from lineage_pipeline.core.state.keys import digest


def obey(request, ask):
    match request.split(b" ", 1):
        case [b"raise", secret]:
            return digest(secret, None)
        case [b"crash"]:
            os.kill(os.getpid(), signal.SIGKILL)
        case [b"hang"]:
            time.sleep(600)
        case [b"hang", pid_file]:
            Path(pid_file.decode()).write_text(str(os.getpid()))
            time.sleep(600)
        case [b"print"]:
            print("noise", flush=True)
            os.write(1, b"\x04more noise")
        case [b"ask", question]:
            return ask(question) + ask(question)
        case [b"pid"]:
            return str(os.getpid()).encode()
        case [b"find", module]:
            return b"found" if importlib.util.find_spec(module.decode()) else b"not found"
    return request.upper()


_CYCLES = weakref.WeakSet()


class _Cycle:
    def __init__(self):
        self.itself = self
        _CYCLES.add(self)


def leave_cycles(request, ask):
    """Answers with the number of cycles that earlier tasks have left behind."""
    left = len(_CYCLES)
    for _ in range(int(request)):
        _Cycle()
    return b"%d" % left

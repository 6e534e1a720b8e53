"""Tracks which processes are alive, so that the queue can take back the leases of one that died."""

import os
import socket
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import Self
from uuid import uuid4

import sqlalchemy as sa

from lineage_pipeline.core.model.errors import LineageError
from lineage_pipeline.core.state.database import Database
from lineage_pipeline.core.state.tables import holders

_BEAT_S = 3.0
_DEAD_AFTER_S = 15.0


class Holder:
    """Registers this process as alive, as a context manager.

    If it is wrongly taken for dead, the fence on each lease stops it from overwriting another's result.
    """

    def __init__(self, database: Database) -> None:
        self.id = uuid4().hex
        self._database = database
        self._ended = threading.Event()
        self._heart = threading.Thread(target=self._keep_beating, daemon=True)

    def __enter__(self) -> Self:
        self._beat()
        self._heart.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._ended.set()
        self._heart.join()
        with suppress(LineageError):
            self._database.execute(holders.delete().where(holders.c.id == self.id))

    def _keep_beating(self) -> None:
        while not self._ended.wait(_BEAT_S):
            with suppress(LineageError):
                self._beat()

    def _beat(self) -> None:
        row = {"id": self.id, "machine": _machine(), "pid": os.getpid(), "beat_at": time.time()}
        self._database.upsert(holders, [row])


def living_holders(database: Database) -> list[str]:
    """Forgets the others. On this machine a death is seen at once; elsewhere when the heartbeat stops."""
    rows, machine, horizon = database.fetch(sa.select(holders)), _machine(), time.time() - _DEAD_AFTER_S
    dead = [row.id for row in rows if row.beat_at < horizon or (row.machine == machine and not _runs(row.pid))]
    if dead:
        database.execute(holders.delete().where(holders.c.id.in_(dead)))
    return [row.id for row in rows if row.id not in dead]


def _machine() -> str:
    """Containers may share a host name, and not their process numbers."""
    namespace = Path("/proc/self/ns/pid")
    return f"{socket.gethostname()} {namespace.readlink() if namespace.is_symlink() else ''}"


def _runs(pid: int) -> bool:
    try:
        if os.name == "posix":
            os.kill(pid, 0)
    except OSError as error:
        return not isinstance(error, ProcessLookupError)
    return True

"""Keeps the logs of the sensors' and the schedule's ticks, which Dagster stores as it does steps' output."""

import time
from collections.abc import Generator, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

# Dagster has no public names for these.
from dagster._core.storage.compute_log_manager import CapturedLogContext, ComputeIOType
from dagster._core.storage.local_compute_log_manager import LocalComputeLogManager
from dagster._serdes import ConfigurableClassData

from lineage_pipeline.defs.storage import instance_home

_KEPT_S = 7 * 24 * 3600  # As long as Dagster keeps a tick that started no run.


class TickLogs(LocalComputeLogManager):
    """Steps print nothing, and capturing their output would take the terminal from the progress bar."""

    @classmethod
    def config_type(cls) -> dict[str, Any]:
        return {}

    @classmethod
    def from_config_value(cls, inst_data: ConfigurableClassData | None, config_value: Mapping[str, Any]) -> "TickLogs":
        return cls(str(instance_home() / "tick_logs"), inst_data=inst_data)

    @contextmanager
    def capture_logs(self, log_key: Sequence[str]) -> Generator[CapturedLogContext, None, None]:
        yield CapturedLogContext(log_key)

    @contextmanager
    def open_log_stream(self, log_key: Sequence[str], io_type: ComputeIOType) -> Iterator[IO[Any] | None]:
        for log in Path(self.get_captured_local_path(log_key, "err")).parent.glob("*.err"):
            if log.stat().st_mtime < time.time() - _KEPT_S:
                log.unlink(missing_ok=True)
        with super().open_log_stream(log_key, io_type) as stream:
            yield stream

    def is_capture_complete(self, log_key: Sequence[str]) -> bool:
        return True

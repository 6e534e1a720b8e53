"""Keeps the logs of the sensors' and the schedule's ticks, which Dagster stores as it does steps' output."""

from collections.abc import Generator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

# Dagster has no public names for these.
from dagster._core.storage.compute_log_manager import CapturedLogContext
from dagster._core.storage.local_compute_log_manager import LocalComputeLogManager
from dagster._serdes import ConfigurableClassData

from lineage_pipeline.defs.storage import instance_home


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

    def is_capture_complete(self, log_key: Sequence[str]) -> bool:
        return True

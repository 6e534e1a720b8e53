"""Makes Dagster's daemon move a backfill on every second, for Materialize all."""

from collections.abc import Mapping
from typing import Any

import dagster as dg
from dagster._core.instance.ref import InstanceRef

_INTERVAL_S = 1


class PromptBackfills(dg.DagsterInstance):
    """A backfill takes at least three turns, and Dagster has no setting for the 30 seconds between them."""

    @classmethod
    def config_schema(cls) -> dict[str, Any]:
        return {}

    @staticmethod
    def config_defaults(base_dir: str) -> Mapping[str, Any]:
        return InstanceRef.config_defaults(base_dir)

    def get_backfill_settings(self) -> Mapping[str, Any]:
        """The daemon calls this just before it starts the loop that reads the interval."""
        from dagster._daemon import controller

        controller.DEFAULT_DAEMON_INTERVAL_SECONDS = _INTERVAL_S
        return super().get_backfill_settings()

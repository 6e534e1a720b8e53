"""Dagster's default run launcher, with the health check that its run monitoring asks for."""

import time

import dagster as dg

# Dagster has no public names for these.
from dagster._core.launcher import CheckRunHealthResult, WorkerStatus
from dagster._serdes import ConfigurableClassData

from lineage_pipeline.core.model.errors import LineageError
from lineage_pipeline.defs.execution import has_broker

_SILENCE_S = 60


class MonitoredRunLauncher(dg.DefaultRunLauncher):
    """Without the check, a run whose process was killed would stay STARTED, and block its source."""

    def __init__(self, inst_data: ConfigurableClassData | None = None) -> None:
        super().__init__(inst_data)
        self._missed: set[str] = set()

    @property
    def supports_check_run_worker_health(self) -> bool:
        return not has_broker()  # With one, a step may simply be waiting for a worker.

    def check_run_worker_health(self, run: dg.DagsterRun) -> CheckRunHealthResult:
        latest = self._instance.get_records_for_run(run.run_id, limit=1, ascending=False).records
        if any(record.timestamp > time.time() - _SILENCE_S for record in latest) or _anyone_at_work():
            self._missed.discard(run.run_id)
        elif run.run_id in self._missed:
            return CheckRunHealthResult(WorkerStatus.NOT_FOUND, "Its process has ended.")
        else:  # Once proves nothing: a machine that wakes from sleep has had no heartbeat yet.
            self._missed.add(run.run_id)
        return CheckRunHealthResult(WorkerStatus.RUNNING)


def _anyone_at_work() -> bool:
    # Every process of Dagster loads the launcher, and few need the scanner.
    from lineage_pipeline.defs.location import load_workspace
    from lineage_pipeline.workspace.sweeps import sweep_control

    try:
        with sweep_control(load_workspace()) as control:
            return control.anyone_at_work()
    except LineageError:  # Nothing is known, and an error here would also lift the maximum run time.
        return True

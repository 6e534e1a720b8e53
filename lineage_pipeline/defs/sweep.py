"""Materialises a workspace's assets from this process, on its own instance."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any, NamedTuple

import dagster as dg

from lineage_pipeline.core.config.workspace import Workspace
from lineage_pipeline.core.model.errors import LineageError, SettingsError
from lineage_pipeline.core.model.sweeps import Outcome, StopReason, SweepStatus
from lineage_pipeline.core.runtime.progress import Progress
from lineage_pipeline.core.workers.pool import describe_exception
from lineage_pipeline.defs.execution import has_broker
from lineage_pipeline.defs.instance import open_instance
from lineage_pipeline.defs.jobs import publish_job, scan_job
from lineage_pipeline.defs.location import load_workspace
from lineage_pipeline.defs.progress import StepProgress
from lineage_pipeline.defs.runs import PARTITION_TAG, SWEEP_TAG, was_stopped
from lineage_pipeline.defs.steps import RunStopped, SourceFailed
from lineage_pipeline.defs.wiring import build_definitions
from lineage_pipeline.outputs.options import OutputOptions
from lineage_pipeline.stages.driver.project import Scan
from lineage_pipeline.stages.report.writing import Reported
from lineage_pipeline.workspace.estate import Estate, open_estate
from lineage_pipeline.workspace.sweeps import sweep_control

_QUIET: dict[str, Any] = {"loggers": {"console": {"config": {"log_level": "CRITICAL"}}}}


class SweepOutput(NamedTuple):
    scan: Scan
    reported: Reported
    options: OutputOptions
    outcomes: list[Outcome]


def sweep_workspace(
    workspace: Workspace, named: Sequence[str], progress: Progress, *, refresh: bool, confirm_deletion: bool
) -> SweepOutput:
    """One run for each cycle of each source, and one to publish. It raises only if no source could be read."""
    sources = [name for name in named if workspace.source(name)] or list(workspace.sources)
    if not sources:
        raise SettingsError(f"{workspace.file} has no sources yet: add one with `lineage source add PATH_OR_URL`.")
    definitions = build_definitions(workspace)
    scanning = _QUIET | {"ops": {"extracted_facts": {"config": {"confirm_deletion": confirm_deletion}}}}
    with (
        open_instance(workspace) as instance,
        open_estate(workspace, StepProgress(progress), refresh=refresh) as estate,
        sweep_control(workspace) as control,
    ):

        def run(job: str, config: dict[str, Any], source: str | None = None, *, is_first: bool = True) -> None:
            try:
                if source and has_broker():
                    _run_on_workers(instance, source, config, refresh=refresh and is_first)
                else:
                    definitions.resolve_job_def(job).execute_in_process(
                        config, instance, partition_key=source, resources={"estate": estate}
                    )
            except dg.DagsterExecutionInterruptedError:
                raise KeyboardInterrupt from None
            except RunStopped:
                if source:
                    estate.sweeper.cancel(source)
                raise LineageError("The sweep was terminated in Dagster. The next one goes on from there.") from None
            except SourceFailed:
                pass  # Its outcome says why, and the other sources go on.
            except Exception as error:
                _alert(estate, job, source, error)
                raise

        def sweep(source: str) -> Outcome:
            is_first = True
            while is_first or control.history(source, 1)[0].stop_reason is StopReason.TIME_SLICE:
                run(scan_job.name, scanning, source, is_first=is_first)
                is_first = False
            return control.history(source, 1)[0]

        outcomes = [sweep(source) for source in dict.fromkeys([*sources, *estate.outdated_sources()])]
        all_failed = all(outcome.stop_reason is StopReason.ERROR for outcome in outcomes)
        if not all_failed or len(estate.unswept_sources()) < len(workspace.sources):
            run(publish_job.name, _QUIET)
        if all_failed:
            raise estate.sweeper.errors.get(sources[0]) or LineageError(f"{sources[0]}: {outcomes[0].detail}")
        return SweepOutput(estate.last_scan(), estate.last_report(), estate.options, outcomes)


def _alert(estate: Estate, job: str, source: str | None, error: Exception) -> None:
    """No sensor sees these runs. If the store is what has failed, the error itself must still be shown."""
    with suppress(LineageError):
        reason = str(error) if isinstance(error, LineageError) else describe_exception(error)
        estate.alerts.run_failed(job, source, reason, None)
        estate.alerts.deliver()


def scan_definition() -> dg.JobDefinition:
    """What a worker loads to run a step of `lineage sweep`."""
    return build_definitions(load_workspace()).resolve_job_def(scan_job.name)


def _run_on_workers(instance: dg.DagsterInstance, source: str, config: dict[str, Any], *, refresh: bool) -> None:
    config = config | {"resources": {"estate": {"config": {"refresh": refresh}}}}
    job = dg.build_reconstructable_job(__name__, scan_definition.__name__)
    with dg.execute_job(job, instance, run_config=config, tags={PARTITION_TAG: source}) as result:
        has_outcome = instance.get_runs_count(dg.RunsFilter([result.run_id], tags={SWEEP_TAG: [*SweepStatus]}))
        if was_stopped(result.run_id, instance):
            raise RunStopped
        if not (result.success or has_outcome):
            raise LineageError(f"The scan of {source} failed on a worker: see run {result.run_id} in `lineage ui`.")

"""Materialises a workspace's assets in this process, on its own instance."""

from collections.abc import Sequence

import dagster as dg

from lineage_pipeline.config.workspace import Workspace
from lineage_pipeline.defs.instance import open_instance
from lineage_pipeline.defs.wiring import build_definitions, publish_job, scan_job
from lineage_pipeline.outputs.options import OutputOptions
from lineage_pipeline.stages.estate import open_estate
from lineage_pipeline.stages.progress import Progress
from lineage_pipeline.stages.report import Reported
from lineage_pipeline.stages.scan import Scan
from lineage_pipeline.stages.settings import load_settings

_QUIET = {"loggers": {"console": {"config": {"log_level": "CRITICAL"}}}}


def sweep_workspace(
    workspace: Workspace, named: Sequence[str], progress: Progress, *, refresh: bool
) -> tuple[Scan, Reported, OutputOptions]:
    """One run for each source, and one to publish. They share their workers and their time limit."""
    sources = named or list(workspace.sources)
    for source in sources:  # A mistake in any source's settings shows before the work starts.
        load_settings(workspace.source(source))
    definitions = build_definitions(list(workspace.sources))
    with open_instance(workspace) as instance, open_estate(workspace, progress, refresh=refresh) as estate:

        def run(job: str, source: str | None = None) -> None:
            try:
                definitions.resolve_job_def(job).execute_in_process(
                    _QUIET, instance, partition_key=source, resources={"estate": estate}
                )
            except dg.DagsterExecutionInterruptedError:
                raise KeyboardInterrupt from None

        for source in dict.fromkeys([*sources, *estate.outdated_sources()]):
            run(scan_job.name, source)
        run(publish_job.name)
        return estate.last_scan(), estate.last_report(), estate.options

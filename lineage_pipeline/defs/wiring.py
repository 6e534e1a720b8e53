"""Builds the Dagster `Definitions` from the assets, jobs, schedule and sensors."""

import dagster as dg

from lineage_pipeline.core.config.workspace import Workspace
from lineage_pipeline.defs.assets import ESTATE_ASSETS, SOURCE_ASSETS
from lineage_pipeline.defs.automation import continuation, nightly, on_push
from lineage_pipeline.defs.discovered import discovered_assets
from lineage_pipeline.defs.execution import NothingToStore, executor
from lineage_pipeline.defs.jobs import confirm_deletion_job, publish_job, scan_and_publish_job, scan_job
from lineage_pipeline.defs.resources import EstateResource


def build_definitions(workspace: Workspace | None) -> dg.Definitions:
    """Without a workspace there is nothing to schedule."""
    discovered = discovered_assets(workspace.output_dir) if workspace and workspace.external_assets else []
    return dg.Definitions(
        assets=[*SOURCE_ASSETS, *ESTATE_ASSETS, *discovered],
        jobs=[scan_job, publish_job, scan_and_publish_job, confirm_deletion_job],
        schedules=[nightly(workspace.cron, workspace.timezone)] if workspace else [],
        sensors=[on_push, continuation] if workspace else [],
        resources={"estate": EstateResource(), "io_manager": NothingToStore()},
        executor=executor(),
    )

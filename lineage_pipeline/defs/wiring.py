"""Builds the Dagster `Definitions` from the assets, jobs, schedule and sensors."""

from collections.abc import Sequence

import dagster as dg

from lineage_pipeline.core.config.workspace import Workspace
from lineage_pipeline.defs.alerting import alert_job, on_failure
from lineage_pipeline.defs.assets import GRAPH_ASSETS, OUTPUT_ASSETS, SOURCE_ASSETS, lineage_report
from lineage_pipeline.defs.automation import continuation, nightly, on_push
from lineage_pipeline.defs.discovered import discovered_assets
from lineage_pipeline.defs.execution import executor
from lineage_pipeline.defs.freshness import freshness_policy
from lineage_pipeline.defs.jobs import confirm_deletion_job, publish_job, scan_and_publish_job, scan_job
from lineage_pipeline.defs.report_server import report_address
from lineage_pipeline.defs.resources import STORE, EstateResource, WorkspaceStoreIOManager


def build_definitions(workspace: Workspace | None) -> dg.Definitions:
    """Without a workspace there is nothing to schedule."""
    schedules = [nightly(workspace.cron, workspace.timezone)] if workspace else []
    discovered = discovered_assets(workspace) if workspace else []
    outputs = _as_set_up(OUTPUT_ASSETS, workspace) if workspace else OUTPUT_ASSETS
    jobs = [scan_job, publish_job, scan_and_publish_job, confirm_deletion_job]
    sensors = [on_push, continuation] if workspace else []
    has_webhook = bool(workspace and workspace.webhook)
    return dg.Definitions(
        assets=[*SOURCE_ASSETS, *GRAPH_ASSETS, *outputs, *discovered],
        jobs=[*jobs, alert_job] if has_webhook else jobs,
        schedules=schedules,
        sensors=[*sensors, on_failure] if has_webhook else sensors,
        resources={"estate": EstateResource(), STORE: WorkspaceStoreIOManager()},
        executor=executor(),
    )


def _as_set_up(outputs: Sequence[dg.AssetsDefinition], workspace: Workspace) -> Sequence[dg.AssetsDefinition]:
    policy, link = freshness_policy(workspace.cron), {"report": dg.MetadataValue.url(report_address(workspace))}

    def completed(spec: dg.AssetSpec) -> dg.AssetSpec:
        spec = spec.replace_attributes(freshness_policy=policy)
        return spec.merge_attributes(metadata=link) if spec.key == lineage_report.key else spec

    return dg.map_asset_specs(completed, outputs)

"""Puts the assets, their jobs and their resource together for a list of sources."""

from collections.abc import Sequence

import dagster as dg

from lineage_pipeline.defs.assets import ESTATE_ASSETS, SOURCE_ASSETS
from lineage_pipeline.defs.resources import EstateResource

scan_job = dg.define_asset_job("scan", SOURCE_ASSETS, description="Read one source, and publish nothing.")
publish_job = dg.define_asset_job("publish", ESTATE_ASSETS, description="Publish every source's last facts.")
scan_and_publish_job = dg.define_asset_job(
    "scan_and_publish",
    SOURCE_ASSETS + ESTATE_ASSETS,
    description="Read one source, and publish it with the last facts of the others.",
)


def build_definitions(sources: Sequence[str]) -> dg.Definitions:
    by_source = dg.StaticPartitionsDefinition(sorted(sources))
    partitioned = dg.map_asset_specs(lambda spec: spec.replace_attributes(partitions_def=by_source), SOURCE_ASSETS)
    return dg.Definitions(
        assets=[*partitioned, *ESTATE_ASSETS],
        jobs=[scan_job, publish_job, scan_and_publish_job],
        resources={"estate": EstateResource()},
        # A process for each step would cost seconds, and the stages have workers of their own.
        executor=dg.in_process_executor,
    )

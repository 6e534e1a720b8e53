"""The Dagster jobs that materialise the assets."""

from datetime import timedelta

import dagster as dg

from lineage_pipeline.defs.assets import ESTATE_ASSETS, SOURCE_ASSETS
from lineage_pipeline.defs.runs import UNATTENDED_JOB

MAX_RUN_TIME = timedelta(hours=3)
_LIMITS = {"dagster/max_runtime": f"{MAX_RUN_TIME.total_seconds():.0f}"}

scan_job = dg.define_asset_job(
    "scan", SOURCE_ASSETS, description="Read one source, and publish nothing.", run_tags=_LIMITS
)
publish_job = dg.define_asset_job(
    "publish", ESTATE_ASSETS, description="Publish every source's last facts.", run_tags=_LIMITS
)
scan_and_publish_job = dg.define_asset_job(
    UNATTENDED_JOB,
    SOURCE_ASSETS + ESTATE_ASSETS,
    description="Read one source, and publish it with the last facts of the others.",
    run_tags=_LIMITS,
)
confirm_deletion_job = dg.define_asset_job(
    "confirm_deletion",
    SOURCE_ASSETS + ESTATE_ASSETS,
    config={"ops": {"extracted_facts": {"config": {"confirm_deletion": True}}}},
    description="Read one source, retire all that has vanished from it, however much that is, and publish.",
    run_tags=_LIMITS,
)

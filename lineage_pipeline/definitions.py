"""The code location that Dagster loads."""

from lineage_pipeline.defs.location import optional_workspace
from lineage_pipeline.defs.wiring import build_definitions

defs = build_definitions(optional_workspace())

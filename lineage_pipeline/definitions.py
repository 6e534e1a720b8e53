"""The code location that Dagster loads."""

from lineage_pipeline.defs.location import source_names
from lineage_pipeline.defs.wiring import build_definitions

defs = build_definitions(source_names())

"""The Dagster partitions: one for each source of lineage.yaml."""

import dagster as dg

PARTITIONS_NAME = "sources"
SOURCES = dg.DynamicPartitionsDefinition(name=PARTITIONS_NAME)

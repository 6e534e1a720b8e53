"""From a name as written to the OpenLineage name of a dataset."""

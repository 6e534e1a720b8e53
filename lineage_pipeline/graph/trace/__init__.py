"""`lineage trace`: from a column or a metric contract to the visuals, over the working tree as it is now."""

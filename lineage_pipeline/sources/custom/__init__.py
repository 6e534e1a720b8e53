"""Custom scanners: code that users write to add lineage from a system that has no connector."""

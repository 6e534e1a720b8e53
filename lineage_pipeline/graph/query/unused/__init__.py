"""Answers `lineage unused`: the tables and columns that no consumer needs."""

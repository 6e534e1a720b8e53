"""Answers `lineage gaps`, and keeps the baseline of accepted gaps."""

"""Cited column lineage, read from source."""

"""Tells whether a text is SQL or holds some, without parsing it."""

from lineage_pipeline.compiler.sql.detection import find_statement, looks_like_sql, mentions_sql

__all__ = ["find_statement", "looks_like_sql", "mentions_sql"]

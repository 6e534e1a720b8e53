"""SQL scripts and stored routines. The work is in `sql/`, which other formats use for the SQL that they hold."""

from lineage_pipeline.sql.extraction import extract_sql as extract

__all__ = ["extract"]

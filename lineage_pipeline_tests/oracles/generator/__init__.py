"""Random SQL that PostgreSQL and DuckDB both run. It shares no code with the scanner."""

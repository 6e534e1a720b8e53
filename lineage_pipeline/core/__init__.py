"""What every other layer builds on. Nothing here knows a file format or a SQL dialect."""

"""Live databases as sources. Each engine returns its objects as DDL, which is then read like any SQL file."""

"""Live databases as sources. Each engine gives its objects as DDL, which the SQL front end reads."""

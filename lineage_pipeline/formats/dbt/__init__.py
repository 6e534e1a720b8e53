"""dbt projects, from their source files alone."""

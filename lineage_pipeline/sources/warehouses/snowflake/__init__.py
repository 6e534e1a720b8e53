"""Snowflake, read through its SQL API."""

"""Reads and writes of tables, files and topics, and the SQL that a program sends to a database."""

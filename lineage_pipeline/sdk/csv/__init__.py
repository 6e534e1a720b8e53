"""Finds the header of a CSV file, and never takes a row of data for one."""

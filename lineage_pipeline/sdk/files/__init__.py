"""Finds the other files that code names: by a path, as a job that it starts, or as a template."""

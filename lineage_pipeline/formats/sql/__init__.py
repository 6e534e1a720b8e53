"""SQL in files of its own, and in files that exist to hold it."""

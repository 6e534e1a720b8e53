"""A Git repository as a source, read from a bare mirror of one commit."""

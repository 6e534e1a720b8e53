"""Answers questions about a published graph. Nothing here loads the scanner, so a query starts quickly."""

"""Answers `lineage search`: by words, and also by meaning if an embedding model is configured."""

"""The lines of the registry, by family."""

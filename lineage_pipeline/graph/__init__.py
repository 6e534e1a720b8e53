"""The stored graph, and the questions that it answers."""

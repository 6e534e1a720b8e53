"""The graph as tables and scripts, for loading into other systems."""

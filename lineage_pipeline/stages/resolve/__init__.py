"""The asset `resolved_graph`: the facts of all files and sources, linked into one graph."""

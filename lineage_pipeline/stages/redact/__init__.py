"""The asset `redacted_graph`: the graph without secrets or personal values."""

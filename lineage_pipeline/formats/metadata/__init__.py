"""Files that describe datasets or lineage, and hold no code."""

"""Writers. Each takes a redacted graph and gives the same bytes for the same graph."""

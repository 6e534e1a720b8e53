"""Links each unit against what the other units declare."""

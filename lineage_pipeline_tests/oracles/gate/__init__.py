"""Edits two small estates at random, builds each edit for real, and holds the gate to the result."""

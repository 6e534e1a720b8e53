"""Turns a unit and the schemas around it into column edges. Every format shares it."""

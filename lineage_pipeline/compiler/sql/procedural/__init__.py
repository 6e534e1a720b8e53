"""Routines, blocks, variables and dynamic SQL."""

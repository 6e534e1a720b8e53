"""Rows in a program's memory: the formulas of their columns, and the operations on them."""

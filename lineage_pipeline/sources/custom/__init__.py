"""Scanners that the operator writes."""

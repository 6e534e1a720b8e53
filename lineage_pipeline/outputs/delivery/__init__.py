"""Sends events to catalogs."""

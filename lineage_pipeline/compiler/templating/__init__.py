"""Fills what it can of a template, and leaves holes for the rest."""

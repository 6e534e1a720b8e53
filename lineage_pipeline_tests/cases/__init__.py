"""Acceptance cases: tiny projects with the lineage that their SQL means."""

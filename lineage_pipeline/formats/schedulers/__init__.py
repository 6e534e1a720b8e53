"""Definitions that say when jobs run, and in what order."""

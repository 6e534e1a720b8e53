"""The `lineage` command: arguments in, text out. Each command imports the scanner only when it runs."""

from lineage_pipeline.cli.app import main

__all__ = ["main"]

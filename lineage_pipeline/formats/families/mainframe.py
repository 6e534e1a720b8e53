"""The formats of the mainframe family."""

from lineage_pipeline.formats.format import Format

FORMATS: dict[str, Format] = {}

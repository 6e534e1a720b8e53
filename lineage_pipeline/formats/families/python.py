"""The formats of the python family."""

from lineage_pipeline.formats.format import Format

FORMATS: dict[str, Format] = {}

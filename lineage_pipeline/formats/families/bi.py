"""The formats of the bi family."""

from lineage_pipeline.formats.format import Format

FORMATS: dict[str, Format] = {}

"""The formats of the programs family."""

from lineage_pipeline.formats.format import Format

FORMATS: dict[str, Format] = {}

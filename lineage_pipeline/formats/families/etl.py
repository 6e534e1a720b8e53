"""The formats of the etl family."""

from lineage_pipeline.formats.format import Format

FORMATS: dict[str, Format] = {}

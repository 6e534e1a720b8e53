"""Takes the data out of SQL and its templates, so that they can be stored."""

from lineage_pipeline.compiler.sql.literals.edits import SOME_NUMBER, Edit, edited, readable, replacements
from lineage_pipeline.compiler.sql.literals.templates import Template, tags_without, template_without_data
from lineage_pipeline.compiler.sql.literals.withholding import mark_data
from lineage_pipeline.compiler.sql.shapes import (
    Statement,
    footprint_of,
    key_of,
    name_of,
    shape_of,
    without_quoted_values,
)

__all__ = [
    "SOME_NUMBER",
    "Edit",
    "Statement",
    "Template",
    "edited",
    "footprint_of",
    "key_of",
    "mark_data",
    "name_of",
    "readable",
    "replacements",
    "shape_of",
    "tags_without",
    "template_without_data",
    "without_quoted_values",
]

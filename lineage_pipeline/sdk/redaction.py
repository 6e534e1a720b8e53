"""Finds and masks secrets and personal data."""

from lineage_pipeline.core.redaction import MASK, find_secrets, languages, mask
from lineage_pipeline.core.redaction.languages import PYTHON_STRING, own_words
from lineage_pipeline.core.redaction.names import Naming, classify
from lineage_pipeline.core.redaction.personal import is_personal_value, is_sensitive

__all__ = [
    "MASK",
    "PYTHON_STRING",
    "Naming",
    "classify",
    "find_secrets",
    "is_personal_value",
    "is_sensitive",
    "languages",
    "mask",
    "own_words",
]

"""Finds and masks secrets in text."""

from lineage_pipeline.core.model.redacted_graph import RedactedGraph
from lineage_pipeline.core.redaction.scan import find_secrets, mask
from lineage_pipeline.core.redaction.secret import MASK, Secret, SecretKind

__all__ = ["MASK", "RedactedGraph", "Secret", "SecretKind", "find_secrets", "mask"]

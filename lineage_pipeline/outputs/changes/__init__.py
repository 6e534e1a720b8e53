"""Formats the result of `lineage diff` for a terminal, a pull request, GitHub's log and code scanning."""

from collections.abc import Callable, Iterable

from lineage_pipeline.graph.query.answers import Answer
from lineage_pipeline.outputs.changes.annotations import as_annotations
from lineage_pipeline.outputs.changes.comment import as_markdown
from lineage_pipeline.outputs.changes.sarif import as_sarif
from lineage_pipeline.outputs.changes.text import as_text

FORMS: dict[str, Callable[[Answer], Iterable[str]]] = {
    "text": as_text,
    "markdown": as_markdown,
    "github": as_annotations,
    "sarif": as_sarif,
}

"""The ways to say where a model's table gets its rows, beside a data flow's `Table`, `Query` and `File`."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from lineage_pipeline.core.text.span import Span
from lineage_pipeline.sdk.dataflow.datasets import File, Query, Table
from lineage_pipeline.sdk.semantic.values import FieldValue
from lineage_pipeline.sdk.text import Text


@dataclass(frozen=True)
class ModelRows:
    """Another table of the same model, as a view is to a Looker explore."""

    table: Text


@dataclass(frozen=True)
class JoinedSources:
    """Several sources by their aliases, with the conditions or the key columns that they are joined `on`."""

    place: Span
    sources: Mapping[str, TableSource]
    on: Sequence[FieldValue] = ()


@dataclass(frozen=True)
class ToolSource:
    """Rows that only the tool's own `CodeReader` can work out, as those of Power Query. Subclass it to add details.

    If nothing reads it, it is a gap that names its `kind`.
    """

    place: Span
    kind: str


TableSource = Table | Query | File | ModelRows | JoinedSources | ToolSource


def place_of(source: TableSource) -> Span:
    match source:
        case Table(name=text) | Query(sql=text) | File(path=text) | ModelRows(table=text):
            return text.place
    return source.place

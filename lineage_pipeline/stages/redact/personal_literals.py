"""Withholds the literals that only the whole graph shows to be data.

A reader sees one file. It cannot know that `nickname` is declared personal elsewhere, or that a constant in a CTE ends
up in a column called `password`.
"""

import re
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator
from functools import cache
from typing import NamedTuple, TypeVar

from msgspec.structs import replace

from lineage_pipeline.compiler.sql.literals.other_languages import data_in
from lineage_pipeline.core.model.edges import DIRECT_ROLES, ColumnEdge, Waypoint
from lineage_pipeline.core.model.nodes import Dataset, Evidence, Job, NodeId
from lineage_pipeline.core.redaction import MASK
from lineage_pipeline.core.redaction.personal import is_sensitive
from lineage_pipeline.graph.store.generation import JobRows
from lineage_pipeline.stages.resolve.rows import OpenRows

_LITERAL = re.compile(r"""['"]|\d{3}""")
_WORD = re.compile(r"[@\w$]+")
_Step = TypeVar("_Step", ColumnEdge, Waypoint)


class Literal(NamedTuple):
    """A value that is data, and a file in which it is masked throughout: in expressions, quoted lines and jobs' SQL."""

    source: str
    file: str
    value: str


def personal_literals(owners: Iterable[OpenRows], personal: Container[object]) -> dict[NodeId, tuple[Literal, ...]]:
    """For each owner, those in its own expressions. `personal` holds pairs of a dataset and a column."""
    has_literal = cache(_LITERAL.search)
    literals = {}
    for own in owners:
        found: set[Literal] = set()
        for edge in own.rows.column_edges if own.rows else ():
            if (edge.waypoints or has_literal(edge.expression)) and (values := set(_data(edge, personal))):
                cited = edge.evidence, *(waypoint.evidence for waypoint in edge.waypoints)
                files = {(evidence.source, evidence.file) for evidence in cited}
                if own.rows and own.rows.job:
                    files.add((own.rows.job.source, own.rows.job.file))
                found.update(Literal(*file, value) for file in files for value in values)
        literals[own.id] = tuple(sorted(found))
    return literals


class LiteralMasker:
    def __init__(self, literals: Iterable[Literal]) -> None:
        values = defaultdict(set)
        for source, file, value in literals:
            values[source, file].add(value)
        self._patterns = {file: _any_of(found) for file, found in values.items()}

    def masked(self, own: OpenRows) -> OpenRows:
        """The same object, if it quotes none of the literals."""
        if not self._patterns:
            return own
        dataset, rows = own.dataset and self._dataset(own.dataset), own.rows and self._rows(own.rows)
        masked = replace(own, dataset=dataset, rows=rows, idle_job=own.idle_job and self._job(own.idle_job))
        return own if masked == own else masked

    def _dataset(self, dataset: Dataset) -> Dataset:
        return replace(dataset, declared_at=self._evidence(dataset.declared_at)) if dataset.declared_at else dataset

    def _rows(self, rows: JobRows) -> JobRows:
        return replace(
            rows,
            job=rows.job and self._job(rows.job),
            edges=tuple(replace(edge, evidence=self._evidence(edge.evidence)) for edge in rows.edges),
            column_edges=tuple(map(self._column_edge, rows.column_edges)),
        )

    def _job(self, job: Job) -> Job:
        pattern = self._patterns.get((job.source, job.file))
        return replace(job, sql=pattern.sub(MASK, job.sql)) if pattern and job.sql else job

    def _column_edge(self, edge: ColumnEdge) -> ColumnEdge:
        edge = self._expression(edge)
        return replace(edge, waypoints=tuple(map(self._expression, edge.waypoints))) if edge.waypoints else edge

    def _expression(self, step: _Step) -> _Step:
        if pattern := self._patterns.get((step.evidence.source, step.evidence.file)):
            return replace(step, expression=pattern.sub(MASK, step.expression), evidence=self._evidence(step.evidence))
        return step

    def _evidence(self, evidence: Evidence) -> Evidence:
        pattern = self._patterns.get((evidence.source, evidence.file))
        return replace(evidence, snippet=pattern.sub(MASK, evidence.snippet)) if pattern else evidence


def _data(edge: ColumnEdge, personal: Container[object]) -> Iterator[str]:
    is_source = (edge.src, edge.src_column) in personal
    is_target = edge.role in DIRECT_ROLES and (is_sensitive(edge.dst_column) or (edge.dst, edge.dst_column) in personal)
    if not is_source and not is_target:
        return
    # A routine knows the column by the name of a parameter, which could be any of the expression's words.
    inside = ((point.expression, _WORD.findall(point.expression)) for point in edge.waypoints)
    for expression, aliases in (edge.expression, [edge.src_column]), *inside:
        names, sources = (edge.src_column, edge.dst_column), [name.upper() for name in aliases] if is_source else []
        for step in expression.split(" → "):
            yield from (value for value in data_in(step, names, sources, is_data=is_target) if value.strip("* "))


def _any_of(values: set[str]) -> re.Pattern[str]:
    """A string counts between quotes only, so that a name that reads the same stays."""
    ordered = sorted(values, key=lambda value: (-len(value), value))
    strings = "|".join(r"\s+".join(map(re.escape, value.split())) for value in ordered)
    numbers = "|".join(re.escape(value) for value in ordered if value.replace(".", "").isdigit()) or "(?!)"
    return re.compile(rf"""(?<=['"])(?:{strings})(?=\\?['"]| …)|(?<![\w.])(?:{numbers})(?![\w.])""")

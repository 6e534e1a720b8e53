"""Withholds the literals that only the whole graph shows to be data.

A reader sees one file. It cannot know that `nickname` is declared personal elsewhere, or that a constant in a CTE ends
up in a column called `password`.
"""

import re
from collections import defaultdict
from collections.abc import Container, Iterator

from msgspec.structs import replace

from lineage_pipeline.compiler.sql.literals.other_languages import data_in
from lineage_pipeline.core.model.edges import DIRECT_ROLES, ColumnEdge, Edge
from lineage_pipeline.core.model.graph import Graph
from lineage_pipeline.core.model.nodes import Dataset, Evidence, Job
from lineage_pipeline.core.redaction import MASK
from lineage_pipeline.core.redaction.personal import is_sensitive
from lineage_pipeline.graph.query.personal.spread import facts_by_dataset

_LITERAL = re.compile(r"""['"]|\d{3}""")

File = tuple[str, str]


def without_personal_literals(graph: Graph) -> Graph:
    """A value that is found is masked throughout its file: in expressions, quoted lines and jobs' SQL."""
    personal = {tag.trail.place for tags in facts_by_dataset(graph).values() for tag in tags}
    with_literals = set(filter(_LITERAL.search, {edge.expression for edge in graph.column_edges}))
    files = {job.id: (job.source, job.file) for job in graph.jobs}
    values: defaultdict[File, set[str]] = defaultdict(set)
    for edge in graph.column_edges:
        if edge.expression in with_literals and (found := set(_data(edge, personal))):
            for file in (edge.evidence.source, edge.evidence.file), files.get(edge.job, ("", "")):
                values[file] |= found
    if not values:
        return graph
    masker = _Masker({file: _any_of(found) for file, found in values.items()})
    return replace(
        graph,
        datasets=tuple(map(masker.dataset, graph.datasets)),
        jobs=tuple(map(masker.job, graph.jobs)),
        edges=tuple(map(masker.edge, graph.edges)),
        column_edges=tuple(map(masker.column_edge, graph.column_edges)),
    )


class _Masker:
    def __init__(self, patterns: dict[File, re.Pattern[str]]) -> None:
        self._patterns = patterns

    def dataset(self, dataset: Dataset) -> Dataset:
        return replace(dataset, declared_at=self._evidence(dataset.declared_at)) if dataset.declared_at else dataset

    def job(self, job: Job) -> Job:
        pattern = self._patterns.get((job.source, job.file))
        return replace(job, sql=pattern.sub(MASK, job.sql)) if pattern and job.sql else job

    def edge(self, edge: Edge) -> Edge:
        return replace(edge, evidence=self._evidence(edge.evidence))

    def column_edge(self, edge: ColumnEdge) -> ColumnEdge:
        if pattern := self._patterns.get((edge.evidence.source, edge.evidence.file)):
            return replace(edge, expression=pattern.sub(MASK, edge.expression), evidence=self._evidence(edge.evidence))
        return edge

    def _evidence(self, evidence: Evidence) -> Evidence:
        pattern = self._patterns.get((evidence.source, evidence.file))
        return replace(evidence, snippet=pattern.sub(MASK, evidence.snippet)) if pattern else evidence


def _data(edge: ColumnEdge, personal: Container[object]) -> Iterator[str]:
    is_source = (edge.src, edge.src_column) in personal
    is_target = edge.role in DIRECT_ROLES and (is_sensitive(edge.dst_column) or (edge.dst, edge.dst_column) in personal)
    names, sources = (edge.src_column, edge.dst_column), [edge.src_column.upper()] if is_source else []
    for step in edge.expression.split(" → ") if is_source or is_target else ():
        yield from (value for value in data_in(step, names, sources, is_data=is_target) if value.strip("* "))


def _any_of(values: set[str]) -> re.Pattern[str]:
    """A string counts between quotes only, so that a name that reads the same stays."""
    ordered = sorted(values, key=lambda value: (-len(value), value))
    strings = "|".join(r"\s+".join(map(re.escape, value.split())) for value in ordered)
    numbers = "|".join(re.escape(value) for value in ordered if value.replace(".", "").isdigit()) or "(?!)"
    return re.compile(rf"""(?<=['"])(?:{strings})(?=\\?['"]| …)|(?<![\w.])(?:{numbers})(?![\w.])""")

"""Withholds the literals that only the whole graph shows to be data.

A reader sees one file. It cannot know that `nickname` is declared personal elsewhere, or that a constant in a CTE ends
up in a column called `password`.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import TypeVar

from msgspec.structs import replace

from lineage_pipeline.model.edges import DIRECT_ROLES, ColumnEdge, Edge
from lineage_pipeline.model.graph import Graph
from lineage_pipeline.model.nodes import NodeId
from lineage_pipeline.query.personal.spread import facts_by_dataset
from lineage_pipeline.redaction import MASK
from lineage_pipeline.redaction.personal import is_sensitive
from lineage_pipeline.sql.literals.other_languages import data_in

_E = TypeVar("_E", Edge, ColumnEdge)
_LITERAL = re.compile(r"""['"]|\d{3}""")


def without_personal_literals(graph: Graph) -> Graph:
    """A value that is found is masked throughout its job: in expressions, quoted lines and the job's SQL."""
    personal = {tag.trail.place for tags in facts_by_dataset(graph).values() for tag in tags}
    values: defaultdict[NodeId, set[str]] = defaultdict(set)
    with_literals = set(filter(_LITERAL.search, {edge.expression for edge in graph.column_edges}))
    for edge in (edge for edge in graph.column_edges if edge.expression in with_literals):
        is_target = edge.role in DIRECT_ROLES and (
            is_sensitive(edge.dst_column) or (edge.dst, edge.dst_column) in personal
        )
        is_source = (edge.src, edge.src_column) in personal
        if is_target or is_source:
            values[edge.job].update(_data(edge, is_target=is_target, is_source=is_source))
    patterns = {job: _any_of(found) for job, found in values.items() if found}
    if not patterns:
        return graph

    def masked(text: str, job: NodeId) -> str:
        return patterns[job].sub(MASK, text)

    def cited(edge: _E) -> _E:
        return replace(edge, evidence=replace(edge.evidence, snippet=masked(edge.evidence.snippet, edge.job)))

    return replace(
        graph,
        jobs=tuple(
            replace(job, sql=masked(job.sql, job.id)) if job.sql and job.id in patterns else job for job in graph.jobs
        ),
        edges=tuple(cited(edge) if edge.job in patterns else edge for edge in graph.edges),
        column_edges=tuple(
            replace(cited(edge), expression=masked(edge.expression, edge.job)) if edge.job in patterns else edge
            for edge in graph.column_edges
        ),
    )


def _data(edge: ColumnEdge, *, is_target: bool, is_source: bool) -> Iterator[str]:
    names = (edge.src_column, edge.dst_column)
    for step in edge.expression.split(" → "):
        personal = {edge.src_column.upper()} if is_source else set()
        yield from (value for value in data_in(step, names, personal, is_data=is_target) if value != MASK)


def _any_of(values: set[str]) -> re.Pattern[str]:
    """A string counts between quotes only, so that a name that reads the same stays."""
    ordered = sorted(values, key=lambda value: (-len(value), value))
    strings = "|".join(r"\s+".join(map(re.escape, value.split())) for value in ordered if value.strip()) or "(?!)"
    numbers = "|".join(re.escape(value) for value in ordered if value.replace(".", "").isdigit()) or "(?!)"
    return re.compile(rf"""(?<=['"])(?:{strings})(?=\\?['"]| …)|(?<![\w.])(?:{numbers})(?![\w.])""")

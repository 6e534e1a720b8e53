"""Withholds the data in a graph of release 0.1.0, which kept the values of rows, assignments and arguments.

The code behind it may be gone, so a literal stays only if the SQL that is stored with it shows it to be no data.
"""

import re
from collections import defaultdict
from collections.abc import Collection

from msgspec.structs import replace

from lineage_pipeline.compiler.sql.dialects import dialect_named
from lineage_pipeline.compiler.sql.literals.edits import readable
from lineage_pipeline.compiler.sql.literals.other_languages import expression_without_data
from lineage_pipeline.compiler.sql.literals.templates import template_without_data
from lineage_pipeline.core.model.edges import ColumnEdge
from lineage_pipeline.core.model.graph import Graph
from lineage_pipeline.core.model.nodes import Dataset, DatasetKind, Evidence, Job, NodeId
from lineage_pipeline.core.redaction import MASK
from lineage_pipeline.core.redaction.languages import outline_for, plain
from lineage_pipeline.core.redaction.personal import is_personal_value, is_sensitive
from lineage_pipeline.core.redaction.prose import is_prose, masked_prose
from lineage_pipeline.core.redaction.vocabulary import with_known_words, word_parts
from lineage_pipeline.graph.store.generation import Generation, rows_by_job
from lineage_pipeline.stages.redact.redaction import redact_graph

_LITERAL = re.compile(r"""(?P<quote>['"])(?P<text>(?:\\.|\1\1|(?!\1).)*)\1?|(?<![\w.])\d[\w.]{2,}""", re.DOTALL)
_QUOTED = re.compile(r"(?<!\w)'[^']*'")
_KEYWORDS = "select insert update delete merge into from join on using where and or not set as by values exec sql move"
_LONGEST_SIZE = 5  # The digits of `varchar(65535)`.
_DDL = re.compile(r"\s*create\s", re.IGNORECASE)


def without_old_values(graph: Graph) -> Generation:
    return redact_graph(_Withholding(graph).graph())


class _Withholding:
    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._dialects = {(file.source, file.path): file.dialect for file in graph.files}
        self._first_rows = {
            column.name for dataset in filter(_has_row_for_header, graph.datasets) for column in dataset.schema.columns
        }
        # A star carries a first row into other datasets. Elsewhere, a column that reads like one of its values stays.
        self._with_first_row = {
            dataset.id
            for dataset in graph.datasets
            if any(
                column.name in self._first_rows and is_personal_value(column.name) for column in dataset.schema.columns
            )
        }
        names = {dataset.id.name for dataset in graph.datasets} | {job.id.name for job in graph.jobs}
        names.update(column.name for dataset in graph.datasets for column in dataset.schema.columns)
        names.update(name for edge in graph.column_edges for name in (edge.src_column, edge.dst_column))
        self._vocabulary = set(word_parts(" ".join([_KEYWORDS, *(names - self._first_rows)])))
        self._sql: dict[NodeId, str] = {}
        self._lines: defaultdict[tuple[str, str], dict[str, str]] = defaultdict(dict)
        for rows in rows_by_job(graph).values():
            if rows.job and rows.job.sql:
                expressions = (edge.expression for edge in rows.column_edges if edge.src)
                self._withhold_in_sql(rows.job, rows.job.sql, "\n".join(expressions))

    def _withhold_in_sql(self, job: Job, sql: str, expressions: str) -> None:
        """The text may be cut off, or in another dialect than 0.1.0 took it for, which hides where a literal stands.

        So a literal also goes unless it is in an expression over a column.
        """

        def withheld(literal: re.Match[str]) -> str:
            is_size = not literal["quote"] and len(literal[0]) <= _LONGEST_SIZE
            if is_size or literal[0] in expressions or self._vocabulary.issuperset(word_parts(literal[0])):
                return literal[0]
            return _masked(literal) + "\n" * literal[0].count("\n")

        self._sql[job.id] = _LITERAL.sub(withheld, old_sql(sql, job.dialect))
        lines = self._lines[job.source, job.file]
        for old, new in zip(sql.split("\n"), self._sql[job.id].split("\n"), strict=False):
            if MASK not in lines.get(_tidy(old), ""):  # Of two equal lines, one may be data.
                lines[_tidy(old)] = new.strip()

    def graph(self) -> Graph:
        graph = self._graph
        column_edges = (
            edge
            for edge in graph.column_edges
            if not (self._is_value(edge.src, edge.src_column) or self._is_value(edge.dst, edge.dst_column))
        )
        return replace(
            graph,
            datasets=tuple(map(self._dataset, graph.datasets)),
            jobs=tuple(map(self._job, graph.jobs)),
            edges=tuple(replace(edge, evidence=self._evidence(edge.evidence)) for edge in graph.edges),
            column_edges=tuple(dict.fromkeys(map(self._column_edge, column_edges))),
            gaps=tuple(replace(gap, reason=_QUOTED.sub(f"'{MASK}'", gap.reason)) for gap in graph.gaps),
        )

    def _is_value(self, dataset: NodeId | None, column: str) -> bool:
        return column in self._first_rows and (dataset in self._with_first_row or is_personal_value(column))

    def _dataset(self, dataset: Dataset) -> Dataset:
        schema = dataset.schema
        columns = tuple(column for column in schema.columns if not self._is_value(dataset.id, column.name))
        if columns != schema.columns:
            schema = replace(schema, columns=columns, complete=False)
        return replace(dataset, schema=schema, declared_at=dataset.declared_at and self._evidence(dataset.declared_at))

    def _job(self, job: Job) -> Job:
        return replace(job, sql=self._sql.get(job.id), description=job.description and old_description(job.description))

    def _column_edge(self, edge: ColumnEdge) -> ColumnEdge:
        expression = old_expression(edge.expression, self._sql.get(edge.job, ""), (edge.src_column, edge.dst_column))
        if edge.job not in self._sql:
            expression = expression_without_data(expression)  # For its comments.
            if any(map(is_sensitive, re.findall(r"\w+", expression))):  # An ETL tool's values may have no quotes.
                expression = with_known_words(expression, plain(expression), self._vocabulary)
        return replace(edge, expression=expression, evidence=self._evidence(edge.evidence))

    def _evidence(self, evidence: Evidence) -> Evidence:
        """One line says too little to tell its data, so one without its job's SQL shows only the graph's names."""
        snippet = self._lines[evidence.source, evidence.file].get(_tidy(evidence.snippet))
        if snippet is None and _DDL.match(evidence.snippet):
            snippet = old_sql(evidence.snippet, self._dialects.get((evidence.source, evidence.file)))
        if snippet is None:
            outline = outline_for(evidence.file) or plain
            snippet = with_known_words(evidence.snippet, outline(evidence.snippet), self._vocabulary)
        return replace(evidence, snippet=snippet)


def _has_row_for_header(dataset: Dataset) -> bool:
    """0.1.0 took the first row of any CSV file for its header."""
    names = (column.name for column in dataset.schema.columns)
    return dataset.kind is DatasetKind.FILE and any(map(is_personal_value, names))


def _tidy(line: str) -> str:
    return " ".join(line.split())


def old_sql(text: str, dialect: str | None) -> str:
    return readable(template_without_data(text, dialect_named(dialect)))


def old_description(text: str) -> str | None:
    return masked_prose(text) if is_prose(text) else None


def old_expression(expression: str, sql: str, names: Collection[str]) -> str:
    """`sql` is the job's, without its data."""

    def withheld(literal: re.Match[str]) -> str:
        if literal[0] in sql or literal["text"] in ("", *names):
            return literal[0]
        return _masked(literal)

    return _LITERAL.sub(withheld, expression)


def _masked(literal: re.Match[str]) -> str:
    return f"{literal['quote']}{MASK}{literal['quote']}" if literal["quote"] else MASK

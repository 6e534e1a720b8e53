"""views.json: the graph in the compact form that the page reads.

A table has `fields` and `rows`. Each field names what its cells refer to by position: a string, or a row of
another table. Plain `value` cells stand for themselves, and null stands for nothing.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from lineage_pipeline.core.model.confidence import Basis
from lineage_pipeline.core.model.edges import EdgeKind
from lineage_pipeline.core.model.graph import Graph
from lineage_pipeline.core.model.nodes import Annotations, Column, Evidence, NodeId
from lineage_pipeline.core.model.numbering import Numbering
from lineage_pipeline.core.redaction import RedactedGraph
from lineage_pipeline.graph.query.personal.spread import facts_by_dataset
from lineage_pipeline.outputs.flows import Flow
from lineage_pipeline.outputs.report.levels import KINDS, RESERVED, TITLES, tabs
from lineage_pipeline.outputs.source_links import hosted_root
from lineage_pipeline.outputs.summary import Summary

FORMAT_VERSION = 1

_Table = dict[str, Any]
_ACCESSES = (EdgeKind.READS, EdgeKind.WRITES)
_ANNOTATION_FIELDS = {"owners": "strings", "tags": "strings", "meta": "strings"}


def build_views(
    redacted: RedactedGraph, summary: Summary, flows: Sequence[Flow], levels: Iterable[str]
) -> dict[str, Any]:
    builder = _TableBuilder(redacted.graph)
    tables = builder.tables(flows)
    views = [_view(level, redacted.graph) for level in tabs(levels)]
    return {
        "format_version": FORMAT_VERSION,
        "summary": summary,
        "views": views,
        "tables": tables,
        "strings": list(builder.strings),
    }


def _view(level: str, graph: Graph) -> dict[str, Any]:
    members = [n for n, dataset in enumerate(graph.datasets) if dataset.kind in KINDS[level]]
    return {
        "id": level,
        "title": TITLES[level],
        "hidden": level == RESERVED,
        "kinds": KINDS[level],
        "datasets": members,
    }


class _EvidenceRows(dict[Evidence, int]):
    """A row is made at first use, so that a snippet stands beside the expression that it repeats, and compresses."""

    def __init__(self, graph: Graph, strings: Numbering[str]) -> None:
        self.rows: list[tuple[int | None, ...]] = []
        self._sources = {source.name: n for n, source in enumerate(graph.sources)}
        self._strings = strings

    def __missing__(self, cited: Evidence) -> int:
        strings = self._strings
        self.rows.append((self._sources.get(cited.source), strings[cited.file], cited.line, strings[cited.snippet]))
        number = self[cited] = len(self)
        return number


class _TableBuilder:
    def __init__(self, graph: Graph) -> None:
        self.strings = Numbering[str]()
        self._graph = graph
        self._datasets: dict[NodeId | None, int] = {dataset.id: n for n, dataset in enumerate(graph.datasets)}
        self._jobs: dict[NodeId | None, int] = {job.id: n for n, job in enumerate(graph.jobs)}
        self._bases = Numbering[Basis]()
        self._evidence = _EvidenceRows(graph, self.strings)

    def tables(self, flows: Sequence[Flow]) -> dict[str, _Table]:
        # Bases and evidence come last, since the tables before them hand out their numbers.
        return {
            "sources": self._source_table(),
            "datasets": self._dataset_table(),
            "columns": self._column_table(),
            "jobs": self._job_table(),
            "flows": self._flow_table(flows),
            "edges": self._edge_table(),
            "calls": self._call_table(),
            "relations": self._relation_table(),
            "personal": self._personal_table(),
            "column_edges": self._column_edge_table(),
            "gaps": self._gap_table(),
            "bases": self._basis_table(),
            "evidence": self._evidence_table(),
        }

    def _source_table(self) -> _Table:
        rows = (self._texts(source.name, source.commit, hosted_root(source)) for source in self._graph.sources)
        return _table(rows, name="strings", commit="strings", hosted_root="strings")

    def _dataset_table(self) -> _Table:
        rows = (
            (
                *self._texts(dataset.id.namespace, dataset.id.name, dataset.kind, dataset.description),
                dataset.schema.complete,
                dataset.declared_at and self._evidence[dataset.declared_at],
                self._texts(*(f"{link.namespace}/{link.name.lstrip('/')}" for link in dataset.symlinks)),
                self._dataset_list(dataset.possible_aliases),
                *self._annotations(dataset.annotations),
            )
            for dataset in self._graph.datasets
        )
        texts = _text_fields("namespace", "name", "kind", "description")
        return _table(
            rows,
            **texts,
            complete="value",
            declared_at="evidence",
            symlinks="strings",
            possible_aliases="datasets",
            **_ANNOTATION_FIELDS,
        )

    def _column_table(self) -> _Table:
        rows = (
            (n, *self._texts(path, column.type, column.description))
            for n, dataset in enumerate(self._graph.datasets)
            for path, column in _with_paths(dataset.schema.columns)
        )
        return _table(rows, dataset="datasets", **_text_fields("name", "type", "description"))

    def _job_table(self) -> _Table:
        rows = (
            (
                *self._texts(job.id.namespace, job.id.name, job.kind, job.dialect, job.description),
                self._evidence[Evidence(job.source, job.file, job.line)],
                *self._annotations(job.annotations),
            )
            for job in self._graph.jobs
        )
        texts = _text_fields("namespace", "name", "kind", "dialect", "description")
        return _table(rows, **texts, declared_at="evidence", **_ANNOTATION_FIELDS)

    def _flow_table(self, flows: Sequence[Flow]) -> _Table:
        rows = (
            (self._jobs[flow.job], self._dataset_list(flow.inputs), self._dataset_list(flow.outputs))
            for flow in flows
            if flow.job in self._jobs
        )
        return _table(rows, job="jobs", inputs="datasets", outputs="datasets")

    def _edge_table(self) -> _Table:
        rows = (
            (
                self._jobs.get(edge.job),
                self.strings[edge.kind],
                self._datasets.get(edge.node),
                self._bases[edge.basis],
                self._evidence[edge.evidence],
                self._texts(*edge.names),
                int(edge.by_position),
            )
            for edge in self._graph.edges
            if edge.kind in _ACCESSES
        )
        return _table(
            rows,
            job="jobs",
            kind="strings",
            dataset="datasets",
            basis="bases",
            evidence="evidence",
            names="strings",
            by_position="value",
        )

    def _call_table(self) -> _Table:
        rows = (
            (
                self._jobs.get(edge.job),
                self._jobs.get(edge.node),
                self._bases[edge.basis],
                self._evidence[edge.evidence],
            )
            for edge in self._graph.edges
            if edge.kind is EdgeKind.EXECUTES
        )
        return _table(rows, caller="jobs", callee="jobs", basis="bases", evidence="evidence")

    def _relation_table(self) -> _Table:
        """Each end is a job or a dataset."""
        rows = (
            (
                self._jobs.get(edge.job),
                self._datasets.get(edge.job),
                self.strings[edge.kind],
                self._jobs.get(edge.node),
                self._datasets.get(edge.node),
                self._bases[edge.basis],
                self._evidence[edge.evidence],
            )
            for edge in self._graph.edges
            if edge.kind not in _ACCESSES and edge.kind is not EdgeKind.EXECUTES
        )
        ends = {
            "job": "jobs",
            "dataset": "datasets",
            "kind": "strings",
            "other_job": "jobs",
            "other_dataset": "datasets",
        }
        return _table(rows, **ends, basis="bases", evidence="evidence")

    def _personal_table(self) -> _Table:
        rows = (
            (self._datasets.get(node), *self._texts(tag.trail.place.column, tag.category))
            for node, tags in facts_by_dataset(self._graph).items()
            for tag in tags
        )
        return _table(rows, dataset="datasets", **_text_fields("column", "category"))

    def _column_edge_table(self) -> _Table:
        strings, datasets = self.strings, self._datasets
        rows = (
            (
                self._jobs.get(edge.job),
                datasets.get(edge.src),
                strings[edge.src_column],
                datasets.get(edge.dst),
                strings[edge.dst_column],
                strings[edge.role],
                strings[edge.expression],
                int(edge.named),
                self._bases[edge.basis],
                self._evidence[edge.evidence],
                strings[edge.position],
            )
            for edge in self._graph.column_edges
        )
        ends = {"src": "datasets", "src_column": "strings", "dst": "datasets", "dst_column": "strings"}
        texts = _text_fields("role", "expression")
        return _table(
            rows, job="jobs", **ends, **texts, named="value", basis="bases", evidence="evidence", position="strings"
        )

    def _gap_table(self) -> _Table:
        rows = (
            (
                *self._texts(gap.code, gap.reason, gap.fix),
                self._evidence[Evidence(gap.source, gap.file, gap.line)],
                self._jobs.get(gap.job),
                self._datasets.get(gap.dataset),
            )
            for gap in self._graph.gaps
        )
        return _table(
            rows, **_text_fields("code", "reason", "fix"), evidence="evidence", job="jobs", dataset="datasets"
        )

    def _basis_table(self) -> _Table:
        rows = (self._texts(basis.confidence, basis.reason) for basis in self._bases)
        return _table(rows, confidence="strings", reason="strings")

    def _evidence_table(self) -> _Table:
        return _table(self._evidence.rows, source="sources", file="strings", line="value", snippet="strings")

    def _annotations(self, declared: Annotations) -> tuple[object, ...]:
        return (
            self._texts(*declared.owners),
            self._texts(*declared.tags),
            [self._texts(*pair) for pair in declared.meta],
        )

    def _texts(self, *texts: str | None) -> list[int | None]:
        return [None if text is None else self.strings[text] for text in texts]

    def _dataset_list(self, nodes: Iterable[NodeId]) -> list[int]:
        return [self._datasets[node] for node in nodes if node in self._datasets]


def _table(rows: Iterable[Sequence[object]], /, **fields: str) -> _Table:
    return {"fields": fields, "rows": list(rows)}


def _text_fields(*names: str) -> dict[str, str]:
    return dict.fromkeys(names, "strings")


def _with_paths(columns: Sequence[Column], parent: str = "") -> Iterator[tuple[str, Column]]:
    for column in columns:
        yield parent + column.name, column
        yield from _with_paths(column.fields, f"{parent}{column.name}.")

"""The tables of views.json, built for a few datasets or jobs at a time.

Each field names what its cells refer to by position: a string, or a row of another table. Plain `value` cells stand
for themselves. Here, positions count within the part that is being built; `views.py` turns them into the file's.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from lineage_pipeline.core.model.confidence import Basis
from lineage_pipeline.core.model.edges import ColumnEdge, Edge, EdgeKind
from lineage_pipeline.core.model.gaps import Gap
from lineage_pipeline.core.model.graph import Source
from lineage_pipeline.core.model.nodes import NO_ANNOTATIONS, Annotations, Column, Dataset, Evidence, Job, NodeId
from lineage_pipeline.core.model.numbering import Numbering
from lineage_pipeline.graph.store.generation import JobRows, PersonalColumn
from lineage_pipeline.outputs.flows import JobFlow
from lineage_pipeline.outputs.source_links import hosted_root

# What a cell holds in a part where views.json has null.
NOTHING = -1


def _text(*names: str) -> dict[str, str]:
    return dict.fromkeys(names, "strings")


_ANNOTATIONS = _text("owners", "tags", "meta")
_CITED = {"basis": "bases", "evidence": "evidence"}

FIELDS = {
    "sources": _text("name", "commit", "hosted_root"),
    "datasets": {
        **_text("namespace", "name", "kind", "description"),
        "complete": "value",
        "declared_at": "evidence",
        "symlinks": "strings",
        "possible_aliases": "datasets",
        **_ANNOTATIONS,
    },
    "columns": {"dataset": "datasets", **_text("name", "type", "description")},
    "jobs": {**_text("namespace", "name", "kind", "dialect", "description"), "declared_at": "evidence", **_ANNOTATIONS},
    "flows": {"job": "jobs", "inputs": "datasets", "outputs": "datasets"},
    "edges": {
        "job": "jobs",
        "kind": "strings",
        "dataset": "datasets",
        **_CITED,
        "names": "strings",
        "by_position": "value",
    },
    "calls": {"caller": "jobs", "callee": "jobs", **_CITED},
    # Each end is a job or a dataset.
    "relations": {
        "job": "jobs",
        "dataset": "datasets",
        "kind": "strings",
        "other_job": "jobs",
        "other_dataset": "datasets",
        **_CITED,
    },
    "personal": {"dataset": "datasets", **_text("column", "category")},
    "column_edges": {
        "job": "jobs",
        "src": "datasets",
        "src_column": "strings",
        "dst": "datasets",
        **_text("dst_column", "role", "expression"),
        "named": "value",
        **_CITED,
        "position": "strings",
    },
    # The job is named in words, since an ephemeral model need not be in `jobs`.
    "waypoints": {"edge": "column_edges", **_text("job", "column", "expression"), "evidence": "evidence"},
    "gaps": {**_text("code", "reason", "fix"), "evidence": "evidence", "job": "jobs", "dataset": "datasets"},
    "bases": _text("confidence", "reason"),
    "evidence": {"source": "sources", "file": "strings", "line": "value", "snippet": "strings"},
}

_ACCESSES = (EdgeKind.READS, EdgeKind.WRITES)
_NO_ANNOTATIONS = ([], [], [])  # type: ignore[var-annotated]


class TableBuilder:
    """Datasets, jobs, sources and bases may be in other parts, so cells refer to them through lists of their names."""

    def __init__(self) -> None:
        self.rows: defaultdict[str, list[tuple[Any, ...]]] = defaultdict(list)
        self.strings = Numbering[str]()
        self.datasets, self.jobs = Numbering[NodeId | None](), Numbering[NodeId | None]()
        self.sources, self.bases = Numbering[str](), Numbering[Basis]()
        self._lines: dict[tuple[str, str, int, str], int] = {}

    def add_dataset(self, dataset: Dataset) -> None:
        strings, number = self.strings, self.datasets[dataset.id]
        self.rows["datasets"].append(
            (
                *self._texts(dataset.id.namespace, dataset.id.name, dataset.kind, dataset.description),
                dataset.schema.complete,
                self._evidence(dataset.declared_at) if dataset.declared_at else NOTHING,
                [strings[f"{link.namespace}/{link.name.lstrip('/')}"] for link in dataset.symlinks],
                self._dataset_list(dataset.possible_aliases),
                *self._annotations(dataset.annotations),
            )
        )
        self.rows["columns"] += [
            (number, *self._texts(path, column.type, column.description))
            for path, column in _with_paths(dataset.schema.columns)
        ]

    def add_job(self, job: Job | None, flows: Iterable[JobFlow]) -> None:
        if job is None:
            return
        self.rows["jobs"].append(
            (
                *self._texts(job.id.namespace, job.id.name, job.kind, job.dialect, job.description),
                self._evidence(Evidence(job.source, job.file, job.line)),
                *self._annotations(job.annotations),
            )
        )
        self.rows["flows"] += [
            (self.jobs[job.id], self._dataset_list(flow.inputs), self._dataset_list(flow.outputs)) for flow in flows
        ]

    def add_edges(self, rows: JobRows) -> None:
        for edge in rows.edges:
            self._add_edge(edge)
        self._add_column_edges(rows.column_edges)

    def add_gap(self, gap: Gap) -> None:
        cited = self._evidence(Evidence(gap.source, gap.file, gap.line))
        self.rows["gaps"].append(
            (*self._texts(gap.code, gap.reason, gap.fix), cited, self.jobs[gap.job], self.datasets[gap.dataset])
        )

    def add_shared_tables(
        self, sources: Iterable[Source], bases: Iterable[Basis], personal: Mapping[NodeId, Iterable[PersonalColumn]]
    ) -> None:
        self.rows["sources"] += [(*self._texts(source.name, source.commit, hosted_root(source)),) for source in sources]
        self.rows["bases"] += [(*self._texts(basis.confidence, basis.reason),) for basis in bases]
        self.rows["personal"] += [
            (self.datasets[node], *self._texts(tag.column, tag.category))
            for node in sorted(personal)
            for tag in personal[node]
        ]

    def _add_edge(self, edge: Edge) -> None:
        job, datasets, cited = (
            self.jobs[edge.job],
            self.datasets,
            (self.bases[edge.basis], self._evidence(edge.evidence)),
        )
        if edge.kind in _ACCESSES:
            names = [self.strings[name] for name in edge.names]
            row = (job, self.strings[edge.kind], datasets[edge.node], *cited, names, int(edge.by_position))
            self.rows["edges"].append(row)
        elif edge.kind is EdgeKind.EXECUTES:
            self.rows["calls"].append((job, self.jobs[edge.node], *cited))
        else:
            other = self.jobs[edge.node], datasets[edge.node]
            self.rows["relations"].append((job, datasets[edge.job], self.strings[edge.kind], *other, *cited))

    def _add_column_edges(self, edges: Sequence[ColumnEdge]) -> None:
        strings, datasets, rows = self.strings, self.datasets, self.rows["column_edges"]
        for edge in edges:
            for waypoint in edge.waypoints:
                texts = self._texts(waypoint.job.name, waypoint.column, waypoint.expression)
                self.rows["waypoints"].append((len(rows), *texts, self._evidence(waypoint.evidence)))
            rows.append(
                (
                    self.jobs[edge.job],
                    datasets[edge.src],
                    strings[edge.src_column],
                    datasets[edge.dst],
                    strings[edge.dst_column],
                    strings[edge.role],
                    strings[edge.expression],
                    1 if edge.named else 0,
                    self.bases[edge.basis],
                    self._evidence(edge.evidence),
                    strings[edge.position],
                )
            )

    def _evidence(self, cited: Evidence) -> int:
        """A row is made at first use, so a snippet stands beside the expression that it repeats, and compresses."""
        line = (cited.source, cited.file, cited.line, cited.snippet)
        if (number := self._lines.get(line)) is None:
            number = self._lines[line] = len(self._lines)
            strings = self.strings
            self.rows["evidence"].append(
                (self.sources[cited.source], strings[cited.file], cited.line, strings[cited.snippet])
            )
        return number

    def _annotations(self, declared: Annotations) -> tuple[object, ...]:
        if declared == NO_ANNOTATIONS:
            return _NO_ANNOTATIONS
        return (
            self._texts(*declared.owners),
            self._texts(*declared.tags),
            [self._texts(*pair) for pair in declared.meta],
        )

    def _texts(self, *texts: str | None) -> list[int]:
        return [NOTHING if text is None else self.strings[text] for text in texts]

    def _dataset_list(self, nodes: Iterable[NodeId]) -> list[int]:
        return [*map(self.datasets.__getitem__, nodes)]


def _with_paths(columns: Sequence[Column], parent: str = "") -> Iterator[tuple[str, Column]]:
    for column in columns:
        yield parent + column.name, column
        if column.fields:
            yield from _with_paths(column.fields, f"{parent}{column.name}.")

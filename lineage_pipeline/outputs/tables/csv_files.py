"""The two edge lists, and the CSV writer that every table goes through."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path

from lineage_pipeline.core.model.graph import Graph
from lineage_pipeline.core.model.nodes import NodeId
from lineage_pipeline.core.redaction import RedactedGraph

Row = Sequence[str]

_EDGE_HEADER = (
    *("src_dataset_namespace", "src_dataset_name", "src_kind"),
    *("target_job_namespace", "target_job_name", "target_job_kind"),
    *("edge_kind", "confidence", "evidence_file", "evidence_line", "extractor_id"),
)
_COLUMN_EDGE_HEADER = (
    *("src_namespace", "src_dataset", "src_column", "dst_namespace", "dst_dataset", "dst_column"),
    *("job_namespace", "job_name", "kind", "subtype", "expression", "confidence", "evidence_file", "evidence_line"),
)
_NO_DATASET = NodeId("", "")
_FORMULA_STARTS = ("=", "+", "-", "@")
_NEEDS_QUOTES = re.compile(r'[",\r\n]')
_MOST_CELLS_KEPT = 100_000


def write_edges(redacted: RedactedGraph, path: Path) -> None:
    write_table(path, _EDGE_HEADER, _edge_rows(redacted.graph))


def write_column_edges(redacted: RedactedGraph, path: Path) -> None:
    write_table(path, _COLUMN_EDGE_HEADER, _column_edge_rows(redacted.graph))


def write_table(path: Path, header: Row, rows: Iterable[Row]) -> None:
    written = _WrittenCells().__getitem__
    with path.open("w", encoding="utf-8", newline="") as file:
        file.writelines(",".join(map(written, row)) + "\r\n" for row in chain([header], rows))


class _WrittenCells(dict[str, str]):
    """Cells repeat from row to row, so quoting each once is three times as quick as the csv module."""

    def __missing__(self, cell: str) -> str:
        if len(self) > _MOST_CELLS_KEPT:
            self.clear()
        text = _inert(cell)
        written = self[cell] = '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text
        return written


def _inert(cell: str) -> str:
    """A spreadsheet runs a cell that starts like a formula, and shows one that starts with an apostrophe."""
    return f"'{cell}" if cell.startswith(("\t", "\r")) or cell.lstrip().startswith(_FORMULA_STARTS) else cell


def _edge_rows(graph: Graph) -> Iterator[Row]:
    dataset_kinds: dict[NodeId, str] = {dataset.id: dataset.kind for dataset in graph.datasets}
    job_kinds = {job.id: job.kind for job in graph.jobs}
    extractors = {job.id: job.extractor_id for job in graph.jobs}
    namesakes = {(dataset.id, alias) for dataset in graph.datasets for alias in dataset.possible_aliases}
    for edge in graph.edges:
        yield (
            edge.node.namespace,
            edge.node.name,
            job_kinds.get(edge.node) or dataset_kinds.get(edge.node, ""),
            edge.job.namespace,
            edge.job.name,
            job_kinds.get(edge.job) or dataset_kinds.get(edge.job, ""),
            edge.kind,
            edge.basis.confidence,
            edge.evidence.file,
            str(edge.evidence.line),
            "merge_by_basename" if (edge.job, edge.node) in namesakes else extractors.get(edge.job, ""),
        )


def _column_edge_rows(graph: Graph) -> Iterator[Row]:
    for edge in graph.column_edges:
        src, dst, kind = edge.src or _NO_DATASET, edge.dst or _NO_DATASET, edge.kind
        yield (
            src.namespace,
            src.name,
            edge.src_column,
            dst.namespace,
            dst.name,
            edge.dst_column,
            edge.job.namespace,
            edge.job.name,
            kind,
            "" if kind == "reference" else edge.role,
            edge.expression,
            edge.basis.confidence,
            edge.evidence.file,
            str(edge.evidence.line),
        )

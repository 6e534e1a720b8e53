"""The last check before anything is published: scrub the whole graph, verify it, and fail closed."""

from collections.abc import Iterable
from itertools import chain
from operator import attrgetter
from typing import TypeVar

from msgspec.structs import replace

from lineage_pipeline.core.model.confidence import Confidence
from lineage_pipeline.core.model.edges import ColumnEdge, Edge
from lineage_pipeline.core.model.errors import UnsafeGraphError
from lineage_pipeline.core.model.graph import Graph
from lineage_pipeline.core.model.nodes import Dataset, Job, NodeId
from lineage_pipeline.core.redaction import RedactedGraph, find_secrets, mask
from lineage_pipeline.core.redaction.strings import StringRewriter
from lineage_pipeline.stages.redact.personal_literals import without_personal_literals

_T = TypeVar("_T")


def redact_graph(graph: Graph) -> RedactedGraph:
    try:
        return _redacted(graph)
    except UnsafeGraphError:
        raise
    except Exception as error:
        cause = type(error).__name__
    # Raised out here so that the first error, whose message may quote a secret, is not chained to it.
    raise UnsafeGraphError(f"Redaction failed ({cause}), so nothing was published. Please report this as a bug.")


def _redacted(graph: Graph) -> RedactedGraph:
    scrubber = _Scrubber()
    scrubbed = StringRewriter(scrubber.scrub).apply(without_personal_literals(graph))
    if scrubbed is not graph:
        scrubbed = _without_duplicates(scrubbed)
        StringRewriter(scrubber.verify).apply(scrubbed)
    _reject_grounded_interpolation(scrubbed)
    return RedactedGraph(scrubbed, scrubber.masked + sum(file.secrets_masked for file in graph.files))


class _Scrubber:
    def __init__(self) -> None:
        self.masked = 0
        self._clean: set[str] = set()

    def scrub(self, text: str) -> str:
        if not text.isascii():
            # A file name that is not UTF-8 holds lone surrogates, which no writer could encode.
            text = text.encode(errors="backslashreplace").decode()
        if secrets := find_secrets(text):
            self.masked += len(secrets)
            return self.verify(mask(text, secrets))
        self._clean.add(text)
        return text

    def verify(self, text: str) -> str:
        if text not in self._clean and (secrets := find_secrets(text)):
            raise UnsafeGraphError(f"A secret ({secrets[0].kind}) was left after masking, so nothing was published.")
        return text


def _reject_grounded_interpolation(graph: Graph) -> None:
    edges: Iterable[Edge | ColumnEdge] = chain(graph.edges, graph.column_edges)
    for edge in edges:
        if edge.basis.interpolated and edge.basis.confidence is Confidence.GROUNDED:
            raise UnsafeGraphError(
                f"{edge.evidence.file}:{edge.evidence.line}: an edge is marked grounded but rests on interpolated "
                "text, so nothing was published. Please report this as a bug."
            )


def _without_duplicates(graph: Graph) -> Graph:
    """Names that differed only in a secret are now one name."""
    datasets: dict[NodeId, Dataset] = {}
    for dataset in graph.datasets:
        datasets[dataset.id] = _merged(datasets[dataset.id], dataset) if dataset.id in datasets else dataset
    jobs: dict[NodeId, Job] = {job.id: job for job in reversed(graph.jobs)}
    edges = (
        edge if edge.feeds == (feeds := _distinct(edge.feeds)) else replace(edge, feeds=feeds) for edge in graph.edges
    )
    return replace(
        graph,
        datasets=tuple(sorted(datasets.values(), key=attrgetter("id"))),
        jobs=tuple(sorted(jobs.values(), key=attrgetter("id"))),
        edges=_distinct(edges),
        column_edges=_distinct(graph.column_edges),
        gaps=_distinct(graph.gaps),
    )


def _merged(first: Dataset, second: Dataset) -> Dataset:
    return replace(
        max(first, second, key=lambda dataset: len(dataset.schema.columns)),
        symlinks=tuple(sorted({*first.symlinks, *second.symlinks} - {first.id})),
        possible_aliases=tuple(sorted({*first.possible_aliases, *second.possible_aliases} - {first.id})),
    )


def _distinct(items: Iterable[_T]) -> tuple[_T, ...]:
    return tuple(dict.fromkeys(items))

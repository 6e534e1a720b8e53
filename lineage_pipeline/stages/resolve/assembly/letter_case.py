"""Gives a column that nobody declares one spelling, where its writers and readers differ in letter case.

A data frame writes `FirstName`, and SQL reads `firstname`. Linking matches only declared columns in any case.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from operator import attrgetter

from msgspec.structs import replace

from lineage_pipeline.compiler.identity.engines import sql_engine_of
from lineage_pipeline.core.model.edges import ColumnEdge, Edge
from lineage_pipeline.core.model.nodes import Dataset, DatasetKind, NodeId
from lineage_pipeline.core.model.references import Reference

_Column = tuple[NodeId | None, str]
_source, _target = attrgetter("src", "src_column"), attrgetter("dst", "dst_column")


class ColumnSpellings:
    """The writers' spelling counts. `ties` are the datasets where another file's spelling could come to differ."""

    def __init__(self, datasets: Mapping[NodeId, Dataset], edges: Collection[ColumnEdge]) -> None:
        folds = {node: fold for node, dataset in datasets.items() if (fold := _fold_of(dataset))}
        used = {(node, name) for node, name in {*map(_source, edges), *map(_target, edges)} if node in folds}
        self.ties = {node for node, name in used if folds[node](name) != name}
        written = _written_spellings(edge for edge in edges if edge.dst in self.ties) if self.ties else {}
        self._changes: dict[_Column, str] = {
            (node, name): usual for node, name in used if (usual := written.get((node, name.lower()), name)) != name
        }

    def __bool__(self) -> bool:
        return bool(self._changes)

    def column_edges(self, edges: Iterable[ColumnEdge]) -> Iterator[ColumnEdge]:
        for edge in edges:
            yield replace(edge, src_column=self._of(*_source(edge)), dst_column=self._of(*_target(edge)))

    def edges(self, edges: Iterable[Edge]) -> Iterator[Edge]:
        for edge in edges:
            yield replace(edge, names=tuple(sorted({self._of(edge.node, name) for name in edge.names})))

    def references(self, references: Iterable[Reference]) -> tuple[Reference, ...]:
        return tuple(sorted({replace(at, column=self._of(at.dataset, at.column)) for at in references}))

    def _of(self, node: NodeId | None, name: str) -> str:
        return self._changes.get((node, name), name)


def _fold_of(dataset: Dataset) -> Callable[[str], str] | None:
    """How SQL spells its columns. None if they are all declared, or if it is neither a file nor a table."""
    if dataset.schema.complete:
        return None
    if dataset.kind is DatasetKind.FILE:
        return str.lower
    engine = sql_engine_of(dataset.id.namespace)
    return engine.fold if engine else None


def _written_spellings(edges: Iterable[ColumnEdge]) -> dict[_Column, str]:
    """By the name in lower case. If one job writes both `a` and `A`, they are two columns."""
    by_job: defaultdict[_Column, defaultdict[NodeId, set[str]]] = defaultdict(lambda: defaultdict(set))
    for edge in edges:
        by_job[edge.dst, edge.dst_column.lower()][edge.job].add(edge.dst_column)
    return {
        column: min(map(min, jobs.values()))
        for column, jobs in by_job.items()
        if all(len(names) == 1 for names in jobs.values())
    }

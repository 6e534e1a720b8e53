"""Lists the changes between two graphs by dataset and column, each with the source and the commit behind it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from lineage_pipeline.core.model.edges import JOB_EDGES, EdgeKind
from lineage_pipeline.core.model.graph import Graph
from lineage_pipeline.core.model.history import Cause, Change, ChangeKind
from lineage_pipeline.core.model.nodes import NodeId
from lineage_pipeline.graph.changes.difference import Difference
from lineage_pipeline.graph.changes.scan import ColumnFlow, ScanSnapshot
from lineage_pipeline.graph.store.lookup import Place

File = tuple[str, str]  # A source's name, and a path in it.


class _Found(NamedTuple):
    """A change that comes from `job`, or else from whatever defines the dataset."""

    place: Place
    kind: ChangeKind
    detail: str = ""
    job: NodeId | None = None


class Causes:
    """`commits` has each source that changed, and `edited` the files that did."""

    def __init__(self, graphs: Iterable[Graph], commits: Mapping[str, str | None], edited: Iterable[File]) -> None:
        self._commits = commits
        self._edited_jobs: dict[NodeId, File] = {}
        self._edited_definitions: defaultdict[NodeId, set[File]] = defaultdict(set)
        files = set(edited)
        for graph in graphs:
            self._edited_jobs |= {
                job.id: (job.source, job.file) for job in graph.jobs if (job.source, job.file) in files
            }
            for dataset in graph.datasets:
                if (at := dataset.declared_at) and (at.source, at.file) in files:
                    self._edited_definitions[dataset.id].add((at.source, at.file))
            for edge in graph.edges:
                if edge.kind is EdgeKind.WRITES and edge.job in self._edited_jobs:
                    self._edited_definitions[edge.node].add(self._edited_jobs[edge.job])

    def of(self, dataset: NodeId, job: NodeId | None) -> tuple[Cause, ...]:
        """Where neither was edited, as under a star, it is put down to every source that changed."""
        files = [self._edited_jobs[job]] if job in self._edited_jobs else sorted(self._edited_definitions[dataset])
        sources = {source for source, _ in files} or self._commits
        return tuple(
            Cause(source, self._commits.get(source), tuple(path for owner, path in files if owner == source))
            for source in sorted(sources)
        )


def changes_by_dataset(difference: Difference, causes: Causes) -> dict[NodeId, tuple[Change, ...]]:
    changes: defaultdict[NodeId, dict[Change, None]] = defaultdict(dict)
    found = (*_of_schemas(difference), *_of_jobs(difference), *_of_columns(difference))
    for place, kind, detail, job in found:
        changes[place.node][Change(place.column, kind, detail, causes.of(place.node, job))] = None
    return {dataset: tuple(changes[dataset]) for dataset in sorted(changes)}


def _of_schemas(difference: Difference) -> Iterator[_Found]:
    for kind, datasets, columns, side in (
        (ChangeKind.REMOVED, difference.removed, difference.lost, difference.base),
        (ChangeKind.ADDED, difference.added, difference.gained, difference.head),
    ):
        whole = (Place(dataset, column) for dataset in datasets for column in ("", *side.datasets[dataset]))
        yield from (_Found(place, kind) for place in sorted({*whole, *columns}))
    for broken in difference.breaks:
        if broken.job and broken.place:
            yield _Found(broken.place, ChangeKind.BREAKS, broken.job.name)


def _of_jobs(difference: Difference) -> Iterator[_Found]:
    """A table's history shows that its job has moved."""
    base, head = difference.before_moves, difference.head
    for kind, side, other in (ChangeKind.EDGE_REMOVED, base, head), (ChangeKind.EDGE_ADDED, head, base):
        for job, verb, dataset in sorted(side.edges - other.edges):
            if verb not in JOB_EDGES and dataset in side.datasets:
                yield _Found(Place(dataset), kind, f"{job.name} {verb} it", job)


def _of_columns(difference: Difference) -> Iterator[_Found]:
    base, head = difference.base, difference.head
    for kind, side, other in (ChangeKind.EDGE_REMOVED, base, head), (ChangeKind.EDGE_ADDED, head, base):
        for flow in _flows_only_in(side, other):
            role = flow.subtype.lower()
            if flow.dst:
                yield _Found(flow.dst, kind, f"from {flow.src or 'a constant'} ({role})", flow.job)
            if flow.src:
                yield _Found(flow.src, kind, f"to {flow.dst or 'a result'} ({role})", flow.job)
    for flow in sorted(difference.expressions, key=str):
        if flow.dst:
            yield _Found(flow.dst, ChangeKind.EXPRESSION_CHANGED, f"in {flow.job.name}", flow.job)


def _flows_only_in(side: ScanSnapshot, other: ScanSnapshot) -> list[ColumnFlow]:
    """One that has only moved to another job, as with a renamed file, is no change to its columns."""
    moved = {(flow.src, flow.dst, flow.subtype) for flow in other.flows.keys() - side.flows.keys()}
    flows = side.flows.keys() - other.flows.keys()
    return sorted((flow for flow in flows if (flow.src, flow.dst, flow.subtype) not in moved), key=str)

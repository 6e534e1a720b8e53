"""Finds the datasets, dashboards and owners that lie downstream of a change."""

from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field

from lineage_pipeline.core.model.edges import Role
from lineage_pipeline.core.model.nodes import NodeId
from lineage_pipeline.graph.changes.findings import Finding
from lineage_pipeline.graph.changes.scan import ScanSnapshot
from lineage_pipeline.graph.store.lookup import Place


@dataclass
class Reached:
    """`cause` is the nearest change, `depth` steps away. An empty name among `columns` stands for the rows."""

    cause: Place
    depth: int
    columns: set[str] = field(default_factory=set)


class Downstream:
    """A column's values reach the columns that are made from it. A table's rows reach all that is made from it."""

    def __init__(self, head: ScanSnapshot, starts: Iterable[Place]) -> None:
        self.datasets: dict[NodeId, Reached] = {}
        self.jobs: set[NodeId] = set()
        self._readers: defaultdict[NodeId, dict[NodeId, tuple[NodeId, ...]]] = defaultdict(dict)
        for (job, node), targets in head.feeds.items():
            self._readers[node][job] = targets
        self._uses: defaultdict[Place, list[tuple[NodeId, Place | None]]] = defaultdict(list)
        self._traced: set[tuple[NodeId, NodeId, NodeId | None]] = set()
        for flow in head.flows:
            if flow.src and flow.subtype != Role.REFERENCE:
                self._uses[flow.src].append((flow.job, flow.dst))
                self._traced.add((flow.job, flow.src.node, flow.dst.node if flow.dst else None))
        self._spread(sorted(set(starts)))

    def made_from(self, dataset: NodeId) -> set[NodeId]:
        return {fed for targets in self._readers[dataset].values() for fed in targets} - {dataset}

    def _spread(self, starts: list[Place]) -> None:
        pending, seen = deque((place, place, 0) for place in starts), set(starts)
        while pending:
            place, cause, depth = pending.popleft()
            self.datasets.setdefault(place.node, Reached(cause, depth)).columns.add(place.column)
            for job, target in self._steps(place):
                self.jobs.add(job)
                if target and target not in seen:
                    seen.add(target)
                    pending.append((target, cause, depth + 1))

    def _steps(self, place: Place) -> Iterator[tuple[NodeId, Place | None]]:
        """A reader whose columns are not known, such as an exposure, may use any."""
        if place.column:
            yield from self._uses.get(place, ())
        for job, targets in self._readers[place.node].items():
            if not place.column:
                yield job, None
            for target in targets:
                if not place.column or (job, place.node, target) not in self._traced:
                    yield job, Place(target)


def broken_outputs(breaks: Iterable[Finding], head: ScanSnapshot) -> set[Place]:
    """What the broken jobs fill from a name that is gone; or all that they fill, if they are broken otherwise."""
    outputs: set[NodeId] = set()
    broken_whole: set[NodeId] = set()
    for finding in breaks:
        if finding.job and finding.place and (finding.job, finding.place.node) in head.feeds:
            outputs.update(head.feeds[finding.job, finding.place.node])
        elif finding.job:
            broken_whole.add(finding.job)
    outputs.update(node for job, verb, node in head.edges if verb == "writes" and job in broken_whole)
    return {Place(node) for node in outputs}


def affected_owners(
    breaks: Iterable[Finding],
    reached: Downstream,
    base: ScanSnapshot,
    head: ScanSnapshot,
    source_owners: Mapping[str, str],
) -> list[str]:
    """Those of what was removed, of the jobs that break, of all that is downstream, and of their sources."""
    nodes = {*reached.datasets, *reached.jobs}
    for finding in breaks:
        nodes.update(filter(None, (finding.job, finding.place and finding.place.node)))
    owners = {owner for side in (base, head) for node in nodes for owner in side.owners.get(node, ())}
    sources = {side.sources.get(node) for side in (base, head) for node in nodes}
    return sorted(owners.union(owner for source, owner in source_owners.items() if source in sources))

"""What a change does downstream.

A lost name travels through stars until code spells it out, and that code fails. Changed values travel along column
edges, and changed rows to every reader of the table.
"""

from collections import defaultdict, deque
from collections.abc import Iterator
from operator import attrgetter
from typing import NamedTuple

from lineage_pipeline.core.model.confidence import Basis, Confidence
from lineage_pipeline.core.model.edges import ColumnEdge, EdgeKind, Position, Role
from lineage_pipeline.core.model.families import FROM_CHILD, THROUGH_LOCATION
from lineage_pipeline.core.model.nodes import DatasetKind, Kinship, NodeId
from lineage_pipeline.core.model.references import Reference
from lineage_pipeline.graph.query.answers import Answer, Page, cited, passed, placed
from lineage_pipeline.graph.query.blind_spots import blind_spots
from lineage_pipeline.graph.query.hops import Hop, Trail, along_edges, onward, reasons, through, waypoints_of
from lineage_pipeline.graph.query.references import ReferenceIndex, located, one_for_each_place
from lineage_pipeline.graph.store.lookup import Place, Store

CHANGES = ("rename", "drop", "values")
EFFECTS = ("fails", "passes", "changes")
_MOST_MENTIONS = 200
_SHOWN_ELSEWHERE = {FROM_CHILD, THROUGH_LOCATION}
_FIELDS_UNKNOWN = Basis(Confidence.INFERRED, "the dashboard uses this table, and which columns is not known")


class _Hit(NamedTuple):
    """`lost` is the column or the table whose name the job would lose."""

    effect: str
    depth: int
    hop: Hop
    trail: Trail
    reason: str
    lost: Place | None = None


def impact(store: Store, start: Place, change: str, page: Page) -> Answer:
    search = _Search(store, change)
    if change == "values":
        search.values_change(Trail(start))
    elif start.column:
        search.lose_column(start)
    else:
        search.lose_table(start)
    search.spread_values(page.end)
    hits = sorted(search.hits.values(), key=lambda hit: (EFFECTS.index(hit.effect), hit.depth, hit.hop.key))
    results = [_result(store, hit) | {"references": search.places_of(hit)} for hit in page.of(hits)]
    mentions = search.mentions()
    touched = [start.node, *(hit.hop.to.node for hit in hits if hit.hop.to)]
    return (
        placed(start)
        | {"change": change, "results": results}
        | {"mentions": [*map(located, mentions[:_MOST_MENTIONS])], "mentions_count": len(mentions)}
        | page.cut(hits)
        | blind_spots(store, touched, EdgeKind.READS, by_column=bool(start.column))
    )


class _Search:
    def __init__(self, store: Store, change: str) -> None:
        self.hits: dict[tuple[NodeId, Place | None], _Hit] = {}
        self._store, self._change = store, change
        self._changed: defaultdict[int, list[Trail]] = defaultdict(list)
        self._references = ReferenceIndex(store)
        self._lost: dict[Place, dict[NodeId, list[Reference]]] = {}

    def places_of(self, hit: _Hit) -> list[Answer]:
        """Where the job names what it would lose. Its edges cite only some of these places."""
        found = self._by_job(hit.lost).get(hit.hop.job, ()) if hit.lost else ()
        return [*map(located, one_for_each_place(found))]

    def mentions(self) -> list[Reference]:
        """The places that spell a lost name in code that moves none of its data: definitions, indexes, tests."""
        reached = {(hit.lost, hit.hop.job) for hit in self.hits.values()}
        listed: list[Reference] = []
        others: list[Reference] = []
        for place, by_job in self._lost.items():
            for job, references in by_job.items():
                (listed if (place, job) in reached else others).extend(references)
        # An ephemeral model's code is that of its readers too.
        where = attrgetter("source", "file", "line", "position")
        in_results = set(map(where, listed))
        return one_for_each_place(other for other in others if other.editable and where(other) not in in_results)

    def _by_job(self, lost: Place) -> dict[NodeId, list[Reference]]:
        if lost not in self._lost:
            by_job = self._lost[lost] = defaultdict(list)
            for reference in self._references.to(lost):
                by_job[reference.job].append(reference)
        return self._lost[lost]

    def values_change(self, trail: Trail) -> None:
        self._changed[trail.depth].append(trail)

    def lose_table(self, start: Place) -> None:
        self._by_job(start)
        trail, declared = Trail(start), self._store.dataset(start.node).declared_at
        for write in self._store.edges_to(start.node, EdgeKind.WRITES):
            if declared is None or (declared.source, declared.file) != (write.evidence.source, write.evidence.file):
                self._note(
                    _Hit("fails", 0, Hop(write.job, start, write.basis, write.evidence), trail, "writes it", start)
                )
        for hop in onward(self._store, start):
            if start.node in self._store.families.members and reasons(self._store, start.node, hop) <= _SHOWN_ELSEWHERE:
                self._reach("changes", hop, trail, "reads a table that shows its rows")
            else:
                self._reach("fails", hop, trail, "reads it", start)

    def lose_column(self, start: Place) -> None:
        """Partitions and inheriting tables lose it with their parent."""
        children = self._store.families.descendants(start.node, Kinship.PARTITION, Kinship.INHERITS)
        places = [start, *(Place(child, start.column) for child in children)]
        for place in places:
            for hop, reason in self._writers_relying_on(place):
                self._note(_Hit("fails", 0, hop, Trail(place), reason, place))
        pending, seen = deque(map(Trail, places)), set(places)
        while pending:
            trail = pending.popleft()
            # The readers of the parent are reached from it, and need not be again from each of its partitions.
            hops = (onward if trail.place == start else along_edges)(self._store, trail.place)
            uses = [(hop, hop.edge, *self._verdict(hop.edge)) for hop in hops if hop.edge]
            # Of a job's edges, one that cites a line with the name itself is to stand for the others.
            lines = {(at.file, at.line) for own in self._by_job(trail.place).values() for at in own}
            uses.sort(key=lambda use: (use[1].evidence.file, use[1].evidence.line) not in lines)
            failing = {(edge.job, edge.dst): reason for _, edge, effect, reason in uses if effect == "fails"}
            for hop, edge, effect, reason in uses:
                if effect == "passes" and hop.to and hop.to not in seen:
                    seen.add(hop.to)
                    pending.append(trail.then(hop.to, hop.basis))
                if effect not in ("", "fails") and (edge.job, edge.dst) in failing:
                    effect, reason = "fails", f"{reason}, but also {failing[edge.job, edge.dst]}"
                if effect:
                    self._reach(effect, hop, trail, reason, trail.place)
            self._reach_dashboards(trail)

    def spread_values(self, enough: int) -> None:
        """Level by level, so that it can stop once a page is full."""
        seen: set[Place] = set()
        while self._changed:
            depth = min(self._changed)
            if sum(hit.effect != "changes" or hit.depth <= depth for hit in self.hits.values()) > enough:
                return
            for trail in self._changed.pop(depth):
                if trail.place not in seen:
                    seen.add(trail.place)
                    for hop in onward(self._store, trail.place):
                        if hop.edge is None or hop.edge.role is not Role.REFERENCE:
                            self._reach("changes", hop, trail, _use(hop.edge))
                    if trail.place.column:
                        self._reach_dashboards(trail)

    def _verdict(self, edge: ColumnEdge) -> tuple[str, str]:
        """The effect on one use of a column that is renamed or dropped, if it has any, and why."""
        is_drop = self._change == "drop"
        if edge.named:
            return "fails", f"names it ({edge.role.lower()})"
        if is_drop and edge.position is not Position.IGNORED:
            return "fails", "relies on its position"
        if edge.role is Role.REFERENCE or edge.position is Position.DECIDES:
            return "", ""
        if edge.role is Role.IDENTITY:
            return "passes", "takes it through a star"
        return ("changes", _use(edge)) if is_drop or edge.role not in (Role.GROUP_BY, Role.SORT) else ("", "")

    def _writers_relying_on(self, place: Place) -> Iterator[tuple[Hop, str]]:
        lines = {edge.job: edge.evidence for edge in self._store.into(place)}
        for write in self._store.edges_to(place.node, EdgeKind.WRITES):
            hop = Hop(write.job, place, write.basis, lines.get(write.job, write.evidence))
            if place.column in write.names:
                yield hop, "writes it by name"
            elif write.by_position and self._change == "drop":
                yield hop, "writes it by position"

    def _reach_dashboards(self, trail: Trail) -> None:
        for hop in (hop for read in self._store.edges_to(trail.place.node, EdgeKind.READS) for hop in through(read)):
            is_dashboard = hop.to and self._store.dataset(hop.to.node).kind is DatasetKind.DASHBOARD
            if hop.to and is_dashboard and not self._store.between(hop.job, trail.place.node, hop.to.node):
                self._reach("changes", hop._replace(basis=hop.basis.weakest(_FIELDS_UNKNOWN)), trail, "uses its table")

    def _reach(self, effect: str, hop: Hop, trail: Trail, reason: str, lost: Place | None = None) -> None:
        after = trail.then(hop.to or trail.place, hop.basis)
        self._note(_Hit(effect, after.depth, hop, after if hop.to else trail, reason, lost))
        if hop.to and effect != "passes" and not (hop.edge and hop.edge.role is Role.REFERENCE):
            self.values_change(after)

    def _note(self, hit: _Hit) -> None:
        key = hit.hop.job, hit.hop.to
        known = self.hits.get(key)
        if known is None or (EFFECTS.index(hit.effect), hit.depth) < (EFFECTS.index(known.effect), known.depth):
            self.hits[key] = hit


def _use(edge: ColumnEdge | None) -> str:
    return f"uses its values ({edge.role.lower()})" if edge else "reads its rows"


def _result(store: Store, hit: _Hit) -> Answer:
    hop, job = hit.hop, store.job(hit.hop.job)
    dataset = hop.to and store.dataset(hop.to.node)
    source = hit.trail.before if hop.to else hit.trail
    return placed(hop.to) | {
        "kind": dataset.kind.value if dataset else None,
        "job": hop.job.name,
        "effect": hit.effect,
        "reason": hit.reason,
        "depth": hit.depth,
        "confidence": hit.trail.basis.weakest(hop.basis).confidence.value,
        "evidence": cited(hop.evidence),
        "through": passed(waypoints_of(store, hop, source.place.node if source else None, hop.to and hop.to.node)),
        "path": hit.trail.path(),
        "owners": sorted({owner for node in (dataset, job) if node for owner in node.annotations.owners}),
        "run_by": [edge.job.name for edge in store.edges_to(hop.job, EdgeKind.EXECUTES, EdgeKind.SCHEDULES)],
    }

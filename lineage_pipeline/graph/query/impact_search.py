"""What a change does downstream.

A lost name travels through stars until code spells it out, and that code fails, with the jobs that run it. Changed
values travel along column edges, and changed rows to every reader of the table.
The report's impact.js has the same rules.
"""

from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from lineage_pipeline.core.model.confidence import Basis, Confidence
from lineage_pipeline.core.model.edges import ColumnEdge, Edge, EdgeKind, Position, Role
from lineage_pipeline.core.model.families import FROM_CHILD, THROUGH_LOCATION
from lineage_pipeline.core.model.nodes import DatasetKind, Evidence, Kinship, NodeId
from lineage_pipeline.core.model.references import Reference, ReferenceRole
from lineage_pipeline.graph.query.hops import Hop, Trail, along_edges, onward, reasons, through
from lineage_pipeline.graph.query.references import ReferenceIndex
from lineage_pipeline.graph.store.lookup import Place, Store

EFFECTS = ("fails", "passes", "changes")
# One error ends the whole of these, while the statements of a script may have nothing to do with each other.
_ROUTINES = ("procedure", "function", "trigger")
_SHOWN_ELSEWHERE = {FROM_CHILD, THROUGH_LOCATION}
_FIELDS_UNKNOWN = Basis(Confidence.INFERRED, "the dashboard uses this table, and which columns is not known")


class Hit(NamedTuple):
    """`lost` is the column or the table whose name the job would lose. A `silent` hit raises no error, and is wrong."""

    effect: str
    depth: int
    hop: Hop
    trail: Trail
    reason: str
    lost: Place | None = None
    silent: bool = False


class ImpactSearch:
    """`lost` has the references to each name that is lost, by job. The `natural_joins` would lose a key."""

    def __init__(self, store: Store, change: str) -> None:
        self.hits: dict[tuple[NodeId, Place | None], Hit] = {}
        self.lost: dict[Place, dict[NodeId, list[Reference]]] = {}
        self.natural_joins: list[Evidence] = []
        self._store, self._change = store, change
        self._changed: defaultdict[int, list[Trail]] = defaultdict(list)
        self._references = ReferenceIndex(store)
        self._naming: defaultdict[tuple[NodeId, Place], list[ColumnEdge]] = defaultdict(list)

    def run(self, start: Place, enough: int) -> bool:
        """Whether it came to the end before it had `enough` hits."""
        if self._change == "values":
            self._values_change(Trail(start))
        elif start.column:
            self._lose_column(start)
            self._mark_silent_hits()
        else:
            self._lose_table(start)
        self._fail_callers()
        self._spread_values(enough)
        return not self._changed

    def fallback_of(self, reference: Reference) -> str:
        """What the name would come to mean there, unless that is lost too."""
        return "" if reference.fallback in self._lost_names else reference.fallback

    @cached_property
    def _lost_names(self) -> set[str]:
        return set(map(str, self.lost))

    def _by_job(self, lost: Place) -> dict[NodeId, list[Reference]]:
        if lost not in self.lost:
            by_job = self.lost[lost] = defaultdict(list)
            for reference in self._references.to(lost):
                by_job[reference.job].append(reference)
        return self.lost[lost]

    def _values_change(self, trail: Trail) -> None:
        self._changed[trail.depth].append(trail)

    def _lose_table(self, start: Place) -> None:
        self._by_job(start)
        trail, declared = Trail(start), self._store.dataset(start.node).declared_at
        for write in self._store.edges_to(start.node, EdgeKind.WRITES):
            if declared is None or (declared.source, declared.file) != (write.evidence.source, write.evidence.file):
                self._note(
                    Hit("fails", 0, Hop(write.job, start, write.basis, write.evidence), trail, "writes it", start)
                )
        for hop in onward(self._store, start):
            if start.node in self._store.families.members and reasons(self._store, start.node, hop) <= _SHOWN_ELSEWHERE:
                self._reach("changes", hop, trail, "reads a table that shows its rows")
            else:
                self._reach("fails", hop, trail, "reads it", start)

    def _lose_column(self, start: Place) -> None:
        """Partitions and inheriting tables lose it with their parent."""
        children = self._store.families.descendants(start.node, Kinship.PARTITION, Kinship.INHERITS)
        places = [start, *(Place(child, start.column) for child in children)]
        for place in places:
            for hop, reason in self._writers_relying_on(place):
                self._note(Hit("fails", 0, hop, Trail(place), reason, place))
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
                if edge.named:
                    self._naming[edge.job, trail.place].append(edge)
                elif _is_natural_key(edge):
                    self.natural_joins.append(edge.evidence)
                if effect:
                    self._reach(effect, hop, trail, reason, trail.place)
            self._reach_dashboards(trail)

    def _mark_silent_hits(self) -> None:
        for key, hit in self.hits.items():
            edge = hit.hop.edge
            if edge and hit.effect == "changes" and _is_natural_key(edge):
                self.hits[key] = hit._replace(silent=True, reason="a NATURAL JOIN would stop comparing it")
            elif edge and hit.effect == "fails" and hit.lost and (meanings := self._meanings(edge, hit.lost)):
                self.hits[key] = hit._replace(silent=True, reason=f"the name would come to mean {', '.join(meanings)}")

    def _meanings(self, edge: ColumnEdge, lost: Place) -> list[str]:
        """What the name would mean to the statement of this edge, if no use of it there would fail."""
        uses = [
            at
            for at in self.lost[lost].get(edge.job, ())
            if at.fallback or (at.editable and at.role is not ReferenceRole.DEFINITION)
        ]
        if not any(at.fallback for at in uses):
            return []
        naming = self._naming[edge.job, lost]
        if any(other.dst != edge.dst for other in naming):
            lines = {(other.evidence.file, other.evidence.line) for other in naming if other.dst == edge.dst}
            uses = [at for at in uses if (at.file, at.line) in lines]
        meanings = set(map(self.fallback_of, uses))
        return [] if "" in meanings else sorted(meanings)

    def _fail_callers(self) -> None:
        """The nearest first, so that each job has its least depth."""
        failing: defaultdict[int, list[Hit]] = defaultdict(list)
        by_job: defaultdict[NodeId, list[Hit]] = defaultdict(list)
        for hit in self.hits.values():
            by_job[hit.hop.job].append(hit)
            if hit.effect == "fails":
                failing[hit.depth].append(hit)
        seen: set[NodeId] = set()
        while failing:
            for hit in sorted(failing.pop(min(failing)), key=lambda hit: hit.silent):
                if (job := hit.hop.job) not in seen:
                    seen.add(job)
                    self._stop_routine(hit, by_job[job])
                    for call in self._store.edges_to(job, EdgeKind.EXECUTES):
                        failing[hit.depth + 1] += self._fail_caller(call, hit, by_job[call.job])

    def _stop_routine(self, failure: Hit, own: Sequence[Hit]) -> None:
        """A routine that fails fills none of its other tables either."""
        job = self._store.job(failure.hop.job)
        if job and job.kind in _ROUTINES:
            listed = {hit.hop.to.node for hit in own if hit.hop.to and hit.effect == "fails"}
            for write in self._store.edges_of(job.id, EdgeKind.WRITES):
                if write.node not in listed:
                    hop = Hop(job.id, Place(write.node), write.basis, write.evidence)
                    self._follow(failure, "changes", failure.depth, hop, "is written by a routine that breaks")

    def _fail_caller(self, call: Edge, failure: Hit, own: Sequence[Hit]) -> list[Hit]:
        """Gives the hits from which the failure travels on."""
        reason = f"runs {call.node.name}, which {'goes wrong' if failure.silent else 'fails'}"
        through_call = [
            hit for hit in own if hit.hop.edge and any(point.job == call.node for point in hit.hop.edge.waypoints)
        ]
        for hit in through_call:
            if hit.effect != "fails":
                self._note(hit._replace(effect="fails", reason=reason, silent=failure.silent))
                if hit.hop.to:
                    self._values_change(hit.trail)
        listed = {hit.hop.to and hit.hop.to.node for hit in own if hit.effect == "fails" or hit in through_call}
        fed = {edge.dst for edge in self._store.passing(call.node) if edge.job == call.job}
        outputs: list[Place | None] = [
            Place(write.node)
            for write in self._store.edges_of(call.job, EdgeKind.WRITES)
            if write.node not in listed and (write.node in fed or self._is_stopped_by(call, write))
        ]
        hops = [Hop(call.job, to, call.basis, call.evidence) for to in outputs or ([] if listed else [None])]
        found = [self._follow(failure, "fails", failure.depth + 1, hop, reason) for hop in hops]
        return found or [failure._replace(depth=failure.depth + 1, hop=Hop(call.job, None, call.basis, call.evidence))]

    def _is_stopped_by(self, call: Edge, write: Edge) -> bool:
        """A view needs no run. A SQL script runs from the top, so what it has finished before the call stands."""
        if self._store.dataset(write.node).kind is DatasetKind.VIEW:
            return False
        job, at = self._store.job(call.job), call.evidence
        if not (job and job.kind == "script" and at.file.lower().endswith(".sql")):
            return True
        edges = self._store.column_edges("job = ? AND dst = ?", *map(self._store.number, (call.job, write.node)))
        places = write.evidence, *(edge.evidence for edge in edges)
        return any(place.file != at.file or place.line >= at.line for place in places)

    def _follow(self, failure: Hit, effect: str, depth: int, hop: Hop, reason: str) -> Hit:
        """A hit that another one's failure brings about. Its path is the one to the name that is lost."""
        lost = (failure.trail.before if failure.hop.to else None) or failure.trail
        basis = failure.trail.basis.weakest(failure.hop.basis).weakest(hop.basis)
        trail = Trail(hop.to, lost, depth, basis) if hop.to else lost._replace(basis=basis)
        self._note(hit := Hit(effect, depth, hop, trail, reason, silent=failure.silent))
        if hop.to:
            self._values_change(trail)
        return hit

    def _spread_values(self, enough: int) -> None:
        """Level by level, so that it can stop once it has enough."""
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
        if not self._store.has_dashboards:
            return
        for hop in (hop for read in self._store.edges_to(trail.place.node, EdgeKind.READS) for hop in through(read)):
            is_dashboard = hop.to and self._store.dataset(hop.to.node).kind is DatasetKind.DASHBOARD
            if hop.to and is_dashboard and not self._store.between(hop.job, trail.place.node, hop.to.node):
                self._reach("changes", hop._replace(basis=hop.basis.weakest(_FIELDS_UNKNOWN)), trail, "uses its table")

    def _reach(self, effect: str, hop: Hop, trail: Trail, reason: str, lost: Place | None = None) -> None:
        after = trail.then(hop.to or trail.place, hop.basis)
        self._note(Hit(effect, after.depth, hop, after if hop.to else trail, reason, lost))
        if hop.to and effect != "passes" and not (hop.edge and hop.edge.role is Role.REFERENCE):
            self._values_change(after)

    def _note(self, hit: Hit) -> None:
        key = hit.hop.job, hit.hop.to
        known = self.hits.get(key)
        if known is None or (EFFECTS.index(hit.effect), hit.depth) < (EFFECTS.index(known.effect), known.depth):
            self.hits[key] = hit


def _is_natural_key(edge: ColumnEdge) -> bool:
    return edge.role is Role.JOIN and not edge.named and edge.expression.endswith("NATURAL JOIN")


def _use(edge: ColumnEdge | None) -> str:
    return f"uses its values ({edge.role.lower()})" if edge else "reads its rows"

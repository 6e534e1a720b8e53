"""Collects a unit's edges, gaps and references, and cites a place for each."""

from collections import defaultdict
from collections.abc import Iterable

from msgspec import Struct
from msgspec.structs import replace

from lineage_pipeline.compiler.identity.holes import has_hole
from lineage_pipeline.compiler.identity.unknown import UNKNOWN_NAMESPACE
from lineage_pipeline.compiler.resolver.environment import Export, FoundTable, RoutineSink, Script
from lineage_pipeline.compiler.resolver.field_mentions import FieldMentions
from lineage_pipeline.compiler.resolver.linked import (
    GivenLayout,
    InPlace,
    JobLink,
    Linked,
    OnlyRead,
    OpenStar,
    Temporary,
)
from lineage_pipeline.compiler.resolver.references import References
from lineage_pipeline.compiler.resolver.values import (
    ALL,
    ANY,
    CONSTANT,
    IGNORED,
    PARAMETERS,
    ROWS,
    JobFile,
    Origin,
    Row,
    Site,
    Slot,
    by_place,
    joined_routes,
)
from lineage_pipeline.core.model.confidence import LITERAL, Basis, Confidence
from lineage_pipeline.core.model.edges import (
    DIRECT_ROLES,
    ROW_ROLES,
    ColumnEdge,
    Edge,
    EdgeKind,
    Role,
    RowEvent,
    Waypoint,
)
from lineage_pipeline.core.model.fields import WHOLE, FieldPaths
from lineage_pipeline.core.model.gaps import Gap, GapCode
from lineage_pipeline.core.model.nodes import Dataset, Evidence, NodeId
from lineage_pipeline.core.model.references import ReferenceRole
from lineage_pipeline.core.model.routes import interned
from lineage_pipeline.core.plan.query import Location, Name
from lineage_pipeline.core.plan.snippets import Snippets, snippet_at, spans_in
from lineage_pipeline.core.plan.steps import Step
from lineage_pipeline.core.text.span import Span

HOLE = Basis(Confidence.SPECULATIVE, "part of the name is only known at run time", interpolated=True)
_INTO_NO_COLUMN = frozenset({*ROW_ROLES, Role.REFERENCE})


class Destination(Struct, frozen=True):
    """The table that rows are written to, or None for a result set.

    A change `in_place` is made wherever the rows are kept: also in child tables, and in the table below a view.
    """

    table: NodeId | None
    basis: Basis
    in_place: bool = False


class Findings:
    """`site` is the statement at hand. Only `move_to` sets it, together with its `script` and its `file`."""

    script: Script
    file: JobFile

    def __init__(self) -> None:
        self.site = Site(0, 0)
        self.references = References()
        self.fields = FieldMentions()
        self.exports: list[Export] = []
        self.sinks: dict[RoutineSink, tuple[Waypoint, ...]] = {}
        self.files: set[NodeId] = set()
        self.job_links: dict[JobLink, None] = {}
        self.layouts: dict[GivenLayout, None] = {}
        self.places: dict[Dataset, None] = {}
        self.temporary_tables: dict[Temporary, None] = {}
        self._scripts: list[tuple[Script, Snippets]] = []
        self._files: list[JobFile] = []
        self._entered: dict[str, int] = {}
        self._edges: dict[tuple[NodeId, EdgeKind, NodeId], tuple[Basis, Evidence]] = {}
        self._feeds: dict[tuple[NodeId, NodeId], set[NodeId]] = defaultdict(set)
        self._flows: set[tuple[NodeId, NodeId, NodeId | None, Basis]] = set()
        self._named_targets: dict[tuple[NodeId, NodeId], set[str]] = defaultdict(set)
        self._events: defaultdict[tuple[NodeId, EdgeKind, NodeId], set[RowEvent]] = defaultdict(set)
        self._placed_targets: set[tuple[NodeId, NodeId]] = set()
        self._column_edges: dict[object, ColumnEdge] = {}
        self._open_stars: dict[OpenStar, None] = {}
        self._gaps: dict[Gap, None] = {}
        self._mentions: dict[tuple[Site, NodeId, str], Origin] = {}
        self._placings: dict[tuple[Site, NodeId, str], Origin] = {}
        self._implied: list[tuple[NodeId, Origin, Destination]] = []
        self._used: dict[tuple[Site, NodeId, str], bool] = {}
        self._targets: dict[Site, NodeId] = {}
        self._sites_of_many_targets: set[Site] = set()
        self._unknown_names: set[tuple[NodeId, NodeId]] = set()
        self._is_only: dict[tuple[NodeId, NodeId, Site], bool] = {}
        self._row_flows: list[tuple[NodeId, Origin, NodeId]] = []
        self._in_place: dict[InPlace, None] = {}
        self._citations: dict[tuple[int, int, int], Evidence] = {}

    def enter(self, script: Script, snippets: Snippets) -> None:
        """What follows happens in this file, until `move_to` leads back."""
        self._entered[script.path] = len(self._scripts)
        self._scripts.append((script, snippets))
        self._files.append(JobFile(script.job, script.source, script.path))
        self.move_to(Site(len(self._scripts) - 1, 0))

    def start(self, step: Step) -> None:
        """What follows belongs to this statement."""
        file, position = self.site.file, 0
        snippets = self._scripts[file][1]
        if isinstance(snippets.get(step.line), tuple):
            first = min((span.position for span in spans_in(step) if span.line == step.line), default=0)
            position, _ = snippet_at(snippets, step.line, first)
        self.move_to(Site(file, step.line, position))

    def move_to(self, site: Site) -> None:
        self.site, self.script, self.file = site, self._scripts[site.file][0], self._files[site.file]

    def for_references(self) -> "Findings":
        """Findings at the same site, of which only the references are kept."""
        other = Findings()
        other.references, other._scripts, other._files = self.references, self._scripts, self._files
        other.move_to(self.site)
        return other

    def broken_test(self, line: int, reason: str) -> None:
        """A test is no job, and the gap hides no lineage of its table."""
        at = self.cite(line)
        self._gaps[Gap(GapCode.TEST_BROKEN, at.source, at.file, at.line, reason)] = None

    def take_missing_columns(self, of_test: "Findings") -> None:
        for gap in of_test._gaps:
            if gap.code is GapCode.COLUMN_NOT_FOUND:
                self.broken_test(gap.line, gap.reason)

    def refer(self, name: Name | Location, table: FoundTable, role: ReferenceRole) -> None:
        self.references.table(self.file, name, table.key.id, role, table.basis)

    def route_of(self, origin: Origin, output: str = "") -> tuple[Waypoint, ...]:
        """The waypoints that a caller of this routine is to see: those so far, and the routine's own."""
        if not origin.has_value:
            return ()
        own = interned(Waypoint(self.script.job, output, origin.expression, self.cite_origin(origin)))
        route = joined_routes(origin.waypoints, (own,))
        has_come_round = any(waypoint.job == own.job for waypoint in origin.waypoints)
        return by_place(route) if has_come_round else route  # Else their order would go round with them for ever.

    def paths_of(self, origin: Origin) -> FieldPaths:
        """Those that a caller is to see. A routine that calls itself would else find longer ones without end."""
        has_come_round = any(waypoint.job == self.script.job for waypoint in origin.waypoints)
        return WHOLE if has_come_round else origin.paths

    def cite_origin(self, origin: Origin) -> Evidence:
        return origin.evidence or self.cite(origin.line, origin.site)

    def cite(self, line: int, site: Site | None = None, span: Span | None = None) -> Evidence:
        """A span counts if it starts on that line, since the snippet is the line's."""
        site = site or self.site
        if span and span.position and span.line == line:
            script, snippets = self._scripts[site.file]
            if not span.file or span.file == script.path:
                if not isinstance(snippet := snippets.get(line), str):
                    _, snippet = snippet_at(snippets, line, span.position)
                return Evidence(
                    script.source, script.path, line, snippet, span.position, span.end_line, span.end_position
                )
        line = line or site.line
        place = (site.file, line, site.position)
        if (evidence := self._citations.get(place)) is None:
            script, snippets = self._scripts[site.file]
            evidence = Evidence(script.source, script.path, line, snippet_at(snippets, line, site.position)[1])
            self._citations[place] = evidence
        return evidence

    def gap(
        self, code: GapCode, line: int, reason: str, dataset: NodeId | None = None, site: Site | None = None
    ) -> None:
        if _is_unknown(dataset):  # That its columns are unknown too goes without saying.
            return
        at = self.cite(line, site)
        self._gaps[Gap(code, at.source, at.file, at.line, reason, self.script.job, dataset)] = None

    def unknown_name(self, node: NodeId, line: int, site: Site | None = None) -> None:
        self._unknown_names.add((self.script.job, node))
        reason = f"{node.name} is named at run time, so it is unknown which dataset it is"
        self.gap(GapCode.NAME_UNKNOWN, line, reason, site=site)

    def edge(
        self,
        kind: EdgeKind,
        node: NodeId,
        basis: Basis,
        line: int,
        site: Site | None = None,
        *,
        job: NodeId | None = None,
        evidence: Evidence | None = None,
    ) -> None:
        """A job has one edge of a kind to a node, which cites its first grounded use, else its first."""
        if _is_unknown(node):
            if (self.script.job, node) not in self._unknown_names:  # It came through a routine or a synonym.
                self.unknown_name(node, line, site)
            return
        key = (job or self.script.job, kind, node)
        known = self._edges.get(key)
        if known is None or (basis == LITERAL and known[0] != LITERAL):
            self._edges[key] = (basis, evidence or self.cite(line, site))
        if kind is EdgeKind.WRITES and self._targets.setdefault(self.site, node) != node:
            self._sites_of_many_targets.add(self.site)

    def edge_to(self, kind: EdgeKind, table: FoundTable, name: Name | Location) -> None:
        """A read or a write, which cites the table's name."""
        evidence = self._cite_definition(name.span) or self.cite(name.line, span=name.span)
        self.edge(kind, table.key.id, table.basis, name.line, evidence=evidence)

    def _cite_definition(self, span: Span | None) -> Evidence | None:
        """Where another file spells the name, if the reader has quoted that line for it."""
        if not span or not span.copied_from or span.spelling.file == self.script.path:
            return None
        spelling, index = span.spelling, self._entered.get(span.spelling.file)
        if not index or spelling.line not in self._scripts[index][1]:
            return None
        return self.cite(spelling.line, Site(index, spelling.line), spelling)

    def read_rows(self, table: NodeId, *, only: bool) -> None:
        """Notes whether this statement reads the table with ONLY wherever it reads it."""
        key = (self.script.job, table, self.site)
        self._is_only[key] = only and self._is_only.get(key, True)

    def fill(self, table: NodeId, names: Iterable[str] | None) -> None:
        """The code names these columns of a table that it writes, or with None relies on their order."""
        if names is None:
            self._placed_targets.add((self.script.job, table))
        else:
            self._named_targets[self.script.job, table].update(names)

    def note_events(self, kind: EdgeKind, table: NodeId, events: Iterable[RowEvent]) -> None:
        self._events[self.script.job, kind, table].update(events)

    def mention(self, origin: Origin) -> None:
        """The code names this column. If it ends up feeding nothing, that is a reference edge."""
        self._mentions.setdefault((origin.site, origin.table, origin.column), origin)

    def rely_on_places(self, origins: Iterable[Origin]) -> None:
        """As `mention`, for the columns that the code takes by their position."""
        for origin in origins:
            if origin.position is not IGNORED:
                self._placings.setdefault((origin.site, origin.table, origin.column), origin)

    def deliver(self, row: Row, effects: Iterable[Origin], to: Destination, *, by_name: bool = False) -> None:
        """State the edges into a table's columns and rows."""
        if to.in_place and to.table:
            self._in_place[InPlace(self.script.job, None, to.table, "")] = None
        for slot in row.slots:
            if slot.open and not slot.pattern:
                self.unresolved_star(slot)
                if by_name and len(row.open) == 1 and not _is_unknown(to.table):
                    self._open_star(slot, row, to)
            elif not slot.latent:
                for origin in slot.value.origins:
                    self._flow(origin, to, slot.pattern or slot.name)
        for origin in effects:
            self._flow(origin, to, "")

    def unresolved_star(self, slot: Slot) -> None:
        for origin in slot.value.origins:
            if origin.column in (ANY, ALL):
                self._unknown_columns(origin)
            elif origin.table.namespace and origin.column != ROWS and origin.role in DIRECT_ROLES:
                reason = f"the fields of {origin.table.name}.{origin.column} are unknown, so a star is not expanded"
                self.gap(GapCode.STAR_UNRESOLVED, origin.line, reason, origin.table, origin.site)

    def _unknown_columns(self, origin: Origin) -> None:
        reason = f"the columns of {origin.table.name} are not all known, so a star over it is not expanded"
        self.gap(GapCode.STAR_UNRESOLVED, origin.line, reason, origin.table, origin.site)

    def _open_star(self, slot: Slot, row: Row, to: Destination) -> None:
        lacks = tuple(sorted(slot.lacks.union(other.name.lower() for other in row.slots if not other.open)))
        for origin in slot.value.origins:
            if to.table and origin.column == ANY and origin.role is Role.IDENTITY and not _is_unknown(origin.table):
                basis, evidence = origin.basis.weakest(to.basis), self.cite_origin(origin)
                star = OpenStar(self.script.job, origin.table, to.table, lacks, basis, evidence, origin.waypoints)
                self._open_stars[star] = None

    def _flow(self, origin: Origin, to: Destination, column: str) -> None:
        if origin.role in _INTO_NO_COLUMN:
            column = ""
        if to.in_place and to.table:
            src = origin.table if origin.table.namespace else None
            self._in_place[InPlace(self.script.job, src, to.table, column)] = None
        if not origin.table.namespace:
            self._flow_from_no_table(origin, to, column)
            return
        if _is_unknown(to.table):  # The columns are used all the same, as in a bare SELECT.
            to = Destination(None, to.basis)
        job = self.script.job
        if (column or origin.table != to.table) and (
            flow := (job, origin.table, to.table, origin.basis)
        ) not in self._flows:
            self._flows.add(flow)
            self.edge(EdgeKind.READS, origin.table, origin.basis, origin.line, origin.site, evidence=origin.evidence)
            if to.table:
                self._feeds[job, origin.table].add(to.table)
        if origin.column in (ANY, ALL):
            self._unknown_columns(origin)
        elif origin.column == ROWS:
            if to.table:
                self._row_flows.append((job, origin, to.table))
        elif origin.implied:
            self._implied.append((job, origin, to))
        else:
            self._use(origin)
            self._column_edge(job, origin, to, column)

    def _use(self, origin: Origin) -> None:
        """Notes whether any use is by name: a star's edge does not say that a rename breaks the code."""
        key = (origin.site, origin.table, origin.column)
        self._used[key] = origin.named or self._used.get(key, False)
        if origin.paths.src:
            self.fields.use(origin)

    def _flow_from_no_table(self, origin: Origin, to: Destination, column: str) -> None:
        if to.table and origin.table == PARAMETERS:
            basis = origin.basis.weakest(to.basis)
            sink = RoutineSink(origin.column, to.table, column, origin.role, basis, paths=self.paths_of(origin))
            self.sinks[sink] = joined_routes(self.sinks.get(sink, ()), self.route_of(origin))
        elif to.table and column and origin.table == CONSTANT:
            self._column_edge(self.script.job, origin, to, column)

    def _column_edge(self, job: NodeId, origin: Origin, to: Destination, column: str) -> None:
        if origin.table.namespace == UNKNOWN_NAMESPACE or (to.table and to.table.namespace == UNKNOWN_NAMESPACE):
            return
        evidence = origin.evidence or self.cite_origin(origin)
        src = origin.table if origin.table.namespace else None
        key: object
        key = (job, src, origin.column, to.table, column, origin.role, evidence.file, evidence.line, evidence.snippet)
        if (paths := origin.paths if src else WHOLE) is not WHOLE and (paths.src or paths.dst):
            key = (key, paths.src, paths.dst, paths.dst and paths.use)
        basis, waypoints = origin.basis.weakest(to.basis), origin.waypoints
        if ("{" in origin.column and has_hole(origin.column)) or ("{" in column and has_hole(column)):
            basis = basis.weakest(HOLE)
        if known := self._column_edges.get(key):  # One that is named stands for both, or else the surer one.
            waypoints, paths = joined_routes(known.waypoints, waypoints), known.paths.covering(paths)
            if known.named if known.named != origin.named else known.basis.confidence.is_at_least(basis.confidence):
                self._column_edges[key] = replace(known, waypoints=waypoints, paths=paths)
                return
        role, text, named, position = origin.role, origin.expression, origin.named, origin.position
        self._column_edges[key] = ColumnEdge(
            job, src, origin.column, to.table, column, role, text, named, basis, evidence, position, waypoints, paths
        )

    def close(self, *, many_steps: bool = False) -> Linked:
        stated = {(e.job, e.src, e.src_column, e.dst) for e in self._column_edges.values()} if self._implied else set()
        for job, origin, to in self._implied:
            if (job, origin.table, origin.column, to.table) not in stated:
                self._use(origin)
                self._column_edge(job, origin, to, "")
        named = {key[1:] for key, is_named in self._used.items() if is_named} if many_steps else set()
        for origin in list(self.fields.unused(in_any_statement=many_steps)):
            self._use(origin)
            self._reference_edge(origin, many_steps=many_steps)
        for key, origin in (self._placings | self._mentions).items():
            if key[1:] in named:
                continue
            if key not in self._used or (origin.named and not self._used[key]):
                self._reference_edge(origin, many_steps=many_steps)
        edges = tuple(self._detailed(Edge(*key, *cited)) for key, cited in self._edges.items())
        columns, stars = tuple(self._column_edges.values()), tuple(self._open_stars)
        files, links = tuple(sorted(self.files)), tuple(self.job_links)
        linked = Linked(edges, columns, stars, tuple(self._gaps), files, links, tuple(self.places))
        linked = replace(linked, temporary_tables=tuple(self.temporary_tables), references=self.references.all())
        return replace(
            linked, only_reads=self._only_reads(), in_place=tuple(self._in_place), layouts=tuple(self.layouts)
        )

    def _reference_edge(self, origin: Origin, *, many_steps: bool) -> None:
        # In a job that is exported as one line, the writes of that line need not have to do with the column.
        is_unclear = many_steps and origin.site in self._sites_of_many_targets
        to = Destination(None if is_unclear else self._targets.get(origin.site), LITERAL)
        self._column_edge(self._scripts[origin.site.file][0].job, origin.through(Role.REFERENCE), to, "")

    def _only_reads(self) -> tuple[OnlyRead, ...]:
        if not any(self._is_only.values()):
            return ()
        reads = [(OnlyRead(job, table, None), only) for (job, table, _), only in self._is_only.items()]
        for job, rows, dst in self._row_flows:
            reads.append((OnlyRead(job, rows.table, dst), self._is_only.get((job, rows.table, rows.site), False)))
        with_children = {read for read, only in reads if not only}
        return tuple(dict.fromkeys(read for read, _ in reads if read not in with_children))

    def _detailed(self, edge: Edge) -> Edge:
        ends = edge.job, edge.node
        if events := self._events.get((edge.job, edge.kind, edge.node)):
            edge = replace(edge, events=tuple(sorted(events)))
        if edge.kind is EdgeKind.WRITES:
            names = tuple(sorted(self._named_targets.get(ends, ())))
            return replace(edge, names=names, by_position=ends in self._placed_targets)
        return replace(edge, feeds=tuple(sorted(self._feeds.get(ends, ())))) if edge.kind is EdgeKind.READS else edge


def _is_unknown(node: NodeId | None) -> bool:
    return node is not None and node.namespace == UNKNOWN_NAMESPACE

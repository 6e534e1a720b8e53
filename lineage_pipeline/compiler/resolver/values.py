"""The resolver's data types: values that know their source columns, and the rows and relations made of them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from itertools import chain
from operator import attrgetter

from msgspec import Struct
from msgspec.structs import replace

from lineage_pipeline.compiler.identity.holes import fits_pattern
from lineage_pipeline.core.model.confidence import LITERAL, Basis
from lineage_pipeline.core.model.edges import DIRECT_ROLES, ROW_ROLES, Position, Role, Waypoint
from lineage_pipeline.core.model.fields import (
    ALL_KEPT,
    KEEPING,
    WHOLE,
    FieldPaths,
    FieldUse,
    below,
    is_too_deep,
    joined,
)
from lineage_pipeline.core.model.nodes import Column, Evidence, NodeId
from lineage_pipeline.core.text.span import Span

# In place of a column's name an origin can stand for:
ROWS = ""  # the table's rows, which tells what feeds what even where no column is named
ANY = "\0any"  # whichever column is asked for, of a table whose columns are unknown
ALL = "\0all"  # all of those unknown columns at once

# In place of a table:
CONSTANT = NodeId("", "constant")
UNRESOLVED = NodeId("", "unresolved")
PARAMETERS = NodeId("", "parameters")

_RANK = {Role.IDENTITY: 0, Role.TRANSFORMATION: 1, Role.AGGREGATION: 2, Role.CONDITIONAL: 3, Role.WINDOW: 3}
_ROW_RANK = 4
# For code that runs once for each origin: Python 3.11 takes ten times as long to look a member up in its enum.
IDENTITY, IGNORED, DECIDES = Role.IDENTITY, Position.IGNORED, Position.DECIDES

# Where routines call each other freely, every value would else list a good part of all their code.
MOST_WAYPOINTS = 12
_WORTH_AN_INDEX = 100
_PLACE = attrgetter("evidence", "job", "column", "expression")


class Site(Struct, frozen=True, order=True, gc=False, cache_hash=True):
    """A statement: the number of its file among those that the unit runs, and its first line.

    Where that line of the file holds many lines of code, its own starts at `position`.
    """

    file: int
    line: int
    position: int = 0


class Origin(Struct, frozen=True, gc=False):
    """One source column's part in a value. `trail` holds the first and the last expression on its way.

    An `implied` part is stated only where the column has no other. A `listed` one is as its `Span` says.
    `site` and `line` say where the column enters the code. `evidence` cites the expression that gives it its role.
    `paths` say which field of the column it is, and which field of the value it is in.
    """

    table: NodeId
    column: str
    role: Role
    site: Site
    line: int
    basis: Basis = LITERAL
    named: bool = False
    trail: tuple[str, ...] = ()
    position: Position = Position.IGNORED
    implied: bool = False
    evidence: Evidence | None = None
    waypoints: tuple[Waypoint, ...] = ()
    listed: bool = False
    paths: FieldPaths = WHOLE

    @property
    def keeps_fields(self) -> bool:
        return self.role is IDENTITY or self.paths.use in KEEPING

    @property
    def has_value(self) -> bool:
        """Whether it stands for more than a table's rows."""
        return self.column != ROWS or self.table is CONSTANT

    @property
    def label(self) -> str:
        return f"{self.table.name}.{self.column}"

    @property
    def expression(self) -> str:
        return " → ".join(self.trail) or (self.column if self.named or self.table == PARAMETERS else "*")

    @property
    def awaits_name(self) -> bool:
        """Whether this is a table's column as it came through stars, still under its own name."""
        untouched = self.role is IDENTITY and self.position is not DECIDES
        return untouched and not self.named and bool(self.table.namespace)

    def through(self, role: Role, text: str = "", basis: Basis = LITERAL, paths: FieldPaths | None = None) -> Origin:
        """This origin after its value has been used in `role`. What already decides rows only ever does that.

        Any use but a copy mixes the value's fields, unless new `paths` are given.
        """
        if self.role in ROW_ROLES:
            return self
        if paths is None:
            paths = self.paths
            if paths is not WHOLE and role is not IDENTITY:
                paths = FieldPaths(paths.src, left_out=paths.left_out) if paths.src or paths.left_out else WHOLE
        if _RANK.get(role, _ROW_RANK) <= _RANK[self.role]:
            role = self.role
        trail = self.trail
        if text and text not in trail:
            trail = (*trail, text) if len(trail) < 2 else (trail[0], "…", text)
        if basis is not LITERAL:
            return replace(self, role=role, basis=self.basis.weakest(basis), trail=trail, implied=False, paths=paths)
        return replace(self, role=role, trail=trail, implied=False, paths=paths)

    def handed_on(self, role: Role, text: str = "", basis: Basis = LITERAL) -> Origin:
        """As `through`, by a use that leaves each field in its place. A field's own expression stays the one shown."""
        if role is IDENTITY or role not in DIRECT_ROLES:
            return self.through(role, text, basis)
        paths = ALL_KEPT if self.role is IDENTITY else self.paths
        return self.through(role, "" if paths.dst and self.trail else text, basis, paths)

    def in_field(self, name: str, text: str = "", use: FieldUse = FieldUse.KEPT) -> Origin | None:
        """Its part in one field of the value, if it has any. A column that is handed on whole has that field itself."""
        paths = self.paths
        if paths.dst:
            rest = below(paths.dst, name)
            return None if rest is None else self.through(Role.TRANSFORMATION, text, paths=replace(paths, dst=rest))
        if self.keeps_fields and not paths.takes(name):
            return None
        path = joined(paths.src, name)
        if self.keeps_fields and self.column not in (ANY, ALL, ROWS) and not is_too_deep(path):
            return self.through(Role.TRANSFORMATION, text, paths=FieldPaths(path, "", use))
        return self.through(Role.TRANSFORMATION, text)


def outranks(role: Role, other: Role) -> bool:
    """Whether a use in `role` replaces the `other` role that a column had so far, as AGGREGATION does IDENTITY."""
    return _RANK.get(role, _ROW_RANK) > _RANK.get(other, _ROW_RANK)


class _ManyOrigins(tuple[Origin, ...]):
    """Distinct origins that keep their index until `united` takes it over, to add further ones."""

    by_key: dict[object, Origin] | None


def distinct(origins: Iterable[Origin]) -> tuple[Origin, ...]:
    """Keep the first of a statement's uses of one column or field in one role, with the waypoints of them all."""
    return tuple(_indexed(origins, {}).values())


def united(first: tuple[Origin, ...], *others: tuple[Origin, ...]) -> tuple[Origin, ...]:
    """As `distinct`. Where thousands of statements add to one temporary table, each looks only at its own."""
    if isinstance(first, _ManyOrigins) and first.by_key:
        by_key, first.by_key = first.by_key, None
    else:
        by_key = _indexed(first, {})
    if len(_indexed(chain(*others), by_key)) < _WORTH_AN_INDEX:
        return tuple(by_key.values())
    origins = _ManyOrigins(by_key.values())
    origins.by_key = by_key
    return origins


def _indexed(origins: Iterable[Origin], first: dict[object, Origin]) -> dict[object, Origin]:
    for origin in origins:
        key: object = (origin.table, origin.column, origin.role, origin.site, origin.named, origin.implied)
        if (paths := origin.paths) is not WHOLE and (paths.src or paths.dst):
            key = (key, paths.src, paths.dst, paths.dst and paths.use)
        known = first.setdefault(key, origin)
        if known is not origin and (origin.waypoints or known.paths is not paths):
            route = joined_routes(known.waypoints, origin.waypoints)
            if known.paths != paths:
                first[key] = replace(known, waypoints=route, paths=known.paths.covering(paths))
            elif route is not known.waypoints:
                first[key] = replace(known, waypoints=route)
    return first


def parts_in_field(origins: Iterable[Origin], name: str, text: str = "") -> tuple[Origin, ...]:
    """Of a value's origins, those of one field. Where none is known to fill that field, it may come from them all."""
    parts = [(origin, origin.in_field(name, text)) for origin in origins if origin.table is not CONSTANT]
    if any(part and part.role in DIRECT_ROLES for _, part in parts):
        return tuple([part for _, part in parts if part])
    return tuple([origin.through(Role.TRANSFORMATION, text) for origin, _ in parts])


def joined_routes(first: tuple[Waypoint, ...], second: tuple[Waypoint, ...]) -> tuple[Waypoint, ...]:
    """Each waypoint counts once, so that a routine that calls itself comes to an end.

    Which of too many stay depends on them alone, and not on their order, or a cycle of routines would never settle.
    """
    if not (first and second) or first is second:
        return first or second
    return _route_through(first + second)


@lru_cache(maxsize=4096)
def _route_through(waypoints: tuple[Waypoint, ...]) -> tuple[Waypoint, ...]:
    """Each branch of a long routine joins the same few routes again."""
    route = tuple(dict.fromkeys(waypoints))
    return route if len(route) < MOST_WAYPOINTS else by_place(route)[:MOST_WAYPOINTS]


def by_place(route: Iterable[Waypoint]) -> tuple[Waypoint, ...]:
    return tuple(sorted(route, key=_PLACE))


class JobFile(Struct, frozen=True, gc=False, cache_hash=True):
    """A file with code of a job."""

    job: NodeId
    source: str
    path: str


class GivenName(Struct, frozen=True, eq=False, gc=False):
    """Where an alias gives a value a new name, and the places that have used that name so far."""

    file: JobFile
    span: Span
    uses: dict[tuple[JobFile, Span], None]


class Spelling(Struct, frozen=True, eq=False, gc=False):
    """The last place that hands a value on under `name`, or under any name if that is empty, as a star does."""

    name: str
    file: JobFile
    span: Span
    alias: GivenName | None = None

    @staticmethod
    def given(name: str, file: JobFile, span: Span | None) -> Spelling | None:
        """That of a new name."""
        return Spelling(name, file, span, GivenName(file, span, {})) if span else None


class Value(Struct, frozen=True, gc=False):
    """The value of an expression, as the source columns (`origins`) that it is made from.

    `fields` is set for a record that the code built; `stated` is what a schema says of an untouched column.

    `columns` are the stored columns whose name the value still has. After `SELECT a, a AS b, a + 1 AS c FROM t`, all
    three values have the origin `t.a`, but only the first has it among its `columns`.
    """

    origins: tuple[Origin, ...] = ()
    fields: Row | None = None
    stated: Column | None = None
    columns: tuple[Origin, ...] = ()
    spelling: Spelling | None = None

    def renamed(self, spelling: Spelling | None = None) -> Value:
        """Under a name that is not its column's."""
        return Value(self.origins, self.fields, self.stated, (), spelling)

    def named_like(self, other: Value) -> Value:
        return Value(self.origins, self.fields, self.stated, other.columns, other.spelling)

    def through(self, role: Role, text: str = "", basis: Basis = LITERAL) -> Value:
        """The same shape, with every origin, those of the fields too, used in `role`."""
        origins = tuple([origin.handed_on(role, text, basis) for origin in self.origins])
        columns = self.columns if basis is LITERAL else tuple([c.through(IDENTITY, "", basis) for c in self.columns])
        fields = self.fields and self.fields.through(role, text, basis)
        return Value(origins, fields, self.stated, columns, self.spelling)

    def plus(self, origins: Sequence[Origin]) -> Value:
        """With origins that bear on the whole value, and so on each of its fields."""
        if not origins:
            return self
        fields = self.fields and Row([_plus(slot, origins) for slot in self.fields.slots], by_name=self.fields.by_name)
        return Value(distinct((*self.origins, *origins)), fields, self.stated, self.columns, self.spelling)


class Slot(Struct, frozen=True, gc=False):
    """A column; or, if `open`, a run of columns of unknown number and names, none of them in `lacks`.

    A `hidden` slot is not part of a star. A `fallback_only` one takes a bare name only when nothing else can.
    One that is `position_unknown` stands somewhere among unknown columns. A `latent` one exists only if code names it.
    A `natural_key` stands for the columns of both sides of a NATURAL JOIN.
    The names of a run may be known to fit a `pattern`, such as `{method}_amount`.
    """

    name: str
    value: Value
    open: bool = False
    lacks: frozenset[str] = frozenset()
    hidden: bool = False
    fallback_only: bool = False
    position_unknown: bool = False
    latent: bool = False
    natural_key: bool = False
    pattern: str = ""

    def take(self, name: str) -> Value:
        """The value of the column `name` of an open slot."""
        value = self.value
        origins = _as_column_or_field(value.origins, name)
        columns = origins if value.columns is value.origins else _as_column(value.columns, name)
        return Value(origins, None, None, columns, value.spelling)

    @property
    def is_table(self) -> bool:
        """Whether an open slot stands for a table's columns rather than for the fields of some value."""
        return ANY in [origin.column for origin in self.value.origins]


class Row:
    """Slots in order. A row that is read straight from a dataset has that `table`'s rows as an origin.

    The fields of a JSON object match those of another `by_name`, and never by position.
    """

    __slots__ = ("_index", "_size", "by_name", "open", "slots", "table")

    def __init__(self, slots: Sequence[Slot] = (), table: Origin | None = None, *, by_name: bool = False) -> None:
        self.slots = slots
        self.table = table
        self.by_name = by_name
        self.open = [slot for slot in slots if slot.open]
        self._index: dict[str, list[Slot]] | None = None
        self._size = 0

    @property
    def size(self) -> int:
        """How many slots it has, with those of their fields at any depth."""
        self._size = self._size or sum(1 + (slot.value.fields.size if slot.value.fields else 0) for slot in self.slots)
        return self._size

    def _by_name(self) -> dict[str, list[Slot]]:
        index: dict[str, list[Slot]] = {}
        for slot in self.slots:
            if not slot.open:
                index.setdefault(slot.name.lower(), []).append(slot)
        self._index = index
        return index

    def named(self, name: str) -> list[Slot]:
        """The slots of that name; in another letter case if none has the very same."""
        found = (self._by_name() if self._index is None else self._index).get(name.lower(), [])
        if len(found) > 1:
            return [slot for slot in found if slot.name == name] or found
        return found

    def could_have(self, name: str) -> list[Slot]:
        owners = (slot for slot in self.open if not slot.lacks or name.lower() not in slot.lacks)
        return [slot for slot in owners if not slot.pattern or fits_pattern(name, slot.pattern)]

    def values_named(self, name: str) -> list[Value]:
        """Those of the columns of that name; or else that from the only run of unknown columns that can hold one."""
        if found := self.named(name):
            return [slot.value for slot in found]
        owners = self.could_have(name)
        return [owners[0].take(name)] if len(owners) == 1 else []

    def visible(self) -> list[Slot]:
        return [slot for slot in self.slots if not slot.hidden]

    def through(self, role: Role, text: str = "", basis: Basis = LITERAL) -> Row:
        return self.changed(lambda value: value.through(role, text, basis))

    def changed(self, change: Callable[[Value], Value]) -> Row:
        return Row([replace(slot, value=change(slot.value)) for slot in self.slots], by_name=self.by_name)

    def seen_at(self, line: int, site: Site, evidence: Evidence | None = None, star: Spelling | None = None) -> Row:
        """A column that nothing names is cited at the first star that takes it, or where another file reads it."""
        return Row([_seen_at(slot, line, site.file, evidence, star) for slot in self.slots])

    def by_position(self, position: Position = Position.DECIDES) -> Row:
        """Marks the columns that only a star has taken so far."""
        return Row([slot if slot.open else _placed(slot, position) for slot in self.slots])

    def without(self, names: Iterable[str]) -> Row:
        gone = frozenset(name.lower() for name in names)
        kept = (slot for slot in self.slots if slot.open or slot.name.lower() not in gone)
        return Row([replace(slot, lacks=slot.lacks | gone) if slot.open else slot for slot in kept])


def _plus(field: Slot, origins: Sequence[Origin]) -> Slot:
    if not field.open:
        origins = [*filter(None, (origin.in_field(field.name) if field.name else origin for origin in origins))]
    return replace(field, value=field.value.plus(origins))


def _as_column_or_field(origins: tuple[Origin, ...], name: str) -> tuple[Origin, ...]:
    """An open slot stands for a table's columns, for a value's fields, or after a UNION for both."""
    if (len(origins) == 1 and origins[0].column == ANY) or all(origin.paths is WHOLE for origin in origins):
        return _as_column(origins, name)
    columns = _as_column(tuple([origin for origin in origins if origin.column == ANY]), name)
    return columns + parts_in_field((origin for origin in origins if origin.column != ANY), name)


def _as_column(origins: tuple[Origin, ...], name: str) -> tuple[Origin, ...]:
    if len(origins) == 1 and origins[0].column == ANY:  # as for a table that is read directly
        return (_named(origins[0], name),)
    return tuple([_named(origin, name) if origin.column == ANY else origin for origin in origins])


def _named(origin: Origin, name: str) -> Origin:
    route = origin.waypoints and tuple(replace(waypoint, column=name) for waypoint in origin.waypoints)
    return replace(origin, column=name, waypoints=route)


def _placed(slot: Slot, position: Position) -> Slot:
    origins = [replace(origin, position=position) if origin.awaits_name else origin for origin in slot.value.origins]
    return replace(slot, value=replace(slot.value, origins=tuple(origins)))


def _seen_at(slot: Slot, line: int, file: int, evidence: Evidence | None, star: Spelling | None) -> Slot:
    value = slot.value
    if not value.origins or value.origins[0].line:
        return slot
    origins = [
        origin
        if origin.line
        else replace(origin, line=line if origin.site.file == file else origin.site.line, evidence=evidence)
        for origin in value.origins
    ]
    return replace(slot, value=Value(tuple(origins), value.fields, value.stated, value.columns, star))


class Range(Struct, frozen=True, gc=False):
    """An input of a query, under the lower-case names that qualify it. `element` is what an UNNEST's name means.

    The name of one that `is_scalar` means its first column.
    """

    names: tuple[str, ...]
    row: Row
    element: Value | None = None
    aliased: bool = False
    is_scalar: bool = False


class Relation(Struct, frozen=True, gc=False):
    """The result of a query: its columns, and as `effects` the source columns that decide which rows it has."""

    row: Row
    effects: tuple[Origin, ...] = ()
    ranges: tuple[Range, ...] = ()


NOTHING = Relation(Row())

"""Values that have fields: structs, JSON documents, whole rows and the elements of arrays.

An origin's `paths` say which field of its column it is, and which field of the value it is in. So after
`STRUCT(address.city AS town)` it is `address` with `city` and `town`. A value that the code builds lists its `fields`
as well, which gives their order, and tells a constant field from one that is not known.
"""

import re
from collections.abc import Collection, Iterable, Sequence

from msgspec.structs import replace

from lineage_pipeline.compiler.resolver.values import (
    ALL,
    ANY,
    CONSTANT,
    IDENTITY,
    Origin,
    Relation,
    Row,
    Slot,
    Value,
    distinct,
    parts_in_field,
)
from lineage_pipeline.core.model.edges import ROW_ROLES, Role
from lineage_pipeline.core.model.fields import KEEPING, FieldPaths, FieldUse, below, is_too_deep, joined, outer_paths
from lineage_pipeline.core.model.nodes import Column

# A record that holds itself several times over grows as a power. Past this many parts, it counts as one value.
MOST_PARTS = 20_000
# The names that engines give to fields that have none: `f1` in PostgreSQL, `col1` in Spark.
_NUMBERED = re.compile(r"(?:^|\.)(?:f|col)?\d+(?:\.|$)")


def record_of(row: Row, text: str = "", *, by_name: bool = False) -> Value:
    """A row as one value."""
    fields = Row(row.visible(), by_name=by_name)
    record = Value(distinct(origin for slot in fields.slots for origin in _as_field(slot, text)), fields)
    return without_fields(record) if max(len(record.origins), fields.size) > MOST_PARTS else record


def _as_field(slot: Slot, text: str) -> list[Origin]:
    if slot.open:
        return _lacking(slot.lacks, kept(slot.value.origins, Role.TRANSFORMATION, text))
    if not slot.name:
        return dissolved(slot.value.origins, Role.TRANSFORMATION, text)
    return kept(nested_in(slot.name, slot.value.origins), Role.TRANSFORMATION, text)


def _lacking(names: Collection[str], origins: Iterable[Origin]) -> list[Origin]:
    """Those of a value whose fields are unknown, without the fields of these names."""
    remaining = []
    for origin in origins:
        if names and origin.keeps_fields and not origin.paths.dst:
            left_out = tuple(sorted({*origin.paths.left_out, *names}))
            origin = origin.handed_on(Role.TRANSFORMATION)
            remaining.append(replace(origin, paths=replace(origin.paths, left_out=left_out)))
        elif all(below(origin.paths.dst, name) is None for name in names):
            remaining.append(origin)
    return remaining


def nested_in(path: str, origins: Iterable[Origin]) -> list[Origin]:
    """The origins of a value that is put into the field at this path."""

    def nested(origin: Origin) -> Origin:
        if is_too_deep(joined(path, origin.paths.dst)):
            origin = origin.through(Role.TRANSFORMATION)
        origin = origin.handed_on(Role.TRANSFORMATION) if origin.role is IDENTITY else origin
        return replace(origin, paths=replace(origin.paths, dst=joined(path, origin.paths.dst)))

    return [nested(origin) if path and origin.role not in ROW_ROLES else origin for origin in origins]


def dissolved(origins: Iterable[Origin], role: Role, text: str = "") -> list[Origin]:
    """Origins as part of a new value, in which constants, fields and unknown columns can no longer be told apart."""
    return [
        (replace(origin, column=ALL) if origin.column == ANY else origin).through(role, text)
        for origin in origins
        if origin.table is not CONSTANT
    ]


def kept(origins: Iterable[Origin], role: Role, text: str = "") -> list[Origin]:
    """As `dissolved`, in a value that has the same fields."""
    return [
        (replace(origin, column=ALL) if origin.column == ANY else origin).handed_on(role, text)
        for origin in origins
        if origin.table is not CONSTANT
    ]


def without_fields(value: Value, role: Role = Role.TRANSFORMATION, text: str = "") -> Value:
    """Where it is unknown which field goes where. The value keeps its name, and a run of columns stays one."""
    origins = distinct(origin.through(role, text) for origin in value.origins)
    return Value(origins, None, None, value.columns, value.spelling)


def settled(value: Value, earlier: Value) -> Value:
    """A value in a later round of a loop. One that walks down a tree, or builds one, would get ever longer paths."""
    if value is earlier or not (deepest := _depths(value)):
        return value
    before = _depths(earlier, whole_too=True)
    has_grown = any(depth > before.get(column, depth) for column, depth in deepest.items())
    return without_fields(value) if has_grown else value


def settled_rows(relation: Relation, earlier: Relation) -> Relation:
    slots = list(relation.row.slots)
    for at, (slot, before) in enumerate(zip(slots, earlier.row.slots, strict=False)):
        slots[at] = replace(slot, value=settled(slot.value, before.value))
    return Relation(Row(slots), relation.effects)


def _depths(value: Value, *, whole_too: bool = False) -> dict[object, int]:
    depths: dict[object, int] = {}
    for origin in value.origins:
        if (paths := origin.paths).src or paths.dst or whole_too:
            column, depth = (origin.table, origin.column), len(outer_paths(joined(paths.src, paths.dst)))
            depths[column] = max(depths.get(column, 0), depth)
    return depths


def has_known_fields(value: Value) -> bool:
    return value.fields is not None or bool(value.stated and value.stated.fields)


def fields_of(value: Value) -> Row:
    """A record's fields, as a star takes them."""
    if value.fields is not None:
        return value.fields
    origins = kept(value.origins, Role.TRANSFORMATION)
    if not (value.stated and value.stated.fields):
        return Row([Slot("", Value(tuple(origins)), open=True)])

    def starred(field: Column) -> Slot:
        parts = (origin.in_field(field.name, use=FieldUse.STARRED) for origin in origins)
        return Slot(field.name, Value(tuple(filter(None, parts)), stated=field))

    return Row([*map(starred, value.stated.fields)])


def field_of(value: Value, name: str, text: str = "") -> Value:
    """A number is a position. Where the field cannot be told, it comes from all that the value does."""
    if name.isdecimal() and not (value.fields and value.fields.named(name)):
        return _field_at(value, int(name), text)
    if value.fields is not None and (found := value.fields.values_named(name)):
        return found[0]
    stated = next((f for f in value.stated.fields if f.name.lower() == name.lower()), None) if value.stated else None
    origins = kept(value.origins, Role.TRANSFORMATION)
    if stated is None:
        return Value(distinct(parts_in_field(origins, name, text)))
    return Value(distinct(filter(None, (origin.in_field(stated.name, text) for origin in origins))), stated=stated)


def _field_at(value: Value, position: int, text: str) -> Value:
    leading = Row(fields_of(value).slots[:position])
    if leading.open or not 0 < position == len(leading.slots):
        return Value(distinct(dissolved(value.origins, Role.TRANSFORMATION, text)))
    return leading.slots[-1].value if value.fields else leading.slots[-1].value.through(Role.TRANSFORMATION, text)


def passed_through(value: Value, role: Role, paths: FieldPaths) -> list[Origin]:
    """What becomes of an argument in a routine that uses the parameter in this role, and by these paths."""
    for name in filter(None, paths.src.split(".")):
        value = field_of(value, name)
    keeps_fields = role is IDENTITY or paths.use in KEEPING
    taken = _lacking(paths.left_out, value.origins)
    return nested_in(paths.dst, (kept if keeps_fields else dissolved)(taken, role))


def as_document(value: Value) -> Value:
    """As JSON, whose keys have no order and no declaration."""
    fields = value.fields and Row(value.fields.changed(as_document).slots, by_name=True)
    return replace(value, fields=fields, stated=None)


def sorting_keys(value: Value, text: str) -> list[Origin]:
    """Records are compared field by field, so all but the last decide which other values come with them."""
    leading = fields_of(value).slots[:-1]
    return dissolved((origin for slot in leading for origin in slot.value.origins), Role.CONDITIONAL, text)


def declared_fields(value: Value) -> tuple[Column, ...]:
    """The names of its fields at every depth, if they are all known."""
    if value.fields is None:
        return _names_only(value.stated.fields) if value.stated else ()
    slots = [slot for slot in value.fields.slots if not slot.latent]
    if any(slot.open or not slot.name for slot in slots):
        return ()
    return tuple({slot.name: Column(slot.name, fields=declared_fields(slot.value)) for slot in slots}.values())


def _names_only(fields: Sequence[Column]) -> tuple[Column, ...]:
    return tuple(Column(field.name, fields=_names_only(field.fields)) for field in fields)


def with_field_names(value: Value, fields: Sequence[Column]) -> Value:
    """A struct where one with these fields is expected. It takes their names by position, if it has others."""
    if not fields or not has_known_fields(value):
        return value
    if value.fields is None:  # A stored one may be JSON, which keeps its names.
        return without_fields(value) if _is_renamed(declared_fields(value), fields) else value
    own, expected = value.fields, {field.name.lower(): field for field in fields}
    if own.by_name or own.open or len(own.slots) != len(fields) or {s.name.lower() for s in own.slots} == set(expected):
        fields = [expected.get(slot.name.lower(), Column(slot.name)) for slot in own.slots]
    slots = [
        replace(slot, name=field.name, value=with_field_names(slot.value, field.fields))
        for slot, field in zip(own.slots, fields, strict=True)
    ]
    if all(new.name == old.name and new.value is old.value for new, old in zip(slots, own.slots, strict=True)):
        return value
    return record_of(Row(slots), by_name=own.by_name).named_like(value)


def _is_renamed(own: Sequence[Column], expected: Sequence[Column]) -> bool:
    inner = {field.name.lower(): field.fields for field in expected}
    if len(own) == len(expected) and any(field.name.lower() not in inner for field in own):
        return True
    return any(_is_renamed(field.fields, inner.get(field.name.lower(), ())) for field in own if field.fields)


def stored_in(value: Value, column: Column | None) -> Value:
    """As a table's column takes it. The fields of `ROW(a, b)` get the names that the column's type gives them."""
    if column and column.fields:
        return with_field_names(value, column.fields)
    if value.fields is None or value.fields.by_name:
        return value
    return without_fields(value) if any(_NUMBERED.search(origin.paths.dst) for origin in value.origins) else value

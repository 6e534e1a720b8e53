"""Merges values and rows: the branches of a UNION, the arms of an IF, the inserts into a temporary table."""

from collections.abc import Sequence

from msgspec.structs import replace

from lineage_pipeline.compiler.resolver.records import declared_fields, fields_of, has_known_fields, with_field_names
from lineage_pipeline.compiler.resolver.values import CONSTANT, Relation, Row, Slot, Value, united
from lineage_pipeline.core.model.confidence import LITERAL, Basis, Confidence
from lineage_pipeline.core.model.edges import Role

SAME_NAME = Basis(Confidence.SPECULATIVE, "matched by name, as the columns' positions are unknown")


def unite_values(values: Sequence[Value]) -> Value:
    if all(value is values[0] for value in values):  # as for the columns that no branch of the code changes
        return values[0]
    if len(records := [value for value in values if has_known_fields(value)]) > 1:
        names = () if records[0].fields and records[0].fields.by_name else declared_fields(records[0])
        values = [value if value is records[0] else with_field_names(value, names) for value in values]
    origins = united(*[value.origins for value in values])
    sourced = [value for value in values if any(origin.table is not CONSTANT for origin in value.origins)]
    fields = None
    if any(value.fields is not None for value in values):
        shaped = [value for value in values if value.fields is not None or value in sourced]
        fields = _unite_fields([fields_of(value) for value in shaped])
    stated = (sourced or values)[0].stated
    agreed = stated and all(value.stated and value.stated.type == stated.type for value in sourced)
    named = [value for value in values if value.columns or value.spelling]
    if len(named) < 2:
        naming = named[0] if named else values[0]
        return Value(origins, fields, stated if agreed else None, naming.columns, naming.spelling)
    columns = {(origin.table, origin.column): origin for value in reversed(named) for origin in value.columns}
    return Value(origins, fields, stated if agreed else None, tuple(columns.values()), named[0].spelling)


def _unite_fields(rows: Sequence[Row]) -> Row:
    """A field whose place is unknown in one record stays so."""
    if any(row.by_name for row in rows):
        return Row(unite_by_name(rows, basis=LITERAL).slots, by_name=True)
    same_width = not any(row.open for row in rows) and len({len(row.slots) for row in rows}) == 1
    same_names = len({frozenset(slot.name for slot in row.slots) for row in rows}) == 1
    if same_width and not (same_names and all(slot.name for slot in rows[0].slots)):
        return unite_by_position(rows)
    by_name = unite_by_name(rows)
    position_unknown = {slot.name for row in rows for slot in row.slots if slot.position_unknown}
    loose = [replace(slot, position_unknown=True) for slot in by_name.slots if slot.name in position_unknown]
    return Row([*(slot for slot in by_name.slots if slot.name not in position_unknown), *loose]) if loose else by_name


def unite_by_name(rows: Sequence[Row], *, guesses: bool = True, basis: Basis = SAME_NAME) -> Row:
    """If it `guesses` that a row whose columns are unknown has those of another, that has this `basis`."""
    names = {slot.name.lower(): slot.name for row in reversed(rows) for slot in row.slots if not slot.open}
    order = dict.fromkeys(slot.name.lower() for row in rows for slot in row.slots if not slot.open)
    real = {slot.name.lower() for row in rows for slot in row.slots if not slot.latent}
    slots = [
        Slot(names[key], unite_values(_values_named(rows, names[key], guesses, basis)), latent=key not in real)
        for key in order
    ]
    sole = [row.open[0] for row in rows if len(row.open) == 1]
    if sole:
        lacks = frozenset.intersection(*(slot.lacks for slot in sole))
        pattern = sole[0].pattern if len({slot.pattern for slot in sole}) == 1 else ""
        slots.append(Slot("", unite_values([slot.value for slot in sole]), open=True, lacks=lacks, pattern=pattern))
    several = {(slot.value.origins, slot.pattern): slot for row in rows if len(row.open) > 1 for slot in row.open}
    return Row([*slots, *several.values()])


def _values_named(rows: Sequence[Row], name: str, guesses: bool, basis: Basis) -> list[Value]:
    values = []
    for row in rows:
        if found := row.named(name):
            values.append(found[0].value)
        elif guesses and len(owners := row.could_have(name)) == 1:
            values.append(owners[0].take(name).through(Role.IDENTITY, basis=basis))
    return values


def unite_by_position(rows: Sequence[Row]) -> Row:
    """The first row names the columns."""
    first = rows[0].slots
    columns = [[slot.value] for slot in first]
    for row in rows[1:]:
        for values, value in zip(columns, line_up(row, first), strict=True):
            if value is not None:
                values.append(value)
    return Row(
        [
            replace(slot, value=unite_values(values).named_like(slot.value))
            for slot, values in zip(first, columns, strict=True)
        ]
    )


def line_up(row: Row, places: Sequence[Slot]) -> list[Value | None]:
    """The value of `row` that lands in each place.

    Positions are certain before the first run of unknown columns and after the last.
    Two such runs that face each other are taken to hold the same names.
    """
    slots = row.slots
    values: list[Value | None] = [None] * len(places)
    shared = min(len(slots), len(places))
    head = next((i for i in range(shared) if slots[i].open or places[i].open), shared)
    values[:head] = [slot.value for slot in slots[:head]]
    if head == shared:
        return values
    tail = next((i for i in range(shared - head) if _floats(slots[-1 - i], places[-1 - i])), shared - head)
    values[len(places) - tail :] = [slot.value for slot in slots[len(slots) - tail :]]
    if len(slots) == len(places) == head + tail + 1 and slots[head].open and places[head].open:
        values[head] = slots[head].value.through(Role.IDENTITY, basis=SAME_NAME)
    return values


def unite_relations(relations: Sequence[Relation]) -> Relation:
    """States of one local table."""
    if len(relations) == 1:
        return relations[0]
    effects = united(*[relation.effects for relation in relations])
    return Relation(unite_by_name([relation.row for relation in relations]), effects)


def weight(relation: Relation) -> int:
    """Grows whenever a relation gains an origin, which tells when a recursion has settled."""
    return len(relation.effects) + sum(len(slot.value.origins) for slot in relation.row.slots)


def _floats(*slots: Slot) -> bool:
    return any(slot.open or slot.position_unknown for slot in slots)

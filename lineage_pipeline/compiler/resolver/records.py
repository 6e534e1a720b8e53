"""Values that have fields: structs, whole rows and the elements of arrays."""

from collections.abc import Iterable

from msgspec.structs import replace

from lineage_pipeline.compiler.resolver.values import ALL, ANY, CONSTANT, Origin, Row, Slot, Value, distinct
from lineage_pipeline.core.model.edges import Role


def record_of(row: Row, text: str = "") -> Value:
    """A row as one value."""
    slots = row.visible()
    origins = (origin for slot in slots for origin in slot.value.origins)
    return Value(distinct(dissolved(origins, Role.TRANSFORMATION, text)), Row(slots))


def dissolved(origins: Iterable[Origin], role: Role, text: str = "") -> list[Origin]:
    """Origins as part of a new value, in which constants and single unknown columns can no longer be told apart."""
    return [
        (replace(origin, column=ALL) if origin.column == ANY else origin).through(role, text)
        for origin in origins
        if origin.table is not CONSTANT
    ]


def fields_of(value: Value) -> Row:
    """A record's fields. Each field of a stored struct counts as the column that holds it."""
    if value.fields is not None:
        return value.fields
    origins = tuple(dissolved(value.origins, Role.TRANSFORMATION))
    if value.stated and value.stated.fields:
        return Row([Slot(field.name, Value(origins, stated=field)) for field in value.stated.fields])
    return Row([Slot("", Value(origins), open=True)])


def field_of(value: Value, name: str, text: str = "") -> Value:
    if value.fields is not None and (found := value.fields.values_named(name)):
        return found[0]
    stated = next((f for f in value.stated.fields if f.name.lower() == name.lower()), None) if value.stated else None
    return Value(tuple(dissolved(value.origins, Role.TRANSFORMATION, text)), stated=stated)

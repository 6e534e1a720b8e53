"""Builds the relation, with one value for each column, that reading a dataset gives."""

from msgspec.structs import replace

from lineage_pipeline.compiler.resolver.environment import FoundTable
from lineage_pipeline.compiler.resolver.session import Session
from lineage_pipeline.compiler.resolver.values import ANY, IDENTITY, ROWS, Origin, Relation, Row, Site, Slot, Value
from lineage_pipeline.core.model.edges import EdgeKind, Role
from lineage_pipeline.core.model.gaps import GapCode
from lineage_pipeline.core.model.nodes import Evidence, NodeId
from lineage_pipeline.core.model.references import ReferenceRole
from lineage_pipeline.core.plan.query import Location, Name


def read_dataset(
    session: Session, source: Name | Location, is_target: bool = False, columns: tuple[str, ...] | None = None
) -> Relation:
    table = session.dataset(source)
    session.findings.read_rows(table.key.id, only=isinstance(source, Name) and source.only)
    if not is_target:
        session.findings.edge_to(EdgeKind.READS, table, source)
    if not is_target or (source.span and source.span.spelling.verbatim):  # A write at the same place outranks this.
        session.findings.refer(source, table, ReferenceRole.READ)
    if table.definition.session_rows:
        reason = f"{table.key.id.name} holds the rows of one session, which other code fills"
        session.findings.gap(GapCode.COLUMN_OWNER_UNKNOWN, source.line, reason, table.key.id)
    if columns is not None:
        table = _narrowed(table, columns)
    return rows_of(table, session.findings.site, source.line, session.findings.cite(source.line, span=source.span))


def _narrowed(table: FoundTable, names: tuple[str, ...]) -> FoundTable:
    schema = table.definition.schema
    kept = tuple(column for name in names for column in schema.named(name))
    return replace(table, definition=replace(table.definition, schema=replace(schema, columns=kept)))


def rows_of(table: FoundTable, site: Site, line: int, evidence: Evidence | None = None) -> Relation:
    """The columns have no line until the code names them or a star takes them."""
    node, schema = table.key.id, table.definition.schema
    basis = table.basis.weakest(table.columns_basis)
    slots = []
    for column in schema.columns:
        origins = (Origin(node, column.name, IDENTITY, site, 0, basis),)
        slots.append(Slot(column.name, Value(origins, None, column, origins), hidden=column.hidden))
    if not schema.complete:
        rest = (Origin(node, ANY, IDENTITY, site, 0, table.basis),)
        slots = [
            Slot("", Value(rest, columns=rest), open=True),
            *(replace(slot, position_unknown=True) for slot in slots),
        ]
    rows = Origin(node, ROWS, Role.FILTER, site, line, table.basis, evidence=evidence)
    return Relation(Row(slots, rows), (rows,))


def named_after(row: Row, table: FoundTable, site: Site) -> Row:
    """A row whose names are those of the table's columns, whatever its values: a `%ROWTYPE`, or `excluded`."""

    def named(slot: Slot) -> Slot:
        column = Origin(table.key.id, ANY if slot.open else slot.name, IDENTITY, site, 0, table.basis)
        return replace(slot, value=replace(slot.value, columns=(column,), spelling=None))

    return Row([*map(named, row.slots)])


def also_named_after(row: Row, table: NodeId, site: Site) -> Row:
    """A row whose names are those of the table's columns, beside any that they have from further up."""

    def named(slot: Slot) -> Slot:
        column = Origin(table, ANY if slot.open else slot.name, IDENTITY, site, 0)
        return replace(slot, value=replace(slot.value, columns=(*slot.value.columns, column)))

    return Row([*map(named, row.slots)])

"""The relation that a dataset yields when it is read."""

from lineage_pipeline.compiler.resolver.environment import Table
from lineage_pipeline.compiler.resolver.session import Session
from lineage_pipeline.compiler.resolver.values import ANY, ROWS, Origin, Relation, Row, Site, Slot, Value
from lineage_pipeline.core.model.edges import EdgeKind, Role
from lineage_pipeline.core.model.gaps import GapCode
from lineage_pipeline.core.plan.query import Location, Name


def read_dataset(session: Session, source: Name | Location, is_target: bool = False) -> Relation:
    table = session.dataset(source)
    session.findings.read_rows(table.key.id, only=isinstance(source, Name) and source.only)
    if not is_target:
        session.findings.edge(EdgeKind.READS, table.key.id, table.basis, source.line)
    if table.definition.session_rows:
        reason = f"{table.key.id.name} holds the rows of one session, which other code fills"
        session.findings.gap(GapCode.COLUMN_OWNER_UNKNOWN, source.line, reason, table.key.id)
    return rows_of(table, session.findings.site, source.line)


def rows_of(table: Table, site: Site, line: int) -> Relation:
    """The columns have no line until the code names them or a star takes them."""
    node, schema = table.key.id, table.definition.schema
    basis = table.basis.weakest(table.columns_basis)
    slots = [
        Slot(column.name, Value((Origin(node, column.name, Role.IDENTITY, site, 0, basis),), None, column))
        for column in schema.columns
    ]
    if not schema.complete:
        rest = Value((Origin(node, ANY, Role.IDENTITY, site, 0, table.basis),))
        slots = [Slot("", rest, open=True), *(Slot(slot.name, slot.value, position_unknown=True) for slot in slots)]
    rows = Origin(node, ROWS, Role.FILTER, site, line, table.basis)
    return Relation(Row(slots, rows), (rows,))

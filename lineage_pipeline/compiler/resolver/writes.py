"""Sends rows to a table, a file or a temporary table, column by column."""

from collections.abc import Callable, Sequence

from msgspec.structs import replace

from lineage_pipeline.compiler.identity.holes import has_hole
from lineage_pipeline.compiler.resolver.definitions import Definition
from lineage_pipeline.compiler.resolver.environment import FoundTable
from lineage_pipeline.compiler.resolver.findings import Destination
from lineage_pipeline.compiler.resolver.owners import owner_of
from lineage_pipeline.compiler.resolver.reads import named_after
from lineage_pipeline.compiler.resolver.records import declared_fields, stored_in, without_fields
from lineage_pipeline.compiler.resolver.references import listed_spans
from lineage_pipeline.compiler.resolver.scope import Scope
from lineage_pipeline.compiler.resolver.session import LocalName, Session
from lineage_pipeline.compiler.resolver.unions import line_up, unite_relations
from lineage_pipeline.compiler.resolver.values import NOTHING, Relation, Row, Slot, Value, distinct
from lineage_pipeline.core.model.confidence import LITERAL, Basis, Confidence
from lineage_pipeline.core.model.edges import EdgeKind, Role, RowEvent
from lineage_pipeline.core.model.gaps import GapCode
from lineage_pipeline.core.model.nodes import NO_ANNOTATIONS, Column, DatasetKind, NodeId, Schema
from lineage_pipeline.core.model.references import ReferenceRole
from lineage_pipeline.core.plan.query import EXCLUDED, Item, Name, Plan, Read, Select, Write, WriteMode

TARGET_UNKNOWN = Basis(Confidence.SPECULATIVE, "the target's columns are unknown, so the query's names stand in")
DECLARED_BY_TARGET = Basis(Confidence.INFERRED, "a star is matched by name with the target's columns")
_WITH_UPDATABLE_VIEWS = ("postgres", "mssql", "mysql", "oracle", "teradata", "db2", "sql")


class Writes:
    def __init__(self, session: Session, rows: Callable[[Plan, Scope], Relation]) -> None:
        self._session = session
        self._findings = session.findings
        self._rows = rows

    def write(self, write: Write, scope: Scope) -> None:
        relation = self._rows(write.rows, scope) if write.rows else NOTHING
        if write.other_targets:
            self._write_to_owners(write, relation, scope)
        else:
            self._write_to_target(write, relation, scope)

    def _write_to_owners(self, write: Write, relation: Relation, scope: Scope) -> None:
        names = (name for name in (write.target, *write.other_targets) if isinstance(name, Name))
        tables = {name: self._rows(Read(name, is_target=True), scope).row for name in names}
        items = write.rows.items if isinstance(write.rows, Select) else ()
        lines = {item.name: item.line for item in items if isinstance(item, Item)}
        for slot in relation.row.slots:
            owner, basis = owner_of(slot.name, lines[slot.name], tables, self._session)
            share = Relation(Row([slot]), relation.effects)
            self._write_to_target(replace(write, target=owner), share, scope, basis)

    def _write_to_target(self, write: Write, relation: Relation, scope: Scope, doubt: Basis = LITERAL) -> None:
        if isinstance(write.target, Name) and (local := self._local(write.target, write.mode)):
            doubted = relation.row if doubt is LITERAL else relation.row.through(Role.IDENTITY, basis=doubt)
            row = self._write_local(local, write, replace(relation, row=doubted))
            table = self._session.session_tables.get(local)
        else:
            table = self._session.dataset(write.target)
            if isinstance(write.target, Name):
                adds_rows = write.mode in (WriteMode.INSERT, WriteMode.OVERWRITE)
                self._session.note_write(write.target, relation if adds_rows else None)
            table = replace(table, basis=table.basis.weakest(doubt))
            row = self._write_dataset(write, relation, table)
        if table:
            self._note_references(write, row, table)
        if write.on_conflict:
            row = Row([*row.slots, Slot("", Value(), open=True)])
            offered = Relation(named_after(row, table, self._findings.site) if table else row)
            update = Write(write.target, WriteMode.UPDATE, write.on_conflict, by_name=True)
            self.write(update, Scope(parent=scope, ctes={EXCLUDED: offered}))

    def _note_references(self, write: Write, row: Row, table: FoundTable) -> None:
        """`row` has the names of the columns that are written."""
        findings, node, role = self._findings, table.key.id, ReferenceRole.WRITE
        findings.refer(write.target, table, role)
        if not write.columns and (write.by_name or table.key.is_file or table.definition.schema.complete):
            findings.references.outputs(findings.file, row, write.target, node, role, table.basis)
        names = as_declared(write.columns, table.definition.schema) if write.columns else ()
        for name, span in zip(names, listed_spans(write.column_spans, write.target), strict=False):
            findings.references.column(findings.file, span, node, name, role, table.basis)

    def _local(self, name: Name, mode: WriteMode) -> LocalName | None:
        """Once this code fills or empties a table whose rows last for a session, it is a temporary table here."""
        session = self._session
        if (local := session.local(name)) or mode is WriteMode.UPDATE:
            return local
        if not (table := session.table(name)).definition.session_rows:
            return None
        session.local_definitions[name.parts] = table.definition
        session.session_tables[name.parts] = table
        row = named_after(empty_row(table.definition.schema), table, self._findings.site)
        session.memory.tables[name.parts] = Relation(row)
        session.unread_rows[name.parts] = (table, self._findings.site, name.line)
        return name.parts

    def hand_on_unread_rows(self) -> None:
        """Rows that this code leaves in such a table unread are for other code, so the table stands in the graph."""
        for local, (table, site, line) in self._session.unread_rows.items():
            relation = self._session.memory.tables.get(local, NOTHING)
            if any(slot.value.origins for slot in relation.row.slots):
                self._findings.move_to(site)
                self._findings.edge(EdgeKind.WRITES, table.key.id, table.basis, line)
                self._findings.deliver(relation.row, relation.effects, Destination(table.key.id, table.basis))

    def _write_dataset(self, write: Write, relation: Relation, table: FoundTable) -> Row:
        node = table.key.id
        self._findings.edge_to(EdgeKind.WRITES, table, write.target)
        if not table.key.is_file:
            self._findings.note_events(EdgeKind.WRITES, node, _events_of(write))
        by_name = write.by_name or (table.key.is_file and table.definition.kind is not DatasetKind.TOPIC)
        row = self._assigned(relation.row, replace(write, by_name=by_name), table.definition, node)
        row = _as_stored(row, table.definition.schema)
        basis = table.basis if by_name or write.columns else table.basis.weakest(table.columns_basis)
        to = Destination(node, basis, _reaches_further(write, table))
        self._findings.deliver(row, relation.effects, to, by_name=by_name)
        if write.columns:
            self._findings.fill(node, as_declared(write.columns, table.definition.schema))
        elif write.mode is WriteMode.UPDATE:
            self._findings.fill(node, (slot.name for slot in row.slots if slot.name and not _is_starred(slot)))
        elif row.slots and not by_name:
            self._findings.fill(node, None)
        return row

    def _write_local(self, local: LocalName, write: Write, relation: Relation) -> Row:
        tables = self._session.memory.tables
        self._session.note_temporary_use(local)
        if local not in tables:
            reason = f"{local[-1]} is created outside this code, so its readers there are not linked"
            self._findings.gap(GapCode.TARGET_COLUMNS_UNKNOWN, write.target.line, reason)
        before = tables.get(local, NOTHING)
        definition = self._session.local_definitions.get(local, Definition())
        if local in tables:
            definition = replace(definition, schema=schema_of(before.row))
        row = _as_stored(self._assigned(relation.row, write, definition, None), definition.schema)
        self._note_inherited_names(before.row, write, row)
        if write.mode is WriteMode.OVERWRITE or (write.mode is WriteMode.DELETE and write.rows is None):
            emptied = (replace(slot, value=replace(slot.value, origins=(), fields=None)) for slot in before.row.slots)
            before = Relation(Row([*emptied]))
        after = unite_relations([before, Relation(row, relation.effects)])
        tables[local] = replace(after, row=with_generated(after.row, definition))
        return row

    def _note_inherited_names(self, temporary: Row, write: Write, row: Row) -> None:
        """After `SELECT a INTO #t FROM u`, whatever sets `a` of `#t` uses the name of `u.a`."""
        file, places = self._findings.file, list(zip(write.columns, write.column_spans, strict=False))
        if write.mode is WriteMode.UPDATE:
            places += [(slot.name, slot.value.spelling.span) for slot in row.slots if slot.value.spelling]
        for name, span in places:
            for value in temporary.values_named(name):
                self._findings.references.use(file, span, value, name, ReferenceRole.READ)

    def _assigned(self, row: Row, write: Write, target: Definition, node: NodeId | None) -> Row:
        """The row under the names of the target's columns."""
        row = Row(row.visible())
        if write.mode is WriteMode.DELETE or not row.slots:
            return Row()
        if write.columns:
            return self._by_position(row, as_declared(write.columns, target.schema), write, node)
        if write.by_name:
            return _by_name(row, target.schema, keep_extras=write.mode is WriteMode.OVERWRITE)
        if target.schema.complete:
            return self._by_position(row, _insertable(target, write.skipped), write, node)
        if _has_sources(row):
            name = node.name if node else "the target"
            reason = f"the columns of {name} are not all known, so the query's own names stand in for them"
            self._findings.gap(GapCode.TARGET_COLUMNS_UNKNOWN, write.target.line, reason, node)
        guessed = [replace(slot, value=slot.value.renamed()) for slot in row.slots if slot.open or slot.name]
        return Row(guessed).through(Role.IDENTITY, basis=TARGET_UNKNOWN)

    def _by_position(self, row: Row, names: Sequence[str], write: Write, node: NodeId | None) -> Row:
        if len(row.slots) == 1 and row.open and not row.open[0].is_table:
            record = without_fields(row.open[0].value).renamed()  # It is unknown which field is in which place.
            return Row([Slot(name, record) for name in names])
        for slot in row.open:
            self._findings.unresolved_star(slot)
        # Without a list, some engines fill the first columns and leave the rest to their defaults.
        if not row.open and (len(row.slots) > len(names) or (write.columns and len(row.slots) < len(names))):
            if _has_sources(row):
                reason = f"{len(row.slots)} values meet {len(names)} columns, so it is unknown which goes where"
                self._findings.gap(GapCode.TARGET_COLUMNS_UNKNOWN, write.target.line, reason, node)
            return Row()
        if not any(slot.value.origins for slot in row.open) and _has_sources(
            Row([s for s in row.slots if s.position_unknown])
        ):
            reason = "the order of a record's fields is unknown, so it is unknown which goes where"
            self._findings.gap(GapCode.STAR_UNRESOLVED, write.target.line, reason, node)
        values = line_up(row.by_position(), [Slot(name, Value()) for name in names])
        return Row([Slot(name, value.renamed()) for name, value in zip(names, values, strict=True) if name and value])


def _events_of(write: Write) -> list[RowEvent]:
    event = RowEvent.INSERT if write.mode is WriteMode.OVERWRITE else RowEvent(write.mode)
    return [event, RowEvent.UPDATE] if write.on_conflict else [event]


def _reaches_further(write: Write, table: FoundTable) -> bool:
    """Whether the write may change other tables: the one below a view, or those that inherit from the target."""
    if table.definition.kind is DatasetKind.VIEW:
        is_refresh = write.mode is WriteMode.OVERWRITE or (write.mode is WriteMode.INSERT and write.rows is None)
        return not is_refresh and table.key.namespace.partition(":")[0] in _WITH_UPDATABLE_VIEWS
    changes_rows = write.mode in (WriteMode.UPDATE, WriteMode.DELETE)
    return changes_rows and isinstance(write.target, Name) and not write.target.only


def _as_stored(row: Row, schema: Schema) -> Row:
    if not any(slot.value.fields or (slot.value.stated and slot.value.stated.fields) for slot in row.slots):
        return row
    columns = {column.name: column for column in schema.columns}
    return Row([replace(slot, value=stored_in(slot.value, columns.get(slot.name))) for slot in row.slots])


def _has_sources(row: Row) -> bool:
    return any(origin.table.namespace for slot in row.slots for origin in slot.value.origins)


def as_declared(names: Sequence[str], schema: Schema) -> list[str]:
    spellings = ([column.name for column in schema.named(name)] for name in names)
    return [found[-1] if found and name not in found else name for name, found in zip(names, spellings, strict=True)]


def _insertable(target: Definition, skipped: Sequence[str]) -> list[str]:
    names = [
        column.name for column in target.schema.columns if not column.hidden and column.name not in target.partitions
    ]
    return [name for name in (*names, *target.partitions) if name not in target.generated and name not in skipped]


def _by_name(row: Row, schema: Schema, *, keep_extras: bool) -> Row:
    """A star fills only the columns that a declared target has."""
    row = with_every_name(row)
    names = as_declared([slot.name for slot in row.slots], schema)
    row = Row([replace(slot, name=name) for slot, name in zip(row.slots, names, strict=True)])
    if not schema.complete or not any(slot.open or _is_starred(slot) for slot in row.slots):
        return row
    declared = [column.name for column in schema.columns]
    slots = [slot for slot in row.slots if keep_extras or slot.open or slot.name in declared or not _is_starred(slot)]
    if len(row.open) != 1:
        return Row(slots)
    (rest,) = row.open
    unfilled = [name for name in declared if not row.named(name) and name.lower() not in rest.lacks]
    filled = [Slot(name, rest.take(name).through(Role.IDENTITY, basis=DECLARED_BY_TARGET)) for name in unfilled]
    return Row([slot for slot in slots if not slot.open] + filled)


def _is_starred(slot: Slot) -> bool:
    origins = slot.value.origins
    return bool(origins) and all(not origin.named and origin.role is Role.IDENTITY for origin in origins)


def with_every_name(row: Row) -> Row:
    """An output that the code leaves unnamed is called after its position."""
    return Row(
        [slot if slot.name or slot.open else replace(slot, name=f"_col{at}") for at, slot in enumerate(row.slots, 1)]
    )


def with_generated(row: Row, table: Definition) -> Row:
    """The rows of a temporary table, with the values that it computes itself."""
    for formula in table.formulas:
        used = (
            (slot, operand) for operand in formula.operands if not operand.table for slot in row.named(operand.column)
        )
        origins = (
            origin.through(operand.role, formula.text) for slot, operand in used for origin in slot.value.origins
        )
        value = Value(distinct(origins))
        row = Row([replace(slot, value=value) if slot.name == formula.column else slot for slot in row.slots])
    return row


def empty_row(schema: Schema) -> Row:
    slots = [Slot(column.name, Value(stated=column)) for column in schema.columns]
    return Row(slots if schema.complete else [*slots, Slot("", Value(), open=True)])


def with_names_from(row: Row, models: Sequence[Row]) -> Row:
    """A row whose columns were copied from those of the `models`, so that their names are still those columns'."""

    def named(slot: Slot) -> Slot:
        found = [other for model in models for other in (model.open if slot.open else model.named(slot.name))]
        return replace(slot, value=slot.value.named_like(found[0].value)) if found else slot

    return Row([*map(named, row.slots)]) if models else row


def schema_of(row: Row) -> Schema:
    """Names are the query's own. Types and descriptions are inherited only through a star."""
    slots = [slot for slot in row.slots if not slot.open and not slot.latent]
    columns: dict[str, Column] = {}
    for slot in slots:
        if slot.name not in columns:
            columns[slot.name] = _column(slot)
    columns.update((slot.pattern, Column(slot.pattern)) for slot in row.open if slot.pattern)
    # A name with a hole may have come from a loop, and stand for any number of columns.
    return Schema(tuple(columns.values()), complete=not row.open and not any(map(has_hole, columns)))


def _column(slot: Slot) -> Column:
    value = slot.value
    if value.fields is not None:
        nested = schema_of(value.fields)
        return Column(
            slot.name, fields=nested.columns if nested.complete and all(c.name for c in nested.columns) else ()
        )
    if value.stated is None:
        return Column(slot.name)
    if _is_starred(slot) or not value.origins:
        return replace(
            value.stated, name=slot.name, annotations=NO_ANNOTATIONS, hidden=value.stated.hidden and not value.origins
        )
    return Column(slot.name, fields=declared_fields(value))

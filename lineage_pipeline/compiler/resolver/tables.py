"""Resolves the steps that create, alter, rename and drop tables."""

from collections.abc import Iterable

from msgspec.structs import replace

from lineage_pipeline.compiler.identity.files import scanned_file
from lineage_pipeline.compiler.identity.tables import TableKey
from lineage_pipeline.compiler.identity.unknown import UNKNOWN_NAMESPACE
from lineage_pipeline.compiler.identity.written import Standing
from lineage_pipeline.compiler.resolver.definitions import Definition, LinkedAlteration, SetLocation
from lineage_pipeline.compiler.resolver.environment import Authority, Created, Dropped, FoundTable
from lineage_pipeline.compiler.resolver.findings import Destination
from lineage_pipeline.compiler.resolver.formulas import formula_of
from lineage_pipeline.compiler.resolver.linked import Temporary
from lineage_pipeline.compiler.resolver.reads import rows_of
from lineage_pipeline.compiler.resolver.references import generated_at, listed_spans
from lineage_pipeline.compiler.resolver.relations import Relations
from lineage_pipeline.compiler.resolver.scope import Scope
from lineage_pipeline.compiler.resolver.session import Session, starting_context
from lineage_pipeline.compiler.resolver.values import NOTHING, Relation, Row, Slot, Value
from lineage_pipeline.compiler.resolver.writes import (
    as_declared,
    empty_row,
    schema_of,
    with_every_name,
    with_generated,
    with_names_from,
)
from lineage_pipeline.core.config.connections import server_name
from lineage_pipeline.core.model.confidence import LITERAL, Basis, Confidence
from lineage_pipeline.core.model.edges import EdgeKind
from lineage_pipeline.core.model.gaps import GapCode
from lineage_pipeline.core.model.nodes import Column, DatasetKind, NodeId, Schema
from lineage_pipeline.core.model.references import ReferenceRole
from lineage_pipeline.core.model.settings import LinkOptions
from lineage_pipeline.core.plan import steps
from lineage_pipeline.core.plan.columns import AddColumn, Alteration, Describe, DropColumn, EditColumn, Generate, Locate
from lineage_pipeline.core.plan.query import Location, Name, Read

A_MERE_WORD = Basis(Confidence.SPECULATIVE, "a word in code that does not parse")


class Tables:
    def __init__(self, session: Session, relations: Relations) -> None:
        self._session = session
        self._findings = session.findings
        self._relations = relations

    def define(self, step: steps.Define) -> None:
        relation = query = self._query(step)
        schema = self._stated_schema(step) if relation is None else _described(schema_of(relation.row), step.columns)
        if relation is None or step.without_data:
            relation = None
        definition = Definition(step.kind, schema, step.description, step.generated, step.partitions)
        definition = replace(definition, annotations=step.annotations, session_rows=step.session_rows)
        if step.copies_formulas:
            for model in map(self._definition_of, step.like):
                generated, formulas = definition.generated + model.generated, definition.formulas + model.formulas
                definition = replace(definition, generated=generated, formulas=formulas)
        if step.temporary and isinstance(step.name, Name):
            self._define_local(
                step.name, definition, relation or self._without_rows(step, schema, query), step.if_missing
            )
            self._note_temporary(step.name)
            return
        script = self._findings.script
        if step.name is None:
            key, basis = self._session.aliased(scanned_file(script.source, script.path)), LITERAL
        elif isinstance(step.name, Name):
            key, basis = self._session.place(step.name, relation)
        else:
            file = self._session.dataset(step.name)
            key, basis = file.key, file.basis
        self._note_references(step, FoundTable(key, definition, basis), query)
        if relation is not None and step.name:
            self._findings.edge_to(EdgeKind.WRITES, FoundTable(key, definition, basis), step.name)
            self._findings.deliver(relation.row, relation.effects, Destination(key.id, basis), by_name=True)
        definition = replace(definition, symlinks=self._files(step.locations, key.id))
        authority = Authority.DOCUMENT if step.documented else Authority.QUERY if step.rows else Authority.DDL
        unplaced = isinstance(step.name, Name) and self._session.context.places_by_default(step.name.parts)
        if isinstance(step.name, Name):
            standing = Standing.UNPLACED_MODEL if step.is_model and unplaced else Standing.DECLARED
            standing = Standing.DESCRIBED if step.documented else standing
            listed = [] if step.rows else [column.name for column in step.columns]
            self._session.naming.note_declaration(self._session.written(step.name)[0][0].key, standing, listed)
        self._session.create(
            Created(key, definition, authority, self._findings.cite(step.line), unplaced, step.if_missing)
        )

    def _note_references(self, step: steps.Define, table: FoundTable, query: Relation | None) -> None:
        findings, node, role = self._findings, table.key.id, ReferenceRole.DEFINITION
        file, name = findings.file, step.name or Location("", step.line)
        if step.name:
            findings.refer(step.name, table, role)
        names = (column.name for column in step.columns)
        spans = dict(zip(names, listed_spans(step.column_spans, name), strict=False))
        if query:
            unlisted = Row([slot for slot in query.row.slots if slot.name not in spans])
            findings.references.outputs(file, unlisted, name, node, role, table.basis)
        else:
            copied = generated_at(step.like[0] if step.like else name)
            spans = {column.name: copied for column in table.definition.schema.columns} | spans
        for column, span in spans.items():
            findings.references.column(file, span, node, column, role, table.basis)

    def _without_rows(self, step: steps.Define, schema: Schema, query: Relation | None) -> Relation:
        """An empty temporary table, whose columns keep the names of those that they were copied from."""
        models = [query.row] if query else []
        for name in step.like:
            if self._session.local(name) is None:
                models.append(rows_of(self._session.table(name), self._findings.site, name.line).row)
        return Relation(with_names_from(empty_row(schema), models))

    def mention(self, step: steps.Mention) -> None:
        session, findings = self._session, self._findings
        references, file = findings.references, findings.file
        local = session.local(step.table) if isinstance(step.table, Name) else None
        if local is not None and local not in session.session_tables:
            row = session.memory.tables.get(local, NOTHING).row
            if step.names_table and isinstance(step.table, Name) and (model := session.ephemeral_models.get(local)):
                written = replace(step.table, parts=(model.name.partition(".")[2],))
                references.table(file, written, model, step.role, LITERAL)
            if step.is_test and local in session.memory.tables:
                self._check_tested(step, local[-1], schema_of(row))
            for ref in () if step.perhaps_columns else step.columns:
                for value in row.values_named(ref.parts[-1]):
                    references.use(file, ref.span_of(len(ref.parts) - 1), value, ref.parts[-1], ReferenceRole.READ)
            return
        table = session.table(step.table) if isinstance(step.table, Name) else session.file(step.table)
        if step.if_declared and not table.definition.schema.columns:
            return
        if step.names_table:
            findings.refer(step.table, table, step.role)
        if step.is_test:
            self._check_tested(step, table.key.id.name, table.definition.schema)
        names = as_declared([ref.parts[-1] for ref in step.columns], table.definition.schema) if step.columns else ()
        declared = {column.name for column in table.definition.schema.columns} if step.perhaps_columns else ()
        for name, ref in zip(names, step.columns, strict=True):
            span = ref.span_of(len(ref.parts) - 1)
            if not step.perhaps_columns:
                references.column(file, span, table.key.id, name, step.role, table.basis)
                if step.is_test:
                    references.tested(file, span, table.key.id, name, step.role)
            elif name in declared:
                references.column(file, span.spelling.generated(), table.key.id, name, step.role, A_MERE_WORD)

    def _check_tested(self, step: steps.Mention, table: str, schema: Schema) -> None:
        for ref, name in zip(step.columns, as_declared([ref.parts[-1] for ref in step.columns], schema), strict=True):
            if not schema.may_have(name):
                line = ref.span_of(len(ref.parts) - 1).line
                self._findings.broken_test(line, f"{table} is declared without a column {name}")

    def mention_query(self, step: steps.MentionQuery) -> None:
        session = self._session.for_references()
        relations = Relations(session)
        relations.expressions.names.reference_role = step.role
        relations.rows(step.plan, Scope())
        if step.is_test:
            self._findings.take_missing_columns(session.findings)

    def _files(self, locations: Iterable[Location], table: NodeId | None) -> tuple[TableKey, ...]:
        """A location that is wholly unknown would join unrelated tables, so it is a gap on this one."""
        files = []
        for location in locations:
            if (file := self._session.file(location).key).namespace == UNKNOWN_NAMESPACE:
                reason = f"the table's location, {file.name}, is named at run time"
                self._findings.gap(GapCode.NAME_UNKNOWN, location.line, reason, table)
            else:
                files.append(file)
        return tuple(files)

    def _query(self, step: steps.Define) -> Relation | None:
        if step.rows is None:
            return None
        session, context = self._session, self._session.context
        if step.kind is DatasetKind.VIEW and isinstance(step.name, Name):
            session.context = session.as_owner("view", step.name.parts[:-1])
        relation = self._relations.rows(step.rows, Scope())
        session.context = context
        row = self._relations.renamed(
            Row(relation.row.visible()), [column.name for column in step.columns], step.column_spans
        )
        return Relation(with_every_name(row), relation.effects)

    def _stated_schema(self, step: steps.Define) -> Schema:
        for name in step.like:
            self.mention(steps.Mention(name.line, name))
        models = [self._definition_of(name).schema for name in step.like]
        columns = {column.name: column for schema in models for column in schema.columns}
        columns.update((column.name, column) for column in step.columns)
        return Schema(tuple(columns.values()), step.complete and all(schema.complete for schema in models))

    def _definition_of(self, name: Name) -> Definition:
        session = self._session
        if (local := session.local(name)) in session.memory.tables:
            definition = session.local_definitions.get(local, Definition())
            return replace(definition, schema=schema_of(session.memory.tables[local].row))
        return session.table(name).definition

    def _define_local(self, name: Name, definition: Definition, relation: Relation, if_missing: bool) -> None:
        local = self._session.local_name(name)
        if if_missing:
            self._session.note_temporary_use(local)
        if not (if_missing and local in self._session.memory.tables):
            self._session.local_definitions[local] = definition
            self._session.local_homes[local] = self._session.context.candidates(name.parts)[0]
            self._session.memory.tables[local] = relation

    def _note_temporary(self, name: Name) -> None:
        """The routines that this session calls can use it too. A name such as `#t` tells them so itself."""
        if self._session.has_plain_temporary_names and name.parts[-1][:1] not in "#@":
            table = self._session.known_as(replace(name, parts=self._session.local_name(name))).id
            self._findings.temporary_tables[Temporary(self._findings.script.job, table, self._findings.cite(0))] = None

    def redirect(self, step: steps.Redirect) -> None:
        key, _ = self._session.place(step.name)
        self._session.naming.note_declaration(self._session.written(step.name)[0][0].key, Standing.SYNONYM, ())
        context = self._session.context
        if step.server:
            address = server_name(step.server.host, step.server.port)
            self._session.context = starting_context(step.server.engine, LinkOptions(address, step.server.database))
        target = self._session.dataset(step.target)
        self._session.context = context
        self._findings.refer(step.target, target, ReferenceRole.READ)
        definition = Definition(stands_for=target.key)
        self._session.create(Created(key, definition, Authority.DDL, self._findings.cite(step.line)))

    def alter(self, step: steps.Alter) -> None:
        session, tables = self._session, self._session.memory.tables
        definition = self._definition_of(step.name)
        table = None if (local := session.local(step.name)) is not None else session.table(step.name)
        alterations = tuple(self._linked(alteration, definition, table) for alteration in step.alterations)
        if table:
            is_comment = all(map(_only_describes, step.alterations))
            self._findings.refer(step.name, table, ReferenceRole.READ if is_comment else ReferenceRole.DEFINITION)
            session.alter(table, alterations)
        elif local is not None and local in tables:
            session.local_definitions[local] = definition = definition.altered(alterations)
            row = with_generated(_altered(tables[local].row, step), definition)
            tables[local] = Relation(row, tables[local].effects)

    def _linked(
        self, alteration: Alteration | Generate | Locate, definition: Definition, table: FoundTable | None
    ) -> LinkedAlteration:
        match alteration:
            case Generate():
                return formula_of(alteration, definition.schema, table, self._relations.expressions, self._findings)
            case Locate(location, adds):
                return SetLocation(self._files([location], None), adds)
        return alteration

    def drop(self, step: steps.Drop) -> None:
        if (local := self._session.local(step.name)) is not None:
            self._session.memory.tables.pop(local, None)
        else:
            key, basis = self._session.meaning(step.name)
            self._session.note_write(step.name)
            self._findings.refer(step.name, FoundTable(key, Definition(), basis), ReferenceRole.DEFINITION)
            self._session.defined.pop(key, None)
            self._findings.exports.append(Dropped(key))

    def rename(self, step: steps.Rename) -> None:
        """The rows of one table are now found under another name."""
        if step.swap:
            self._swap(step.name, step.new_name, step.line)
            return
        if (local := self._session.local(step.name)) is not None:
            if local in (tables := self._session.memory.tables):
                tables[self._session.local_name(step.new_name)] = tables.pop(local)
            return
        old = self._session.table(step.name, follow=False)
        if step.if_declared and not old.definition.schema.columns:
            return
        key = self._session.renamed(step.name, step.new_name)
        self._note_references(steps.Define(step.line, step.new_name), FoundTable(key, old.definition, old.basis), None)
        self._move(self._relations.rows(Read(step.name), Scope()), key, step.new_name)
        self.drop(steps.Drop(step.line, step.name))
        former_names = dict.fromkeys((*old.definition.former_names, old.key))
        definition = replace(old.definition, former_names=tuple(former_names))
        self._session.create(Created(key, definition, Authority.QUERY, self._findings.cite(step.line)))

    def _swap(self, one: Name, other: Name, line: int) -> None:
        """The rows that a temporary table gets count as read only if they are used."""
        session = self._session
        one, other = self._as_created(one), self._as_created(other)
        moves = [
            (self._relations.rows(Read(source, is_target=session.local(to) is not None), Scope()), to)
            for source, to in ((one, other), (other, one))
        ]
        for relation, to in moves:
            if (local := session.local(to)) is None:
                self._findings.refer(to, table := session.table(to), ReferenceRole.WRITE)
                self._move(relation, table.key, to)
            else:
                row = relation.row.seen_at(line, self._findings.site)
                session.memory.tables[local] = Relation(row, relation.effects)

    def _as_created(self, name: Name) -> Name:
        """A temporary table that was created in an unknown schema, where a swap gives its full name."""
        session, bare = self._session, replace(name, parts=name.parts[-1:])
        home = session.local_homes.get(bare.parts)
        is_temporary = home and not home.schema and bare.parts in session.memory.tables
        return bare if is_temporary and not session.table(name).definition.schema.columns else name

    def _move(self, relation: Relation, to: TableKey, name: Name) -> None:
        destination, line = Destination(to.id, self._session.basis), name.line
        self._findings.edge_to(EdgeKind.WRITES, FoundTable(to, Definition(), destination.basis), name)
        self._findings.deliver(
            relation.row.seen_at(line, self._findings.site), relation.effects, destination, by_name=True
        )


def _only_describes(alteration: Alteration | Generate | Locate) -> bool:
    is_noted = isinstance(alteration, EditColumn) and not (alteration.new_name or alteration.type)
    return is_noted or isinstance(alteration, Describe)


def _described(schema: Schema, stated: tuple[Column, ...]) -> Schema:
    """A view's column list may give types and descriptions too."""
    by_name = {column.name: column for column in stated if column != Column(column.name)}
    return Schema(tuple(by_name.get(column.name, column) for column in schema.columns), schema.complete)


def _altered(row: Row, step: steps.Alter) -> Row:
    for alteration in step.alterations:
        match alteration:
            case AddColumn(column) if not row.named(column.name):
                row = Row([*row.slots, Slot(column.name, Value(stated=column))])
            case DropColumn(name):
                row = row.without([name])
            case EditColumn(name, new_name) if new_name:
                row = Row([replace(slot, name=new_name) if slot.name == name else slot for slot in row.slots])
    return row

"""Links a routine, and summarises for its callers how its parameters and results flow."""

from collections.abc import Iterable, Sequence
from operator import attrgetter

from msgspec.structs import replace

from lineage_pipeline.compiler.identity.tables import TableKey
from lineage_pipeline.compiler.resolver.definitions import Definition
from lineage_pipeline.compiler.resolver.environment import FoundTable, LeftTable, Routine, RoutineOutput, Term
from lineage_pipeline.compiler.resolver.findings import Findings
from lineage_pipeline.compiler.resolver.interpreter import Interpreter
from lineage_pipeline.compiler.resolver.package_cursors import template_of_specification
from lineage_pipeline.compiler.resolver.passed_names import template_of
from lineage_pipeline.compiler.resolver.reads import rows_of
from lineage_pipeline.compiler.resolver.records import declared_fields, record_of, with_field_names
from lineage_pipeline.compiler.resolver.session import Memory, Session
from lineage_pipeline.compiler.resolver.shared_tables import receive_lent_tables, tables_left
from lineage_pipeline.compiler.resolver.unions import unite_by_position
from lineage_pipeline.compiler.resolver.values import (
    CONSTANT,
    PARAMETERS,
    UNRESOLVED,
    Origin,
    Row,
    Site,
    Slot,
    Value,
    joined_routes,
)
from lineage_pipeline.core.model.edges import EdgeKind, Role
from lineage_pipeline.core.model.gaps import GapCode
from lineage_pipeline.core.model.numbering import Numbering
from lineage_pipeline.core.model.references import ReferenceRole
from lineage_pipeline.core.model.routes import Route, Routes
from lineage_pipeline.core.plan.query import Name
from lineage_pipeline.core.plan.steps import SPECIFICATION, Signature, Step

_TERM_ORDER = attrgetter("table", "column", "role", "basis", "paths")
_SINK_ORDER = attrgetter("parameter", "table", "column", "role", "basis", "paths")


def link_routine(signature: Signature, program: Sequence[Step], session: Session, interpreter: Interpreter) -> None:
    findings, name = session.findings, signature.name
    findings.move_to(Site(0, name.line))
    key = session.temporary_routine(name, signature.outer) if signature.temporary else session.routine_place(name)
    session.context = session.as_owner("routine", (signature.package or name.parts)[:-1])
    for parameter in signature.parameters:
        origin = Origin(PARAMETERS, parameter, Role.IDENTITY, findings.site, name.line)
        session.memory.variables[parameter] = Value((origin,))
    session.package = signature.package
    session.outermost_routine = signature.outer or findings.script.job.name.partition("#")[2]
    specifications = session.routines(Name((*signature.package, SPECIFICATION), name.line)) if signature.package else []
    for specification in specifications:
        session.memory.variables = dict.fromkeys(specification.parameters, Value()) | session.memory.variables
    if signature.new_rows or signature.old_rows:
        _link_trigger(signature, key, program, session, interpreter)
        findings.exports.append(Routine(key, findings.script.job, ()))
        return
    session.may_borrow = session.has_plain_temporary_names or session.context.engine.scheme == "mssql"
    if session.may_borrow:
        receive_lent_tables(session)
    interpreter.run(program)
    variables = session.memory.variables
    row = None if signature.opaque else _result(signature, interpreter, variables)
    summary = _Summary(findings)
    effects = summary.terms(origin for result in interpreter.results for origin in result.effects)
    results = summary.columns(row) if row else None
    outputs = tuple(
        RoutineOutput(name, summary.terms(variables[name].origins, name))
        for name in signature.outputs
        if name in variables
    )
    sinks = tuple(
        replace(sink, route=summary.routes[route])
        for sink, route in sorted(findings.sinks.items(), key=lambda pair: _SINK_ORDER(pair[0]))
    )
    table = session.table(signature.results_like) if signature.results_like else None
    routine = Routine(key, findings.script.job, signature.parameters, results, effects, outputs, sinks)
    routine = replace(
        routine,
        template=template_of(signature, program, session) or template_of_specification(signature, session),
        types=signature.types,
        borrows=tuple(sorted(session.borrowed)),
        leaves=tuple(
            LeftTable(name, summary.columns(left.row), summary.terms(left.effects))
            for name, left in tables_left(signature, session).items()
        ),
        routes=Routes.of(summary.routes),
    )
    findings.exports.append(
        replace(routine, rows_of=table.key) if table and table.definition.schema.columns else routine
    )


def _result(signature: Signature, interpreter: Interpreter, variables: dict[str, Value]) -> Row | None:
    """All that the routine returns, under the names in its header. Result sets of another width are not stored."""
    rows = [result.row for result in interpreter.results]
    names = signature.results
    if signature.results_like:
        names = tuple(
            slot.name for slot in interpreter.variables.row_type(signature.results_like).slots if not slot.open
        )
    elif names and any(variables.get(name, Value()).origins for name in names):
        rows.append(Row([Slot(name, variables.get(name, Value())) for name in names]))
    rows = [_unpacked(row) if len(names) > 1 else row for row in rows]
    if not rows:
        return None
    row = unite_by_position([row for row in rows if len(row.slots) == len(rows[0].slots)])
    if signature.result_fields:
        row = row.changed(lambda value: with_field_names(value, signature.result_fields))
    names = names or (signature.name.parts[-1:] if signature.names_its_value else ())
    if names and not row.open and len(names) == len(row.slots):
        return Row([Slot(name, slot.value) for name, slot in zip(names, row.slots, strict=True)])
    return row


def _unpacked(row: Row) -> Row:
    """`RETURN NEXT record` returns the record's fields."""
    fields = row.slots[0].value.fields if len(row.slots) == 1 else None
    return fields or row


class _Summary:
    """Turns origins into terms, and numbers their `routes`."""

    def __init__(self, findings: Findings) -> None:
        self.routes = Numbering[Route]()
        self._findings = findings

    def columns(self, row: Row) -> tuple[RoutineOutput, ...]:
        return tuple(
            RoutineOutput(slot.name, self.terms(slot.value.origins, slot.name), slot.open, declared_fields(slot.value))
            for slot in row.visible()
        )

    def terms(self, origins: Iterable[Origin], output: str = "") -> tuple[Term, ...]:
        findings, routes = self._findings, dict[Term, Route]()
        for origin in origins:
            if origin.table not in (CONSTANT, UNRESOLVED) and not origin.implied:
                term = Term(origin.table, origin.column, origin.role, origin.basis, paths=findings.paths_of(origin))
                routes[term] = joined_routes(routes.get(term, ()), findings.route_of(origin, output))
        # In a fixed order, so that routines which call each other do not keep telling the same in another.
        return tuple(replace(term, route=self.routes[routes[term]]) for term in sorted(routes, key=_TERM_ORDER))


def _link_trigger(
    signature: Signature, key: TableKey, program: Sequence[Step], session: Session, interpreter: Interpreter
) -> None:
    """The body runs once for each table that fires it, so that their columns do not mix."""
    findings, line = session.findings, signature.name.line
    if signature.table:
        fired_by: list[tuple[FoundTable, tuple[str, ...]]] = [(session.dataset(signature.table), ())]
        findings.refer(signature.table, fired_by[0][0], ReferenceRole.READ)
        findings.note_events(EdgeKind.READS, fired_by[0][0].key.id, signature.events)
    else:
        fired_by = []
        for trigger in session.environment.triggers(key):
            table = session.environment.table((trigger.table,)) or FoundTable(trigger.table, Definition())
            findings.note_events(EdgeKind.READS, table.key.id, trigger.events)
            fired_by.append((table, trigger.rows))
    if not fired_by:
        findings.gap(GapCode.COLUMN_OWNER_UNKNOWN, line, "no trigger calls this function, so NEW and OLD have no table")
        unknown = Value((Origin(UNRESOLVED, "", Role.IDENTITY, findings.site, line),))
        session.memory.variables.update(dict.fromkeys((*signature.new_rows, *signature.old_rows), unknown))
        interpreter.run(program)
    for table, transition_tables in fired_by:
        session.memory = Memory()
        findings.move_to(Site(0, line))
        findings.edge_to(EdgeKind.READS, table, signature.table or signature.name)
        findings.read_rows(table.key.id, only=True)  # The rows of an inheriting table do not fire it.
        relation = rows_of(table, findings.site, line)
        for name in (*signature.new_rows, *signature.old_rows, *transition_tables):
            session.memory.variables[name] = record_of(relation.row)
            session.memory.tables[(name,)] = relation
        interpreter.variables.trigger_rows = dict.fromkeys(signature.new_rows, table)
        interpreter.run(program)

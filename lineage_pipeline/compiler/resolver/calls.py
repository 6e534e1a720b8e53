"""Follows calls of user-defined routines: values go in through parameters and come out as results."""

import re
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from msgspec.structs import replace

from lineage_pipeline.compiler.resolver.argument_types import best_by_types
from lineage_pipeline.compiler.resolver.definitions import Definition
from lineage_pipeline.compiler.resolver.environment import FoundTable, Routine, RoutineOutput, Term
from lineage_pipeline.compiler.resolver.findings import Destination
from lineage_pipeline.compiler.resolver.overloads import agreed, disagree, parameter_names
from lineage_pipeline.compiler.resolver.reads import named_after
from lineage_pipeline.compiler.resolver.records import declared_fields, dissolved, passed_through, record_of
from lineage_pipeline.compiler.resolver.session import Session
from lineage_pipeline.compiler.resolver.shared_tables import Bound, bind_tables, take_back
from lineage_pipeline.compiler.resolver.values import PARAMETERS, Origin, Relation, Row, Slot, Value, distinct
from lineage_pipeline.compiler.resolver.waypoints import along
from lineage_pipeline.core.model.confidence import Basis, Confidence
from lineage_pipeline.core.model.edges import DIRECT_ROLES, EdgeKind, Role
from lineage_pipeline.core.model.fields import ALL_KEPT, FieldPaths
from lineage_pipeline.core.model.gaps import GapCode
from lineage_pipeline.core.model.nodes import Column
from lineage_pipeline.core.plan.query import Call, CallRows, Name

THROUGH_ROUTINE = Basis(Confidence.INFERRED, "the value passes through a routine")
ONE_OF_SEVERAL = Basis(Confidence.SPECULATIVE, "one of several definitions that fit the call")
# The schemas and packages of built-in functions.
_ENGINES_OWN = re.compile(r"pg_catalog|sys|safe|net|keys|aead|ml|(?:dbms|utl|apex|owa)_\w+", re.IGNORECASE)

Arguments = list[tuple[str, Value]]


class Entered(NamedTuple):
    routine: Routine
    bound: Bound


class Calls:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._findings = session.findings

    def value(self, call: Call, arguments: Arguments, text: str) -> Value:
        """A function that the estate does not define makes its value from all its arguments."""
        name, entered = call.name, self.enter(call, arguments)
        if entered is None and self._is_awaited(name):
            return Value()
        if entered is None and call.acts:
            self.not_found(name, "so what it reads and writes is missing")
        elif entered is None and _is_users_own(name) and not _has_data(arguments):
            # It would pass for a constant, though it may well look its value up.
            self.not_found(name, "so its value is traced to its arguments alone")
        if entered is None or entered.routine.results is None:
            return _from_all(arguments, text)
        result = self._result(entered, name.line)
        slots = result.row.slots
        value = slots[0].value if len(slots) == 1 and not slots[0].open else record_of(result.row)
        return value.through(Role.TRANSFORMATION, text).plus(result.effects)

    def rows(self, plan: CallRows, arguments: Arguments) -> Relation:
        name, entered = plan.call.name, self.enter(plan.call, arguments)
        if entered is not None and entered.routine.results is not None:
            return self._result(entered, name.line)
        if entered is None and self._is_awaited(name):
            return Relation(Row([Slot("", Value(), open=True)]))
        if entered is not None or len(name.parts) > 1 or plan.fetches:
            self.not_found(name, "so its rows are traced to its arguments alone")
        return Relation(Row([Slot("", _from_all(arguments, plan.text), open=True)]))

    def _is_awaited(self, name: Name) -> bool:
        """A guess at its value would go round the cycle of calls, and so outlive the link that corrects it."""
        return self._session.overloads(name).awaited

    def not_found(self, name: Name, consequence: str) -> None:
        reason = f"the body of {'.'.join(name.parts)} is not known, {consequence}"
        self._findings.gap(GapCode.ROUTINE_NOT_FOUND, name.line, reason)

    def enter(self, call: Call, arguments: Arguments) -> Entered | None:
        """State that the routine runs, and that its arguments reach the columns that it stores them in."""
        name, names = call.name, [parameter for parameter, _ in arguments]
        if not (candidates := self._session.routines(name, names)):
            return None
        if len(candidates) > 1:
            candidates = best_by_types(candidates, call.arguments, [value for _, value in arguments])
        basis = self._session.basis
        if len(candidates) > 1:
            basis = basis.weakest(ONE_OF_SEVERAL)
        if len(candidates) > 1 and disagree(candidates, names):
            reason = (
                f"{len(candidates)} definitions of {'.'.join(name.parts)} fit the call, so only what they share counts"
            )
            self._findings.gap(GapCode.CALL_AMBIGUOUS, name.line, reason)
        for candidate in candidates:
            if candidate.job != self._findings.script.job:
                evidence = self._findings.cite(name.line, span=name.span)
                self._findings.edge(EdgeKind.EXECUTES, candidate.job, basis, name.line, evidence=evidence)
        routine = agreed(candidates, names)
        bound = bind_tables(routine, call, bind(routine, arguments), self._session)
        entered = Entered(routine, bound)
        self._fill_sinks(entered, name.line)
        for table in routine.leaves:
            left = self._relation(table.columns, table.effects, entered, name.line)
            take_back(table.name, left, bound, self._session)
        return entered

    def _fill_sinks(self, entered: Entered, line: int) -> None:
        routine, bound = entered

        @cache  # One parameter may reach hundreds of columns.
        def stored(parameter: str, role: Role, paths: FieldPaths) -> list[Origin]:
            origins = passed_through(bound[parameter], role, paths)
            return [origin for origin in origins if origin.table.namespace or origin.table is PARAMETERS]

        for sink in routine.sinks:
            if not (origins := stored(sink.parameter, sink.role, sink.paths)):
                continue
            to = Destination(sink.table, sink.basis.weakest(THROUGH_ROUTINE))
            if any(origin.table.namespace for origin in origins):
                self._findings.edge(EdgeKind.WRITES, sink.table, to.basis, line)
            value = Value(tuple(along(origins, routine.routes.expanded[sink.route])))
            self._findings.deliver(Row([Slot(sink.column, value)]), (), to)

    def output(self, output: RoutineOutput, entered: Entered, line: int) -> Value:
        fields = output.fields or _fields_handed_back(output.terms, entered.bound)
        return Value(self._origins(output.terms, entered, line), stated=Column("", fields=fields) if fields else None)

    def _result(self, entered: Entered, line: int) -> Relation:
        routine = entered.routine
        relation = self._relation(routine.results or (), routine.effects, entered, line)
        if not routine.rows_of:
            return relation
        table = FoundTable(routine.rows_of, Definition(), THROUGH_ROUTINE)
        return replace(relation, row=named_after(relation.row, table, self._findings.site))

    def _relation(
        self, columns: Iterable[RoutineOutput], effects: Iterable[Term], entered: Entered, line: int
    ) -> Relation:
        slots = [Slot(column.name, self.output(column, entered, line), open=column.open) for column in columns]
        return Relation(Row(slots), self._origins(effects, entered, line))

    def _origins(self, terms: Iterable[Term], entered: Entered, line: int) -> tuple[Origin, ...]:
        origins: list[Origin] = []
        bound, routes = entered.bound, entered.routine.routes.expanded
        for term in terms:
            route = () if term.route is None else routes[term.route]
            if term.table == PARAMETERS:
                origins += along(passed_through(bound[term.column], term.role, term.paths), route)
            else:
                basis = term.basis.weakest(self._session.basis).weakest(THROUGH_ROUTINE)
                origin = Origin(term.table, term.column, term.role, self._findings.site, line, basis)
                origins.append(replace(origin, waypoints=route, paths=term.paths))
        return distinct(origins)


def bind(routine: Routine, arguments: Arguments) -> dict[str, Value]:
    names = parameter_names(routine, (name for name, _ in arguments))
    return dict(zip(names, (value for _, value in arguments), strict=True))


def _fields_handed_back(terms: Iterable[Term], bound: Bound) -> tuple[Column, ...]:
    """Those of the argument, where a routine such as `mode_last(items)` returns it or one of its elements."""
    match [term for term in terms if term.role in DIRECT_ROLES]:
        case [term] if term.table == PARAMETERS and (term.role is Role.IDENTITY or term.paths == ALL_KEPT):
            return declared_fields(bound[term.column])
    return ()


def _is_users_own(function: Name) -> bool:
    is_of_a_collection = function.parts[-1] in ("NEXT", "PRIOR", "EXISTS")  # PL/SQL's `rows.NEXT(i)`
    return len(function.parts) > 1 and not is_of_a_collection and not _ENGINES_OWN.fullmatch(function.parts[-2])


def _has_data(arguments: Arguments) -> bool:
    origins = (origin for _, value in arguments for origin in value.origins)
    return any(origin.table.namespace or origin.table == PARAMETERS for origin in origins)


def _from_all(arguments: Arguments, text: str) -> Value:
    origins = (origin for _, value in arguments for origin in value.origins)
    return Value(distinct(dissolved(origins, Role.TRANSFORMATION, text)))

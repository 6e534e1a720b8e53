"""Evaluates a query plan to a relation: its columns with their sources, and what decides its rows."""

import re
from collections.abc import Sequence
from itertools import zip_longest

from msgspec.structs import replace

from lineage_pipeline.compiler.identity.engines import engine_named
from lineage_pipeline.compiler.identity.holes import has_hole
from lineage_pipeline.compiler.identity.tables import Context
from lineage_pipeline.compiler.resolver.expressions import Expressions
from lineage_pipeline.compiler.resolver.joins import join_on_keys, side_by_side, with_suffixes
from lineage_pipeline.compiler.resolver.package_cursors import rows_of_package_cursor
from lineage_pipeline.compiler.resolver.reads import read_dataset
from lineage_pipeline.compiler.resolver.records import (
    dissolved,
    fields_of,
    has_known_fields,
    settled_rows,
    without_fields,
)
from lineage_pipeline.compiler.resolver.scope import Scope
from lineage_pipeline.compiler.resolver.session import LocalName, Session
from lineage_pipeline.compiler.resolver.unions import unite_by_name, unite_by_position, weight
from lineage_pipeline.compiler.resolver.values import (
    NOTHING,
    Origin,
    Range,
    Relation,
    Row,
    Slot,
    Spelling,
    Value,
    distinct,
)
from lineage_pipeline.compiler.resolver.writes import Writes
from lineage_pipeline.core.model.edges import ROW_ROLES, Position, Role
from lineage_pipeline.core.model.fields import FieldPaths, FieldUse
from lineage_pipeline.core.model.gaps import GapCode
from lineage_pipeline.core.model.references import ReferenceRole
from lineage_pipeline.core.plan import query
from lineage_pipeline.core.plan.query import Clause, Name, Plan, Ref, Side
from lineage_pipeline.core.text.span import Span

# Each round carries a value one column further, so only a CTE that rotates more columns than this could need more.
_MOST_ROUNDS = 32
_RECORD_TYPE = re.compile("record|struct|super|json|variant", re.IGNORECASE)


class Relations:
    def __init__(self, session: Session) -> None:
        self.expressions = Expressions(session, self.rows)
        self.writes = Writes(session, self.rows)
        self._session = session
        self._findings = session.findings
        self._changing: LocalName | None = None

    def rows(self, plan: Plan, outer: Scope) -> Relation:
        match plan:
            case query.Read():
                return self._read(plan, outer)
            case query.Select():
                return self._select(plan, outer)
            case query.Alias():
                return self._alias(plan, outer)
            case query.Join():
                return self._join(plan, outer)
            case query.Union():
                return self._union(plan.branches, outer)
            case query.With():
                return self._with(plan, outer)
            case query.Expand():
                return self._expand(plan, outer)
            case query.CallRows():
                return self._call(plan, outer)
            case query.Pivot():
                return self._pivot(plan, outer)
            case query.Elsewhere():
                return self._elsewhere(plan)
            case query.Change():
                return self._change(plan, outer)

    def _change(self, change: query.Change, outer: Scope) -> Relation:
        """A table is emptied last, since the statement may hand its rows on."""
        emptying = [write for write in change.writes[:1] if write.mode is query.WriteMode.DELETE and write.rows is None]
        is_deferred = emptying and (change.returning or change.writes[-1].mode is query.WriteMode.INSERT)
        for write in change.writes[1:] if is_deferred else change.writes:
            self._write(write, outer)
        returned = self.rows(change.returning, outer) if change.returning else NOTHING
        if is_deferred:
            self.writes.write(emptying[0], outer)
        return returned

    def _write(self, write: query.Write, outer: Scope) -> None:
        target, enclosing = write.target, self._changing
        is_in_place = write.mode is not query.WriteMode.OVERWRITE and not write.other_targets
        self._changing = self._session.local(target) if is_in_place and isinstance(target, Name) else None
        self.writes.write(write, outer)
        self._changing = enclosing

    def _read(self, read: query.Read, outer: Scope) -> Relation:
        source = read.source
        if not isinstance(source, Name):
            relation = read_dataset(self._session, source)
            return replace(relation, ranges=(Range(("",), relation.row),))
        relation = self._local(source, read, outer) or read_dataset(self._session, source, read.is_target, read.columns)
        return Relation(relation.row, relation.effects, (Range(tuple(map(str.lower, source.parts)), relation.row),))

    def _local(self, name: Name, read: query.Read, outer: Scope) -> Relation | None:
        session = self._session
        if len(name.parts) == 1 and not read.is_target and (cte := outer.cte(name.parts[0].lower())):
            return cte
        if read.is_cursor and (relation := self.cursor_rows(name)):
            return relation
        if (local := name.parts if read.is_cursor else session.local(name)) is None:
            return None
        session.note_temporary_use(local)
        session.unread_rows.pop(local, None)
        if table := session.session_tables.get(local):
            self._findings.refer(name, table, ReferenceRole.READ)
        if local not in session.memory.tables:
            self._findings.gap(GapCode.COLUMN_OWNER_UNKNOWN, name.line, f"{local[-1]} is filled outside this code")
            return Relation(Row([Slot("", self.expressions.names.unknown(name.line), open=True)]))
        relation = session.memory.tables[local]
        # The table keeps its effects anyway. Handing them through each of its updates would take quadratic time.
        return Relation(relation.row) if read.is_target and local == self._changing else relation

    def cursor_rows(self, name: Name) -> Relation | None:
        session, own_name = self._session, name.parts[-1]
        if name.parts[:-1] not in ((), session.package[-1:], session.package) or own_name not in session.cursors:
            return rows_of_package_cursor(name, session, lambda plan: self.rows(plan, Scope()))
        cursor = session.cursors.pop(own_name)
        relation = self.rows(cursor, Scope())  # while it is popped, so that it cannot read itself
        session.cursors[own_name] = cursor
        return relation

    def _select(self, select: query.Select, outer: Scope) -> Relation:
        inputs = self.rows(select.input, outer) if select.input else NOTHING
        scope = Scope(inputs, outer)
        # An array that is unpacked on its own is joined to nothing.
        alone = isinstance(select.input, query.Expand)
        effects = [replace(origin, implied=True) for origin in inputs.effects] if alone else list(inputs.effects)
        for clause in select.clauses:
            if not clause.sees_outputs:
                effects += self._clause(clause, scope)
        slots = self.expressions.select_list(select.items, scope, names_outputs=self._session.scoping.earlier_outputs)
        row = Row(slots)
        effects += _compared(row) if select.distinct else ()
        if late := [clause for clause in select.clauses if clause.sees_outputs]:
            scope.outputs = {slot.name: slot.value for slot in reversed(slots) if not slot.open}
            for clause in late:
                effects += self._clause(clause, scope, row)
        return Relation(row, distinct(effects))

    def _clause(self, clause: Clause, scope: Scope, outputs: Row | None = None) -> list[Origin]:
        expr = clause.value
        if outputs is not None and clause.position:
            leading = outputs.slots[: clause.position]
            if len(leading) < clause.position or any(slot.open for slot in leading):
                return []
            origins = leading[-1].value.origins
            if clause.span:
                evidence = self._findings.cite(clause.span.line, span=clause.span)
                origins = tuple(o if o.role in ROW_ROLES else replace(o, evidence=evidence) for o in origins)
            return dissolved(origins, clause.role)
        names = self.expressions.names
        outer = names.expression, names.role
        names.expression, names.role = clause.span, clause.role
        if clause.outputs_first and isinstance(expr, Ref) and len(expr.parts) == 1 and expr.parts[0] in scope.outputs:
            value = names.named(scope.outputs[expr.parts[0]], expr, 0)
        else:
            value = self.expressions.value(expr, scope)
        names.expression, names.role = outer
        return dissolved(value.origins, clause.role, clause.text)

    def _alias(self, alias: query.Alias, outer: Scope) -> Relation:
        relation = self.rows(alias.input, outer)
        row = self.renamed(relation.row, alias.columns, alias.column_spans)
        owner = Range((alias.name.lower(),), row, aliased=True, is_scalar=alias.is_scalar)
        return Relation(Row() if alias.qualified_only else row, relation.effects, (owner,))

    def renamed(self, row: Row, names: Sequence[str], spans: Sequence[Span] = ()) -> Row:
        """The first columns under new names. A name that falls among a table's unknown columns has no known source."""
        if not names:
            return row
        slots = row.visible()
        known = next((index for index, slot in enumerate(slots) if slot.open), len(slots))
        leading = Row(slots[: min(known, len(names))]).by_position().slots
        file = self._findings.file
        given = [(name, Spelling.given(name, file, span)) for name, span in zip_longest(names, spans[: len(names)])]
        renamed = [Slot(name, slot.value.renamed(new)) for (name, new), slot in zip(given, leading, strict=False)]
        if len(names) <= known or known == len(slots):
            return Row([*renamed, *slots[len(renamed) :]])
        value = without_fields(slots[known].value)
        if slots[known].is_table or len(slots) > known + 1:
            self._findings.unresolved_star(slots[known])
            value = self.expressions.names.unknown(0)
        return Row([*renamed, *(Slot(name, value.renamed(new)) for name, new in given[known:])])

    def _join(self, join: query.Join, outer: Scope) -> Relation:
        left = self.rows(join.first, outer)
        for joined in join.rest:
            right = self.rows(joined.input, Scope(left, outer) if joined.lateral else outer)
            if joined.suffixes:
                left, right = with_suffixes(left, right, joined)
            if joined.using or joined.natural:
                both = join_on_keys(left, right, joined, self.expressions.names, self._session)
            else:
                both = side_by_side(left, right)
            scope = Scope(both, outer)
            effects = (*both.effects, *(origin for clause in joined.on for origin in self._clause(clause, scope)))
            kept = left if joined.side is Side.SEMI else both
            left = Relation(kept.row, effects, kept.ranges)
        return left

    def _union(self, branches: Sequence[query.Branch], outer: Scope) -> Relation:
        rows: list[Row] = []
        effects: list[Origin] = []
        for branch in branches:
            relation = self.rows(branch.input, outer)
            effects += relation.effects
            if branch.removes:
                effects += dissolved((o for slot in relation.row.slots for o in slot.value.origins), Role.FILTER)
            elif branch.by_name:
                rows = [_by_name(self._by_position(rows), relation.row, branch)]
            else:
                rows.append(relation.row)
        row = self._by_position(rows)
        return Relation(row, distinct([*effects, *(_compared(row) if any(b.compares for b in branches) else ())]))

    def _by_position(self, rows: list[Row]) -> Row:
        if len(rows) == 1:
            return rows[0]
        widths = sorted({len(row.visible()) for row in rows})
        if len(widths) > 1 and not any(slot.open or has_hole(slot.name) for row in rows for slot in row.slots):
            reason = (
                f"the branches of a UNION have {widths[0]} and {widths[-1]} columns, so it is unknown which goes where"
            )
            self._findings.gap(GapCode.TARGET_COLUMNS_UNKNOWN, 0, reason)
        rows = [rows[0].by_position(Position.COUNTS), *(row.by_position() for row in rows[1:])]
        for row in rows:
            self._findings.rely_on_places(origin for slot in row.slots for origin in slot.value.origins)
            for slot in row.open:
                self._findings.unresolved_star(slot)
        return unite_by_position(rows)

    def _with(self, plan: query.With, outer: Scope) -> Relation:
        scope = Scope(NOTHING, outer)
        for cte in plan.ctes:
            name = cte.name.lower()
            if cte.recursive and isinstance(cte.plan, query.Union):
                scope.ctes[name] = self._named_rows(self._union(cte.plan.branches[:1], scope), cte)
            for _ in range(_MOST_ROUNDS if cte.recursive else 1):
                before = scope.ctes.get(name, NOTHING)
                scope.ctes[name] = self._named_rows(self.rows(cte.plan, scope), cte)
                if cte.recursive:
                    scope.ctes[name] = settled_rows(scope.ctes[name], before)
                if cte.recursive and weight(scope.ctes[name]) <= weight(before):
                    break
        return self.rows(plan.body, scope)

    def _named_rows(self, relation: Relation, cte: query.Cte) -> Relation:
        return Relation(self.renamed(relation.row, cte.columns, cte.column_spans), relation.effects)

    def _expand(self, expand: query.Expand, outer: Scope) -> Relation:
        item = expand.element
        element = self.expressions.item(item, outer).through(Role.TRANSFORMATION, item.text).renamed()
        stated = element.stated
        is_json = expand.is_scalar and element.fields is not None and element.fields.by_name
        if has_known_fields(element) and not is_json:
            slots = list(fields_of(element).slots)
        elif expand.is_scalar or (stated and stated.type and not _RECORD_TYPE.search(stated.type)):
            slots = [Slot(item.name, element), *(_as_fallback(slot, hidden=True) for slot in fields_of(element).slots)]
        else:
            slots = [slot if expand.claims_names else _as_fallback(slot) for slot in fields_of(element).slots]
        row = Row([*slots, *self.expressions.select_list(expand.extras, outer)])
        effects = tuple(_counted(element))
        return Relation(row, effects, (Range((item.name.lower(),), row, element, aliased=True),))

    def _call(self, plan: query.CallRows, outer: Scope) -> Relation:
        arguments = self.expressions.arguments(plan.call, outer)
        relation = self.expressions.calls.rows(plan, arguments)
        row = self.renamed(relation.row, plan.columns)
        return Relation(row, relation.effects, (Range((plan.call.name.parts[-1].lower(),), row),))

    def _elsewhere(self, plan: query.Elsewhere) -> Relation:
        here = self._session.context
        server, database = self._session.filled_place(plan.engine, plan.server, plan.database)
        self._session.context = Context(engine_named(plan.engine), server or here.server, database, is_remote=True)
        relation = self.rows(plan.plan, Scope())
        self._session.context = here
        return relation

    def _pivot(self, pivot: query.Pivot, outer: Scope) -> Relation:
        inputs = self.rows(pivot.input, outer)
        scope = Scope(inputs, outer)
        kept = inputs.row.without(ref.parts[-1] for ref in pivot.consumed)
        slots = [*kept.slots, *self.expressions.select_list(pivot.items, scope)]
        if pivot.unnamed:
            slots.append(Slot("", without_fields(self.expressions.item(pivot.unnamed, scope)), open=True))
        row = Row(slots)
        return Relation(row, inputs.effects, tuple(replace(owner, row=row) for owner in inputs.ranges[:1]))


def _by_name(left: Row, right: Row, branch: query.Branch) -> Row:
    united = unite_by_name([left, right], guesses=branch.guesses)
    needed = {Side.LEFT: [left], Side.INNER: [left, right]}.get(branch.keeps, [])
    return Row([s for s in united.slots if all(s.open or row.named(s.name) or row.open for row in needed)])


def _compared(row: Row) -> list[Origin]:
    """Where whole rows are compared, each column has a say in which rows stay."""
    origins = (origin for slot in row.slots if not slot.open for origin in slot.value.origins if origin.table.namespace)
    return [replace(o.through(Role.GROUP_BY, "DISTINCT"), implied=True) for o in origins if o.role not in ROW_ROLES]


def _counted(array: Value) -> list[Origin]:
    """What decides how many rows an array gives. The fields of its elements do not."""
    effects = []
    for origin in (origin for origin in array.origins if not origin.paths.dst):
        for effect in dissolved([origin], Role.JOIN):
            paths = FieldPaths(origin.paths.src, use=FieldUse.COUNTED) if origin.keeps_fields else effect.paths
            effects.append(replace(effect, paths=paths))
    return effects


def _as_fallback(slot: Slot, *, hidden: bool = False) -> Slot:
    return replace(slot, fallback_only=True, hidden=hidden)

"""Works out the source columns of expressions, stars and select lists."""

import re
from collections.abc import Callable, Iterable
from itertools import zip_longest

from msgspec.structs import replace

from lineage_pipeline.compiler.resolver.calls import Arguments, Calls
from lineage_pipeline.compiler.resolver.records import (
    as_document,
    dissolved,
    field_of,
    fields_of,
    has_known_fields,
    kept,
    record_of,
    sorting_keys,
    with_field_names,
    without_fields,
)
from lineage_pipeline.compiler.resolver.scope import NameResolver, Scope
from lineage_pipeline.compiler.resolver.session import Session
from lineage_pipeline.compiler.resolver.tidied_names import tidied
from lineage_pipeline.compiler.resolver.unions import unite_values
from lineage_pipeline.compiler.resolver.values import (
    CONSTANT,
    PARAMETERS,
    ROWS,
    Origin,
    Range,
    Relation,
    Row,
    Slot,
    Spelling,
    Value,
    distinct,
    outranks,
)
from lineage_pipeline.core.model.edges import DIRECT_ROLES, Role
from lineage_pipeline.core.model.fields import may_hold_fields
from lineage_pipeline.core.model.nodes import Column
from lineage_pipeline.core.model.references import ReferenceRole
from lineage_pipeline.core.plan.query import (
    Bind,
    Call,
    Compute,
    Expr,
    Field,
    Item,
    Named,
    Plan,
    Record,
    Ref,
    Select,
    Shape,
    Star,
    Subquery,
    Typed,
    Unknown,
    Variable,
)
from lineage_pipeline.core.text.span import Span


class Expressions:
    def __init__(self, session: Session, rows: Callable[[Plan, Scope], Relation]) -> None:
        self.names = NameResolver(session)
        self.calls = Calls(session)
        self._session = session
        self._rows = rows

    def value(self, expr: Expr, scope: Scope, text: str = "") -> Value:
        match expr:
            case Ref():
                return self.names.resolve(expr, scope, text)
            case Variable():
                return self.names.variable(expr, text)
            case Compute():
                return self._compute(expr, scope, text)
            case Record():
                return record_of(Row(self.select_list(expr.items, scope)), text, by_name=expr.by_name)
            case Field():
                return self._field(expr, scope, text)
            case Typed():
                return _typed(self.used(expr.record, scope, Role.TRANSFORMATION), expr, text)
            case Bind():
                return self._bind(expr, scope, text)
            case Subquery():
                return self._subquery(expr, scope, text)
            case Call():
                return self.calls.value(expr, self.arguments(expr, scope), text)
            case Unknown():
                return self.names.unknown(0)
            case Named():
                if self._range(expr.ref, scope) is None:
                    self.names.resolve(expr.ref, scope)
                return Value()

    def _field(self, field: Field, scope: Scope, text: str) -> Value:
        value = field_of(self.value(field.record, scope, text), field.name, text)
        if field.span:
            return self.names.named(value, Ref((field.name,), field.span.line, (field.span,)), 0)
        return replace(value, origins=tuple(self.names.named_field(origin, field.name) for origin in value.origins))

    def _bind(self, bind: Bind, scope: Scope, text: str) -> Value:
        variables = self._session.memory.variables
        outer, variables[bind.name] = variables.get(bind.name), self.used(bind.value, scope, Role.TRANSFORMATION)
        value = self.value(bind.body, scope, text)
        if outer is None:
            del variables[bind.name]
        else:
            variables[bind.name] = outer
        return value

    def _range(self, qualifier: Ref, scope: Scope) -> Range | None:
        """The input that has this name, in this query or one around it."""
        for level in scope.outwards():
            if owner := level.range(qualifier.parts):
                self.names.qualifier(owner, qualifier, len(qualifier.parts) - 1)
                return owner
        return None

    def arguments(self, call: Call, scope: Scope) -> Arguments:
        return [(argument.name, self.used(argument.value, scope, Role.TRANSFORMATION)) for argument in call.arguments]

    def used(self, expr: Expr, scope: Scope, role: Role) -> Value:
        """The value of an expression that is about to be used in `role`."""
        names, outer = self.names, self.names.role
        names.role = role if outranks(role, outer) else outer
        value = self.value(expr, scope)
        names.role = outer
        return value

    def item(self, item: Item, scope: Scope) -> Value:
        """An output column."""
        value = self._item(item, scope)
        if ephemeral := self._session.ephemeral:
            span = item.span or (item.value.spans[-1] if isinstance(item.value, Ref) and item.value.spans else None)
            return ephemeral.through_item(value, item, self._session.findings.cite(item.line, span=span))
        return value

    def _item(self, item: Item, scope: Scope) -> Value:
        """One with no source keeps its expression."""
        names, findings = self.names, self._session.findings
        outer, names.expression = names.expression, item.span
        value = self._as_named_by(item, self.value(item.value, scope, item.text))
        names.expression = outer
        for origin in value.origins:
            if origin.role in DIRECT_ROLES and origin.table is not PARAMETERS:
                return value
        text = item.text or (".".join(item.value.parts) if isinstance(item.value, Ref | Variable) else "")
        evidence = findings.cite(item.line, span=item.span)
        constant = Origin(
            CONSTANT, ROWS, Role.TRANSFORMATION, findings.site, item.line, trail=(text,), evidence=evidence
        )
        return replace(value, origins=(*value.origins, constant))

    def _as_named_by(self, item: Item, value: Value) -> Value:
        """`a` and `CAST(a AS int)` hand a column's name on, while `a AS a` gives a name of its own."""
        file, ref = self._session.findings.file, item.value
        if item.name_span and isinstance(ref, Compute) and len(ref.operands) == 1:
            ref = ref.operands[0][1]
        if not isinstance(ref, Ref) or ref.parts[-1].lower() != item.name.lower():
            return value.renamed(Spelling.given(item.name, file, item.name_span))
        span = ref.spans[-1] if ref.spans else None
        if item.name_span not in (None, span):
            return value.renamed(Spelling.given(item.name, file, item.name_span))
        if span is None:
            return value
        spelling = Spelling(item.name, file, span, value.spelling.alias if value.spelling else None)
        return Value(value.origins, value.fields, value.stated, value.columns, spelling)

    def select_list(self, items: Iterable[Item | Star], scope: Scope, *, names_outputs: bool = False) -> list[Slot]:
        """With `names_outputs`, each item can use the names of those before it."""
        slots: list[Slot] = []
        for item in items:
            if isinstance(item, Star):
                slots += self._star(item, scope)
                continue
            value = self.item(item, Scope(scope.inputs, scope.parent) if _means_the_input(item, scope) else scope)
            slots.append(Slot(item.name, value))
            if names_outputs and item.name:
                scope.outputs[item.name] = value
        return slots

    def _compute(self, compute: Compute, scope: Scope, text: str) -> Value:
        origins: list[Origin] = []
        records: list[Value] = []
        shape = compute.shape
        for role, operand in compute.operands:
            value = self.used(operand, scope, role)
            if not shape or role not in DIRECT_ROLES:
                origins += dissolved(value.origins, role, text)
            elif has_known_fields(value) and shape is not Shape.UNLISTED:
                records.append((as_document(value) if shape is Shape.DOCUMENT else value).through(role, text))
                origins += sorting_keys(value, text) if shape is Shape.SORTED else ()
            elif shape >= Shape.KNOWN or (value.stated and not may_hold_fields(value.stated)):
                origins += dissolved(value.origins, role, text)
            else:
                origins += kept(value.origins, role, text)
        is_alone = len(compute.operands) == 1
        if records:
            united = unite_values(records)
            sourced = tuple(origin for origin in united.origins if origin.table is not CONSTANT)
            computed = Value(sourced, united.fields, united.stated).plus(origins)
        else:
            computed = Value(distinct(origins), stated=value.stated if is_alone and shape is Shape.KEPT else None)
        return computed.named_like(value) if is_alone else computed  # A cast keeps the name.

    def _subquery(self, subquery: Subquery, scope: Scope, text: str) -> Value:
        with self._session.naming.copies.in_subquery():
            relation = self._rows(_without_stars(subquery.plan) if subquery.rows_only else subquery.plan, scope)
        if subquery.rows_only:
            return Value(relation.effects)
        slots = relation.row.visible()
        if len(slots) == 1 and not slots[0].open and not subquery.as_record:
            return slots[0].value.plus(relation.effects)
        return record_of(relation.row, text).plus(relation.effects)

    def _star(self, star: Star, scope: Scope) -> list[Slot]:
        if star.each:
            return [Slot("", self.item(star.each, scope).renamed(), open=True, pattern=star.each.name)]
        findings = self._session.findings
        span = star.span if star.span and star.span.position else _first_table(scope) or Span(star.line)
        spelling, evidence = Spelling("", findings.file, span.generated()), findings.cite(star.line, span=span)
        row = Row(self._starred(star, scope).visible()).seen_at(star.line, findings.site, evidence, spelling)
        is_modified = star.exclude or star.replace or star.rename or star.sets
        slots = self._modified(star, row, scope) if is_modified else list(row.slots)
        if star.known_only:
            slots = [slot for slot in slots if not slot.open]
        if star.pattern is not None:
            slots = [slot for slot in slots if slot.open or re.search(star.pattern, slot.name, re.IGNORECASE)]
        if star.computed_as:
            slots = [replace(slot, value=without_fields(slot.value, star.role, star.computed_as)) for slot in slots]
        for slot in slots:
            if slot.value.spelling is spelling and not slot.open:
                findings.references.use(spelling.file, spelling.span, slot.value, slot.name, ReferenceRole.READ)
        return tidied(slots, star.tidying) if star.tidying else slots

    def _modified(self, star: Star, row: Row, scope: Scope) -> list[Slot]:
        """The star's columns after its EXCEPT, REPLACE and RENAME."""
        findings, inside = self._session.findings, Scope(Relation(row))
        sets = [item for item in star.sets if not star.lenient or _may_have(row, item.name)]
        replaced = {item.name.lower(): Slot(item.name, self.item(item, scope)) for item in (*star.replace, *sets)}
        for ref in star.exclude:
            for value in row.values_named(ref.parts[-1]):
                if not star.lenient:
                    self.names.named(value, ref, len(ref.parts) - 1)
                elif ref.spans:
                    findings.references.use(findings.file, ref.spans[-1], value, ref.parts[-1], ReferenceRole.READ)
        for item in star.replace:  # The new value keeps the column's name.
            ref = Ref((item.name,), item.line, (item.name_span,) if item.name_span else ())
            for value in row.values_named(item.name):
                slot = replaced[item.name.lower()]
                named = replace(slot.value, columns=self.names.named(value, ref, 0).columns)
                replaced[item.name.lower()] = replace(slot, value=named)
        for item in sets:
            slot = replaced[item.name.lower()]
            replaced[item.name.lower()] = replace(slot, value=self._set_in_place(item, slot.value, row))
        renamed = {}
        for (old, new), span in zip_longest(star.rename, star.rename_spans):
            if not star.lenient or _may_have(row, old.parts[-1]):
                changed = replaced.get(key := old.parts[-1].lower())
                value = (
                    changed.value
                    if changed
                    else self.names.resolve(Ref(old.parts[-1:], old.line, old.spans[-1:]), inside)
                )
                renamed[key], replaced[key] = new, Slot(new, value.renamed(Spelling.given(new, findings.file, span)))
        return _replacing(row.without(ref.parts[-1] for ref in star.exclude), replaced, renamed)

    def _set_in_place(self, item: Item, value: Value, row: Row) -> Value:
        """`df["a"] = df["a"].fillna(0)` changes a column that is there, which keeps its name."""
        name, findings = item.name.lower(), self._session.findings
        is_there = row.named(name) or any(origin.column.lower() == name for origin in value.origins)
        if not (item.name_span and is_there and len(found := row.values_named(item.name)) == 1):
            return value
        [old], spelling = found, value.spelling
        findings.references.use(findings.file, item.name_span, old, item.name, ReferenceRole.READ)
        if old.spelling and old.spelling.alias and old.spelling.name.lower() == name:
            spelling = Spelling(item.name, findings.file, item.name_span, old.spelling.alias)
        return Value(value.origins, value.fields, value.stated, old.columns, spelling)

    def _starred(self, star: Star, scope: Scope) -> Row:
        if star.of is None:
            return scope.inputs.row
        if isinstance(star.of, Ref) and (owner := self._range(star.of, scope)):
            return owner.row if owner.element is None else fields_of(owner.element)
        return fields_of(self.value(star.of, scope))


def _typed(value: Value, typed: Typed, text: str) -> Value:
    """A stored struct whose fields are unknown may get other names by a cast, so its fields cannot be told apart."""
    if value.fields is not None:
        renamed = value if typed.by_name else with_field_names(value, typed.fields)
        return renamed.through(Role.TRANSFORMATION, text)
    if not typed.by_name:
        value = with_field_names(value, typed.fields) if has_known_fields(value) else without_fields(value)
    origins = distinct(kept(value.origins, Role.TRANSFORMATION, text))
    return Value(origins, stated=Column("", fields=typed.fields))


def _first_table(scope: Scope) -> Span | None:
    """Where a star that nobody wrote is generated, as that of `TABLE t` is."""
    rows = scope.inputs.ranges[0].row.table if scope.inputs.ranges else None
    at = rows.evidence if rows else None
    return Span(at.line, at.position, at.end_line, at.end_position) if at and at.position else None


def _without_stars(plan: Plan) -> Plan:
    """`EXISTS (SELECT * ...)` takes no columns."""
    if not isinstance(plan, Select) or plan.distinct or any(clause.position for clause in plan.clauses):
        return plan
    return replace(plan, items=tuple(item for item in plan.items if not isinstance(item, Star) or item.of))


def _means_the_input(item: Item, scope: Scope) -> bool:
    """Whether a bare name is an undeclared input column, though an earlier output has it too: `a AS b, b AS a`.

    Only an aggregate is taken to be repeated, as its name is seldom that of an input.
    """
    if not isinstance(item.value, Ref) or not scope.inputs.row.open:
        return False
    output = scope.outputs.get(item.value.parts[0])
    return output is not None and not any(origin.role is Role.AGGREGATION for origin in output.origins)


def _may_have(row: Row, name: str) -> bool:
    return bool(row.named(name) or row.could_have(name))


def _replacing(row: Row, replacements: dict[str, Slot], renamed: dict[str, str]) -> list[Slot]:
    """Each replacement takes its column's place. Where that is unknown, it stands between unknown columns."""
    if not replacements:
        return list(row.slots)
    unplaced = [slot for name, slot in replacements.items() if not row.named(name)]
    gone = frozenset(replacements).union(name.lower() for name in renamed.values())
    slots: list[Slot] = []
    for slot in row.slots:
        if not slot.open:
            slots.append(replacements.get(slot.name.lower(), slot))
            continue
        slots.append(replace(slot, lacks=slot.lacks | gone))
        slots += [replace(slot, position_unknown=True) for slot in unplaced]
        unplaced = []
    return slots + unplaced

"""From expressions, stars and select lists to values."""

import re
from collections.abc import Callable, Iterable

from msgspec.structs import replace

from lineage_pipeline.compiler.resolver.calls import Arguments, Calls
from lineage_pipeline.compiler.resolver.records import dissolved, field_of, fields_of, record_of
from lineage_pipeline.compiler.resolver.scope import Names, Scope
from lineage_pipeline.compiler.resolver.session import Session
from lineage_pipeline.compiler.resolver.unions import unite_values
from lineage_pipeline.compiler.resolver.values import (
    CONSTANT,
    PARAMETERS,
    ROWS,
    Origin,
    Relation,
    Row,
    Slot,
    Value,
    distinct,
)
from lineage_pipeline.core.model.edges import DIRECT_ROLES, Role
from lineage_pipeline.core.plan.query import (
    Call,
    Compute,
    Expr,
    Field,
    Item,
    Plan,
    Record,
    Ref,
    Star,
    Subquery,
    Unknown,
    Variable,
)


class Expressions:
    def __init__(self, session: Session, rows: Callable[[Plan, Scope], Relation]) -> None:
        self.names = Names(session)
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
                return record_of(Row(self.select_list(expr.items, scope)), text)
            case Field():
                return field_of(self.value(expr.record, scope, text), expr.name, text)
            case Subquery():
                return self._subquery(expr, scope, text)
            case Call():
                return self.calls.value(expr, self.arguments(expr, scope), text)
            case Unknown():
                return self.names.unknown(0)

    def arguments(self, call: Call, scope: Scope) -> Arguments:
        return [(argument.name, self.value(argument.value, scope)) for argument in call.arguments]

    def item(self, item: Item, scope: Scope) -> Value:
        """An output column. One with no source keeps its expression."""
        value = self.value(item.value, scope, item.text)
        if any(origin.role in DIRECT_ROLES and origin.table is not PARAMETERS for origin in value.origins):
            return value
        text = item.text or (".".join(item.value.parts) if isinstance(item.value, Ref | Variable) else "")
        constant = Origin(CONSTANT, ROWS, Role.TRANSFORMATION, self._session.findings.site, item.line, trail=(text,))
        return Value((*value.origins, constant), value.fields, value.stated)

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
        shapes: list[Value] = []
        for role, operand in compute.operands:
            value = self.value(operand, scope)
            if compute.keeps_shape and role in DIRECT_ROLES and (value.fields or value.stated or shapes):
                shapes.append(value.through(role, text))
            else:
                origins += dissolved(value.origins, role, text)
        if not shapes:
            return Value(distinct(origins))
        shaped = unite_values(shapes)
        sourced = tuple(origin for origin in shaped.origins if origin.table is not CONSTANT)
        return Value(sourced, shaped.fields, shaped.stated).plus(origins)

    def _subquery(self, subquery: Subquery, scope: Scope, text: str) -> Value:
        relation = self._rows(subquery.plan, scope)
        if subquery.rows_only:
            return Value(relation.effects)
        slots = relation.row.visible()
        if len(slots) == 1 and not slots[0].open and not subquery.as_record:
            return slots[0].value.plus(relation.effects)
        return record_of(relation.row, text).plus(relation.effects)

    def _star(self, star: Star, scope: Scope) -> list[Slot]:
        row = Row(self._starred(star, scope).visible()).seen_at(star.line, self._session.findings.site)
        inside = Scope(Relation(row))
        renames = [(old, new) for old, new in star.rename if not star.lenient or _may_have(row, old.parts[-1])]
        renamed = {old.parts[-1].lower(): new for old, new in renames}
        replaced = {item.name.lower(): Slot(item.name, self.item(item, scope)) for item in (*star.replace, *star.sets)}
        for ref in (*(() if star.lenient else star.exclude), *(Ref((item.name,), item.line) for item in star.replace)):
            self._mention(ref, row)
        for old, new in renames:
            kept = replaced.get(old.parts[-1].lower())
            value = kept.value if kept else self.names.resolve(Ref(old.parts[-1:], old.line), inside)
            replaced[old.parts[-1].lower()] = Slot(new, value)
        slots = _replacing(row.without(ref.parts[-1] for ref in star.exclude), replaced, renamed)
        if star.pattern is not None:
            slots = [slot for slot in slots if slot.open or re.search(star.pattern, slot.name, re.IGNORECASE)]
        if star.computed_as:
            slots = list(Row(slots).through(star.role, star.computed_as).slots)
        return slots

    def _starred(self, star: Star, scope: Scope) -> Row:
        if star.of is None:
            return scope.inputs.row
        if isinstance(star.of, Ref):
            for level in scope.outwards():
                if owner := level.range(star.of.parts):
                    return owner.row if owner.element is None else fields_of(owner.element)
        return fields_of(self.value(star.of, scope))

    def _mention(self, ref: Ref, row: Row) -> None:
        """EXCEPT and REPLACE name a column that they then drop."""
        name = ref.parts[-1]
        owners = row.could_have(name)
        values = [slot.value for slot in row.named(name)] or ([owners[0].take(name)] if len(owners) == 1 else [])
        for value in values:
            self.names.named(value, name, ref.line)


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

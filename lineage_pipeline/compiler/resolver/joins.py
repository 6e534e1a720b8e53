"""Works out the columns that a join gives, with USING, NATURAL and suffixes."""

from msgspec.structs import replace

from lineage_pipeline.compiler.resolver.scope import NameResolver, Scope
from lineage_pipeline.compiler.resolver.session import Session
from lineage_pipeline.compiler.resolver.unions import unite_values
from lineage_pipeline.compiler.resolver.values import Origin, Relation, Row, Slot, Value
from lineage_pipeline.core.model.edges import ROW_ROLES, Role
from lineage_pipeline.core.model.gaps import GapCode
from lineage_pipeline.core.model.nodes import Evidence
from lineage_pipeline.core.plan.query import Joined, Ref, Side


def side_by_side(left: Relation, right: Relation) -> Relation:
    row = Row([*left.row.slots, *right.row.slots])
    return Relation(row, left.effects + right.effects, left.ranges + right.ranges)


def join_on_keys(left: Relation, right: Relation, joined: Joined, names: NameResolver, session: Session) -> Relation:
    """USING and NATURAL keep one column of each key: the outer side's, or both in a full join."""
    keys = joined.using or _common_columns(left.row, right.row, joined, session)
    merged: dict[str, Slot] = {}
    effects: list[Origin] = [*left.effects, *right.effects]
    text = f"USING ({', '.join(key.parts[0] for key in keys)})" if joined.using else "NATURAL JOIN"
    for key in keys:
        name = key.parts[0]
        sides = [names.column(key, Scope(side)) for side in (left, right)]
        outer = names.expression, names.role
        names.expression, names.role = None, Role.JOIN
        for value in sides:
            if joined.using:
                seen = names.named(value, key, 0)
            else:
                names.use_unspelled([value], key, 0)
                seen = _cited(value, session.findings.cite(key.line, span=joined.span), key.line)
            effects += [origin.through(Role.JOIN, text) for origin in seen.origins]
        names.expression, names.role = outer
        both = unite_values(sides)  # From here on the name is that of both sides' columns.
        kept = both if joined.side is Side.FULL else sides[joined.side is Side.RIGHT].named_like(both)
        merged[name.lower()] = Slot(name, kept, natural_key=not joined.using)
    if session.scoping.keys_first or left.row.open:
        slots = [*merged.values(), *_besides(left.row, merged)]
    else:
        slots = [merged.get(slot.name.lower(), slot) for slot in left.row.slots]
    return Relation(Row([*slots, *_besides(right.row, merged)]), tuple(effects), left.ranges + right.ranges)


def with_suffixes(left: Relation, right: Relation, joined: Joined) -> tuple[Relation, Relation]:
    """Where one side's columns are unknown, a suffixed name that the code uses shows that both have the column."""
    keys = {key.parts[0] for key in joined.using}

    def suffixed(own: Relation, other: Row, suffix: str) -> Relation:
        slots: list[Slot] = []
        for slot in own.row.slots:
            is_shared = not slot.open and slot.name not in keys and other.named(slot.name)
            slots.append(replace(slot, name=slot.name + suffix) if is_shared else slot)
            if not (slot.open or slot.latent or is_shared or slot.name in keys) and other.could_have(slot.name):
                slots.append(replace(slot, name=slot.name + suffix, latent=True))
        for slot in other.slots:
            if (
                not (slot.open or slot.latent or slot.name in keys)
                and not own.row.named(slot.name)
                and len(owners := own.row.could_have(slot.name)) == 1
            ):
                slots.append(Slot(slot.name + suffix, owners[0].take(slot.name), latent=True))
        kept = [slot for slot in slots if suffix or not slot.latent]
        return Relation(Row(kept), own.effects, own.ranges)

    return suffixed(left, right.row, joined.suffixes[0]), suffixed(right, left.row, joined.suffixes[-1])


def _common_columns(left: Row, right: Row, joined: Joined, session: Session) -> tuple[Ref, ...]:
    line, spans = joined.line, (joined.span,) if joined.span else ()
    if left.open or right.open:
        reason = "the keys of a NATURAL JOIN are not all known, as the columns of an input are not"
        session.findings.gap(GapCode.STAR_UNRESOLVED, line, reason)
    pairs = ((slot, other) for slot in left.visible() if not slot.open for other in right.named(slot.name)[:1])
    return tuple(Ref((slot.name,), line, spans) for slot, other in pairs if slot in left.named(other.name))


def _besides(row: Row, keys: dict[str, Slot]) -> list[Slot]:
    """A column whose name differs from a key's only in letter case is not that key."""
    twins = (slot for slot in row.slots if (key := keys.get(slot.name.lower())) and slot not in row.named(key.name))
    return [*row.without(keys).slots, *twins]


def _cited(value: Value, join: Evidence, line: int) -> Value:
    origins = (replace(origin, line=origin.line or line) for origin in value.origins)
    return Value(tuple(origin if origin.role in ROW_ROLES else replace(origin, evidence=join) for origin in origins))

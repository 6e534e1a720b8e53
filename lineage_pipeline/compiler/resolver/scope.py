"""Resolves the names inside a query to columns, variables and whole rows."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from msgspec import Struct
from msgspec.structs import replace

from lineage_pipeline.compiler.resolver.records import field_of, record_of
from lineage_pipeline.compiler.resolver.session import Session
from lineage_pipeline.compiler.resolver.values import (
    ANY,
    CONSTANT,
    IDENTITY,
    IGNORED,
    NOTHING,
    UNRESOLVED,
    Origin,
    Range,
    Relation,
    Row,
    Slot,
    Value,
    outranks,
)
from lineage_pipeline.core.model.confidence import LITERAL, Basis, Confidence
from lineage_pipeline.core.model.edges import Role
from lineage_pipeline.core.model.fields import KEEPING, FieldUse
from lineage_pipeline.core.model.gaps import GapCode
from lineage_pipeline.core.model.nodes import Evidence
from lineage_pipeline.core.model.references import ReferenceRole, is_name_of
from lineage_pipeline.core.plan.query import Name, Ref, Variable
from lineage_pipeline.core.text.span import Span

ONLY_OWNER = Basis(Confidence.INFERRED, "the only table that can own the column")
INNERMOST_OWNER = Basis(Confidence.INFERRED, "the innermost table that can own the column")
NAMED_ELSEWHERE = Basis(Confidence.INFERRED, "the code names this column of this table elsewhere")
EARLIER_OUTPUT = Basis(Confidence.INFERRED, "the name is that of an output of the same SELECT")
UNDECLARED = Basis(Confidence.SPECULATIVE, "the table is declared without this column")
ONE_OF_THE_OWNERS = Basis(Confidence.SPECULATIVE, "one of several tables that can own the column")
NOT_A_FIELD = Basis(Confidence.SPECULATIVE, "the name could also be a field of an unnested array")


class Scope(Struct):
    """The inputs of one query, its outputs so far, and the query around it."""

    inputs: Relation = NOTHING
    parent: Scope | None = None
    outputs: dict[str, Value] = {}
    ctes: dict[str, Relation] = {}

    def outwards(self) -> list[Scope]:
        scopes, scope = [self], self.parent
        while scope is not None:
            scopes.append(scope)
            scope = scope.parent
        return scopes

    def cte(self, name: str) -> Relation | None:
        for scope in self.outwards():
            if name in scope.ctes:
                return scope.ctes[name]
        return None

    def range(self, qualifier: tuple[str, ...]) -> Range | None:
        """`b.c` qualifies the table written `a.b.c`; and `a.b.c` that written `b.c`, if no other fits."""
        wanted = (qualifier[0].lower(),) if len(qualifier) == 1 else tuple(map(str.lower, qualifier))
        looser = None
        for candidate in self.inputs.ranges:
            if candidate.names[-len(wanted) :] == wanted:
                return candidate
            if not candidate.aliased and wanted[-len(candidate.names) :] == candidate.names:
                looser = looser or candidate
        return looser

    def namesake_with(self, aliased: Range, column: str) -> Range:
        """Oracle lets two tables of a join have one alias. The column then tells which is meant."""
        others = (other for other in self.inputs.ranges if other.names == aliased.names and other.row.named(column))
        return next(others, aliased)


class NameResolver:
    """`expression` is the span of the item or the clause at hand, and `role` that in which it uses the name at hand.

    `reference_role` is that of the references to the columns that are named.
    """

    def __init__(self, session: Session) -> None:
        self.expression: Span | None = None
        self.role = Role.IDENTITY
        self.reference_role = ReferenceRole.READ
        self._session = session
        self._findings = session.findings

    def resolve(self, ref: Ref, scope: Scope, text: str = "") -> Value:
        value, used = self._qualified(ref, scope) or (self.column(ref, scope), 1)
        if value.fields is not None and used == 1 and (whole := scope.range(ref.parts[:1])):
            self.qualifier(whole, ref, 0)
        value = self.named(value, ref, used - 1, self._fallbacks(ref.parts[0], value, scope) if used == 1 else ())
        return value if used == len(ref.parts) else self._fields(value, ref, used, text)

    def _fallbacks(self, name: str, value: Value, scope: Scope) -> list[str]:
        """What a bare name would mean if its column were gone. `id` in `WHERE x IN (SELECT id FROM t)` may not fail."""
        found: list[str] = []
        is_past_its_own = False
        for level in scope.outwards() if value.columns else ():
            row = level.inputs.row
            for slot in row.named(name):
                if is_past_its_own or slot.natural_key:
                    found += [column.label for column in slot.value.columns] or [f"the outer query's {name}"]
            output = level.outputs.get(name)
            if output is not None and level is scope and self._may_use_output(output, value):
                found.append(f"the output {name}")
            is_past_its_own = is_past_its_own or bool(row.open or row.named(name))
        if value.columns and name in self._session.memory.variables:
            found.append(f"the variable {name}")
        return found

    def _may_use_output(self, output: Value, column: Value) -> bool:
        """One that is made from the column goes with it, and an aggregate cannot be grouped by or aggregated."""
        scoping = self._session.scoping
        is_visible = scoping.groups_by_outputs if self.role is Role.GROUP_BY else scoping.earlier_outputs
        if self.role in (Role.GROUP_BY, Role.AGGREGATION) and any(o.role is Role.AGGREGATION for o in output.origins):
            return False
        used = {origin.label for origin in output.origins}
        return is_visible and used.isdisjoint(origin.label for origin in column.columns)

    def variable(self, variable: Variable, text: str) -> Value:
        value = self._session.memory.variables.get(variable.parts[0], Value())
        ref = Ref(variable.parts, variable.line, variable.spans)
        if self.expression and len(ref.parts) == 1:
            evidence = self._cite(ref)
            origins = [
                replace(o, evidence=evidence) if self._decides(o, is_own_name=False) else o for o in value.origins
            ]
            return replace(value, origins=tuple(origins))
        return self._fields(value, ref, 1, text)

    def _fields(self, value: Value, ref: Ref, used: int, text: str) -> Value:
        for index in range(used, len(ref.parts)):
            value = self.named(field_of(value, ref.parts[index], text or ".".join(ref.parts)), ref, index)
        return value

    def named(self, value: Value, ref: Ref, index: int, fallbacks: Sequence[str] = ()) -> Value:
        """The code calls the value `ref.parts[index]`. A column that came this far through stars alone is now named."""
        findings, name, origins = self._findings, ref.parts[index], []
        span = ref.span_of(index)
        if value.columns or value.spelling:
            findings.references.use(findings.file, span, value, name, self.reference_role, LITERAL, fallbacks)
        evidence = self._cite(ref)
        for origin in value.origins:
            if origin.position is not IGNORED:
                findings.rely_on_places((origin,))
            is_own_name = origin.column == name or origin.column.lower() == name.lower()
            if span.is_listed and self.role is IDENTITY and origin.awaits_name:
                origin = replace(origin, listed=True, evidence=evidence)
            elif (is_own_name or origin.listed) and origin.awaits_name:
                origin = replace(origin, site=findings.site, line=ref.line, named=True, trail=(), evidence=evidence)
                findings.mention(origin)
            elif evidence and self._decides(origin, is_own_name):
                origin = replace(origin, evidence=evidence)
            origins.append(self.named_field(origin, name) if origin.paths.src else origin)
        return Value(tuple(origins), value.fields, value.stated, value.columns, value.spelling)

    def named_field(self, origin: Origin, name: str) -> Origin:
        """The code uses this name for the value. That may be the own name of a stored field that it is."""
        paths = origin.paths
        if paths.dst or paths.use not in KEEPING or not f".{paths.src}".lower().endswith(f".{name.lower()}"):
            return origin
        if origin.table.namespace:
            self._findings.fields.name(origin)
        return replace(origin, paths=replace(paths, use=FieldUse.KEPT))

    def _decides(self, origin: Origin, is_own_name: bool) -> bool:
        """Whether an edge is to cite this use: it gives the column its role, or is the last to copy it by its name."""
        is_copied = is_own_name and origin.role is IDENTITY
        return origin.table is not CONSTANT and (is_copied or outranks(self.role, origin.role))

    def _cite(self, ref: Ref) -> Evidence | None:
        """The expression; but the name within it, if the expression starts on an earlier line."""
        span, spans = self.expression, ref.spans
        if spans and (span is None or span.line != ref.line):
            span = spans[0].through(spans[-1]) if len(spans) > 1 and spans[0].line == ref.line else spans[-1]
        return self._findings.cite(ref.line, None, span) if span else None

    def qualifier(self, owner: Range, ref: Ref, index: int) -> None:
        """`orders` in `orders.amount` is a reference to the table, unless it is an alias."""
        rows, name = owner.row.table, ref.parts[index]
        if rows and not owner.aliased and is_name_of(rows.table, name):
            written, findings = Name((name,), ref.line, span=ref.span_of(index)), self._findings
            findings.references.table(findings.file, written, rows.table, ReferenceRole.READ, rows.basis)

    def _qualified(self, ref: Ref, scope: Scope) -> tuple[Value, int] | None:
        """The column behind a qualifier, and how many parts of the name that took."""
        parts = ref.parts
        if len(parts) == 1:
            return None
        for level in scope.outwards():
            if len(parts) == 3 and (owner := self._alias_behind_database(parts, level)):
                return self._column_of(owner, ref, 2), 3
            for length in (1,) if len(parts) == 2 else range(min(len(parts) - 1, 4), 0, -1):
                owner = level.range(parts[:length])
                if owner and (length <= len(owner.names) or not self._session.scoping.struct_paths):
                    if owner.element is not None and not owner.row.named(parts[length]):
                        return owner.element, length
                    if not owner.aliased:
                        self.qualifier(owner, ref, length - 1)
                    elif not owner.row.open and not owner.row.named(parts[length]):
                        owner = level.namesake_with(owner, parts[length])
                    return self._column_of(owner, ref, length), length + 1
            if self._session.scoping.struct_paths and level.inputs.row.named(parts[0]):
                return None
        variables = self._session.memory.variables
        if parts[0] in variables:
            return variables[parts[0]], 1
        if parts[1] in variables:  # qualified by its routine or its block
            return variables[parts[1]], 2
        if self._session.scoping.struct_paths or any(level.inputs.row.named(parts[0]) for level in scope.outwards()):
            return None
        reason = f"no table, alias or variable is named {'.'.join(parts[:-1])}, so {parts[-1]} has no known source"
        return self._unresolved(GapCode.COLUMN_OWNER_UNKNOWN, ref.line, reason), len(parts)

    def _alias_behind_database(self, parts: tuple[str, ...], level: Scope) -> Range | None:
        """MySQL takes `shop.o.id` for the alias `o`, and stores its views that way."""
        if self._session.context.engine.scheme != "mysql" or level.range(parts[:2]):
            return None
        owner = level.range(parts[1:2])
        return owner if owner and owner.aliased else None

    def _column_of(self, owner: Range, ref: Ref, index: int) -> Value:
        name, line = ref.parts[index], ref.line
        if found := owner.row.named(name):
            return found[0].value
        if (numbered := self._numbered(owner.row, name, line)) is not None:
            return numbered
        if owners := owner.row.could_have(name):
            return self._from_unknown_columns(owners, ref, index, LITERAL if len(owner.row.slots) == 1 else ONLY_OWNER)
        unknown = self._missing([owner.row], name, line)
        if (rows := owner.row.table) is None:
            return unknown
        # The code says whose column it is, and it is the declaration that is more often out of date.
        origins = (Origin(rows.table, name, Role.IDENTITY, rows.site, 0, rows.basis.weakest(UNDECLARED)),)
        return Value(origins, columns=origins)

    def column(self, ref: Ref, scope: Scope) -> Value:
        """What the first part of a name means, when it is no qualifier."""
        name, scoping = ref.parts[0], self._session.scoping
        variable = self._session.memory.variables.get(name)
        if variable is not None and scoping.variables_first:
            return variable
        if (numbered := self._numbered(scope.inputs.row, name, ref.line)) is not None:
            return numbered
        last_resort: list[Slot] = []
        for level in scope.outwards():
            if (known := self._known(level, name, ref.line)) is not None:
                return known
            owners = level.inputs.row.could_have(name)
            if fallbacks := [slot for slot in owners if slot.fallback_only]:
                last_resort, owners = last_resort or fallbacks, [slot for slot in owners if not slot.fallback_only]
            if not owners or (not any(slot.is_table for slot in owners) and self._known_outside(level, name)):
                continue
            if variable is not None:
                return variable
            basis = NOT_A_FIELD if last_resort else self._basis_of_sole_owner(level, name)
            return self._from_unknown_columns(owners, ref, 0, basis)
        if variable is not None:
            return variable
        if last_resort:
            return self._from_unknown_columns(last_resort, ref, 0, ONLY_OWNER)
        return self._missing([owner.row for level in scope.outwards() for owner in level.inputs.ranges], name, ref.line)

    def _numbered(self, row: Row, name: str, line: int) -> Value | None:
        """`$2` is the second column. Those of a file whose header is unknown have no other name."""
        if name[:1] != "$" or not name[1:].isdecimal() or not int(name[1:]) or not row.slots:
            return None
        leading = Row(row.slots[: int(name[1:])])
        if len(leading.slots) == int(name[1:]) and not leading.open:
            return leading.by_position().seen_at(line, self._findings.site).slots[-1].value
        if any(origin.table in self._findings.files for slot in leading.open for origin in slot.value.origins):
            return None
        return self._unresolved(GapCode.COLUMN_OWNER_UNKNOWN, line, f"it is unknown which column {name} is")

    def _known(self, level: Scope, name: str, line: int) -> Value | None:
        """A column that an input is known to have, a whole row, or an output of this query."""
        scoping, row = self._session.scoping, level.inputs.row
        output = level.outputs.get(name)
        if output is not None and scoping.outputs_first:
            return output
        found = row.named(name)
        if found and found[0].name != name and _spelled_so_outside(level, name):
            found = []
        if (not found or scoping.rows_first) and (whole := self._whole_row(level, name, line)) is not None:
            return whole
        if len(found) > 1 and any(slot.value.origins != found[0].value.origins for slot in found):
            return output or self._unresolved(
                GapCode.COLUMN_OWNER_UNKNOWN, line, f"several inputs have a column {name}"
            )
        if found:
            return found[0].value
        if output is None or any(self.was_seen(slot, name) for slot in row.open):
            return None
        return output.through(Role.IDENTITY, basis=EARLIER_OUTPUT) if row.open else output

    def _whole_row(self, level: Scope, name: str, line: int) -> Value | None:
        owner = level.range((name,))
        if owner is None or owner.element is not None:
            return owner.element if owner else None
        if owner.is_scalar and not level.inputs.row.named(name):
            return owner.row.slots[0].value
        scoping = self._session.scoping
        if not scoping.whole_rows or (owner.row.named(name) and not owner.aliased):
            return None
        if owner.row.open and not owner.aliased and not scoping.rows_first:
            return None
        return record_of(owner.row.seen_at(line, self._findings.site))

    def _known_outside(self, level: Scope, name: str) -> bool:
        outer = level.outwards()[1:]
        return any(
            scope.inputs.row.named(name)
            or name in scope.outputs
            or scope.range((name,))
            or any(self.was_seen(slot, name) for slot in scope.inputs.row.open)
            for scope in outer
        )

    def _basis_of_sole_owner(self, level: Scope, name: str) -> Basis:
        if len(level.inputs.ranges) > 1 or len(level.inputs.row.slots) > 1:
            return ONLY_OWNER
        outer = (scope.inputs.row for scope in level.outwards()[1:])
        return INNERMOST_OWNER if any(row.named(name) or row.could_have(name) for row in outer) else LITERAL

    def _from_unknown_columns(self, owners: list[Slot], ref: Ref, index: int, basis: Basis) -> Value:
        name, line = ref.parts[index], ref.line
        if len(owners) > 1:
            seen = [slot for slot in owners if self.was_seen(slot, name)]
            if len(seen) != 1:
                sources = sorted({o.table.name for slot in owners for o in slot.value.origins if o.table.namespace})
                reason = f"{name} could belong to several inputs whose columns are unknown"
                reason += f" ({', '.join(sources)})" if sources else ""
                self.use_unspelled([slot.take(name) for slot in owners], ref, index, ONE_OF_THE_OWNERS)
                return self._unresolved(GapCode.COLUMN_OWNER_UNKNOWN, line, reason)
            owners, basis = seen, NAMED_ELSEWHERE
        if basis is LITERAL:
            self._session.columns_seen.update((o.table, name) for o in owners[0].value.origins if o.column == ANY)
        value = owners[0].take(name)
        return value if basis is LITERAL else value.through(Role.IDENTITY, basis=basis)

    def use_unspelled(self, values: Iterable[Value], ref: Ref, index: int, basis: Basis = LITERAL) -> None:
        """References that cannot be edited, since the place may mean something else or does not spell the name."""
        references, file, role = self._findings.references, self._findings.file, ReferenceRole.READ
        span = ref.span_of(index).spelling.generated()
        for value in values:
            references.use(file, span, value, ref.parts[index], role, basis)

    def was_seen(self, slot: Slot, name: str) -> bool:
        seen = self._session.columns_seen
        for origin in slot.value.origins if seen else ():
            if origin.column == ANY and (origin.table, name) in seen:
                return name.lower() not in slot.lacks
        return False

    def _missing(self, rows: list[Row], name: str, line: int) -> Value:
        """No input has the column. If only one table could be meant, a rename of it still concerns this code."""
        tables = {row.table.table: row.table for row in rows if row.table}
        if len(rows) != 1 or len(tables) != 1:
            return self._unresolved(GapCode.COLUMN_NOT_FOUND, line, f"no input has a column {name}")
        (rows_of_table,) = tables.values()
        table, site = rows_of_table.table, self._findings.site
        self._findings.mention(Origin(table, name, Role.IDENTITY, site, line, rows_of_table.basis, named=True))
        self._findings.gap(GapCode.COLUMN_NOT_FOUND, line, f"{table.name} is declared without a column {name}", table)
        column = Origin(table, name, Role.IDENTITY, site, line, rows_of_table.basis.weakest(UNDECLARED))
        return Value(self.unknown(line).origins, columns=(column,))

    def _unresolved(self, code: GapCode, line: int, reason: str) -> Value:
        self._findings.gap(code, line, reason)
        return self.unknown(line)

    def unknown(self, line: int) -> Value:
        """A value that is no constant, though we cannot say where it comes from."""
        return Value((Origin(UNRESOLVED, "", Role.IDENTITY, self._findings.site, line),))


def _spelled_so_outside(level: Scope, name: str) -> bool:
    """A column in another letter case does not hide the very name in a query around this one."""
    return any(slot.name == name for scope in level.outwards() for slot in scope.inputs.row.named(name))

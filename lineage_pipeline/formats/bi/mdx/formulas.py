"""Finds the measures and attributes that an MDX expression uses."""

from collections.abc import Sequence

from lineage_pipeline.formats.bi.mdx.schema import CubeDimension, CubeSchema, Field
from lineage_pipeline.formats.bi.mdx.syntax import HIDDEN_MEMBER, MDX, MEASURES, Definition, without_keys
from lineage_pipeline.sdk.expressions import Call, FormulaReader, Identifier, Literal, TokenKind, tokenize
from lineage_pipeline.sdk.frames.formulas import Formula, computed
from lineage_pipeline.sdk.model import GapCode, Role
from lineage_pipeline.sdk.redaction import MASK
from lineage_pipeline.sdk.semantic import ModelScope
from lineage_pipeline.sdk.text import Text

KPI_PARTS = ("Value", "Goal", "Status", "Trend", "Weight")

_KPI_FUNCTIONS = {f"KPI{part.upper()}": part for part in KPI_PARTS}
_FROM_A_STRING = ("STRTOSET", "STRTOMEMBER", "STRTOTUPLE", "STRTOVALUE", "MEMBERS")
# These give a member's own text. Any other use of a member only picks cells.
_OF_A_MEMBER = """
    name uniquename unique_name membervalue member_value member_name member_caption member_key member_unique_name
    caption key
"""
_MEMBER_TEXTS = frozenset(_OF_A_MEMBER.split())
_DEEPEST = 30  # Of a query's own members that build on each other.


class MdxReader:
    """Reads expressions over one cube. `local` are the members and sets that a query defines for itself."""

    def __init__(self, cube: CubeSchema, scope: ModelScope, local: Sequence[Definition] = ()) -> None:
        self._cube = cube
        self._scope = scope
        self._local = {(defined.dimension, defined.name.lower()): defined for defined in local}
        self._local_formulas: dict[tuple[str, str], Formula] = {}
        self._depth = 0
        self._formulas = FormulaReader(scope.recorder, MDX, self._identifier, self._call)

    def read(self, code: Text) -> Formula:
        code = without_keys(code)
        return Formula(self._formulas.read(code).uses, text=self._without_members(code))

    def mentions(self, code: Text) -> Formula:
        """For code that need not be an expression."""
        code = without_keys(code)
        return Formula(self._formulas.mentions(code).uses, text=self._without_members(code))

    def value_of(self, parts: Sequence[Text], property_name: Text | None = None) -> Formula:
        """A measure, the members of a level, or a property of those, as a column of a query's result."""
        if property_name and (attribute := self._property(parts[0], property_name)):
            return attribute
        return self._resolve(parts, Role.IDENTITY) or Formula()

    def _identifier(self, identifier: Identifier) -> Formula | None:
        """A word that the cube does not know may be a keyword, such as `DESC`, or a parameter."""
        first, last = identifier.parts[0], identifier.parts[-1]
        role = Role.TRANSFORMATION if identifier.parts[1:] and last.lower() in _MEMBER_TEXTS else Role.CONDITIONAL
        return self._resolve(identifier.parts, role) if self._is_name(first, identifier.whole) else None

    def _resolve(self, parts: Sequence[Text], role: Role) -> Formula | None:
        """An attribute is used in this `role`."""
        first, *rest = parts
        if first.lower() == MEASURES:
            return self._measure(rest)
        may_be_bare = not rest or not self._cube.dimension(first)
        if may_be_bare and (bare := self._member(MEASURES, first) or self._member("", first)):
            return bare
        for part in rest:
            if calculated := self._member(first, part):
                return calculated
        if dimension := self._cube.dimension(first):
            return self._attributes(dimension, first, rest, role)
        if dimension := self._cube.owner_of(first):
            return self._attributes(dimension, Text(dimension.name, first.place), parts, role)
        if not self._cube.is_known:
            return self._as_written(parts, role)
        # A name on its own may be a member's, which is data.
        named = f"dimension {first}" if rest else "measure, set or dimension of this name"
        return self._scope.not_found(f"the cube {self._cube.name} has no {named}", first.place)

    def _measure(self, parts: Sequence[Text]) -> Formula | None:
        if not parts or parts[0].upper() in ("CURRENTMEMBER", "DEFAULTMEMBER", "MEASURESLEVEL"):
            return None
        name = parts[0]
        if formula := self._member(MEASURES, name):
            return formula
        if name.upper() in ("MEMBERS", "ALLMEMBERS") or name == MASK:
            self._scope.recorder.report(name.place, GapCode.OPERATION_UNSUPPORTED, "the measures are not named here")
            return None
        if not self._cube.is_known:
            return self._scope.field(self._cube.name, name)
        return self._scope.not_found(f"the cube {self._cube.name} has no measure {name}", name.place)

    def _member(self, dimension: str, name: Text) -> Formula | None:
        if (key := (dimension.lower(), name.lower())) in self._local:
            return self._local_formula(key)
        member = self._cube.member(dimension, name)
        return self._field(member.field, name) if member else None

    def _local_formula(self, key: tuple[str, str]) -> Formula:
        code = self._local[key].value
        if key not in self._local_formulas and self._depth >= _DEEPEST:
            self._scope.recorder.report(code.place, GapCode.EVALUATION_LIMIT, "these members are nested too deeply")
        elif key not in self._local_formulas:
            self._local_formulas[key] = Formula()  # Ends a cycle.
            self._depth += 1
            self._local_formulas[key] = self.read(code)
            self._depth -= 1
        return self._local_formulas.get(key, Formula())

    def _attributes(self, dimension: CubeDimension, named: Text, parts: Sequence[Text], role: Role) -> Formula | None:
        """`parts` are a hierarchy and perhaps a level. Without a level, the member may be of any."""
        levels = dimension.levels.get(parts[0].lower()) if parts else None
        if levels is None:
            self._scope.read_table(dimension.table, named.place)
            if len(parts) < 2 or parts[0] == MASK or parts[0].upper() in ("CURRENTMEMBER", "DEFAULTMEMBER", "ALL"):
                return None
            return self._scope.not_found(f"the dimension {named} has no hierarchy {parts[0]}", named.place)
        if len(parts) > 1 and parts[1].lower() in levels:
            uses = [(levels[parts[1].lower()], parts[1])]
        else:
            uses = [(attribute, parts[0]) for attribute in levels.values()]
        fields = [self._field(Field(dimension.table, attribute), written) for attribute, written in uses]
        return computed("", (role, fields))

    def _as_written(self, parts: Sequence[Text], role: Role) -> Formula | None:
        """Only `[Dimension].[Attribute]` is sure to name a column: a third part may be a level or a member."""
        if len(parts) < 2 or parts[1] == MASK:
            return None
        name = parts[2] if role is Role.IDENTITY and len(parts) > 2 else parts[1]
        return computed("", (role, [self._scope.field(str(parts[0]), name)]))

    def _call(self, call: Call) -> Formula | None:
        function, first = call.function.upper(), call.arguments[0][1] if call.arguments else None
        string = first.code.part(1, -1) if isinstance(first, Literal) and first.is_string else None
        if string and function == "PROPERTIES" and isinstance(call.receiver, Identifier):
            return self._property(call.receiver.parts[0], string) or self.value_of(call.receiver.parts)
        if string and function in _KPI_FUNCTIONS:
            return self._measure([string.changed(f"{string} {_KPI_FUNCTIONS[function]}")])
        if first and function in _FROM_A_STRING:
            return computed("", (Role.TRANSFORMATION, [self.mentions(text) for text in _strings_in(first.code)]))
        return None

    def _property(self, owner: Text, name: Text) -> Formula | None:
        """A member's property is another attribute of its dimension."""
        dimension = self._cube.dimension(owner) or self._cube.owner_of(owner)
        attribute = dimension.levels.get(name.lower(), {}).get(name.lower()) if dimension else None
        return self._field(Field(dimension.table, attribute), name) if dimension and attribute else None

    def _field(self, field: Field, written: Text) -> Formula:
        return self._scope.field(field.table, written.changed(field.name))

    def _is_name(self, part: Text, code: Text) -> bool:
        is_local = any((dimension, part.lower()) in self._local for dimension in ("", MEASURES))
        return is_local or part.lower() in self._cube.names or part.lower() == MEASURES or f"[{part}]" in code

    def _without_members(self, code: Text) -> Text:
        """A name in brackets that is none of the cube's is a member's, and so is data."""
        known = {MEASURES, "all", *(name for _, name in self._local)}
        names = ((token, code[token.start + 1 : token.end - 1].lower()) for token in tokenize(code, MDX))
        return code.substituted(
            (token.start, token.end, HIDDEN_MEMBER)
            for token, name in names
            if token.kind is TokenKind.QUOTED_NAME and name not in known and name not in self._cube.names
        )


def _strings_in(code: Text) -> list[Text]:
    """Those that start a name, as in `"[Day].[Year].&[" + year + "]"`, without a last part that is left open."""
    strings = (
        code.part(token.start + 1, token.end - 1) for token in tokenize(code, MDX) if token.kind is TokenKind.STRING
    )
    return [string for string in strings if "].[" in string]

"""Finds the columns and measures that a DAX expression uses, and the role of each."""

from lineage_pipeline.formats.bi.powerbi.dax_language import DAX
from lineage_pipeline.formats.bi.powerbi.dax_shapes import Shape, shape_of
from lineage_pipeline.sdk.expressions import Call, Expression, Identifier, Let, Literal, Operation, Unparsed, parse
from lineage_pipeline.sdk.frames.formulas import Formula, computed
from lineage_pipeline.sdk.model import GapCode, Role
from lineage_pipeline.sdk.semantic import ModelScope
from lineage_pipeline.sdk.source_text import Span
from lineage_pipeline.sdk.text import Text

# These take pairs of a new column's name and its value.
_MAKE_COLUMNS = {"ADDCOLUMNS", "SELECTCOLUMNS", "SUMMARIZE", "SUMMARIZECOLUMNS", "ROW", "GROUPBY", "DATATABLE"}
# These name the one column that they make.
_SERIES = {"CALENDAR": "date", "GENERATESERIES": "value"}
_DEEPEST = 200  # Of the code and the functions that it calls, together.

# What a piece of code uses, and its columns if it is a table.
_Result = tuple[Formula, Shape]


def is_implicit_column(name: str) -> bool:
    """Whether DAX itself gives a column this name, as it does in `CALENDAR(...)` and `{(1, 2)}`."""
    return name.lower() == "date" or name.lower().rstrip("0123456789") == "value"


class Dax:
    """Reads one expression of the table `home`. `functions` are the bodies of the model's own, by name in upper case.

    `formula` is the whole expression's. For a calculated table, `made` are the columns that the code names or makes,
    and `united` those of its unions, both by name in lower case. `tables` are those of the model that it names.
    """

    def __init__(self, code: Text, home: str, scope: ModelScope, functions: dict[str, Text]) -> None:
        self.tables: set[str] = set()
        self.made: dict[str, Formula] = {}
        self.series: dict[str, Formula] = {}
        self.united: dict[str, Formula] = {}
        self.is_union_lost = False  # The branches of a UNION could not be lined up.
        self._home, self._scope, self._model, self._functions = home, scope, scope.model, functions
        self._has_union = "UNION" in code.upper()
        self._variables: dict[str, _Result] = {}
        self._declared: list[Formula] = []
        self._bodies: dict[str, Formula] = {}
        self._depth = 0
        result, _ = self._read(parse(code, DAX))
        used = {(use.target, use.frame) for use in result.uses}
        unused = [
            Formula((use,)) for value in self._declared for use in value.uses if (use.target, use.frame) not in used
        ]
        self.formula = computed(code.stripped(), (Role.TRANSFORMATION, [result]), (Role.REFERENCE, unused))

    def define(self, name: Text, code: Text, *, is_variable: bool) -> None:
        """A query's own variable or measure, for the code that is evaluated after it."""
        value = self._read(parse(code, DAX))
        if is_variable:
            self._variables[name.upper()] = value
        else:
            self.made[name.lower()] = Formula(value[0].uses, text=code.stripped())

    def evaluate(self, code: Text) -> Formula:
        self._has_union = "UNION" in code.upper()
        return Formula(self._read(parse(code, DAX))[0].uses, text=code)

    def _read(self, node: Expression) -> _Result:
        if self._depth >= _DEEPEST:
            self._scope.recorder.report(node.place, GapCode.EVALUATION_LIMIT, "this DAX is nested too deeply")
            return Formula(), None
        self._depth += 1
        result: _Result = Formula(), None
        match node:
            case Identifier():
                result = self._identifier(node)
            case Call():
                result = self._call(node)
            case Let():
                result = self._let(node)
            case Operation(operator="()", operands=[(_, inner)]):
                result = self._read(inner)
            case Operation():
                result = computed("", *((role, [self._read(operand)[0]]) for role, operand in node.operands)), None
            case Unparsed():
                reason = f"DAX is read only for the columns that it mentions: {node.reason}"
                self._scope.recorder.report(node.place, node.gap, reason)
                result = computed("", (Role.IDENTITY, [self._identifier(name)[0] for name in node.mentions])), None
        self._depth -= 1
        return result

    def _let(self, block: Let) -> _Result:
        outer = dict(self._variables)
        for name, value in block.variables:
            self._variables[name.upper()] = variable = self._read(value)
            self._declared.append(variable[0])
        result = self._read(block.result)
        self._variables = outer
        return result

    def _call(self, call: Call) -> _Result:
        function, label = call.function.upper(), ""
        operands, shapes, made = list[tuple[Role, list[Formula]]](), list[Shape](), list[tuple[str, Formula]]()
        for role, argument in call.arguments:
            formula, shape = self._read(argument)
            operands.append((role, [formula]))
            shapes.append(shape)
            if label:
                self.made[label] = Formula(formula.uses, text=argument.code)
                made.append((label, self.made[label]))
                label = ""
            elif function in _MAKE_COLUMNS and isinstance(argument, Literal) and argument.is_string:
                label = argument.code[1:-1].replace('""', '"').lower()
        formula = computed("", *operands, (Role.IDENTITY, [self._body(function, call.function.place)]))
        shape = shape_of(function, shapes, made)
        if function in _SERIES:
            self.series[_SERIES[function]] = Formula(formula.uses, text=call.code)
        if function == "UNION":
            self.united.update(shape or ())
            self.made.update((name, value) for name, value in shape or () if name in self.made)
            self.is_union_lost |= shape is None
        return formula, shape

    def _body(self, function: str, call: Span) -> Formula:
        """What a function of the model's own uses beside its arguments. It is cited where it is called."""
        if function in self._functions and function not in self._bodies:
            self._bodies[function] = Formula()
            outer, self._variables = self._variables, {}
            self._bodies[function], _ = self._read(parse(self._functions[function].cited_at(call), DAX))
            self._variables = outer
        return self._bodies.get(function, Formula())

    def _identifier(self, identifier: Identifier) -> _Result:
        """A further part, as in `Days[Date].[Year]`, picks a level of the date's own hierarchy and is left out."""
        first, opening = identifier.parts[0], identifier.whole[identifier.start]
        if opening == "[":
            return self.bare(first), None
        variable = self._variables.get(first.upper()) if opening != "'" else None
        is_table = variable is None and self._model.table(first) is not None
        if is_table:
            self.tables.add(first.lower())
            self._scope.read_table(first, first.place)
        if len(identifier.parts) == 1:
            if is_table:
                return Formula(), self._columns_of(first)
            if opening == "'":
                return self._scope.not_found(f"the model has no table {first}", first.place), None
            return variable or (Formula(), None)
        name = identifier.parts[1]
        lies_elsewhere = variable is None and not self._model.tables  # Then any table and field may exist.
        if lies_elsewhere or (is_table and self._model.field(first, name)):
            return (formula := self._scope.field(first, name)), [(name.lower(), formula)]
        if variable or self._model.table_of_measure(name):
            return self.bare(name), None
        return self._scope.not_found(f"the model has no {first}[{name}]", first.place), None

    def _columns_of(self, table: Text) -> Shape:
        fields = self._model.fields(table) if self._has_union else {}
        return [
            (key, self._scope.field(table, Text(field.name, table.place)))
            for key, field in fields.items()
            if field.type != "measure"
        ]

    def bare(self, name: Text) -> Formula:
        """`[Name]` is a column that the code makes, a measure, or a column of its own table or of one that it names."""
        if name.lower() in self.made:
            return self.made[name.lower()]
        if table := self._model.table_of_measure(name):
            return self._scope.field(table, name)
        owners = [table for table in self.tables if self._model.field(table, name)]
        if self._home.lower() in owners or (not owners and self._model.field(self._home, name)):
            return self._scope.field(self._home, name)
        if len(owners) == 1:
            return self._scope.field(owners[0], name)
        if not owners and is_implicit_column(name):
            return self.series.get(name.lower(), Formula())
        return self._scope.not_found(f"[{name}] is no measure, and no one table in reach has such a column", name.place)

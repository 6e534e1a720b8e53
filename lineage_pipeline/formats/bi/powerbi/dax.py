"""The columns and measures that a DAX expression uses, each in its role."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from lineage_pipeline.core.model.edges import Role
from lineage_pipeline.core.model.gaps import GapCode
from lineage_pipeline.formats.bi.powerbi.dax_shapes import Shape, shape_of
from lineage_pipeline.formats.bi.powerbi.model import Model
from lineage_pipeline.formats.bi.powerbi.tmdl import unquoted
from lineage_pipeline.sdk.program.formulas import Formula, computed, unknown_value
from lineage_pipeline.sdk.program.recorder import Frame, Recorder
from lineage_pipeline.sdk.program.text import Place, Text

_TOKEN = re.compile(
    r"""(?P<comment>(?://|--)[^\n]*|/\*.*?(?:\*/|\Z))|(?P<string>"(?:[^"]|"")*+")|(?P<table>'(?:[^']|'')*+')"""
    r"|(?P<field>\[(?:[^\]]|\]\])*+\])|(?P<word>[^\W\d][\w.]*)|(?P<mark>[(){},.;])",
    re.DOTALL,
)
_AGGREGATES = re.compile(
    r"(?:SUM|AVERAGE|MIN|MAX|COUNT|PRODUCT|MEDIAN|GEOMEAN|STDEV|VAR|PERCENTILE|CONCATENATE)[AX]?(?:\..*)?|.*DISTINCTCOUNT.*|COUNTBLANK|RANKX"
)
# By function: which of its arguments, counted from 0, only decide the value.
_AFTER_FIRST = "CALCULATE CALCULATETABLE FILTER TOTALYTD TOTALQTD TOTALMTD LOOKUPVALUE FIRSTNONBLANK LASTNONBLANK"
_DECIDING = {
    **dict.fromkeys(_AFTER_FIRST.split(), lambda at, count: at > 0),
    **dict.fromkeys(("IF", "IF.EAGER"), lambda at, count: at == 0),
    **dict.fromkeys(("SUMX", "AVERAGEX", "MINX", "MAXX", "COUNTX", "RANKX", "CONCATENATEX"), lambda at, count: at == 0),
    "SWITCH": lambda at, count: at == 0 or (at % 2 == 1 and at < count - 1),
    "TOPN": lambda at, count: at != 1,
}
_MAKE_COLUMNS = {"ADDCOLUMNS", "SELECTCOLUMNS", "SUMMARIZE", "SUMMARIZECOLUMNS", "ROW", "GROUPBY", "DATATABLE"}
_IMPLICIT = re.compile(r"value\d*|date", re.IGNORECASE)
_DEEPEST = 100


class Token(NamedTuple):
    kind: str
    text: str
    place: Place


def tokens(text: Text) -> Iterator[Token]:
    for found in _TOKEN.finditer(text):
        if found.lastgroup and found.lastgroup != "comment":
            yield Token(found.lastgroup, found[0], text.place_at(found.start()))


class Dax:
    """`formula` is the whole. `tables` are those that it names, and `made` the columns that it makes, by name.

    `united` are the columns of its unions, and `is_union_lost` says that one's branches could not be lined up.
    """

    def __init__(self, text: Text, home: str, model: Model, recorder: Recorder) -> None:
        self.tables: dict[str, Frame] = {}
        self.made: dict[str, Formula] = {}
        self.united: dict[str, Formula] = {}
        self.is_union_lost = False
        self._shape: Shape = None  # Of what was read last.
        self._shapes: dict[str, Shape] = {}
        self._has_union = "UNION" in text.upper()
        self._tokens, self._at, self._depth = list(tokens(text)), 0, 0
        self._home, self._model, self._recorder = home, model, recorder
        self._variables: dict[str, Formula] = {}
        self._bodies: dict[str, list[Formula]] = {}
        parts: list[Formula] = []
        while self._at < len(self._tokens):
            parts += self._expression()
            self._at += 1
        used = {(use.target, use.frame) for part in parts for use in part.uses}
        idle = [
            Formula((use,))
            for variable in self._variables.values()
            for use in variable.uses
            if (use.target, use.frame) not in used
        ]
        self.formula = computed(str(text).strip(), (Role.TRANSFORMATION, parts), (Role.REFERENCE, idle))

    def _peek(self, ahead: int = 0) -> Token:
        at = self._at + ahead
        return self._tokens[at] if at < len(self._tokens) else Token("end", ")", Place(0, file=""))

    def _expression(self, *, in_variable: bool = False) -> list[Formula]:
        """Up to the comma or the bracket that ends it."""
        parts: list[Formula] = []
        self._shape = None
        while (token := self._peek()).text not in (",", ";", ")", "}"):
            word = token.text.upper() if token.kind == "word" else ""
            if in_variable and word in ("VAR", "RETURN"):
                break
            self._at += 1
            if word == "VAR":
                self._variable()
            elif token.text in ("(", "{") or (
                word and self._peek().text == "(" and self._peek().kind != "end" and word not in ("RETURN", "IN")
            ):
                self._at += bool(word)
                parts += self._call(word, token)
            elif token.kind in ("table", "word", "field"):
                parts += self._reference(token)
        return parts

    def _variable(self) -> None:
        """A VAR right after the name opens a block of its own, which its own RETURN ends."""
        name = self._peek().text.upper()
        self._at += 1
        if self._peek().text.upper() == "VAR" and self._depth < _DEEPEST:
            self._depth += 1
            while self._peek().text.upper() == "VAR":
                self._at += 1
                self._variable()
            self._at += self._peek().text.upper() == "RETURN"
            self._depth -= 1
        parts = self._expression(in_variable=True)
        self._variables[name] = computed("", (Role.IDENTITY, parts))
        self._shapes[name] = self._shape

    def _call(self, function: str, opening: Token) -> list[Formula]:
        if self._depth >= _DEEPEST:
            self._recorder.report(opening.place, GapCode.EVALUATION_LIMIT, "this DAX is nested too deeply")
            self._at = len(self._tokens)
            return []
        self._depth += 1
        arguments, label = list[list[Formula]](), ""
        shapes, made = list[Shape](), list[tuple[str, Formula]]()
        while True:
            first, start = self._peek(), self._at
            arguments.append(self._expression())
            shapes.append(self._shape)
            if label:
                self.made[label] = computed("", (Role.IDENTITY, arguments[-1]))
                made.append((label, self.made[label]))
            is_label = function in _MAKE_COLUMNS and first.kind == "string" and self._at == start + 1 and not label
            label = unquoted(first.text).lower() if is_label else ""
            self._at += 1
            if self._peek(-1).text not in (",", ";"):
                break
        body = self._body(function, opening.place)
        self._depth -= 1
        self._shape = shape_of(function, shapes, made)
        if function == "UNION":
            self.united.update(self._shape or ())
            self.made.update((name, value) for name, value in self._shape or () if name in self.made)
            self.is_union_lost |= self._shape is None
        role, deciding = Role.AGGREGATION if _AGGREGATES.fullmatch(function) else Role.IDENTITY, _DECIDING.get(function)
        roles = (
            Role.CONDITIONAL if deciding and deciding(at, len(arguments)) else role for at in range(len(arguments))
        )
        return [computed("", *zip(roles, arguments, strict=True)), *body]

    def _body(self, function: str, place: Place) -> list[Formula]:
        """What a function of the model's own uses beside its arguments. It is cited where it is called."""
        code = self._model.functions.get(function)
        if code and function not in self._bodies:
            self._bodies[function] = []
            outer = self._tokens, self._at, self._variables
            self._tokens, self._at, self._variables = list(tokens(Text(code.partition("=>")[2], place))), 0, {}
            self._bodies[function] = self._expression()
            self._tokens, self._at, self._variables = outer
        return self._bodies.get(function, [])

    def _reference(self, token: Token) -> list[Formula]:
        model = self._model
        if token.kind == "field":
            return self._bare(token.text[1:-1].replace("]]", "]"), token.place)
        name = unquoted(token.text)
        is_table = name.lower() in model.tables and (token.kind == "table" or name.upper() not in self._variables)
        if is_table:
            self.tables.setdefault(name.lower(), model.rows(name, token.place))
        if self._peek().kind != "field" or not (
            is_table or token.kind == "table" or name.upper() not in ("RETURN", "IN", "NOT", "AND", "OR")
        ):
            if token.kind == "table" and not is_table:
                return self._unresolved(f"the model has no table {name}", token.place)
            self._shape = self._columns_of(name, token.place) if is_table else self._shapes.get(name.upper())
            return [self._variables[name.upper()]] if name.upper() in self._variables else []
        field = self._peek().text[1:-1].replace("]]", "]")
        # `.[Year]` picks a level of the date's own hierarchy.
        self._at += 3 if self._peek(1).text == "." and self._peek(2).kind == "field" else 1
        if model.has(name, field):
            self._shape = [(field.lower(), model.field(name, field, token.place))]
            return [self._shape[0][1]]
        return (
            self._bare(field, token.place)
            if field.lower() in model.measures or name.upper() in self._variables
            else self._unresolved(f"the model has no {name}[{field}]", token.place)
        )

    def _columns_of(self, table: str, place: Place) -> Shape:
        fields = self._model.tables[table.lower()].fields if self._has_union else {}
        return [(key, self._model.field(table, key, place)) for key, entry in fields.items() if entry.kind == "column"]

    def _bare(self, name: str, place: Place) -> list[Formula]:
        """A column that the expression makes, a measure, or a column of a table that it iterates or of its own."""
        model = self._model
        if name.lower() in self.made:
            return [self.made[name.lower()]]
        if name.lower() in model.measures:
            return [model.field(model.measures[name.lower()].name, name, place)]
        owners = [table for table in self.tables if model.has(table, name)] or [self._home] * model.has(
            self._home, name
        )
        if self._home.lower() in owners or len(owners) == 1:
            return [model.field(self._home if len(owners) > 1 else owners[0], name, place)]
        if not owners and _IMPLICIT.fullmatch(name):
            return []
        return self._unresolved(f"[{name}] is no measure, and no one table in reach has such a column", place)

    def _unresolved(self, reason: str, place: Place) -> list[Formula]:
        self._recorder.report(place, GapCode.REFERENCE_NOT_FOUND, reason)
        return [unknown_value(place)]

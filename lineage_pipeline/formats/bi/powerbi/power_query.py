"""Evaluates a model's Power Query, lazily as M does, as far as it builds names and tables."""

from __future__ import annotations

from collections import ChainMap
from collections.abc import Callable, Mapping, MutableMapping, Sequence
from dataclasses import replace
from functools import cache, partial

from lineage_pipeline.formats.bi.powerbi.m_links import links_in
from lineage_pipeline.formats.bi.powerbi.m_sources import Connectors, data_source
from lineage_pipeline.formats.bi.powerbi.m_syntax import Expression, parse
from lineage_pipeline.formats.bi.powerbi.m_tables import TableFunctions
from lineage_pipeline.formats.bi.powerbi.m_values import (
    Choice,
    Closure,
    Content,
    CurrentRow,
    Database,
    Links,
    Opaque,
    Value,
    decided,
    first_choice,
    formulas_in,
    frames_in,
    names_in,
)
from lineage_pipeline.formats.bi.powerbi.tmdl import TmdlNode
from lineage_pipeline.sdk.budget import TooMuchWork
from lineage_pipeline.sdk.frames.formulas import Formula, column, computed
from lineage_pipeline.sdk.frames.relational import Relational
from lineage_pipeline.sdk.model import GapCode, Role, Unparsable
from lineage_pipeline.sdk.recording.recorder import Frame
from lineage_pipeline.sdk.redaction import Naming, classify
from lineage_pipeline.sdk.semantic import ModelScope
from lineage_pipeline.sdk.source_text import Span
from lineage_pipeline.sdk.text import CONSTANT_ELSEWHERE, Text, joined

MOST_STEPS = 300_000
_LITERAL_TABLES = ("#table", "Table.FromRows", "Table.FromList", "Table.FromRecords", "Table.FromColumns")

Names = ChainMap[str, Callable[[], Value]]


class PowerQuery:
    """Evaluates the queries that one job runs. `queries` are those of all tables and shared expressions, by name."""

    def __init__(self, queries: Mapping[str, Text], data_sources: Mapping[str, TmdlNode], scope: ModelScope) -> None:
        self._scope = scope
        self._recorder = scope.recorder
        self._steps = 0
        self._calling: set[int] = set()
        self._before_headers: set[Text] = set()
        self._shared: Names = ChainMap(
            {name: self._lazily(name, partial(self.query, text)) for name, text in queries.items()}
        )
        self._shared.update({name: partial(data_source, node) for name, node in data_sources.items()})

    def query(self, text: Text) -> Value:
        try:
            return self._value(parse(text), self._shared)
        except Unparsable as error:
            self._recorder.report(Span(error.line, file=text.place.file), GapCode.SYNTAX_ERROR, str(error))
        except (TooMuchWork, RecursionError):
            self._recorder.report(text.place, GapCode.EVALUATION_LIMIT, "following this query takes too much work")
        return Opaque()

    def shared(self, name: str) -> Value:
        return self._shared[name]() if name in self._shared else Opaque()

    def _lazily(self, name: str, evaluate: Callable[[], Value]) -> Callable[[], Value]:
        """Once. A step that refers to itself, or that holds a secret, is not followed."""
        started = False

        @cache
        def value() -> Value:
            nonlocal started
            if started:
                return Opaque()
            started = True
            result = evaluate()
            return (
                Opaque()
                if isinstance(result, Text | Choice | dict | list) and classify(name) is Naming.SECRET
                else result
            )

        return value

    def _bound(self, bindings: Mapping[str, Expression], outer: Names) -> Names:
        own: MutableMapping[str, Callable[[], Value]] = {}
        names, links = outer.new_child(own), links_in(bindings.values())
        for name, expression in bindings.items():
            # Inside its own definition, a name means what it means outside.
            scope = names.new_child({name: outer[name]}) if name in outer else names
            own[name] = self._lazily(name, partial(self._step, expression, scope, links))
        return names

    def _step(self, node: Expression, names: Names, links: Links) -> Value:
        value = self._value(node, names)
        return replace(value, links=links) if links and isinstance(value, Database) else value

    def _spend(self) -> None:
        self._steps += 1
        if self._steps > MOST_STEPS:
            raise TooMuchWork

    def _value(self, node: Expression, names: Names) -> Value:
        self._spend()
        parts = node.parts
        match node.kind:
            case "text":
                return parts[0]
            case "name":
                return self._named(parts[0], names)
            case "let":
                scope, steps = self._bound(parts[0], names), [field.code for field in parts[0].values()]
                last = max((at for at, code in enumerate(steps) if code.startswith("Table.PromoteHeaders")), default=0)
                self._before_headers.update(steps[:last])
                for name in parts[0]:  # In order, so that a long query needs no deep recursion.
                    with self._recorder.recording(None if _is_unused(name, node) else self._recorder.job):
                        scope[name]()
                return self._value(parts[1], scope)
            case "list":
                return [self._value(element, names) for element in parts[0]]
            case "record":
                scope = self._bound(parts[0], names)
                return {name: scope[name]() for name in parts[0]}
            case "function":
                return Closure(lambda arguments: self._applied(node, arguments, names))
            case "call":
                return self._call(node, names)
            case "item":
                owner = self._value(parts[0], names)
                if not parts[1:] or isinstance(owner, list):
                    return self._mixed(node, [owner])
                navigate = Connectors(self._recorder, node.code.place).navigate
                return self._each_way(node, [owner, self._value(parts[1], names)], lambda way: navigate(*way))
            case "field":
                return self._field(self._value(parts[0], names), parts[1])
            case "projection":
                return self._tables(node).apply("SelectColumns", [self._value(parts[0], names), parts[1]])
            case "operation":
                operands = [self._value(element, names) for element in parts[0]]
                if set(parts[1]) != {"&"}:
                    return self._mixed(node, operands)
                return self._each_way(node, operands, partial(self._joined, node))
            case "if" | "either":
                return self._choice(node, [self._value(part, names) for part in parts])
        return Opaque()

    def _named(self, name: Text, names: Names) -> Value:
        """A name that is not defined, such as that of a library function, stands for itself."""
        if name not in names:
            return str(name)
        value = names[name]()
        if names[name] is self._shared.get(name):
            self._scope.mention_table(name)  # A table's query has the table's name.
        return value.weakened(CONSTANT_ELSEWHERE) if isinstance(value, Text) and name in self._shared else value

    def _applied(self, function: Expression, arguments: list[Value], names: Names) -> Value:
        if id(function) in self._calling:
            return self._mixed(function, arguments)
        given = zip(function.parts[0], (*arguments, *[Opaque()] * len(function.parts[0])), strict=False)
        self._calling.add(id(function))
        try:
            return self._value(
                function.parts[1], names.new_child({name: partial(_itself, value) for name, value in given})
            )
        finally:
            self._calling.discard(id(function))

    def _field(self, owner: Value, name: Text) -> Value:
        if isinstance(owner, dict):
            return owner.get(name, Opaque())
        frame = owner.frame if isinstance(owner, CurrentRow) else owner
        if not isinstance(frame, Frame):
            return owner
        if name in frame.aliases:
            return frame.aliases[name]
        return owner if owner is frame and name in ("Data", "Content") else column(name, name.place, frame)

    def _tables(self, node: Expression) -> TableFunctions:
        place = node.code.place
        rows, is_early = Connectors(self._recorder, place).rows, node.code in self._before_headers
        return TableFunctions(Relational(self._recorder, place), rows, node.code, self._shared, before_headers=is_early)

    def _call(self, node: Expression, names: Names) -> Value:
        function, arguments = (
            self._value(node.parts[0], names),
            [self._value(argument, names) for argument in node.parts[1]],
        )
        if isinstance(function, Closure):
            return function.apply(arguments)
        name = function if type(function) is str else ""
        connect = partial(Connectors(self._recorder, node.code.place).connect, name)
        if (source := self._each_way(node, arguments, connect)) is not None:
            return source
        if name in _LITERAL_TABLES and not frames_in(arguments) and not _connector_in(arguments):
            return Relational(self._recorder, node.code.place).constants()
        if name == "Table.FromList" and arguments and isinstance(arguments[0], Formula):
            listed: Sequence[str] | None = names_in(arguments[2]) if arguments[2:] else None
            outputs = [arguments[0].named(column) for column in listed or ["Column1"]]
            return Relational(self._recorder, node.code.place).select(None, outputs)
        if name.startswith("Table.") and arguments and not formulas_in(arguments[:1]):
            return self._tables(node).apply(name.removeprefix("Table."), arguments)
        if name in ("Record.Field", "Table.Column") and len(arguments) == 2 and isinstance(arguments[1], Text):
            return self._field(*arguments)
        if name in ("Text.From", "Text.Trim", "List.Buffer") and arguments and isinstance(arguments[0], Text | list):
            return arguments[0]
        inner = [
            argument.apply([Opaque()] * 2) if isinstance(argument, Closure) else argument for argument in arguments
        ]
        return self._mixed(node, inner)

    def _mixed(self, node: Expression, operands: list[Value]) -> Value:
        """A value that is made from all of these."""
        if formulas := formulas_in(operands):
            return computed(node.code, (Role.TRANSFORMATION, formulas))
        read = [
            Connectors(self._recorder, node.code.place).rows(operand)
            for operand in operands
            if isinstance(operand, Content)
        ]
        return Opaque(frames_in([*operands, *read]), _connector_in(operands))

    def _joined(self, node: Expression, operands: list[Value]) -> Value:
        if all(isinstance(operand, list) for operand in operands):
            return [element for operand in operands for element in operand]
        if any(isinstance(operand, Frame) for operand in operands):
            return self._tables(node).apply("Combine", [operands])
        if formulas_in(operands) or not any(isinstance(operand, Text) for operand in operands):
            return self._mixed(node, operands)
        holes = (
            self._recorder.hole(str(part.parts[0]) if part.kind == "name" else "value", node.code.place)
            for part in node.parts[0]
        )
        return joined(
            [operand if isinstance(operand, Text) else hole for operand, hole in zip(operands, holes, strict=True)],
            CONSTANT_ELSEWHERE,
        )

    def _each_way(self, node: Expression, operands: list[Value], work: Callable[[list[Value]], Value]) -> Value:
        """Does the work for each arm of the choices among the operands. None if it does not apply to them."""
        if (choice := first_choice(operands)) is None or formulas_in(operands):
            return work(operands)
        arms = []
        for arm in 0, 1:
            self._spend()
            arms.append(self._each_way(node, [decided(operand, choice.test, arm) for operand in operands], work))
            if arms[0] is None:
                return None
        return self._either(node, choice.test, arms)

    def _choice(self, node: Expression, parts: list[Value]) -> Value:
        tests, arms = parts[:-2], parts[-2:]
        if formulas_in(parts) and not any(isinstance(arm, Frame | Content | Database) for arm in arms):
            return computed(node.code, (Role.TRANSFORMATION, formulas_in(arms)), (Role.CONDITIONAL, formulas_in(tests)))
        return self._either(node, str(node.parts[0].code), arms)

    def _either(self, node: Expression, test: str, arms: list[Value]) -> Value:
        """An arm such as `null` or `error "..."` leads to no data, and is left out."""
        leading = [arm for arm in arms if not isinstance(arm, Opaque) and type(arm) is not str]
        leading += [arm for arm in arms if isinstance(arm, Opaque) and (arm.source or arm.frames)]
        kinds = {type(arm) for arm in leading}
        if kinds & {Frame, Content} or (Database in kinds and not kinds <= {Database, Choice}):
            tables = (arm for arm in leading if not isinstance(arm, Text))
            return Connectors(self._recorder, node.code.place).rows_of_any(tables)
        if arms[0] == arms[1] and not isinstance(arms[0], Formula):
            return arms[0]
        if kinds and kinds <= {Database, Choice, Text}:
            is_error = len(leading) == 1 and Text not in kinds
            return leading[0] if is_error else Choice(test, (arms[0], arms[1]))
        return self._mixed(node, arms)


def _itself(value: Value) -> Value:
    return value


def _connector_in(values: list[Value]) -> str:
    found = (
        _connector_in(value) if isinstance(value, list) else value.source
        for value in values
        if isinstance(value, list | Opaque)
    )
    return next(filter(None, found), "")


def _is_unused(name: str, let: Expression) -> bool:
    """A step that nothing else names is never run."""
    return let.code.count(name) < 2

"""Maps a data flow task to the SDK's components.

Each output is a stream. Columns travel under their lineage ids, so that no rename on the way can confuse them.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import count

from lineage_pipeline.formats.etl.ssis.codes import AggregationType, DimensionColumn
from lineage_pipeline.formats.etl.ssis.component import PipelineComponent, Properties, id_of, whole_number
from lineage_pipeline.formats.etl.ssis.language import SSIS
from lineage_pipeline.formats.etl.ssis.package import Package
from lineage_pipeline.sdk.dataflow import (
    Aggregate,
    DataFlow,
    Derive,
    Filter,
    Join,
    Opaque,
    Query,
    Read,
    Sort,
    Union,
    Write,
    database_column,
    input_column,
)
from lineage_pipeline.sdk.documents import Element
from lineage_pipeline.sdk.expressions import AGGREGATE, VALUE, FormulaReader, Identifier
from lineage_pipeline.sdk.frames.formulas import Formula, computed, unknown_value
from lineage_pipeline.sdk.source_text import Span
from lineage_pipeline.sdk.text import Text

_RESULT_SETS = re.compile(r"\bWITH\s+RESULT\s+SETS\s*\(\s*\((.*)\)\s*\)\s*;?\s*$", re.IGNORECASE | re.DOTALL)
# A column's name after a comma, or else a type's arguments, whose commas part no columns.
_RESULT_COLUMN = re.compile(r"(?:^|,)\s*(?:\[([^\]]+)\]|(\w+))|\([^()]*\)")
_PARAMETER = re.compile(r"'[^']*'|\?")
# The properties by which an output column names the input column that it copies, or that it converts.
_COPIES = ("SortColumnId", "InputColumnID", "copyColumnId")
_CONVERTS = ("SourceInputColumnLineageID", "InputColumnLineageId")


def record_data_flow(pipeline: Element, package: Package) -> None:
    flow = DataFlow(package.recorder)
    feeding = {path.get("endId"): path.get("startId") for path in pipeline.find_all("paths/path")}
    taken = set(feeding.values())
    for element in pipeline.find_all("components/component"):
        component = PipelineComponent(element, package)
        outputs = [output for output in component.outputs if id_of(output) in taken]
        if not component.inputs:
            _add_source(flow, component, outputs)
        elif inputs := {port: feeding[id_of(port)] for port in component.inputs if id_of(port) in feeding}:
            _Transformation(flow, component, inputs).add(outputs)
        elif outputs:
            unfed = flow.add(Opaque(component.place, [], component.name))
            for output in outputs:
                flow.add(Union(component.place, [unfed], name=id_of(output)))
    flow.record()


def _add_source(flow: DataFlow, source: PipelineComponent, outputs: list[Element]) -> None:
    main = next(iter(source.outputs), source.element)
    listed = {
        id_of(column): source.external_columns[id_of(column)]
        for column in main.find_all("externalMetadataColumns/externalMetadataColumn")
    }
    mapped = {column.get("externalMetadataColumnId") for column in main.find_all("outputColumns/*")}
    if dataset := source.dataset([name for key, name in listed.items() if key not in mapped]):
        rows = flow.add(Read(source.place, dataset, [name for key, name in listed.items() if key in mapped]))
        names = {name for key, name in listed.items() if key in mapped}
    elif query := source.query():
        query, declared = _without_result_sets(query)
        rows = flow.add(Read(source.place, query, declared or list(listed.values())))
        names = set(declared or listed.values())
    else:
        rows, names = flow.add(Opaque(source.place, [], source.name)), set()
    for output in outputs:
        columns = []
        for column in output.find_all("outputColumns/*"):
            name = source.external_column(column) or column.attribute("name")
            # An error output has the source's columns too, and some of its own.
            value = input_column(name) if output is main or name in names else Formula()
            columns.append(value.named(column.get("lineageId")))
        flow.add(Derive(source.place, rows, columns, name=id_of(output)))


def _without_result_sets(query: Query) -> tuple[Query, list[Text]]:
    """`EXEC p WITH RESULT SETS ((a int, b int))` names the procedure's columns in their order."""
    if (clause := _RESULT_SETS.search(query.sql)) is None:
        return query, []
    columns = query.sql.group(clause, 1)
    names = [columns.group(found, found.lastindex) for found in _RESULT_COLUMN.finditer(columns) if found.lastindex]
    return replace(query, sql=query.sql.part(0, clause.start())), names


class _Transformation:
    """A component with `inputs`, each with the stream that feeds it. A destination is one too."""

    def __init__(self, flow: DataFlow, component: PipelineComponent, inputs: Mapping[Element, str]) -> None:
        self._flow = flow
        self._component = component
        self._place = component.place
        self._inputs = inputs
        self._first = next(iter(inputs.values()))
        self._taken = {
            Properties(column): stream for port, stream in inputs.items() for column in port.find_all("inputColumns/*")
        }
        self._by_id = {
            key: column for column in self._taken for key in (id_of(column.element), column.element.get("lineageId"))
        }
        self._by_name = {_name_of(column.element): column for column in self._taken}
        self._reference = ""
        self._is_followed = not component.is_script

    def add(self, outputs: list[Element]) -> None:
        if self._component.is_destination:
            self._add_destination()
        elif any(port.get("hasSideEffects") == "true" for port in self._inputs):
            self._add_command()
        if any(column.get("OutputColumnLineageID") for column in self._taken):
            for output in outputs:
                self._add_union(output)
        elif outputs:
            rows = self._joined_and_sorted()
            for output in outputs:
                self._add_output(Properties(output), rows)
        if not self._is_followed:
            self._flow.add(Opaque(self._place, [], self._component.name))

    def _add_destination(self) -> None:
        mapped = {column.element.get("externalMetadataColumnId") for column in self._taken}
        unused = [name for key, name in self._component.external_columns.items() if key not in mapped]
        if target := self._component.dataset(unused):
            self._flow.add(Write(self._place, self._first, target, self._stored_columns() or None))
        else:
            self._is_followed = False

    def _add_command(self) -> None:
        """It runs a statement for each row, whose `?` marks are its external columns in order."""
        if (query := self._component.query()) is None:
            return
        names = [str(name) for name in self._component.external_columns.values() if name != "@RETURN_VALUE"]
        numbers = count()
        sql = query.sql.sub(_PARAMETER, lambda found: f":param_{next(numbers)}" if found[0] == "?" else found[0])
        # A procedure's parameters have their own names, and a statement's are numbered.
        marks = {name: name.lower() if name.startswith("Param_") else f"param_{at}" for at, name in enumerate(names)}
        values = [column.named(marks[column.name]) for column in self._stored_columns() if column.name in marks]
        self._flow.add(Write(self._place, self._first, replace(query, sql=sql), values))

    def _stored_columns(self) -> list[Formula]:
        """A raw file has no columns of its own, and takes its input's names."""
        component, stored = self._component, []
        for column in self._taken:
            element = column.element
            if name := component.external_column(element) if component.external_columns else _name_of(element):
                stored.append(self._value(column).named(name))
        return stored

    def _add_union(self, output: Element) -> None:
        ids = [column.get("lineageId") for column in output.find_all("outputColumns/*")]
        branches = []
        for port, stream in self._inputs.items():
            columns = (column for column in self._taken if column.element.parent in port.children())
            given = {str(column.column_id("OutputColumnLineageID")): self._value(column) for column in columns}
            outputs = [given.get(key, Formula()).named(key) for key in ids]
            branches.append(self._flow.add(Derive(self._place, stream, outputs)))
        self._flow.add(Union(self._place, branches, name=id_of(output)))

    def _joined_and_sorted(self) -> str:
        """The rows from which all outputs are made."""
        compares = any(column.get("JoinToReferenceColumn", "ColumnType") for column in self._taken)
        if compares and (query := self._component.query()):  # A lookup, or a slowly changing dimension.
            self._reference = self._flow.add(Read(self._place, query))
        others = [*list(self._inputs.values())[1:], self._reference]
        rows = self._flow.add(Join(self._place, [self._first], list(self._join_conditions()), others))
        keys = [self._value(column) for column in self._taken if column.number("NewSortKeyPosition")]
        return self._flow.add(Sort(self._place, rows, keys))

    def _join_conditions(self) -> Iterator[Formula]:
        merge_keys = self._component.number("NumKeyColumns")
        for column in self._taken:
            is_dimension_key = column.code("ColumnType") == DimensionColumn.KEY
            key = (
                self._component.external_column(column.element)
                if is_dimension_key
                else column.get("JoinToReferenceColumn")
            )
            if key:
                sides = [self._value(column, key.place), self._looked_up(key)]
                yield computed(Text(f"looked up by {key}", key.place), (VALUE, sides))
            elif 0 < whole_number(column.element.get("cachedSortKeyPosition")) <= merge_keys:
                yield self._value(column)

    def _add_output(self, output: Properties, rows: str) -> None:
        """A synchronous output adds its columns to the input's. Any other has only its own."""
        splits = map(Properties, self._component.outputs) if output.get("IsDefaultOut") == "true" else [output]
        conditions = [self._expression(split) for split in splits if split.get("Expression", "FriendlyExpression")]
        rows, name = self._flow.add(Filter(self._place, rows, conditions)), id_of(output.element)
        made = {column: self._made(column) for column in map(Properties, output.element.find_all("outputColumns/*"))}
        columns = list(made.values())
        keys = [value for column, value in made.items() if column.code("AggregationType") == AggregationType.GROUP_BY]
        if output.element.get("synchronousInputId", "0") != "0":
            changed = [self._made(column) for column in self._taken if column.element.get("usageType") == "readWrite"]
            self._flow.add(Derive(self._place, rows, [*changed, *columns], keeps_input=True, name=name))
        elif keys:
            self._flow.add(Aggregate(self._place, rows, keys, columns, name=name))
        else:
            self._flow.add(Derive(self._place, rows, columns, name=name))

    def _made(self, column: Properties) -> Formula:
        """An output column, or an input column that is changed in place."""
        return self._formula(column).named(column.element.get("lineageId"))

    def _formula(self, column: Properties) -> Formula:
        element = column.element
        if column.get("Expression", "FriendlyExpression"):
            return self._expression(column)
        if copied := column.get("CopyFromReferenceColumn"):
            return self._looked_up(copied)
        if column in self._taken and column.get("MapFlags"):
            return computed(Text("character map", element.place), (VALUE, [self._value(column, element.place)]))
        if source := next(filter(None, map(column.column_id, _COPIES)), None):
            return self._by_lineage_id(source)
        if source := next(filter(None, map(column.column_id, _CONVERTS)), None):
            return computed(self._call(element.get("dataType"), source), (VALUE, [self._by_lineage_id(source)]))
        if source := column.column_id("AggregationColumnId"):
            kind = next((kind for kind in AggregationType if kind == column.code("AggregationType")), None)
            if kind is AggregationType.GROUP_BY:
                return self._by_lineage_id(source)
            function = kind.name.removesuffix("_ALL").replace("_", " ") if kind else "aggregate"
            return computed(self._call(function, source), (AGGREGATE, [self._by_lineage_id(source)]))
        if element.get("specialFlags"):  # An error's code or column.
            return Formula()
        self._is_followed = False
        return unknown_value(element.place)

    def _call(self, function: str, source: Text) -> Text:
        """What to show for a step that has no code of its own."""
        operand = _name_of(self._by_id[source].element) if source in self._by_id else "*"
        return Text(f"{function}({operand})", source.place)

    def _expression(self, owner: Properties) -> Formula:
        """`Expression` is what runs, and `FriendlyExpression` the same with names in place of ids."""
        code, shown = owner.get("Expression", "FriendlyExpression"), owner.get("FriendlyExpression", "Expression")
        assert code is not None
        assert shown is not None

        def resolve(identifier: Identifier) -> Formula | None:
            name, mark = identifier.parts[-1], code[identifier.start]
            if mark == "#":
                return self._by_lineage_id(Text(name.removeprefix("#"), shown.place))
            return self._value(self._by_name[name], shown.place) if mark != "@" and name in self._by_name else None

        # Whether its literals are secrets depends on the column's name, which its lineage id need not hold.
        recorder = self._component.package.recorder
        safe = Text(recorder.builder.expression(shown, _name_of(owner.element)), shown.place)
        return FormulaReader(recorder, SSIS, resolve).read(code, shown=safe)

    def _by_lineage_id(self, key: Text) -> Formula:
        if key.endswith(":invalid") or key in ("0", "-1"):  # It points to no column, as that of `COUNT(*)`.
            return Formula()
        column = self._by_id.get(key)
        return self._value(column, key.place) if column else input_column(key, self._first)

    def _value(self, column: Properties, used_at: Span | None = None) -> Formula:
        """An input column. Its edges cite where it is `used_at`, or else where it is listed."""
        return input_column(Text(column.element.get("lineageId"), used_at or column.element.place), self._taken[column])

    def _looked_up(self, name: Text) -> Formula:
        if not self._reference:
            self._is_followed = False
            return unknown_value(name.place)
        component = self._component
        return input_column(database_column(component.package.recorder, component.connection, name), self._reference)


def _name_of(column: Element) -> Text:
    return column.attribute("cachedName" if column.get("cachedName") else "name")

"""A data flow task. Its columns travel under their lineage ids, so that no rename on the way can confuse them."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import count

from lineage_pipeline.core.model.edges import Role
from lineage_pipeline.formats.etl.ssis.package import Package, as_batch
from lineage_pipeline.sdk.documents import Element
from lineage_pipeline.sdk.program.components import Component, in_order
from lineage_pipeline.sdk.program.expressions import mentioned
from lineage_pipeline.sdk.program.formulas import Everything, Formula, column, computed, unknown_value
from lineage_pipeline.sdk.program.recorder import Frame
from lineage_pipeline.sdk.program.relational import Condition
from lineage_pipeline.sdk.program.text import Text
from lineage_pipeline.sdk.program.transfers import End

_ID = re.compile(r"#\{([^{}]*)\}|#(\d+)")
_RESULT_SETS = re.compile(r"\bWITH\s+RESULT\s+SETS\s*\(\s*\((.*)\)\s*\)\s*;?\s*$", re.IGNORECASE | re.DOTALL)
_AGGREGATES = ("", "COUNT", "COUNT", "COUNT DISTINCT", "SUM", "AVG", "MIN", "MAX")
# The property by which an output column names the input that it comes from, and what is done to that.
_DERIVED = {
    "SortColumnId": Role.IDENTITY,
    "InputColumnID": Role.IDENTITY,
    "SourceInputColumnLineageID": Role.TRANSFORMATION,
    "copyColumnId": Role.IDENTITY,
    "InputColumnLineageId": Role.TRANSFORMATION,
    "AggregationColumnId": Role.AGGREGATION,
}


def run_data_flow(pipeline: Element, task: Element, package: Package) -> None:
    elements = pipeline.find_all("components/component")
    feeding = {path.get("endId"): path.get("startId") for path in pipeline.find_all("paths/path")}
    owners = {_id(output): component for component in elements for output in component.find_all("outputs/output")}
    frames: dict[str, Frame] = {}

    def upstream(element: Element) -> dict[Element, str]:
        return {port: feeding[_id(port)] for port in element.find_all("inputs/input") if _id(port) in feeding}

    for element in in_order(
        {component: [owners[o] for o in upstream(component).values() if o in owners] for component in elements}
    ):
        inputs = {port: frames[output] for port, output in upstream(element).items() if output in frames}
        used = [output for output in element.find_all("outputs/output") if _id(output) in feeding.values()]
        frames.update(_Part(element, inputs, task, package).run(used))


def _id(element: Element) -> str:
    return element.get("refId") or element.get("id")


def _property(element: Element, *names: str) -> str:
    found = (
        setting.text.strip()
        for name in names
        for setting in element.find_all("properties/*")
        if setting.get("name") == name
    )
    return next(filter(None, found), "")


def _bare(reference: str) -> str:
    return reference.removeprefix("#{").removesuffix("}")


class _Part:
    """One component. It is known by what it holds, since its class has another name in each release."""

    def __init__(self, element: Element, inputs: dict[Element, Frame], task: Element, package: Package) -> None:
        self._element = element
        self._inputs = inputs
        self._task = task
        self._package = package
        self._place = package.recorder.here(element.line)
        self._manager = next(
            (connection.get("connectionManagerID") for connection in element.find_all("connections/*")), ""
        )
        self._component = Component(package.recorder, self._place, package.connection(self._manager))
        self._relational = self._component.relational
        self._taken = {column: frame for port, frame in inputs.items() for column in port.find_all("inputColumns/*")}
        self._by_id = {key: column for column in self._taken for key in (_id(column), column.get("lineageId"))}
        self._external = {
            _id(descendant): self._name(descendant) for descendant in element.descendants("externalMetadataColumn")
        }
        self._is_followed = True

    def run(self, outputs: list[Element]) -> Iterator[tuple[str, Frame]]:
        if not self._element.find_all("inputs/input"):
            yield from self._source(outputs)
            return
        is_script = "Script" in self._element.get("contactInfo") + _property(self._element, "UserComponentTypeName")
        if self._inputs:
            self._store()
        yield from ((_id(output), self._output(output)) for output in outputs if self._inputs)
        if is_script or not self._is_followed:
            self._component.unknown(self._element.get("name"), [])

    def _name(self, element: Element) -> Text:
        return Text(element.get("name"), self._package.recorder.here(element.line))

    def _setting(self, *names: str) -> Text:
        """An expression of the task may replace it."""
        for name in names:
            element = next(
                (setting for setting in self._element.find_all("properties/*") if setting.get("name") == name), None
            )
            if replaced := self._package.expression(self._task, f"[{self._element.get('name')}].[{name}]"):
                return replaced
            if element and element.text.strip():
                place = element.text.place
                is_variable = name.endswith("Variable")
                return self._package.variable(element.text, place) if is_variable else self._code(element)
        return Text("", self._place)

    def _code(self, element: Element) -> Text:
        return element.text

    def _dataset(self) -> End | None:
        """None where a query is run."""
        mode, transfers = _property(self._element, "AccessMode"), self._component.transfers
        if path := self._setting(*["FileNameVariable"] * (mode == "1"), "FileName", "XMLData") or (
            self._manager and self._package.file(self._manager, self._place)
        ):
            return transfers.file(path)
        is_source = not self._element.find_all("inputs/input")
        if mode == "2" or (mode == "3" and is_source):
            return None
        names = ("OpenRowsetVariable",) if mode in ("1", "4") else ("OpenRowset", "TableOrViewName", "TableName")
        table = self._setting(*names, "OpenRowset")
        return transfers.table(table, connection=self._component.connection) if table else None

    def _query(self) -> Text:
        by_variable = _property(self._element, "AccessMode") == "3"
        sql = self._setting(*["SqlCommandVariable"] * by_variable, "SqlCommand")
        return as_batch(sql, self._component.connection)

    def _source(self, outputs: list[Element]) -> Iterator[tuple[str, Frame]]:
        main = next(iter(self._element.find_all("outputs/output")), self._element)
        names = [self._name(column) for column in main.find_all("externalMetadataColumns/*")]
        mapped = {column.get("externalMetadataColumnId") for column in main.find_all("outputColumns/*")}
        if dataset := self._dataset():
            rows = self._component.read(dataset, [self._external[key] for key in self._external if key in mapped])
        elif sql := self._query():
            if listed := _RESULT_SETS.search(sql):
                found = re.findall(r"(?:^|,)\s*(\[[^\]]+\]|\w+)", re.sub(r"\([^()]*\)", "", listed[1]))
                sql, names = sql.part(0, listed.start()), [Text(name.strip("[]"), sql.place) for name in found]
            rows = self._component.query(sql, names, by_position=False)
        else:
            rows = self._component.unknown(self._element.get("name"), [])
        for output in outputs:
            picks = []
            for element in output.find_all("outputColumns/*"):
                name = self._external.get(element.get("externalMetadataColumnId")) or self._name(element)
                is_read = output is main or name in names
                picks.append(
                    (column(name, self._name(element).place) if is_read else Formula()).named(element.get("lineageId"))
                )
            yield _id(output), self._relational.select(rows, picks)

    def _store(self) -> None:
        """A destination writes its input, and a command takes it as parameters."""
        mapped = ((column, self._stored_as(column)) for column in self._taken)
        columns = [(self._value(_id(column)), name) for column, name in mapped if name]
        frame, sql = (
            next(iter(self._inputs.values())),
            as_batch(self._setting("SqlCommand"), self._component.connection),
        )
        has_effects = any(port.get("hasSideEffects") == "true" for port in self._inputs)
        if not any(output.get("isErrorOut") != "true" for output in self._element.find_all("outputs/output")):
            if target := self._dataset():
                self._component.write(target, frame, columns)
            else:
                self._is_followed = False
        elif sql and has_effects:
            order = [name for name in self._external.values() if name != "@RETURN_VALUE"]
            numbers = count()
            marks = (found for found in re.finditer(r"'[^']*'|\?", sql) if found[0] == "?")
            sql = sql.substituted((*found.span(), f":param_{next(numbers)}") for found in marks)
            binds = [
                value.named(name.lower() if name.startswith("Param_") else f"param_{order.index(name)}")
                for value, name in columns
                if name in order
            ]
            self._component.queries.run(sql, binds=binds)

    def _stored_as(self, each: Element) -> Text | None:
        """A raw file has no columns of its own, and takes its input's names."""
        if self._external:
            return self._external.get(each.get("externalMetadataColumnId"))
        return self._name(each).changed(each.get("cachedName") or each.get("name"))

    def _value(self, key: str) -> Formula:
        each = self._by_id.get(key)
        if each is None:
            return column(key, self._place, next(iter(self._inputs.values())))
        return column(each.get("lineageId"), self._name(each).place, self._taken[each])

    def _expression(self, owner: Element, name: str = "") -> Formula:
        code, shown = _property(owner, "Expression"), _property(owner, "FriendlyExpression")
        return mentioned(code, _ID, lambda found: self._value(found[1] or found[2]), name=name, shown=shown)

    def _output(self, output: Element) -> Frame:
        frame, reference = next(iter(self._inputs.values())), self._reference()
        formulas = [self._made(column, reference) for column in output.find_all("outputColumns/*") if not self._unites]
        conditions = list(self._conditions(output, reference))
        if output.get("synchronousInputId", "0") != "0":
            changed = [
                self._replaced(column, reference) for column in self._taken if column.get("usageType") == "readWrite"
            ]
            kept = Everything(without=tuple(column.name for column in changed), mentions=False)
            return self._relational.select(frame, [kept, *changed, *formulas], conditions)
        if self._unites:
            return self._relational.union([self._branch(port, output) for port in self._inputs])
        return self._relational.select(None, formulas, conditions, beside=list(self._inputs.values()))

    @property
    def _unites(self) -> bool:
        return any(_property(column, "OutputColumnLineageID") for column in self._taken)

    def _branch(self, port: Element, output: Element) -> Frame:
        given = {
            _bare(_property(column, "OutputColumnLineageID")): self._value(_id(column))
            for column in port.find_all("inputColumns/*")
        }
        keys = (column.get("lineageId") for column in output.find_all("outputColumns/*"))
        return self._relational.select(self._inputs[port], [given.get(key, Formula()).named(key) for key in keys])

    def _reference(self) -> Frame | None:
        """The rows that a lookup or a slowly changing dimension compares with."""
        compares = any(_property(column, "JoinToReferenceColumn", "ColumnType") for column in self._taken)
        sql = self._setting("SqlCommand")
        return self._component.queries.run(sql, keeps_rows=True).rows if compares and sql else None

    def _looked_up(self, name: str, reference: Frame | None, at: Element) -> Formula:
        place = self._name(at).place
        self._is_followed &= reference is not None
        return (
            column(self._component.spelled(Text(name, place)), place, reference) if reference else unknown_value(place)
        )

    def _conditions(self, output: Element, reference: Frame | None) -> Iterator[Condition]:
        outputs = self._element.find_all("outputs/output")
        splits = (
            [output]
            if _property(output, "Expression")
            else outputs
            if _property(output, "IsDefaultOut") == "true"
            else []
        )
        yield from ((Role.FILTER, self._expression(split)) for split in splits)
        for taken in self._taken:
            value, is_key = self._value(_id(taken)), _property(taken, "ColumnType") == "1"
            key = (
                self._external.get(taken.get("externalMetadataColumnId"))
                if is_key
                else _property(taken, "JoinToReferenceColumn")
            )
            position = abs(int(re.sub(r"[^\d]", "", taken.get("cachedSortKeyPosition"))[:6] or 0))
            if key:
                yield (
                    Role.JOIN,
                    computed(f"looked up by {key}", (Role.IDENTITY, [value, self._looked_up(key, reference, taken)])),
                )
            elif 0 < position <= int(re.sub(r"\D", "", _property(self._element, "NumKeyColumns"))[:6] or 0):
                yield Role.JOIN, value
            elif _property(taken, "NewSortKeyPosition") not in ("", "0"):
                yield Role.SORT, value
        for made in output.find_all("outputColumns/*"):
            if _property(made, "AggregationType") == "0":
                yield Role.GROUP_BY, self._made(made, None)

    def _made(self, each: Element, reference: Frame | None) -> Formula:
        name = each.get("lineageId")
        if _property(each, "Expression"):
            return self._expression(each, name)
        if copied := _property(each, "CopyFromReferenceColumn"):
            return self._looked_up(copied, reference, each).named(name)
        for key, role in _DERIVED.items():
            if source := _bare(_property(each, key)):
                kind = _property(each, "AggregationType")
                function = _AGGREGATES[int(kind)] if kind in tuple("01234567") else ""
                operands = [] if source.endswith(":invalid") or source in ("0", "-1") else [self._value(source)]
                operand = self._by_id[source].get("cachedName") if source in self._by_id else "*"
                shown = f"{function or each.get('dataType')}({operand})"
                role = Role.IDENTITY if kind == "0" else role
                return computed("" if role is Role.IDENTITY else shown, (role, operands), name=name)
        if each.get("specialFlags"):
            return Formula(name=name)
        self._is_followed = False
        return unknown_value(self._place, name)

    def _replaced(self, each: Element, reference: Frame | None) -> Formula:
        if _property(each, "MapFlags"):
            return computed(
                "character map", (Role.TRANSFORMATION, [self._value(_id(each))]), name=each.get("lineageId")
            )
        return self._made(each, reference)

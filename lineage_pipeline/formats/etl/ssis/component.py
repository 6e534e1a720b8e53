"""One component of a data flow task: its properties, its ports, and the dataset or query that it names."""

import re
from functools import cached_property

from lineage_pipeline.formats.etl.ssis.codes import DestinationAccess, SourceAccess
from lineage_pipeline.formats.etl.ssis.package import Package, as_batch
from lineage_pipeline.sdk.dataflow import File, Query, Table
from lineage_pipeline.sdk.documents import Element
from lineage_pipeline.sdk.model import Connection
from lineage_pipeline.sdk.text import Text


def id_of(element: Element) -> str:
    return element.get("refId") or element.get("id")


class Properties:
    """Those of a component, a port or a column."""

    def __init__(self, element: Element) -> None:
        self.element = element
        self._by_name = {child.get("name"): child for child in element.find_all("properties/*")}

    def get(self, *names: str) -> Text | None:
        """The first that has a value."""
        values = (self._by_name[name].text.stripped() for name in names if name in self._by_name)
        return next(filter(None, values), None)

    def code(self, name: str) -> str:
        """A property that holds one of the `codes`."""
        return self.get(name) or ""

    def column_id(self, name: str) -> Text | None:
        """A property that points to a column: `#{id}`, or the bare id."""
        value = self.get(name)
        return value.part(2, -1) if value and value.startswith("#{") else value

    def number(self, name: str) -> int:
        return whole_number(self.code(name))


def whole_number(text: str) -> int:
    """Without its sign, which only says that a sort descends."""
    return int(re.sub(r"\D", "", text)[:6] or 0)


class PipelineComponent(Properties):
    """It is known by what it holds, since its class has another name in each release."""

    def __init__(self, element: Element, package: Package) -> None:
        super().__init__(element)
        self.package = package
        self.place = element.place
        self.name = element.get("name")
        self.inputs = element.find_all("inputs/input")
        self.outputs = element.find_all("outputs/output")
        self._manager = next(map(package.manager_of, element.find_all("connections/*")), "")

    @property
    def is_destination(self) -> bool:
        return all(output.get("isErrorOut") == "true" for output in self.outputs)

    @property
    def is_script(self) -> bool:
        return "Script" in self.element.get("contactInfo") + (self.get("UserComponentTypeName") or "")

    @cached_property
    def connection(self) -> Connection:
        return self.package.connection(self._manager)

    @cached_property
    def external_columns(self) -> dict[str, Text]:
        """The columns of its table, file or query, by their ids."""
        return {
            id_of(column): column.attribute("name") for column in self.element.descendants("externalMetadataColumn")
        }

    def external_column(self, column: Element) -> Text | None:
        return self.external_columns.get(column.get("externalMetadataColumnId"))

    def setting(self, *names: str) -> Text | None:
        """A property's value at run time. An expression of the task may replace it, and it may name a variable."""
        for name in names:
            if replaced := self.package.expression(self.package.task, f"[{self.name}].[{name}]"):
                return replaced
            if value := self.get(name):
                return self.package.variable(value, value.place) if name.endswith("Variable") else value
        return None

    def dataset(self, unused_columns: list[Text]) -> File | Table | None:
        """None where it runs a query, or names nothing that we know."""
        mode = self.code("AccessMode")
        if self.inputs:
            from_variable = mode in (DestinationAccess.NAME_FROM_VARIABLE, DestinationAccess.FAST_LOAD_FROM_VARIABLE)
            runs_query = mode == DestinationAccess.SQL_COMMAND
        else:
            from_variable = mode == SourceAccess.NAME_FROM_VARIABLE
            runs_query = mode in (SourceAccess.SQL_COMMAND, SourceAccess.SQL_COMMAND_FROM_VARIABLE)
        path = (self.setting("FileNameVariable") if from_variable else None) or self.setting("FileName", "XMLData")
        if path := path or (self.package.file(self._manager, self.place) if self._manager else None):
            return File(path)
        names = (
            ("OpenRowsetVariable", "OpenRowset") if from_variable else ("OpenRowset", "TableOrViewName", "TableName")
        )
        table = None if runs_query else self.setting(*names)
        return Table(table, self.connection, unused_columns=unused_columns) if table else None

    def query(self) -> Query | None:
        from_variable = not self.inputs and self.code("AccessMode") == SourceAccess.SQL_COMMAND_FROM_VARIABLE
        sql = (self.setting("SqlCommandVariable") if from_variable else None) or self.setting("SqlCommand")
        return Query(as_batch(sql, self.connection), self.connection) if sql else None

"""Finds the places in a model's file that name a table or a field although no data depends on them.

They are translations, perspectives, permissions, format strings, KPIs and the like. A rename has to change them too.
"""

import re
from collections.abc import Iterator

from lineage_pipeline.formats.bi.powerbi.tmdl import NAME, TmdlNode, unquoted
from lineage_pipeline.sdk.semantic import Calculation, FieldRef, Mentioned, TableRef
from lineage_pipeline.sdk.text import Text

_FIELD_PATH = re.compile(rf"({NAME})\.({NAME})")
# Inside these, `table` and `column` name objects that are declared elsewhere.
_LISTINGS = {"perspective", "cultureInfo"}
_NAME_A_TABLE = {"ref table", "perspectiveTable", "tablePermission"}
_NAME_A_FIELD = {"perspectiveColumn", "perspectiveMeasure", "columnPermission"}
# Properties whose value is a column of the own table.
_OWN_COLUMNS = {"groupByColumn", "groupingColumn", "primaryColumn", "associatedColumn"}
_DAX = {"formatStringDefinition", "detailRowsDefinition", "defaultDetailRowsDefinition"}
_DAX |= {"targetExpression", "statusExpression", "trendExpression"}
_DAX |= {"noSelectionExpression", "multipleOrEmptySelectionExpression"}


def mentions_in(parent: TmdlNode, table: str = "", *, is_listing: bool = False) -> Iterator[Mentioned]:
    for node in parent.children:
        kind = node.kind
        if kind in _NAME_A_TABLE or (is_listing and kind == "table"):
            yield TableRef(node.name)
        elif kind in _NAME_A_FIELD or (is_listing and kind in ("column", "measure")):
            yield FieldRef(table, node.name)
        elif kind in _OWN_COLUMNS and node.value:
            yield FieldRef(table, unquoted(node.value))
        elif kind in _DAX and node.value:
            yield Calculation(node.value, table)
        elif kind == "function" and node.value:
            yield Calculation(function_body(node.value))
        elif kind == "alternateOf":
            yield from _aggregated(node)
        elif kind == "variation":
            yield from _variation(node)
        if node.children:
            inner = str(node.name) if kind == "table" or kind in _NAME_A_TABLE else table
            yield from mentions_in(node, inner, is_listing=is_listing or kind in _LISTINGS)


def function_body(code: Text) -> Text:
    """What follows the parameters in `(amount) => amount * 2`."""
    return code.part(code.index("=>") + 2).stripped() if "=>" in code else code


def field_path(node: TmdlNode, prefix: str) -> FieldRef | None:
    """For the prefix `from`: TMDL's `fromColumn: Sales.Day`, or JSON's `fromTable` and `fromColumn`."""
    table, column = node.get(f"{prefix}Table"), node.get(f"{prefix}Column")
    return FieldRef(table, column) if table and column else _dotted(column)


def _dotted(path: Text) -> FieldRef | None:
    found = _FIELD_PATH.fullmatch(path)
    return found and FieldRef(unquoted(path.group(found, 1)), unquoted(path.group(found, 2)))


def _aggregated(alternate: TmdlNode) -> Iterator[Mentioned]:
    """The column or the table of which an aggregation table's column is a summary."""
    if base := field_path(alternate, "base"):
        yield base
    elif table := alternate.get("baseTable"):
        yield TableRef(unquoted(table))


def _variation(variation: TmdlNode) -> Iterator[Mentioned]:
    """The hierarchy or the column that stands in for a date column."""
    if column := _dotted(variation.get("defaultColumn")):
        yield column
    if (hierarchy := _dotted(variation.get("defaultHierarchy"))) and isinstance(hierarchy.table, Text):
        yield TableRef(hierarchy.table)
    for target in variation.all("defaultHierarchy", "defaultColumn"):  # In JSON, they are objects.
        if table := target.get("table"):
            yield FieldRef(table, target.get("column")) if target.get("column") else TableRef(table)

"""Follows columns through Power Query's `Table` functions, such as `Table.RenameColumns`."""

import re
from collections.abc import Callable, Container, Mapping

from lineage_pipeline.formats.bi.powerbi.m_links import has_links, is_link
from lineage_pipeline.formats.bi.powerbi.m_values import (
    FILE_DETAILS,
    Closure,
    CurrentRow,
    Opaque,
    Value,
    Workspaces,
    formulas_in,
    frames_in,
    names_in,
)
from lineage_pipeline.sdk.frames.formulas import Everything, Formula, Use, column, computed, unknown_value
from lineage_pipeline.sdk.frames.relational import Relational
from lineage_pipeline.sdk.model import Role
from lineage_pipeline.sdk.plans import Side, Subquery
from lineage_pipeline.sdk.recording.recorder import Frame
from lineage_pipeline.sdk.text import Text

_UNCHANGED = {
    "PromoteHeaders",
    "Buffer",
    "FromRecords",
    "FirstN",
    "LastN",
    "Skip",
    "RemoveFirstN",
    "RemoveLastN",
    "Range",
    "AddKey",
    "ReplaceKeys",
    "RemoveRowsWithErrors",
    "ReverseRows",
    "StopFolding",
    "ReplaceErrorValues",
    "First",
    "Last",
    "SingleRow",
}
_BY_POSITION = re.compile(r'["[]Column\d+["\]]')
# Power Query adds a step that removes the columns of these types. They are links and nested values, not loaded anyway.
_STRUCTURED_TYPES = re.compile(r"\{(?:\s*type (?:nullable )?(?:table|record|list|binary|function)\s*,?)+\}\s*\)$")
_KEEP_VALUES = ("TransformColumnTypes", "RemoveColumns", "SelectColumns", "ReorderColumns")
_KEEP_COLUMNS = ("SelectRows", "Sort", "Distinct", "FillDown", "FillUp", "ReplaceValue", "TransformColumns")
_SIDES = {"JoinKind.LeftOuter": Side.LEFT, "JoinKind.RightOuter": Side.RIGHT, "JoinKind.FullOuter": Side.FULL}


class TableFunctions:
    """Each `on_` method follows one function, and gives None where its arguments are not known well enough.

    A table that is nested in a column waits among the frame's `aliases`, under the column's name, until it is expanded.
    A step that comes `before_headers` knows a file's columns as `Column1` and so on, which are not their names.
    """

    def __init__(
        self,
        relational: Relational,
        rows: Callable[[Value], Frame],
        code: str,
        queries: Container[str],
        *,
        before_headers: bool,
    ) -> None:
        self._relational = relational
        self._rows = rows
        self._code = code
        self._queries = queries
        self._by_position = before_headers and _BY_POSITION.search(code) is not None

    def apply(self, name: str, arguments: list[Value]) -> Value:
        first, *rest = arguments
        if name == "Combine" and isinstance(first, list) and first:
            return self._relational.union([self._rows(table) for table in first])
        if name == "Combine" and isinstance(first, Workspaces):  # The cubes of another model.
            return first
        if name == "FromRecords" and isinstance(first, list) and [type(record) for record in first] == [Frame]:
            first = first[0]  # A JSON document as one row.
        if name in ("RowCount", "HasColumns", "ColumnNames", "IsEmpty", "Schema"):
            return Opaque()
        if name == "ColumnsOfType":
            return [] if _STRUCTURED_TYPES.search(self._code) else Opaque()
        frame = self._rows(first)
        if name in ("RemoveColumns", "ReorderColumns") and has_links(first) and rest and (names := names_in(rest[0])):
            links = [column for column in names if is_link(column, self._queries)]
            rest[0] = [column for column in names if column not in links]
            if name == "RemoveColumns":
                frame = self._relational.drop(frame, links, mentions=False)
        if name in _UNCHANGED or (self._by_position and name in _KEEP_VALUES):
            return frame
        if self._by_position and name in _KEEP_COLUMNS:
            return self._relational.remarked(frame, f"Table.{name} uses columns that have no names yet")
        method = getattr(self, f"on_{name}", None)
        result = method(frame, *(*rest, *[None] * 5)[:5]) if method else None
        return result or self._relational.opaque(
            [frame, *frames_in(rest)], f"the columns that Table.{name} gives are not followed"
        )

    def _over_rows(self, function: Value, frame: Frame) -> Formula:
        return self._formula(_for_a_row(function, frame))

    def _formula(self, result: Value, role: Role = Role.TRANSFORMATION) -> Formula:
        text = result.text if isinstance(result, Formula) and result.text else self._code
        is_lost = not formulas_in([result]) and frames_in([result])
        return unknown_value(self._relational.place) if is_lost else computed(text, (role, formulas_in([result])))

    def _changed(self, frame: Frame, names: list[Text] | None, text: str, *others: Formula) -> Frame | None:
        if names is None:
            return self._relational.remarked(frame, f"which columns {text} changes is not known")
        own = self._relational.columns(name for name in names if name not in frame.aliases)
        return self._relational.with_columns(
            frame, [computed(text, (Role.TRANSFORMATION, [formula, *others]), name=formula.name) for formula in own]
        )

    def on_SelectColumns(self, frame: Frame, names: Value, *_: Value) -> Frame | None:
        if (wanted := names_in(names)) is None:
            return self._relational.uncertain(frame, "which columns are selected is not known")
        kept = self._relational.select(
            frame, self._relational.columns(name for name in wanted if name not in frame.aliases)
        )
        return self._nesting(kept, {name: rows for name, rows in frame.aliases.items() if name in wanted})

    def on_ReorderColumns(self, frame: Frame, names: Value, missing: Value, *_: Value) -> Frame | None:
        """The step fails without these columns, so it shows that a table without DDL has them."""
        own = [] if missing else [name for name in names_in(names) or () if name not in frame.aliases]
        return self._relational.listing(frame, own) if own else frame

    def on_RemoveColumns(self, frame: Frame, names: Value, *_: Value) -> Frame | None:
        if (wanted := names_in(names)) is None:
            return self._relational.uncertain(frame, "which columns are removed is not known")
        kept = self._relational.drop(frame, [name for name in wanted if name not in frame.aliases])
        return self._nesting(kept, {name: rows for name, rows in frame.aliases.items() if name not in wanted})

    def on_RenameColumns(self, frame: Frame, pairs: Value, *_: Value) -> Frame | None:
        known = [names_in(pair) for pair in _listed(pairs)]
        renames: dict[str, str] = {pair[0]: pair[-1] for pair in known if pair}
        if not (known and all(known)):
            return None
        renamed = self._relational.rename(frame, {old: new for old, new in renames.items() if old not in frame.aliases})
        return self._nesting(renamed, {renames.get(name, name): rows for name, rows in frame.aliases.items()})

    def on_TransformColumnTypes(self, frame: Frame, pairs: Value, *_: Value) -> Frame | None:
        return self._changed(frame, names_in([pair[0] for pair in _listed(pairs)] or None), "change of type")

    def on_TransformColumns(self, frame: Frame, pairs: Value, *_: Value) -> Frame | None:
        return self._changed(frame, names_in([pair[0] for pair in _listed(pairs)] or None), "Table.TransformColumns")

    def on_ReplaceValue(self, frame: Frame, old: Value, new: Value, _: Value, names: Value, *__: Value) -> Frame | None:
        return self._changed(frame, names_in(names), "Table.ReplaceValue", self._over_rows(new, frame))

    def on_FillDown(self, frame: Frame, names: Value, *_: Value) -> Frame | None:
        return self._changed(frame, names_in(names), self._code)

    on_FillUp = on_ExpandListColumn = on_FillDown

    def on_AddColumn(self, frame: Frame, name: Value, function: Value, *_: Value) -> Frame | None:
        if not isinstance(name, Text):
            return self._relational.remarked(frame, "a column is added whose name is not known")
        if isinstance(value := _for_a_row(function, frame), Frame):
            return self._nesting(frame, frame.aliases | {name: value})
        formula = self._formula(value).named(name)
        return self._noting_losses(
            self._nesting(self._relational.with_columns(frame, [formula]), frame.aliases), [formula]
        )

    on_AddIndexColumn = on_AddColumn

    def on_DuplicateColumn(self, frame: Frame, name: Value, copy: Value, *_: Value) -> Frame | None:
        return (
            names_in([name, copy]) and self._relational.with_columns(frame, [column(name, name.place).named(copy)])
        ) or None

    def on_SelectRows(self, frame: Frame, function: Value, *_: Value) -> Frame | None:
        return self._relational.where(frame, Role.FILTER, [self._over_rows(function, frame)])

    def on_Sort(self, frame: Frame, keys: Value, *_: Value) -> Frame | None:
        names = names_in(keys) or [pair[0] for pair in _listed(keys) if isinstance(pair[0], Text)]
        return self._relational.where(frame, Role.SORT, self._relational.columns(names))

    on_Max = on_Min = on_MaxN = on_MinN = on_Sort

    def on_Distinct(self, frame: Frame, names: Value, *_: Value) -> Frame | None:
        keys = [(Role.GROUP_BY, column) for column in self._relational.columns(names_in(names) or ())]
        return self._relational.select(frame, [Everything()], keys, distinct=not keys)

    def on_Group(self, frame: Frame, keys: Value, aggregates: Value, *_: Value) -> Frame | None:
        if (names := names_in(keys)) is None or not all(
            isinstance(aggregate[0], Text) and aggregate[1:] for aggregate in _listed(aggregates)
        ):
            return None
        values = {aggregate[0]: _for_a_row(aggregate[1], frame) for aggregate in _listed(aggregates)}
        tables = {
            name: frames_in([value])[0] for name, value in values.items() if isinstance(value, CurrentRow | Frame)
        }
        outputs = [
            self._formula(value, Role.AGGREGATION).named(name) for name, value in values.items() if name not in tables
        ]
        grouping = self._relational.columns(names)
        groups = self._relational.select(frame, [*grouping, *outputs], [(Role.GROUP_BY, key) for key in grouping])
        return self._noting_losses(self._nesting(groups, tables), outputs)

    def on_Join(
        self, frame: Frame, keys: Value, other: Value, other_keys: Value, kind: Value, *_: Value
    ) -> Frame | None:
        right = self._rows(other)
        return self._relational.join(
            frame, right, _SIDES.get(str(kind), Side.INNER), on=self._keys(frame, keys, right, other_keys)
        )

    def on_NestedJoin(
        self, frame: Frame, keys: Value, other: Value, other_keys: Value, name: Value, *_: Value
    ) -> Frame | None:
        right = self._rows(other)
        joined = self._relational.join(frame, right, Side.SEMI, on=self._keys(frame, keys, right, other_keys))
        return self._nesting(joined, frame.aliases | {str(name): right})

    def _keys(self, left: Frame, keys: Value, right: Frame, other_keys: Value) -> list[Formula]:
        pairs = zip(names_in(keys) or (), names_in(other_keys) or (), strict=False)
        return [
            computed(f"{a} = {b}", (Role.TRANSFORMATION, [column(a, a.place, left), column(b, b.place, right)]))
            for a, b in pairs
        ]

    def on_ExpandTableColumn(
        self, frame: Frame, name: Value, fields: Value, new_names: Value, *_: Value
    ) -> Frame | None:
        old, new = names_in(fields), names_in(new_names or fields)
        if not isinstance(name, Text):
            return None
        nested = dict(frame.aliases)
        if (inner := nested.pop(name, None)) is None:
            # Power Query's own steps go on to test `[Attributes]?` after they have expanded it.
            return self._replaced(frame, [name], new, keeps_old=name == "Attributes")
        if name == "Content" and old and new and {*old} <= {"Content", *FILE_DETAILS}:  # The files of subfolders.
            nested |= {to: inner for field, to in zip(old, new, strict=False) if field == "Content"}
            details = [Formula(name=to) for to in new if to not in nested]
            return self._nesting(self._relational.with_columns(frame, details), nested)
        if self._by_position:
            return self._nesting(self._relational.select(frame, [Everything(), Everything(inner)]), nested)
        if old is None or new is None:  # The names are those of a sample, and so all of them.
            return (
                None
                if new_names
                else self._nesting(self._relational.select(frame, [Everything(), Everything(inner)]), nested)
            )
        taken = []
        for field, to in zip(old, new, strict=False):
            if field in inner.aliases:
                nested[to] = inner.aliases[field]
            else:
                taken.append(column(field, self._relational.place_of(field), inner).named(to))
        return self._nesting(self._relational.with_columns(frame, taken), nested)

    on_ExpandRecordColumn = on_ExpandTableColumn

    def on_AggregateTableColumn(self, frame: Frame, name: Value, aggregates: Value, *_: Value) -> Frame | None:
        pairs = [pair for aggregate in _listed(aggregates) if (pair := names_in([aggregate[0], aggregate[-1]]))]
        nested = dict(frame.aliases)
        if (
            not isinstance(name, Text)
            or (inner := nested.pop(name, None)) is None
            or len(pairs) < len(_listed(aggregates))
        ):
            return None
        made = [
            computed(self._code, (Role.AGGREGATION, self._relational.columns([old], inner)), name=new)
            for old, new in pairs
        ]
        return self._nesting(self._relational.with_columns(frame, made), nested)

    def on_SplitColumn(self, frame: Frame, name: Value, _: Value, names: Value, *__: Value) -> Frame | None:
        return self._replaced(frame, names_in(name), names_in(names))

    def on_CombineColumns(self, frame: Frame, names: Value, _: Value, name: Value, *__: Value) -> Frame | None:
        return self._replaced(frame, names_in(names), names_in(name))

    def on_Unpivot(self, frame: Frame, names: Value, attribute: Value, value: Value, *_: Value) -> Frame | None:
        result = self._replaced(frame, names_in(names), names_in(value))
        return result and self._relational.with_columns(result, [Formula(name=str(attribute), text="Table.Unpivot")])

    def on_UnpivotOtherColumns(
        self, frame: Frame, names: Value, attribute: Value, value: Value, *_: Value
    ) -> Frame | None:
        if (kept := names_in(names)) is None or names_in([attribute, value]) is None:
            return None
        place = self._relational.place
        others = self._relational.select(frame, [Everything(without=tuple(kept), mentions=False)])
        row = Use(Role.TRANSFORMATION, Subquery(others.read(place.line)), place, others)
        made = Formula(name=attribute, text="Table.UnpivotOtherColumns"), Formula((row,), value, self._code)
        return self._relational.select(frame, [*self._relational.columns(kept), *made])

    def _nesting(self, frame: Frame, tables: Mapping[str, Frame]) -> Frame:
        """The same rows, with just these tables nested in them."""
        if frame.aliases == tables:
            return frame
        result = self._relational.select(frame, [Everything()])
        result.aliases = dict(tables)
        return result

    def _noting_losses(self, frame: Frame, formulas: list[Formula]) -> Frame:
        lost = ", ".join(
            formula.name for formula in formulas if any(not isinstance(use.target, tuple) for use in formula.uses)
        )
        return self._relational.remarked(frame, f"where {lost} comes from is not followed") if lost else frame

    def _replaced(
        self, frame: Frame, old: list[Text] | None, new: list[Text] | None, *, keeps_old: bool = False
    ) -> Frame | None:
        if old is None or new is None:
            return None
        formula = computed(self._code, (Role.TRANSFORMATION, self._relational.columns(old)))
        added = self._relational.with_columns(frame, [formula.named(name) for name in new])
        dropped = [] if keeps_old else [name for name in old if name not in new]
        return self._relational.drop(added, dropped, mentions=False)


def _for_a_row(function: Value, frame: Frame) -> Value:
    return function.apply([CurrentRow(frame)]) if isinstance(function, Closure) else function


def _listed(value: Value) -> list[list[Value]]:
    """M takes `{"a", x}` for `{{"a", x}}`."""
    if not isinstance(value, list) or not value:
        return []
    return [item for item in value if isinstance(item, list) and item] if isinstance(value[0], list) else [value]

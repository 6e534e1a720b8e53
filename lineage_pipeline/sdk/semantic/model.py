"""The objects of a semantic model, and the visuals that show it. They are plain data, and record nothing."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from lineage_pipeline.core.model.edges import Role
from lineage_pipeline.core.text.span import Span
from lineage_pipeline.sdk.mistakes import require
from lineage_pipeline.sdk.semantic.sources import TableSource
from lineage_pipeline.sdk.semantic.values import Calculation, FieldRef, FieldValue, Mentioned
from lineage_pipeline.sdk.text import Text


@dataclass(frozen=True)
class ModelField:
    """A column of a model's table. With no `value`, it is loaded from the source's column of the same name."""

    name: Text
    value: FieldValue | None = None
    type: str | None = None
    description: str | None = None

    def __post_init__(self) -> None:
        require(self.name, Text, f"the name of a `{type(self).__name__}`")

    @property
    def is_loaded(self) -> bool:
        """Whether it is filled from the table's source. Any other field is computed by a job of its own."""
        return not isinstance(self.value, Calculation | FieldRef)


@dataclass(frozen=True)
class Measure(ModelField):
    """A field that is computed for a query, not for each row. In the graph it is a column of the type `measure`."""

    type: str | None = "measure"


@dataclass(frozen=True)
class ModelTable:
    """A table, view, explore, dimension, measure group or report dataset. Each of its `sources` adds rows.

    Several with one name are parts of one table, and may be in different files. A later part's field replaces an
    earlier one of the same name. A part that `is_declared_elsewhere` adds to a table that this model leaves out.
    """

    name: Text
    fields: Sequence[ModelField] = ()
    sources: Sequence[TableSource] = ()
    description: str | None = None
    is_declared_elsewhere: bool = False

    def __post_init__(self) -> None:
        require(self.name, Text, "the name of a `ModelTable`")


@dataclass(frozen=True)
class Relationship:
    """Two fields by which the model joins their tables."""

    place: Span
    left: FieldRef
    right: FieldRef
    description: str | None = None


@dataclass(frozen=True)
class Usage:
    """Something that uses fields in a `role` and stores nothing: a hierarchy, a sort order, a security filter.

    It becomes the job `name`, of this `kind`, so that impact shows it.
    """

    place: Span
    name: str
    kind: str
    role: Role
    values: Sequence[FieldRef | Calculation]
    description: str | None = None


@dataclass(frozen=True)
class VisualField:
    """What a visual shows under a `name` of its own. If two have the same name, `table` tells them apart."""

    name: Text
    value: FieldRef | Calculation
    table: str = ""


@dataclass(frozen=True)
class Visual:
    """A chart, tile, worksheet or report table: the dataset `report.page.name`, whose columns are its `fields`.

    `page` may be empty. A field that is listed again is still one column.
    `server` is as for a `SemanticModel`. `mentions` are further places in it that name tables and fields.
    """

    report: str
    page: str
    name: Text
    fields: Sequence[FieldRef | VisualField]
    filters: Sequence[FieldRef | Calculation] = ()
    description: str | None = None
    server: str | None = None
    mentions: Sequence[Mentioned] = ()

    def __post_init__(self) -> None:
        require(self.name, Text, "the name of a `Visual`")


@dataclass(frozen=True)
class Dashboard:
    """Shows visuals that are datasets in their own right, as a Tableau dashboard shows worksheets.

    It is the dataset `report.name`, with all their columns. Each of the `visuals` comes with the place that names it.
    Its `filters` choose what they show, as the fields that are passed to a subreport do.
    """

    report: str
    name: Text
    visuals: Sequence[tuple[Span, Visual]]
    server: str | None = None
    filters: Sequence[FieldRef | Calculation] = ()


@dataclass(frozen=True)
class SemanticModel:
    """A model, cube, workbook or LookML project. Its tables are the datasets `name.table` in `tool://server`.

    Set `server` only to tell it from another model of the same name. Names match in any letter case.
    A model with no `tables` is one that lies elsewhere, so a visual may name any field of it.
    With a `group` the datasets are `name.group.table`, for a tool in which two kinds of tables can share a name.
    """

    tool: str
    name: str
    tables: Sequence[ModelTable] = ()
    relationships: Sequence[Relationship] = ()
    usages: Sequence[Usage] = ()
    server: str | None = None
    group: str = ""

    def table(self, name: str) -> ModelTable | None:
        """The table's first part, which declares it."""
        return next(iter(self._parts.get(name.lower(), ())), None)

    def fields(self, table: str) -> dict[str, ModelField]:
        """Those of all the table's parts, by their names in lower case."""
        if (key := table.lower()) not in self._fields:
            self._fields[key] = {
                field.name.lower(): field for part in self._parts.get(key, ()) for field in part.fields
            }
        return self._fields[key]

    def field(self, table: str, name: str) -> ModelField | None:
        return self.fields(table).get(name.lower())

    def table_of_measure(self, name: str) -> str | None:
        """For languages in which a measure is named without its table."""
        return self._measures.get(name.lower())

    @cached_property
    def _parts(self) -> dict[str, list[ModelTable]]:
        parts: dict[str, list[ModelTable]] = {}
        for table in self.tables:
            parts.setdefault(table.name.lower(), []).append(table)
        return parts

    @cached_property
    def _fields(self) -> dict[str, dict[str, ModelField]]:
        return {}

    @cached_property
    def _measures(self) -> dict[str, str]:
        return {
            field.name.lower(): str(table.name)
            for table in self.tables
            for field in table.fields
            if isinstance(field, Measure)
        }

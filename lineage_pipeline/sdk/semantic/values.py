"""The ways to say where a field's value comes from, or what a filter or a join tests."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from lineage_pipeline.sdk.mistakes import require
from lineage_pipeline.sdk.text import Text


@dataclass(frozen=True)
class TableRef:
    """A table of the model, named on its own."""

    name: Text


@dataclass(frozen=True)
class FieldRef:
    """A field or a measure of one of the model's tables.

    Give `table` as a `Text` where the document names the table here, and as a plain string where it is only implied.
    """

    table: str
    name: Text
    is_aggregated: bool = False

    def __post_init__(self) -> None:
        require(self.name, Text, "the name of a `FieldRef`")


@dataclass(frozen=True)
class Calculation:
    """Code in the tool's own language, over the model's fields: DAX, MDX, or a Tableau formula.

    A bare name in it is looked for in `table`, which by default is the table that the field belongs to.
    """

    code: Text
    table: str = ""

    def __post_init__(self) -> None:
        require(self.code, Text, "the code of a `Calculation`")


@dataclass(frozen=True)
class SourceColumn:
    """A column of the rows that the table is loaded from. Among `JoinedSources`, `source` is the alias of its own."""

    name: Text
    source: str = ""
    is_aggregated: bool = False

    def __post_init__(self) -> None:
        require(self.name, Text, "the name of a `SourceColumn`")


@dataclass(frozen=True)
class SourceSql:
    """A SQL expression over the rows that the table is loaded from, as a LookML dimension or a named calculation is.

    `binds` gives the field that each `:name` in it stands for: `price * :rate`.
    """

    code: Text
    dialect: str | None = None
    binds: Mapping[str, FieldRef] = field(default_factory=dict)

    def __post_init__(self) -> None:
        require(self.code, Text, "the code of a `SourceSql`")


FieldValue = FieldRef | Calculation | SourceColumn | SourceSql
# A name or some code that no data depends on, as in a translation. It gives references, and no edges or gaps.
Mentioned = TableRef | FieldRef | Calculation

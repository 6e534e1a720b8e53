"""Each place where the name of a table or a column occurs. Edges fold repeats together; references keep them all."""

from enum import StrEnum

from msgspec import Struct

from lineage_pipeline.core.model.confidence import Confidence
from lineage_pipeline.core.model.nodes import NodeId

# An ephemeral dbt model is no dataset, but code names it and its columns.
EPHEMERAL_NAMESPACE = "dbt://ephemeral"


class ReferenceRole(StrEnum):
    DEFINITION = "definition"  # It creates, alters, describes or drops the table or the column.
    READ = "read"  # It uses the values, or only the name, as an index or a grant does.
    WRITE = "write"  # It changes the values.


class Reference(Struct, frozen=True, order=True, array_like=True, gc=False):
    """One occurrence of the name of `dataset`, or of its `column` if that is not empty, in the code of `job`.

    The place is as in a `Span`, so a `position` of 0 says that only the line is known. The file spells the name of an
    `editable` reference there, in some case and without its quotes or qualifiers. Any other reference is generated
    there, as by a star or a macro, or goes by another name. `confidence` says how surely the code means this dataset.
    `fallback` is what the same name would mean without this column, as one of an outer query.
    A YAML entry is `tested` if a dbt test or contract needs its column. No text of the file is kept.
    """

    job: NodeId
    source: str
    file: str
    line: int
    position: int
    end_line: int
    end_position: int
    dataset: NodeId
    column: str
    role: ReferenceRole
    editable: bool
    confidence: Confidence = Confidence.GROUNDED
    fallback: str = ""
    tested: bool = False


def is_name_of(dataset: NodeId, name: str) -> bool:
    """Whether this is the last part of the dataset's name, in some case: `Orders` is, of `shop.public.orders`."""
    return f".{dataset.name}".lower().endswith(f".{name.lower()}")

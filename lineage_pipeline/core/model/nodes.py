"""The nodes of the lineage graph: datasets with their columns, and jobs."""

from enum import StrEnum
from functools import cached_property

from msgspec import Struct

from lineage_pipeline.core.model.spellings import NameRule


class NodeId(Struct, frozen=True, order=True, array_like=True, gc=False, cache_hash=True):
    """The OpenLineage name of a dataset or a job."""

    namespace: str
    name: str


class Evidence(Struct, frozen=True, order=True, array_like=True, gc=False):
    """Where an expression or a name starts in a file of a source. The snippet is that line, masked.

    The rest is as in a `Span`: `position` counts characters from 1, and is 0 where only the line is known.
    """

    source: str
    file: str
    line: int
    snippet: str = ""
    position: int = 0
    end_line: int = 0
    end_position: int = 0


class Annotations(Struct, frozen=True, omit_defaults=True):
    """What a source declares beside a description. `meta` holds such keys as `tier`, `sla`, `pii` and `schedule`.

    A column's `described_fields` have their paths as names. They need not be all its fields, nor in their order.
    """

    owners: tuple[str, ...] = ()
    tags: tuple[str, ...] = ()
    meta: tuple[tuple[str, str], ...] = ()
    described_fields: tuple["Column", ...] = ()

    def __or__(self, other: "Annotations") -> "Annotations":
        owners, tags = sorted({*self.owners, *other.owners}), sorted({*self.tags, *other.tags})
        meta = sorted(dict(self.meta + other.meta).items())
        fields = {field.name: field for field in self.described_fields + other.described_fields}
        return Annotations(tuple(owners), tuple(tags), tuple(meta), tuple(fields.values()))


NO_ANNOTATIONS = Annotations()


class Column(Struct, frozen=True, omit_defaults=True):
    """A column of a dataset. For a struct, or an array of structs, `fields` are the nested columns.

    One that is `hidden` is no part of a star, nor of an INSERT without a list.
    """

    name: str
    type: str | None = None
    description: str | None = None
    fields: tuple["Column", ...] = ()
    annotations: Annotations = NO_ANNOTATIONS
    hidden: bool = False

    @property
    def source_columns(self) -> str:
        """Those that it is declared to come from, with commas between. Most columns have none."""
        return dict(self.annotations.meta).get("source_columns", "") if self.annotations.meta else ""


class Schema(Struct, frozen=True, dict=True):
    """Columns in order. An incomplete schema may have further columns, at any position."""

    columns: tuple[Column, ...]
    complete: bool

    @cached_property
    def _by_lower_name(self) -> dict[str, list[Column]]:
        """It is made once, since each field of a BI model is a job that looks up a few columns of its table."""
        columns: dict[str, list[Column]] = {}
        for column in self.columns:
            columns.setdefault(column.name.lower(), []).append(column)
        return columns

    def named(self, name: str) -> list[Column]:
        """In any letter case."""
        return self._by_lower_name.get(name.lower(), [])

    def may_have(self, name: str) -> bool:
        return not self.complete or any(column.name == name for column in self.columns)


UNKNOWN_SCHEMA = Schema((), complete=False)


class DatasetKind(StrEnum):
    TABLE = "table"
    VIEW = "view"
    FILE = "file"
    TOPIC = "topic"
    QUEUE = "queue"
    SEMANTIC_TABLE = "semantic_table"
    VISUAL = "visual"
    DASHBOARD = "dashboard"
    COMPUTE = "compute"
    PRINCIPAL = "principal"
    ENVIRONMENT = "environment"
    PAGE = "page"


# Jobs relate to these, but no data flows through them, so they are in no event.
WITHOUT_DATA = frozenset({DatasetKind.COMPUTE, DatasetKind.PRINCIPAL, DatasetKind.ENVIRONMENT, DatasetKind.PAGE})


class Kinship(StrEnum):
    """How a table shares rows with its parent."""

    PARTITION = "partition"  # Each shows what is written to the other.
    DETACHED = "detached"  # It was a partition, and has kept the rows that it got then.
    HISTORY = "history"  # It keeps the earlier versions of the parent's rows.
    INHERITS = "inherits"  # The parent shows its rows too.
    FOREIGN = "foreign"  # It stands for the parent, a table of another server.
    EXTERNAL = "external"  # It stands for the parent, a file or a folder.
    FOLDER = "folder"  # It is a folder or a pattern, and a read of it takes the parent, which code writes there.


class Parent(Struct, frozen=True, omit_defaults=True):
    """A dataset whose rows this one shares. `renames` pairs a foreign table's columns with their remote names."""

    id: NodeId
    kinship: Kinship
    renames: tuple[tuple[str, str], ...] = ()


class Spelling(Struct, frozen=True, omit_defaults=True):
    """A way in which code writes a table's name, and the rules that lead from it to the full one.

    One that has joined a fuller name would be the dataset `alone` without that.
    """

    text: str
    rules: tuple[NameRule, ...] = ()
    alone: NodeId | None = None

    def order(self) -> tuple[object, ...]:
        return len(self.rules), self.text, self.rules, self.alone or NodeId("", "")


class Dataset(Struct, frozen=True, omit_defaults=True):
    """A table, view, file, topic or visual. `schema` holds only declared columns and those that a star passes on."""

    id: NodeId
    kind: DatasetKind
    schema: Schema = UNKNOWN_SCHEMA
    description: str | None = None
    declared_at: Evidence | None = None
    symlinks: tuple[NodeId, ...] = ()
    possible_aliases: tuple[NodeId, ...] = ()
    annotations: Annotations = NO_ANNOTATIONS
    parents: tuple[Parent, ...] = ()
    spellings: tuple[Spelling, ...] = ()


class Job(Struct, frozen=True, omit_defaults=True):
    """A script, a routine, a model or a task. Its id is the source's name, and `path` or `path#symbol`."""

    id: NodeId
    kind: str
    source: str
    file: str
    line: int
    extractor_id: str
    content_sha256: str
    dialect: str | None = None
    sql: str | None = None
    description: str | None = None
    annotations: Annotations = NO_ANNOTATIONS

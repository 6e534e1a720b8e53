"""Lineage that a system reports directly, with no code to parse.

Connectors and custom scanners produce these records, and they are stored as one JSON object on each line.
"""

from typing import Annotated

from msgspec import Meta, Struct

from lineage_pipeline.core.model.edges import EdgeKind
from lineage_pipeline.core.model.nodes import DatasetKind

_Name = Annotated[str, Meta(min_length=1, max_length=1000, pattern=r"^[^\x00-\x1f]+\Z")]
_Namespace = Annotated[str, Meta(pattern=r"^(?:bigquery|file|[a-z][a-z0-9+.-]+://[^/\s]+)\Z")]


class Ref(Struct, frozen=True, order=True, forbid_unknown_fields=True):
    namespace: _Namespace
    name: _Name


class ColumnRecord(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    name: _Name
    type: str | None = None
    description: str | None = None
    fields: tuple["ColumnRecord", ...] = ()


class _Record(Struct, frozen=True, tag_field="type", omit_defaults=True, forbid_unknown_fields=True):
    pass


class _Described(_Record, frozen=True, kw_only=True):
    description: str | None = None
    owners: tuple[str, ...] = ()
    tags: tuple[str, ...] = ()
    meta: dict[str, str] = {}


class NodeRecord(_Described, frozen=True, tag="node"):
    """A dataset, or another node that is not a job. If it lists `columns`, they are all that it has.

    `locations` are the paths or URLs of an external table's files.
    """

    namespace: _Namespace
    name: _Name
    kind: DatasetKind = DatasetKind.TABLE
    columns: tuple[ColumnRecord, ...] = ()
    locations: tuple[_Name, ...] = ()


class Page(_Record, frozen=True, tag="page"):
    namespace: _Namespace
    name: _Name
    title: str = ""
    text: str = ""
    url: str = ""


class Link(_Record, frozen=True, tag="link"):
    """An association or a navigation between two nodes."""

    kind: EdgeKind
    source: Ref
    target: Ref


class JobRecord(_Described, frozen=True, tag="job"):
    job: _Name
    kind: str = "task"


class EdgeRecord(_Record, frozen=True, tag="edge"):
    """An edge from a job to a node. For `executes`, `schedules` and `depends_on`, `target` is another job's name."""

    job: _Name
    kind: EdgeKind
    target: Ref | _Name


class FlowRecord(_Record, frozen=True, tag="flow"):
    """The job fills `target` from `source`. Each pair is a source column and a target column."""

    job: _Name
    source: Ref
    target: Ref
    copied: tuple[tuple[str, str], ...] = ()
    derived: tuple[tuple[str, str], ...] = ()


class Sql(_Record, frozen=True, tag="sql"):
    job: _Name
    text: str
    dialect: str | None = None


class NotRead(_Record, frozen=True, tag="gap"):
    job: _Name
    reason: str


Record = NodeRecord | Page | Link | JobRecord | EdgeRecord | FlowRecord | Sql | NotRead

"""What a publish changed in the graph. It holds names only, since history outlives later findings of personal data."""

from datetime import datetime
from enum import StrEnum

from msgspec import Struct

from lineage_pipeline.core.model.nodes import NodeId


class ChangeKind(StrEnum):
    ADDED = "added"
    REMOVED = "removed"
    EDGE_ADDED = "edge_added"
    EDGE_REMOVED = "edge_removed"
    EXPRESSION_CHANGED = "expression_changed"
    BREAKS = "breaks"


class Cause(Struct, frozen=True, order=True, omit_defaults=True):
    """A source that changed, with its commit if it is under Git. `files` are the edited ones that made the change."""

    source: str
    commit: str | None = None
    files: tuple[str, ...] = ()


class Change(Struct, frozen=True, array_like=True):
    """One change to a column, or with an empty `column` to its dataset as a whole."""

    column: str
    kind: ChangeKind
    detail: str
    causes: tuple[Cause, ...]


class DatasetChanges(Struct, frozen=True):
    """One entry of the history. `after_upgrade`, a change may come from the release and not from the sources."""

    dataset: NodeId
    at: datetime
    run_id: str
    changes: tuple[Change, ...]
    after_upgrade: bool = False

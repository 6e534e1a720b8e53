"""Helpers that build and page the answers of queries. An answer is a plain dict, ready for `json.dumps`."""

from collections.abc import Iterable, Sequence
from typing import Any

import msgspec

from lineage_pipeline.core.model.edges import Waypoint
from lineage_pipeline.core.model.errors import SettingsError
from lineage_pipeline.core.model.gaps import Gap
from lineage_pipeline.core.model.nodes import Evidence, NodeId
from lineage_pipeline.graph.store.lookup import Place

Answer = dict[str, Any]

LIMIT = 1000
_HORIZON = 3000


class Page(msgspec.Struct, frozen=True):
    limit: int = LIMIT
    offset: int = 0

    def __post_init__(self) -> None:
        if self.limit < 1 or self.offset < 0:
            raise SettingsError("the limit must be at least 1, and the offset at least 0")

    @property
    def end(self) -> int:
        return self.offset + self.limit

    @property
    def horizon(self) -> int:
        """How many results a search looks for, so that the summary of a short page still counts the rest."""
        return max(self.end, _HORIZON)

    def of(self, items: Sequence[Any]) -> list[Any]:
        return list(items[self.offset : self.end])

    def cut(self, items: Sequence[object]) -> Answer:
        truncated = len(items) > self.end
        return {"truncated": truncated, "next_offset": self.end if truncated else None}


def shown_path(row: Answer) -> list[str]:
    """With a mark for the columns that a long one omits after its start."""
    start, *rest = row["path"]
    return [start, f"({row['path_omits']:,} more)", *rest] if "path_omits" in row else [start, *rest]


def placed(place: Place | None) -> Answer:
    if place is None:
        return dict.fromkeys(("namespace", "dataset", "column"))
    answer = {"namespace": place.node.namespace, "dataset": place.node.name, "column": place.column or None}
    return answer | {"field": place.field} if place.field else answer


def named(node: NodeId) -> Answer:
    return {"namespace": node.namespace, "name": node.name}


def cited(evidence: Evidence) -> Answer:
    return msgspec.structs.asdict(evidence)


def passed(waypoints: Iterable[Waypoint]) -> list[Answer]:
    return [
        {
            "job": waypoint.job.name,
            "column": waypoint.column or None,
            "expression": waypoint.expression,
            "evidence": cited(waypoint.evidence),
        }
        for waypoint in waypoints
    ]


def stated(gap: Gap) -> Answer:
    where = {"source": gap.source, "file": gap.file, "line": gap.line}
    return {"code": gap.code.value, **where, "reason": gap.reason, "fix": gap.fix}


def chosen(value: str, choices: Sequence[str], what: str) -> str:
    if value.lower() not in choices:
        raise SettingsError(f"the {what} must be one of {', '.join(choices)}")
    return value.lower()

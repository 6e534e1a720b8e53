"""Reads what can be read of a catalog whose query fails for some of its parts: databases, schemas or objects."""

from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

from lineage_pipeline.core.model.errors import SourceError

Part = TypeVar("Part")
Row = TypeVar("Row")


class QueryFailed(SourceError):
    """The server answered one query with an error, and may still answer others."""


def read_in_parts(
    parts: Sequence[Part], read: Callable[[Sequence[Part]], Iterable[Row]]
) -> tuple[list[Row], dict[Part, str]]:
    """The rows, and why each part that gave none failed. If all fail, so does the source.

    All are read at once if that works. Otherwise they are halved until each failing part is alone.
    """
    rows: list[Row] = []
    failures: dict[Part, str] = {}
    first_cause, waiting = "", [parts] if parts else []
    while waiting:
        some = waiting.pop()
        try:
            rows += list(read(some))
        except QueryFailed as error:
            first_cause = first_cause or str(error)
            if middle := len(some) // 2:
                waiting += some[middle:], some[:middle]
            else:
                failures[some[0]] = str(error)
    if parts and len(failures) == len(parts):
        raise SourceError(first_cause)
    return rows, failures

"""Spark's temporary views, which last for a session and so may be made by other code than the job that reads them."""

from collections.abc import Callable, Iterator

from lineage_pipeline.core.plan.outline import nodes_below
from lineage_pipeline.core.plan.query import Name, Read
from lineage_pipeline.core.plan.steps import Step

SPARK_DIALECTS = ("spark", "databricks")
_QUALIFIERS = ((), ("live",), ("global_temp",))


class SessionViews:
    """How to record each view that a notebook behind `%run`, an import or another function has made.

    A job records one just before its first read of it, so a view that it does not use gives it no edge.
    """

    def __init__(self) -> None:
        self.used: set[str] = set()
        self._recordings: dict[str, Callable[[], None]] = {}

    def offer(self, name: str, record: Callable[[], None]) -> None:
        self._recordings[name.lower()] = record

    def record_for(self, step: Step, known: set[str]) -> None:
        """Records the views that the step reads. `known` are those that its job has already."""
        for name in _read_by(step) if self._recordings.keys() - known else ():
            if name in self._recordings and name not in known:
                known.add(name)
                self.used.add(name)
                self._recordings[name]()


def _read_by(step: Step) -> Iterator[str]:
    names = (node.source for node in nodes_below(step) if isinstance(node, Read))
    return (name.parts[-1].lower() for name in names if isinstance(name, Name) and name.parts[:-1] in _QUALIFIERS)

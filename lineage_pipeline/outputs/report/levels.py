"""The levels of the report's diagram. Each is a tab that draws some kinds of dataset, and the jobs between them."""

from collections.abc import Iterable

from lineage_pipeline.core.model.nodes import DatasetKind

TITLES = {"l1": "Files", "l2": "Tables", "l3": "Functional"}
KINDS = {
    "l1": (DatasetKind.FILE,),
    "l2": (DatasetKind.TABLE, DatasetKind.VIEW, DatasetKind.TOPIC, DatasetKind.QUEUE, DatasetKind.SEMANTIC_TABLE),
    "l3": (),
}
RESERVED = "l3"


def tabs(chosen: Iterable[str]) -> list[str]:
    """The reserved level comes along, hidden, with any other."""
    wanted = set(chosen)
    return [level for level in TITLES if wanted and level in {*wanted, RESERVED}]

"""Puts first, among matches that are about as good, those that much else is built from."""

import re
from collections.abc import Sequence
from math import log2
from typing import NamedTuple

from lineage_pipeline.core.model.nodes import NodeId
from lineage_pipeline.graph.store.lookup import Store

# A fixed number, so that the pages of one search fit together.
_MOST_WEIGHED = 1000
# What each doubling of the readers adds to a match's score, as a share of it.
_WEIGHT = 0.2
_READERS = "SELECT count(*) FROM edges WHERE node = ? AND kind = 'reads'"
_READERS_OF_COLUMN = "SELECT count(DISTINCT job) FROM column_edges WHERE src = ? AND src_column = ?"
_READERS_OF_OUTPUT = """
    SELECT count(*) FROM edges WHERE kind = 'reads'
    AND node IN (SELECT node FROM edges WHERE job = ? AND kind = 'writes')
"""
_SEPARATOR = re.compile(r"[\W_]+")


class Match(NamedTuple):
    entry: int
    score: float
    kind: str
    namespace: str
    name: str
    column: str


def central_first(store: Store, matches: Sequence[Match], text: str) -> list[int]:
    """The entries' ids. What has the very name that was asked for still comes before all others."""
    asked = _letters(text)

    def rank(match: Match) -> tuple[bool, float]:
        is_named_so = match.kind != "job" and _letters(match.column or match.name.rpartition(".")[2]) == asked
        return not is_named_so, -match.score * (1 + _WEIGHT * log2(1 + _readers(store, match)))

    return [match.entry for match in (*sorted(matches[:_MOST_WEIGHED], key=rank), *matches[_MOST_WEIGHED:])]


def _readers(store: Store, match: Match) -> float:
    node = store.number(NodeId(match.namespace, match.name))
    if match.column:
        return float(store.values(_READERS_OF_COLUMN, node, match.column)[0])
    if match.kind == "job":  # It counts for less than the table that it writes.
        return float(store.values(_READERS_OF_OUTPUT, node)[0]) / 2
    return float(store.values(_READERS, node)[0])


def _letters(name: str) -> str:
    return _SEPARATOR.sub("", name).casefold()

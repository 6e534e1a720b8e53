"""The `nodes` table, in which each id follows from the set of names alone, and not from the order of updates.

A node's id is the hash of its name. Where hashes collide, the later name in sorted order takes the next free id.
"""

import hashlib
import sqlite3
from collections.abc import Collection, Iterable

from lineage_pipeline.core.model.nodes import NodeId
from lineage_pipeline.graph.store.inserting import insert
from lineage_pipeline.graph.store.layout import NODE_BITS, NODE_COLUMNS, ROW_BITS

_IS_IN_USE = " OR ".join(
    [
        *(f"EXISTS (SELECT 1 FROM {table} WHERE id = ?1)" for table in ("datasets", "jobs")),
        *(f"EXISTS (SELECT 1 FROM {table} WHERE job = ?1)" for table in ("edges", "column_edges")),
        f"EXISTS (SELECT 1 FROM reference_lists WHERE id >= ?1 << {ROW_BITS} AND id < (?1 + 1) << {ROW_BITS})",
        *(f"EXISTS (SELECT 1 FROM {table} WHERE {column} = ?1)" for table, column in NODE_COLUMNS),
    ]
)


class IdsWouldShift(Exception):
    """A collision might move a node that stays, so the database has to be filled anew. About one update in 10,000."""


def add_nodes(database: sqlite3.Connection, nodes: Collection[NodeId]) -> dict[NodeId, int]:
    """The id of each of these. Those that the table lacks are added."""
    if not database.execute("SELECT 1 FROM nodes").fetchone():
        known, added = {}, _hashed_ids(nodes)
    else:
        query = "SELECT id FROM nodes WHERE name = ? AND namespace = ?"
        known = {node: found for node in nodes for (found,) in database.execute(query, (node.name, node.namespace))}
        added = _hashed_ids(node for node in nodes if node not in known)
        if any(_is_taken(database, number) for number in added.values()):
            raise IdsWouldShift
    rows = ((number, node.namespace, node.name, node.name.casefold()[::-1]) for node, number in added.items())
    insert(database, "nodes", rows)
    return known | added


def remove_unused_nodes(database: sqlite3.Connection, numbers: Iterable[int]) -> None:
    for number in numbers:
        if not database.execute(f"SELECT {_IS_IN_USE}", [number]).fetchone()[0]:
            if _is_taken(database, number + 1):
                raise IdsWouldShift
            database.execute("DELETE FROM nodes WHERE id = ?", [number])


def _hashed_ids(nodes: Iterable[NodeId]) -> dict[NodeId, int]:
    ids, last = {}, 0
    for hashed, node in sorted((_hash(node), node) for node in nodes):
        last = ids[node] = max(hashed, last + 1)
    return ids


def _hash(node: NodeId) -> int:
    digest = hashlib.sha256(f"{node.namespace}\0{node.name}".encode()).digest()
    return int.from_bytes(digest[:4]) >> (32 - NODE_BITS)


def _is_taken(database: sqlite3.Connection, number: int) -> bool:
    return database.execute("SELECT 1 FROM nodes WHERE id = ?", [number]).fetchone() is not None

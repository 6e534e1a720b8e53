"""Tables that are kept apart only because code names them more or less fully, so that an answer may stop short."""

import re
from collections.abc import Collection, Iterator

from lineage_pipeline.identity.engines import GENERIC, engine_named
from lineage_pipeline.identity.holes import is_hole
from lineage_pipeline.model.edges import EdgeKind
from lineage_pipeline.model.nodes import DatasetKind, NodeId
from lineage_pipeline.query.store import Store

_DOT_OUTSIDE_HOLES = re.compile(r"\.(?![^{]*\})")
_WITH_THAT_END = """
    SELECT nodes.id FROM nodes JOIN datasets ON datasets.node = nodes.id
    WHERE (reversed_name = ?1 OR (reversed_name >= ?1 || '.' AND reversed_name < ?1 || '/'))
    AND datasets.kind IN ('table', 'view') AND EXISTS (SELECT 1 FROM edges WHERE node = nodes.id AND edges.kind = ?2)
"""


def namesakes(store: Store, datasets: Collection[NodeId], kind: EdgeKind) -> Iterator[tuple[NodeId, NodeId]]:
    """Each dataset with the others that may be the same table, and have an edge of that kind to carry on from."""
    for node in sorted(datasets):
        base = _parts(node)[-1]
        found = () if is_hole(base) else map(store.node, store.values(_WITH_THAT_END, base[::-1], kind))
        others = sorted(other for other in found if other not in datasets and _may_be_one(node, other))
        if others and store.dataset(node).kind in (DatasetKind.TABLE, DatasetKind.VIEW):
            yield from ((node, other) for other in others)


def _parts(node: NodeId) -> list[str]:
    return _DOT_OUTSIDE_HOLES.split(node.name.casefold())


def _may_be_one(one: NodeId, other: NodeId) -> bool:
    pairs = zip(reversed(_parts(one)), reversed(_parts(other)), strict=False)
    share_a_server = _may_stand_for(one.namespace, other.namespace) or _may_stand_for(other.namespace, one.namespace)
    return share_a_server and all(a == b or is_hole(a) or is_hole(b) for a, b in pairs)


def _may_stand_for(vague: str, namespace: str) -> bool:
    scheme = namespace.partition("://")[0]
    return vague in (namespace, f"{scheme}://default", engine_named(GENERIC).namespace(None))

"""Finds datasets that may be the same table under a shorter or longer name, such as `orders` and `shop.orders`."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from fnmatch import filter as fnmatch_filter
from fnmatch import fnmatchcase
from functools import lru_cache
from itertools import permutations, product

from lineage_pipeline.compiler.identity.engines import GENERIC, engine_named
from lineage_pipeline.compiler.identity.holes import has_hole, is_hole
from lineage_pipeline.core.model.edges import EdgeKind
from lineage_pipeline.core.model.nodes import Dataset, DatasetKind, NodeId
from lineage_pipeline.core.model.spellings import NameRule
from lineage_pipeline.graph.store.lookup import Store

_DOT_OUTSIDE_HOLES = re.compile(r"\.(?![^{]*\})")
_OPEN_PIECE = re.compile(r"\{[^{}]*\}|[*?]|\[[^]]*\]")
_WITH_THAT_END = """
    SELECT namespace, name, instr(record, ?3), EXISTS (SELECT 1 FROM edges WHERE node = nodes.id AND edges.kind = ?2)
    FROM nodes JOIN datasets ON datasets.node = nodes.id
    WHERE (reversed_name = ?1 OR (reversed_name >= ?1 || '.' AND reversed_name < ?1 || '/'))
    AND datasets.kind IN ('table', 'view')
"""


def namesakes(store: Store, datasets: Collection[NodeId], kind: EdgeKind) -> Iterator[tuple[NodeId, NodeId]]:
    """Each dataset with the others that may be the same table, and have an edge of that kind to carry on from."""
    pairs = []
    for base in {_parts(node)[-1] for node in datasets}:
        rows = (
            () if is_hole(base) else store.database.execute(_WITH_THAT_END, (base[::-1], kind, NameRule.DEFAULT_SCHEMA))
        )
        own, others = [], []
        for namespace, name, may_be_assumed, has_edge in rows:
            node = NodeId(namespace, name)
            parts = _sure_parts(store, node) if may_be_assumed else _parts(node)
            if node in datasets:
                own.append((node, parts))
            elif has_edge:
                others.append((node, parts))
        pairs += [
            (node, other)
            for node, ours in own
            for other, theirs in others
            if _parts_agree(ours, theirs) and _may_share_a_server(node, other)
        ]
    return iter(sorted(pairs))


def all_namesakes(store: Store, datasets: Iterable[NodeId], kind: EdgeKind) -> Iterator[tuple[NodeId, NodeId]]:
    """What `namesakes` gives for each of the graph's `datasets` alone."""
    by_base = defaultdict(list)
    for node in datasets:
        by_base[_parts(node)[-1]].append(node)
    for base, nodes in by_base.items():
        if len(nodes) == 1 or is_hole(base):
            continue
        tables = [node for node in nodes if store.dataset(node).kind in (DatasetKind.TABLE, DatasetKind.VIEW)]
        for one, other in _candidate_pairs({node: _sure_parts(store, node) for node in tables}, depth=2):
            if _may_be_one(store, one, other) and store.edges_to(other, kind):
                yield one, other


def _candidate_pairs(parts: dict[NodeId, list[str]], depth: int) -> Iterator[tuple[NodeId, NodeId]]:
    """Leaves out those that differ plainly in the part at this depth from the end, or in one before it.

    So a thousand schemas with the same tables make no million pairs.
    """
    plain = defaultdict[str, dict[NodeId, list[str]]](dict)
    loose = []
    for node, own in parts.items():
        if len(own) < depth or _OPEN_PIECE.search(own[-depth]):
            loose.append(node)
        else:
            plain[own[-depth]][node] = own
    yield from permutations(loose, 2)
    for alike in plain.values():
        yield from product(loose, alike)
        yield from product(alike, loose)
        yield from _candidate_pairs(alike, depth + 1)


class Lookalikes:
    """Finds the possible duplicates of a dataset: namesakes, and matches of a pattern such as `sales_{region}`."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._by_base: defaultdict[str, list[NodeId]] = defaultdict(list)
        for dataset in store.records(Dataset, "datasets", "kind IN ('table', 'view', 'file')"):
            self._by_base[_base(dataset)].append(dataset.id)
        self._patterns = list(filter(has_hole, self._by_base))

    def of(self, node: NodeId) -> list[NodeId]:
        dataset = self._store.dataset(node)
        base = _base(dataset)
        others = self._by_base if has_hole(base) else dict.fromkeys([base, *self._patterns])
        return [
            other
            for name in others
            if may_be_equal(base, name)
            for other in self._by_base.get(name, ())
            if other != node and _may_share_a_place(self._store, dataset, other)
        ]


class Patterns:
    """Finds, among some datasets, those that a name with holes could stand for."""

    def __init__(self, store: Store, datasets: Collection[NodeId]) -> None:
        self._store = store
        self._by_base: defaultdict[str, list[NodeId]] = defaultdict(list)
        for node in sorted(datasets):
            self._by_base[_base(store.dataset(node))].append(node)

    def fitting(self, pattern: NodeId) -> Iterator[NodeId]:
        dataset = self._store.dataset(pattern)
        bases = fnmatch_filter(self._by_base, _as_glob(_base(dataset)))
        nodes = (node for base in bases for node in self._by_base[base])
        return (node for node in nodes if _may_share_a_place(self._store, dataset, node))


def _base(dataset: Dataset) -> str:
    return dataset.id.name if dataset.kind is DatasetKind.FILE else _parts(dataset.id)[-1]


def _may_share_a_place(store: Store, dataset: Dataset, other: NodeId) -> bool:
    """For two whose base names may be equal."""
    is_file = dataset.kind is DatasetKind.FILE
    if (store.dataset(other).kind is DatasetKind.FILE) != is_file:
        return False
    return may_be_equal(dataset.id.namespace, other.namespace) if is_file else _may_be_one(store, dataset.id, other)


def may_match(glob: str, node: NodeId) -> bool:
    """Whether the holes of a name could be filled so that a glob matches it: `pub.*` and `{schema}.feed`."""
    if not has_hole(node.name):
        return False
    wanted = re.split(r"[./]", glob.casefold().rpartition("://")[2])
    parts = [piece for part in _parts(node) for piece in part.split("/")]
    return all(map(may_be_equal, reversed(wanted), reversed(parts)))


@lru_cache(maxsize=4096)
def may_be_equal(one: str, other: str) -> bool:
    """Whether either, as a pattern whose holes and wildcards stand for any text, matches the other."""
    pairs = (one, _as_glob(other)), (other, _as_glob(one))
    return one == other or any("*" in pattern and fnmatchcase(name, pattern) for name, pattern in pairs)


@lru_cache(maxsize=4096)
def _as_glob(name: str) -> str:
    return "*".join(_OPEN_PIECE.split(name)).replace("[", "[[]")


def _parts(node: NodeId) -> list[str]:
    return _DOT_OUTSIDE_HOLES.split(node.name.casefold())


def _sure_parts(store: Store, node: NodeId) -> list[str]:
    """`staff` is taken for `public.staff`, but unless that is declared, a login's search path may lead elsewhere."""
    dataset = store.dataset(node)
    is_assumed = dataset.spellings and all(NameRule.DEFAULT_SCHEMA in spelling.rules for spelling in dataset.spellings)
    parts = _parts(node)
    return [*parts[:-2], "*", parts[-1]] if is_assumed and not dataset.declared_at else parts


def _may_be_one(store: Store, one: NodeId, other: NodeId) -> bool:
    return _may_share_a_server(one, other) and _parts_agree(_sure_parts(store, one), _sure_parts(store, other))


def _parts_agree(ours: list[str], theirs: list[str]) -> bool:
    return all(map(may_be_equal, reversed(ours), reversed(theirs)))


def _may_share_a_server(one: NodeId, other: NodeId) -> bool:
    return _may_stand_for(one.namespace, other.namespace) or _may_stand_for(other.namespace, one.namespace)


def _may_stand_for(vague: str, namespace: str) -> bool:
    scheme = namespace.partition("://")[0]
    return vague in (namespace, f"{scheme}://default", engine_named(GENERIC).namespace(None))

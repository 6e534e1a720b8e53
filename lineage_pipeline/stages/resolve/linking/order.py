"""Puts units in waves, each after those whose names it seems to need. A wrong guess costs a relink, no more."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from operator import attrgetter

from lineage_pipeline.compiler.identity.holes import has_hole
from lineage_pipeline.core.model.reachability import components
from lineage_pipeline.stages.resolve.linking.index import Entry, Index

Parts = tuple[str, ...]
# Units that are linked side by side, and then the next such turn. Only a wave with a cycle has several.
Wave = list[list[Entry]]


def waves(index: Index, roots: Sequence[Entry]) -> list[Wave]:
    needs: dict[Entry, set[Parts]] = {}
    providers: dict[str, list[tuple[Parts, Entry]]] = defaultdict(list)
    for root in roots:
        scripts = list(index.run_by(root))
        needs[root] = {_placed(parts, root) for entry in scripts for parts in entry.unit.needs}
        provided = {_placed(parts, root) for entry in scripts for parts in entry.unit.provides}
        provided.update((entry.source, entry.file.path) for entry in scripts[1:])
        if root.unit.symbol:
            needs[root].add((root.source, root.file.path))
        for parts in provided:
            providers[parts[-1]].append((parts, root))

    # Names are nodes too, so that many readers and many writers of one name do not multiply.
    graph: dict[Hashable, Sequence[Hashable]] = {root: sorted(names) for root, names in needs.items()}
    for name in sorted(set[Parts]().union(*needs.values())):
        graph[name] = [entry for parts, entry in providers.get(name[-1], ()) if _may_match(parts, name)]
    levels: dict[Hashable, int] = {}
    turns: dict[Hashable, int] = {}
    behind_scripts: set[Entry] = set()
    for component in components(graph, graph.__getitem__):
        if len(component) > 2:
            units = [node for node in component if isinstance(node, Entry)]
            routines = [unit for unit in units if unit.unit.routine]
            behind_scripts.update(routines if len(routines) < len(units) else ())
            turns |= _turns_in(component, min(units, key=attrgetter("rank")), graph)
        below = max((levels.get(needed, 0) for node in component for needed in graph[node]), default=0)
        levels.update(dict.fromkeys(component, below + any(isinstance(node, Entry) for node in component)))
    by_level: dict[int, list[Entry]] = defaultdict(list)
    for root in roots:
        by_level[0 if root.unit.kind == "declaration" else levels[root]].append(root)
    ordered = []
    for _, wave in sorted(by_level.items()):
        # A script that installs routines and calls one ties them all into a cycle, in which they still have an order.
        by_turn: dict[int, list[Entry]] = defaultdict(list)
        for root in wave:
            if root not in behind_scripts:
                by_turn[turns.get(root, 0)].append(root)
        ordered.append([turn for _, turn in sorted(by_turn.items())])
        if routines := [root for root in wave if root in behind_scripts]:
            ordered += waves(index, routines)
    return ordered


def _turns_in(
    cycle: Sequence[Hashable], start: Entry, graph: Mapping[Hashable, Sequence[Hashable]]
) -> dict[Hashable, int]:
    """Each comes after all that it needs, but for the needs that close the cycle.

    So one pass carries a column all the way round, where linking all at once would carry it one unit further.
    """
    turns: dict[Hashable, int] = {}
    unvisited = set(cycle) - {start}
    path: list[tuple[Hashable, Iterator[Hashable]]] = [(start, iter(graph[start]))]
    while path:
        node, needs = path[-1]
        if (fresh := next((needed for needed in needs if needed in unvisited), None)) is not None:
            unvisited.remove(fresh)
            path.append((fresh, iter(graph[fresh])))
        else:
            path.pop()
            turns[node] = max((turns.get(needed, -1) for needed in graph[node]), default=-1) + isinstance(node, Entry)
    return turns


def _placed(parts: Parts, entry: Entry) -> Parts:
    schema = entry.file.options.schema
    return tuple(part.lower() for part in ((schema, *parts) if schema and len(parts) == 1 else parts))


def _may_match(one: Parts, other: Parts) -> bool:
    pairs = zip(reversed(one), reversed(other), strict=False)
    return all(a == b or not a or not b or has_hole(a) or has_hole(b) for a, b in pairs)

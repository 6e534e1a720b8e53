"""Propagates personal data tags downstream along direct column edges."""

from collections import defaultdict, deque
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from functools import cache
from typing import NamedTuple

from lineage_pipeline.core.model.confidence import LITERAL
from lineage_pipeline.core.model.edges import DIRECT_ROLES, ColumnEdge
from lineage_pipeline.core.model.families import Families, shared
from lineage_pipeline.core.model.graph import Graph
from lineage_pipeline.core.model.nodes import Dataset, NodeId
from lineage_pipeline.graph.query.hops import Trail
from lineage_pipeline.graph.query.personal.signs import Rules, declared_category, is_declared_safe
from lineage_pipeline.graph.store.generation import PersonalColumn
from lineage_pipeline.graph.store.lookup import Place


class Tag(NamedTuple):
    """A category of personal data on a column, and the `edge` that brought it. A `masked` tag spreads no further."""

    category: str
    trail: Trail
    edge: ColumnEdge | None = None
    masked: bool = False


def declarations(datasets: Iterable[Dataset]) -> tuple[dict[Place, str], set[Place]]:
    """The columns that are declared personal, with their categories, and those declared safe."""
    stated = [
        (Place(dataset.id, column.name), column)
        for dataset in datasets
        for column in dataset.schema.columns
        if column.description or column.annotations.tags or column.annotations.meta
    ]
    safe = {place for place, column in stated if is_declared_safe(column)}
    return {place: kind for place, column in stated if place not in safe and (kind := declared_category(column))}, safe


def spread(
    origins: Mapping[Place, str],
    out_of: Callable[[Place], Iterable[ColumnEdge]],
    safe: Collection[Place],
    rules: Rules,
    *,
    by_name: bool = False,
) -> Iterator[Tag]:
    """Each place once for each category, by its shortest path. It is masked only if every path to it is."""
    # A copy keeps the name, and a star the description too. Such a column is an origin only if nothing leads to it.
    copied = {
        (Place(edge.dst, edge.dst_column), category)
        for place, category in origins.items()
        for edge in out_of(place)
        if edge.dst and edge.role in DIRECT_ROLES and (by_name or not edge.named)
    }
    seen, stopped = origins.items() - copied, dict[tuple[Place, str], Tag]()
    pending = deque(Tag(category, Trail(place)) for place, category in sorted(seen))
    while pending or (left := origins.items() - seen - stopped.keys()):
        if not pending:
            seen.add(first := min(left))
            pending.append(Tag(first[1], Trail(first[0])))
        yield (tag := pending.popleft())
        for edge in out_of(tag.trail.place):
            if edge.role not in DIRECT_ROLES or edge.dst is None or not edge.dst_column:
                continue
            place = Place(edge.dst, edge.dst_column)
            if (key := (place, tag.category)) in seen:
                continue
            carried = Tag(
                tag.category, tag.trail.then(place, edge.basis), edge, place in safe or rules.masks(edge.expression)
            )
            if carried.masked:
                stopped.setdefault(key, carried)
            else:
                seen.add(key)
                pending.append(carried)
    yield from (tag for key, tag in stopped.items() if key not in seen)


def with_holders(tags: Iterable[Tag], families: Families, dataset: Callable[[NodeId], Dataset | None]) -> list[Tag]:
    """Adds the partitions, parents and foreign tables in which the same rows can be seen."""
    found = {(tag.trail.place, tag.category): tag for tag in tags}
    holders = cache(families.holders)
    for tag in [tag for tag in found.values() if not tag.masked and tag.trail.place.node in families.members]:
        for holder in holders(tag.trail.place.node):
            place, table = Place(holder.node, holder.column(tag.trail.place.column)), dataset(holder.node)
            known = found.get((place, tag.category))
            if table and table.schema.may_have(place.column) and (known is None or known.masked):
                trail = tag.trail.then(place, shared(LITERAL, holder.reason))
                found[place, tag.category] = Tag(tag.category, trail)
    return list(found.values())


def facts_by_dataset(graph: Graph) -> dict[NodeId, list[Tag]]:
    datasets = {dataset.id: dataset for dataset in graph.datasets}
    edges: defaultdict[tuple[NodeId | None, str], list[ColumnEdge]] = defaultdict(list)
    for edge in graph.column_edges if declarations(graph.datasets)[0] else ():
        edges[edge.src, edge.src_column].append(edge)
    return follow_declared(graph.datasets, lambda place: edges.get(place, ()), datasets.get)


def bears_on_tags(dataset: Dataset) -> bool:
    """Whether it declares a column personal or safe, or shares its rows with another table."""
    return bool(dataset.parents) or any(declarations([dataset]))


def follow_declared(
    datasets: Sequence[Dataset],
    out_of: Callable[[Place], Iterable[ColumnEdge]],
    dataset: Callable[[NodeId], Dataset | None],
) -> dict[NodeId, list[Tag]]:
    """Declared tags, and those that follow from them, but no suggestion. `datasets` hold all that bear on tags."""
    origins, safe = declarations(datasets)
    found: dict[NodeId, list[Tag]] = {}
    for tag in with_holders(spread(origins, out_of, safe, Rules()), Families.of(datasets), dataset):
        if not tag.masked:
            found.setdefault(tag.trail.place.node, []).append(tag)
    return found


def personal_columns(facts: Mapping[NodeId, Iterable[Tag]]) -> dict[NodeId, tuple[PersonalColumn, ...]]:
    """Without the paths that led to them."""
    return {
        node: tuple(PersonalColumn(tag.trail.place.column, tag.category, tag.edge is not None) for tag in tags)
        for node, tags in facts.items()
    }

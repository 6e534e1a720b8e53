"""The units' own edges, carried on through stars, views, partitions, folders and generated columns."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import chain, groupby
from operator import attrgetter
from typing import NamedTuple

from msgspec.structs import replace

from lineage_pipeline.compiler.identity.files import kind_of_file
from lineage_pipeline.compiler.resolver.linked import Linked
from lineage_pipeline.core.model.edges import JOB_EDGES, ColumnEdge, Edge, EdgeKind
from lineage_pipeline.core.model.gaps import Gap
from lineage_pipeline.core.model.nodes import Dataset, DatasetKind, NodeId
from lineage_pipeline.core.model.references import Reference
from lineage_pipeline.stages.resolve.assembly.column_patterns import edges_by_pattern
from lineage_pipeline.stages.resolve.assembly.folders import files_taken
from lineage_pipeline.stages.resolve.assembly.generated import generated_edges
from lineage_pipeline.stages.resolve.assembly.letter_case import ColumnSpellings
from lineage_pipeline.stages.resolve.assembly.open_stars import edges_through, references_of
from lineage_pipeline.stages.resolve.assembly.parents import with_parents
from lineage_pipeline.stages.resolve.assembly.region import Region
from lineage_pipeline.stages.resolve.assembly.shared_rows import SharedRows
from lineage_pipeline.stages.resolve.assembly.written_views import through_views
from lineage_pipeline.stages.resolve.linking.folding import Folded

_JOB = attrgetter("job")
_NO_NODE = NodeId("", "")
_REST_OF_EDGE = attrgetter("expression", "named", "basis", "position", "waypoints", "paths")


class Flows(NamedTuple):
    """The edges and references are sorted. `gaps` are those of tables whose parent is not known.

    All the users of the datasets in `ties` have a part in each other's rows.
    """

    datasets: dict[NodeId, Dataset]
    edges: tuple[Edge, ...]
    column_edges: tuple[ColumnEdge, ...]
    references: tuple[Reference, ...]
    gaps: list[Gap]
    ties: set[NodeId]


def flows_of(region: Region, units: Sequence[Linked], between_jobs: Iterable[Edge]) -> Flows:
    tables = region.tables
    edges = _merged([*(edge for unit in units for edge in unit.edges), *between_jobs])
    column_edges = dict.fromkeys(chain.from_iterable(unit.column_edges for unit in units))
    files = {*region.files_elsewhere, *(node for unit in units for node in unit.files)}
    datasets = _datasets(tables, _used(edges, column_edges).union(region.used_elsewhere), files)
    datasets.update((place.id, place) for unit in units for place in unit.places if place.id not in tables)
    stars, in_folders = [star for unit in units for star in unit.open_stars], files_taken(datasets, edges)
    starred = edges_through(stars, column_edges, datasets, in_folders)
    column_edges.update(dict.fromkeys(starred))
    column_edges.update(dict.fromkeys(edges_by_pattern(column_edges)))
    if spellings := ColumnSpellings(datasets, column_edges):
        edges, column_edges = tuple(spellings.edges(edges)), dict.fromkeys(spellings.column_edges(column_edges))
    below_views, columns_below_views = through_views(datasets, edges, column_edges, units)
    edges = _merged([*edges, *below_views]) if below_views else edges
    column_edges.update(dict.fromkeys(columns_below_views))
    children, unknown_parents = with_parents(datasets, tables, in_folders)
    if children:
        datasets |= children
        shared = SharedRows(datasets, edges, units)
        edges = _merged([*edges, *shared.edges(edges)])
        column_edges.update(dict.fromkeys([*shared.column_edges(column_edges)]))
        datasets = _datasets(tables, _used(edges, column_edges), {*files, *_locations(children.values())}) | datasets
    if generated := generated_edges(tables, datasets, column_edges):
        column_edges.update(dict.fromkeys(generated))
        datasets = _datasets(tables, _used((), generated), files) | datasets
    references = _references([*(unit.references for unit in units), *zip(references_of(starred))])
    references = spellings.references(references) if spellings else references
    return Flows(datasets, edges, _in_order(column_edges), references, unknown_parents, spellings.ties)


def _merged(edges: Iterable[Edge]) -> tuple[Edge, ...]:
    """A file that two scripts include is linked twice."""
    merged: dict[tuple[NodeId, EdgeKind, NodeId], Edge] = {}
    for edge in edges:
        key = (edge.job, edge.kind, edge.node)
        if known := merged.get(key):
            feeds, names = sorted({*known.feeds, *edge.feeds}), sorted({*known.names, *edge.names})
            by_position, events = known.by_position or edge.by_position, sorted({*known.events, *edge.events})
            edge = replace(known, feeds=tuple(feeds), names=tuple(names), by_position=by_position, events=tuple(events))
        merged[key] = edge
    return tuple(merged[key] for key in sorted(merged))


def _in_order(edges: Iterable[ColumnEdge]) -> tuple[ColumnEdge, ...]:
    """Sorting each job's apart takes a fraction of the comparisons."""
    by_job: defaultdict[NodeId, list[ColumnEdge]] = defaultdict(list)
    for edge in edges:
        by_job[edge.job].append(edge)
    return tuple(chain.from_iterable(sorted(by_job[job], key=_order_in_job) for job in sorted(by_job)))


def _references(groups: Iterable[Sequence[Reference]]) -> tuple[Reference, ...]:
    """Sorted and distinct. A unit's own are both already, and most jobs have just that one group."""
    by_job: defaultdict[NodeId, list[Sequence[Reference]]] = defaultdict(list)
    for group in filter(None, groups):
        for job, own in [(group[0].job, group)] if group[0].job == group[-1].job else groupby(group, _JOB):
            by_job[job].append(tuple(own))
    merged = (parts[0] if len(parts) == 1 else sorted({*chain(*parts)}) for _, parts in sorted(by_job.items()))
    return tuple(chain.from_iterable(merged))


def _order_in_job(edge: ColumnEdge) -> tuple[object, ...]:
    dst, src = edge.dst or _NO_NODE, edge.src or _NO_NODE
    return dst, edge.dst_column, src, edge.src_column, edge.role, edge.evidence, _REST_OF_EDGE(edge)


def _used(edges: Iterable[Edge], column_edges: Collection[ColumnEdge]) -> set[NodeId]:
    ends = {*map(attrgetter("src"), column_edges), *map(attrgetter("dst"), column_edges)}
    ends.update(node for edge in edges if edge.kind not in JOB_EDGES for node in (edge.node, *edge.feeds))
    return set(filter(None, ends))


def _datasets(tables: Mapping[NodeId, Folded], used: set[NodeId], files: set[NodeId]) -> dict[NodeId, Dataset]:
    """Those that code uses, and those that are declared and still stand."""
    datasets = {node: Dataset(node, kind_of_file(node) if node in files else DatasetKind.TABLE) for node in used}
    for node, table in tables.items():
        definition = table.definition
        if node in used or (table.created and not table.dropped and not definition.stands_for):
            symlinks = tuple(key.id for key in definition.symlinks)
            declared_at = table.created.evidence if table.created else None
            described = (definition.kind, definition.schema, definition.description)
            datasets[node] = Dataset(node, *described, declared_at, symlinks, annotations=definition.annotations)
    return datasets


def _locations(datasets: Iterable[Dataset]) -> Iterator[NodeId]:
    return (location for dataset in datasets for location in dataset.symlinks)

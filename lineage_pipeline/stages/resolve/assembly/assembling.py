"""Builds the rows of a region from its linked units. A first scan's region is the whole estate."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import chain, groupby
from operator import attrgetter
from typing import NamedTuple

from msgspec.structs import replace

from lineage_pipeline.compiler.identity.files import kind_of_file
from lineage_pipeline.compiler.resolver.findings import Details, Linked
from lineage_pipeline.core.model.edges import JOB_EDGES, ColumnEdge, Edge, EdgeKind
from lineage_pipeline.core.model.gaps import Gap, GapCode
from lineage_pipeline.core.model.graph import FileRecord, FileStatus, Graph
from lineage_pipeline.core.model.nodes import Dataset, DatasetKind, Job, NodeId
from lineage_pipeline.core.model.observations import OBSERVED
from lineage_pipeline.core.model.references import Reference
from lineage_pipeline.core.plan.facts import STATED_LINK
from lineage_pipeline.core.workers.pool import Failure
from lineage_pipeline.stages.resolve.assembly.associations import with_associations, with_deployments
from lineage_pipeline.stages.resolve.assembly.basenames import with_possible_aliases
from lineage_pipeline.stages.resolve.assembly.contradictions import contradictions, declared_sources
from lineage_pipeline.stages.resolve.assembly.encodings import with_encoding_doubts
from lineage_pipeline.stages.resolve.assembly.failures import Failures
from lineage_pipeline.stages.resolve.assembly.generated import generated_edges
from lineage_pipeline.stages.resolve.assembly.layouts import mismatched_layouts
from lineage_pipeline.stages.resolve.assembly.open_stars import edges_through, references_of
from lineage_pipeline.stages.resolve.assembly.parents import imports_schema, with_parents
from lineage_pipeline.stages.resolve.assembly.relations import job_edges
from lineage_pipeline.stages.resolve.assembly.renames import with_last_names
from lineage_pipeline.stages.resolve.assembly.runtime import with_runtime
from lineage_pipeline.stages.resolve.assembly.shared_rows import SharedRows
from lineage_pipeline.stages.resolve.assembly.superseded import superseded_views, without_views
from lineage_pipeline.stages.resolve.assembly.temporary_tables import shared_temporary_tables, uses_of_temporary_names
from lineage_pipeline.stages.resolve.assembly.written_views import through_views, writes_to_a_view
from lineage_pipeline.stages.resolve.linking.catalog import Histories
from lineage_pipeline.stages.resolve.linking.folding import Folded
from lineage_pipeline.stages.resolve.linking.index import Entry, Index, IndexedFile

_JOB = attrgetter("job")
_NO_NODE = NodeId("", "")
_REST_OF_EDGE = attrgetter("expression", "named", "basis", "position", "waypoints")
# What these declare is about other files' datasets.
_ABOUT_THE_ESTATE = (STATED_LINK, OBSERVED)


class AssemblyOptions(NamedTuple):
    """`deployments` says, by source, where its jobs are deployed."""

    merge_by_basename: bool = False
    deployments: Mapping[str, str] = {}


class Region(NamedTuple):
    """Some files, their units in order, and the declared tables that they touch.

    Of the datasets that they touch, other files have edges to those `used_elsewhere`, and know `files_elsewhere` to be
    no tables.
    """

    estate: Index
    files: Sequence[IndexedFile]
    units: Mapping[Entry, tuple[Linked, Failure | None]]
    histories: Histories
    tables: Mapping[NodeId, Folded]
    used_elsewhere: Collection[NodeId] = ()
    files_elsewhere: Collection[NodeId] = ()


class Assembled(NamedTuple):
    """If it `spans_estate`, the region holds something that any other file could bear on, such as a wiki page."""

    graph: Graph
    idle_jobs: Sequence[Job]
    spans_estate: bool


def assemble(region: Region, options: AssemblyOptions) -> Assembled:
    units, sources = _standing_units(region), region.estate.sources
    related = list(job_edges([link for unit in units for link in unit.job_links], region.estate))
    between_jobs = [edge for edge in related if isinstance(edge, Edge)]
    datasets, edges, column_edges, gaps, starred = _flows(region, units, between_jobs)
    temporary, declared = uses_of_temporary_names(units, edges, datasets), declared_sources(datasets.values())
    failures = Failures(region.estate, (gap for file in region.files for gap in file.gaps), region.units)
    gaps += (*_reading_gaps(region), *(gap for unit in units for gap in unit.gaps), *failures.gaps)
    gaps += (*_conflicts(region.tables), *(gap for gap in related if isinstance(gap, Gap)))
    gaps += (*shared_temporary_tables(temporary, edges), *mismatched_layouts(region.histories, column_edges))
    gaps += contradictions(declared, column_edges)
    jobs, with_edges = _jobs(region), {*map(_JOB, chain(edges, column_edges))}
    shown = with_edges.union(edge.node for edge in edges if edge.kind in JOB_EDGES)
    graph = Graph(
        tuple(source.source for source in sources),
        tuple(failures.record(_record(file.record, file, region)) for file in region.files if file.record),
        tuple(datasets[node] for node in sorted(datasets)),
        tuple(job for job in jobs if job.id in shown),
        edges,
        column_edges,
        tuple(gaps),
        _references([*(unit.references for unit in units), *((reference,) for reference in references_of(starred))]),
    )
    graph = with_encoding_doubts(with_runtime(with_associations(graph, sources), sources), sources)
    graph = with_deployments(with_possible_aliases(graph) if options.merge_by_basename else graph, options.deployments)
    reaches_far = temporary or declared or any(options) or writes_to_a_view(units, datasets)
    with_edges.update(map(_JOB, graph.edges))
    graph = replace(graph, jobs=tuple(job for job in jobs if job.id in with_edges))
    idle_jobs = [job for job in jobs if job.id not in with_edges]
    return Assembled(graph, idle_jobs, bool(reaches_far) or _is_about_the_estate(region, graph))


def _standing_units(region: Region) -> list[Linked]:
    """Each unit as the migrations after it leave it."""
    superseded = superseded_views(region.histories)
    standing = {
        entry: without_views(unit, superseded[entry]) if entry in superseded else unit
        for entry, (unit, _) in region.units.items()
    }
    return with_last_names(standing, region.histories)


def _flows(
    region: Region, units: Sequence[Linked], between_jobs: Iterable[Edge]
) -> tuple[dict[NodeId, Dataset], tuple[Edge, ...], tuple[ColumnEdge, ...], list[Gap], list[ColumnEdge]]:
    """The units' own edges, carried on through stars, views, partitions and generated columns.

    Last come those of the column edges that stars over unknown columns add.
    """
    tables = region.tables
    edges = _merged([*(edge for unit in units for edge in unit.edges), *between_jobs])
    column_edges = dict.fromkeys(chain.from_iterable(unit.column_edges for unit in units))
    files = {*region.files_elsewhere, *(node for unit in units for node in unit.files)}
    datasets = _datasets(tables, _used(edges, column_edges).union(region.used_elsewhere), files)
    datasets.update((place.id, place) for unit in units for place in unit.places if place.id not in tables)
    stars = (star for unit in units for star in unit.open_stars)
    starred = edges_through(stars, column_edges, datasets)
    column_edges.update(dict.fromkeys(starred))
    below_views, columns_below_views = through_views(datasets, edges, column_edges, units)
    edges = _merged([*edges, *below_views]) if below_views else edges
    column_edges.update(dict.fromkeys(columns_below_views))
    children, unknown_parents = with_parents(datasets, tables)
    if children:
        datasets |= children
        shared = SharedRows(datasets, edges, units)
        edges = _merged([*edges, *shared.edges(edges)])
        column_edges.update(dict.fromkeys([*shared.column_edges(column_edges)]))
        datasets = _datasets(tables, _used(edges, column_edges), {*files, *_locations(children.values())}) | datasets
    if generated := generated_edges(tables, datasets, column_edges):
        column_edges.update(dict.fromkeys(generated))
        datasets = _datasets(tables, _used((), generated), files) | datasets
    return datasets, edges, _in_order(column_edges), unknown_parents, starred


def _is_about_the_estate(region: Region, graph: Graph) -> bool:
    facts = (file.extracted.facts for file in region.files if file.extracted)
    return (
        any(declaration.key in _ABOUT_THE_ESTATE for own in facts for declaration in own.declarations)
        or any(map(imports_schema, region.tables.values()))
        or any(dataset.kind is DatasetKind.PAGE for dataset in graph.datasets)
        # A star carries a name that may be garbled into any file downstream.
        or any(gap.code is GapCode.ENCODING_AMBIGUOUS for gap in graph.gaps)
    )


def _merged(edges: Iterable[Edge]) -> tuple[Edge, ...]:
    """A file that two scripts include is linked twice."""
    merged: dict[tuple[NodeId, EdgeKind, NodeId], Edge] = {}
    for edge in edges:
        key = (edge.job, edge.kind, edge.node)
        if known := merged.get(key):
            feeds, names = sorted({*known.feeds, *edge.feeds}), sorted({*known.names, *edge.names})
            edge = replace(
                known, feeds=tuple(feeds), names=tuple(names), by_position=known.by_position or edge.by_position
            )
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


def _jobs(region: Region) -> list[Job]:
    details = {entry: linked.details for entry, (linked, _) in region.units.items()}
    jobs = {entry.job: _job(entry, details.get(entry)) for file in region.files for entry in file.entries}
    return [jobs[node] for node in sorted(jobs)]


def _job(entry: Entry, details: Details | None) -> Job:
    file, unit = entry.file, entry.unit
    details = details or Details(file.dialect, unit.sql, unit.description, unit.annotations)
    return Job(
        entry.job,
        unit.kind,
        entry.source,
        file.path,
        unit.line,
        file.format,
        file.sha256,
        details.dialect,
        details.sql,
        details.description,
        details.annotations,
    )


def _record(record: FileRecord, file: IndexedFile, region: Region) -> FileRecord:
    scripts = (region.units[root][0] for root in reversed(file.roots) if not root.unit.symbol)
    details = next((script.details for script in scripts if script.details), None)
    if skipped := "it undoes a migration" if file.undoes_migration else details and details.skipped:
        return FileRecord(record.source, record.path, FileStatus.SKIPPED, skipped)
    return replace(record, dialect=details.dialect) if details and record.status is FileStatus.READ else record


def _reading_gaps(region: Region) -> Iterator[Gap]:
    for file in region.files:
        if file.extracted is None or file.undoes_migration:
            continue
        source, path, facts = file.id.namespace, file.id.name, file.extracted.facts
        for note in facts.notes:
            within = (unit for unit in reversed(facts.units) if unit.line <= note.line <= unit.last_line)
            symbol = next((f"#{unit.symbol}" for unit in within if unit.symbol), "")
            job = NodeId(source, path + ("" if note.file else symbol))
            if job not in region.estate.absorbed:
                yield Gap(note.code, source, note.file or path, note.line, note.reason, job)


def _conflicts(tables: Mapping[NodeId, Folded]) -> Iterator[Gap]:
    for node, table in tables.items():
        for created in table.conflicts[1:]:
            here, there = created.evidence, table.conflicts[0].evidence
            reason = (
                f"{node.name} has other columns here than at {there.file}:{there.line}, so only those in both count"
            )
            yield Gap(GapCode.CONFLICTING_DEFINITIONS, here.source, here.file, here.line, reason, dataset=node)

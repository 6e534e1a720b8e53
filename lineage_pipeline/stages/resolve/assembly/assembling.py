"""Builds the graph whole from the linked units, and sorts every part of it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain
from operator import attrgetter

from msgspec.structs import replace

from lineage_pipeline.compiler.identity.files import kind_of_file
from lineage_pipeline.compiler.resolver.findings import Details, Linked
from lineage_pipeline.core.model.edges import JOB_EDGES, ColumnEdge, Edge, EdgeKind
from lineage_pipeline.core.model.gaps import Gap, GapCode, gap_order
from lineage_pipeline.core.model.graph import FileRecord, FileStatus, Graph
from lineage_pipeline.core.model.nodes import Dataset, DatasetKind, Job, NodeId
from lineage_pipeline.core.text.lines import file_line
from lineage_pipeline.core.workers.pool import Failure
from lineage_pipeline.stages.resolve.assembly.contradictions import contradictions
from lineage_pipeline.stages.resolve.assembly.failures import Failures
from lineage_pipeline.stages.resolve.assembly.generated import generated_edges
from lineage_pipeline.stages.resolve.assembly.layouts import mismatched_layouts
from lineage_pipeline.stages.resolve.assembly.open_stars import edges_through
from lineage_pipeline.stages.resolve.assembly.parents import with_parents
from lineage_pipeline.stages.resolve.assembly.relations import job_edges
from lineage_pipeline.stages.resolve.assembly.renames import with_last_names
from lineage_pipeline.stages.resolve.assembly.shared_rows import SharedRows
from lineage_pipeline.stages.resolve.assembly.superseded import superseded_views, without_views
from lineage_pipeline.stages.resolve.assembly.temporary_tables import shared_temporary_tables
from lineage_pipeline.stages.resolve.assembly.written_views import through_views
from lineage_pipeline.stages.resolve.linking.catalog import Catalog
from lineage_pipeline.stages.resolve.linking.folding import Folded, fold
from lineage_pipeline.stages.resolve.linking.index import Entry, Index

_NO_NODE = NodeId("", "")
_REST_OF_EDGE = attrgetter("expression", "named", "basis", "position")


def assemble(index: Index, catalog: Catalog, results: Mapping[Entry, tuple[Linked, Failure | None]]) -> Graph:
    superseded = superseded_views(catalog)
    standing = {e: without_views(unit, superseded[e]) if e in superseded else unit for e, (unit, _) in results.items()}
    units = with_last_names(standing, catalog)
    related = list(job_edges((link for unit in units for link in unit.job_links), index))
    edges = _merged([*(edge for unit in units for edge in unit.edges), *(e for e in related if isinstance(e, Edge))])
    column_edges = dict.fromkeys(chain.from_iterable(unit.column_edges for unit in units))
    tables = {key.id: fold(history) for key, history in catalog.histories()}
    files = {node for unit in units for node in unit.files}
    datasets = _datasets(tables, edges, column_edges, files)
    datasets.update((place.id, place) for unit in units for place in unit.places if place.id not in tables)
    stars = (star for unit in units for star in unit.open_stars)
    column_edges.update(dict.fromkeys(edges_through(stars, column_edges, datasets)))
    below_views, columns_below_views = through_views(datasets, edges, column_edges, units)
    edges = _merged([*edges, *below_views]) if below_views else edges
    column_edges.update(dict.fromkeys(columns_below_views))
    children, unknown_parents = with_parents(datasets, tables)
    if children:
        datasets |= children
        shared = SharedRows(datasets, edges, units)
        edges = _merged([*edges, *shared.edges(edges)])
        column_edges.update(dict.fromkeys([*shared.column_edges(column_edges)]))
        datasets = _datasets(tables, edges, column_edges, {*files, *_locations(children.values())}) | datasets
    if generated := generated_edges(tables, datasets, column_edges):
        column_edges.update(dict.fromkeys(generated))
        datasets = _datasets(tables, (), generated, files) | datasets

    active = {edge.job for edge in edges} | {edge.node for edge in edges if edge.kind in JOB_EDGES}
    active.update(edge.job for edge in column_edges)
    details = {entry: linked.details for entry, (linked, _) in results.items() if linked.details}
    jobs = {entry.job: _job(entry, details.get(entry)) for entry in index.entries if entry.job in active}
    failures = Failures(index, results)
    gaps = [*_reading_gaps(index), *(gap for unit in units for gap in unit.gaps), *failures.gaps, *_conflicts(tables)]
    gaps += (gap for gap in related if isinstance(gap, Gap))
    gaps += (*unknown_parents, *shared_temporary_tables(units, edges, datasets))
    gaps += mismatched_layouts(catalog, column_edges)
    gaps += contradictions(datasets.values(), column_edges)
    of_files = {(entry.source, entry.file.path): found for entry, found in details.items() if not entry.unit.symbol}
    return Graph(
        tuple(source.source for source in index.sources),
        tuple(
            failures.record(_record(record, index, of_files.get((record.source, record.path))))
            for source in index.sources
            for record in source.records
        ),
        tuple(datasets[node] for node in sorted(datasets)),
        tuple(jobs[node] for node in sorted(jobs)),
        edges,
        _in_order(column_edges),
        _tidied(gaps, jobs, datasets),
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


def _order_in_job(edge: ColumnEdge) -> tuple[object, ...]:
    dst, src = edge.dst or _NO_NODE, edge.src or _NO_NODE
    return dst, edge.dst_column, src, edge.src_column, edge.role, edge.evidence, _REST_OF_EDGE(edge)


def _datasets(
    tables: Mapping[NodeId, Folded], edges: Iterable[Edge], column_edges: Iterable[ColumnEdge], files: set[NodeId]
) -> dict[NodeId, Dataset]:
    """Those that code uses, and those that are declared and still stand."""
    used = {edge.node for edge in edges if edge.kind not in JOB_EDGES}
    used.update(node for edge in column_edges for node in (edge.src, edge.dst) if node)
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


def _job(entry: Entry, details: Details | None) -> Job:
    file, unit = entry.file, entry.unit
    details = details or Details(file.dialect, unit.sql, unit.description, unit.annotations)
    return Job(
        entry.job,
        unit.kind,
        entry.source,
        file.path,
        file_line(unit.line),
        file.format,
        file.sha256,
        details.dialect,
        details.sql,
        details.description,
        details.annotations,
    )


def _record(record: FileRecord, index: Index, details: Details | None) -> FileRecord:
    undoes = (record.source, record.path) in index.undoing
    if skipped := "it undoes a migration" if undoes else details and details.skipped:
        return FileRecord(record.source, record.path, FileStatus.SKIPPED, skipped)
    return replace(record, dialect=details.dialect) if details and record.status is FileStatus.READ else record


def _reading_gaps(index: Index) -> Iterator[Gap]:
    for source in index.sources:
        name = source.source.name
        for file in source.files:
            for note in () if (name, file.path) in index.undoing else file.facts.notes:
                within = (unit for unit in reversed(file.facts.units) if unit.line <= note.line <= unit.last_line)
                symbol = next((f"#{unit.symbol}" for unit in within if unit.symbol), "")
                job = NodeId(name, file.path + ("" if note.file else symbol))
                if job not in index.absorbed:
                    yield Gap(note.code, name, note.file or file.path, file_line(note.line), note.reason, job)


def _conflicts(tables: Mapping[NodeId, Folded]) -> Iterator[Gap]:
    for node, table in tables.items():
        for created in table.conflicts[1:]:
            here, there = created.evidence, table.conflicts[0].evidence
            reason = (
                f"{node.name} has other columns here than at {there.file}:{there.line}, so only those in both count"
            )
            yield Gap(GapCode.CONFLICTING_DEFINITIONS, here.source, here.file, here.line, reason, dataset=node)


def _tidied(gaps: Iterable[Gap], jobs: Mapping[NodeId, Job], datasets: Mapping[NodeId, Dataset]) -> tuple[Gap, ...]:
    """Each gap once, and touching only nodes that are in the graph."""
    kept = {
        replace(gap, job=gap.job if gap.job in jobs else None, dataset=gap.dataset if gap.dataset in datasets else None)
        for gap in gaps
        # A saved web reply that no code uses is no data.
        if gap.code is not GapCode.SOURCE_NOT_A_DATASET or gap.dataset is None or gap.dataset in datasets
    }
    return tuple(sorted(kept, key=gap_order))

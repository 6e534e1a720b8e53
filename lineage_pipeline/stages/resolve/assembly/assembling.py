"""Builds the rows of a region from its linked units. A first scan's region is the whole estate."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import chain
from operator import attrgetter
from typing import NamedTuple

from msgspec.structs import replace

from lineage_pipeline.compiler.resolver.linked import Details, Linked
from lineage_pipeline.core.model.edges import JOB_EDGES, Edge, distinct_edges
from lineage_pipeline.core.model.gaps import Gap, GapCode
from lineage_pipeline.core.model.graph import FileRecord, FileStatus, Graph
from lineage_pipeline.core.model.nodes import Dataset, Job, NodeId
from lineage_pipeline.stages.resolve.assembly.deployments import deployment_edges, environments
from lineage_pipeline.stages.resolve.assembly.encodings import with_encoding_doubts
from lineage_pipeline.stages.resolve.assembly.failures import Failures
from lineage_pipeline.stages.resolve.assembly.flows import flows_of
from lineage_pipeline.stages.resolve.assembly.footprints import CALLS, NON_ASCII_NAMES, WHOLE_ESTATE
from lineage_pipeline.stages.resolve.assembly.parents import imports_schema
from lineage_pipeline.stages.resolve.assembly.records.joining import joined_by_bytes, with_layouts
from lineage_pipeline.stages.resolve.assembly.records.mismatches import mismatched_layouts
from lineage_pipeline.stages.resolve.assembly.region import Region
from lineage_pipeline.stages.resolve.assembly.relations import job_edges
from lineage_pipeline.stages.resolve.assembly.renames import with_last_names
from lineage_pipeline.stages.resolve.assembly.superseded import superseded_views, without_views
from lineage_pipeline.stages.resolve.assembly.temporary_tables import shared_temporary_tables, uses_of_temporary_names
from lineage_pipeline.stages.resolve.assembly.written_views import views_written_through
from lineage_pipeline.stages.resolve.linking.folding import Folded
from lineage_pipeline.stages.resolve.linking.index import Entry, IndexedFile

_JOB = attrgetter("job")


class AssemblyOptions(NamedTuple):
    """`deployments` says, by source, where its jobs are deployed."""

    merge_by_basename: bool = False
    deployments: Mapping[str, str] = {}


class Assembled(NamedTuple):
    """The rows are right only if the region holds every file that touches one of `ties`."""

    graph: Graph
    idle_jobs: Sequence[Job]
    ties: frozenset[NodeId]


def assemble(region: Region, options: AssemblyOptions) -> Assembled:
    units: Sequence[Linked] = _standing_units(region)
    sources = region.estate.sources
    related = list(job_edges([link for unit in units for link in unit.job_links], region.estate))
    between_jobs = [edge for edge in related if isinstance(edge, Edge)]
    units, layouts = joined_by_bytes(units)
    datasets, edges, column_edges, references, gaps, ties = flows_of(region, units, between_jobs)
    datasets |= with_layouts(datasets, layouts)
    temporary = uses_of_temporary_names(units, edges, datasets)
    failures = Failures(region.estate, (gap for file in region.files for gap in file.gaps), region.units)
    gaps += (*_reading_gaps(region), *(gap for unit in units for gap in unit.gaps), *failures.gaps)
    gaps += (*_conflicts(region.tables), *(gap for gap in related if isinstance(gap, Gap)))
    gaps += (*shared_temporary_tables(temporary, edges), *mismatched_layouts(layouts, column_edges))
    jobs, with_edges = _jobs(region), {*map(_JOB, chain(edges, column_edges))}
    shown = with_edges.union(edge.node for edge in edges if edge.kind in JOB_EDGES)
    graph = Graph(
        tuple(source.source for source in sources),
        tuple(failures.record(_record(file.record, file, region)) for file in region.files if file.record),
        tuple(_spelled(datasets[node], region) for node in sorted(datasets)),
        tuple(job for job in jobs if job.id in shown),
        edges,
        column_edges,
        tuple(gaps),
        references,
    )
    graph = with_encoding_doubts(graph, sources)
    ties |= views_written_through(units, datasets, column_edges)
    if temporary:  # Whether two jobs share a session depends on who calls them.
        ties.add(CALLS)
    if any(gap.code is GapCode.ENCODING_AMBIGUOUS for gap in graph.gaps):  # A star carries such a name to other files.
        ties.add(NON_ASCII_NAMES)
    # Any file may use a table of an imported schema, and any job may be deployed in an environment that code names.
    names_environment = any(environment.id in datasets for environment in environments(options.deployments))
    if names_environment or any(map(imports_schema, region.tables.values())):
        ties.add(WHOLE_ESTATE)
    graph = replace(graph, jobs=tuple(job for job in jobs if job.id in with_edges))
    if deployed := deployment_edges(graph.jobs, options.deployments):
        graph = replace(graph, edges=distinct_edges((*graph.edges, *deployed)))
    idle_jobs = [job for job in jobs if job.id not in with_edges]
    return Assembled(graph, idle_jobs, frozenset(ties))


def _spelled(dataset: Dataset, region: Region) -> Dataset:
    spellings = region.spellings.get(dataset.id)
    return replace(dataset, spellings=spellings) if spellings else dataset


def _standing_units(region: Region) -> list[Linked]:
    """Each unit as the migrations after it leave it."""
    superseded = superseded_views(region.histories)
    standing = {
        entry: without_views(unit, superseded[entry]) if entry in superseded else unit
        for entry, (unit, _) in region.units.items()
    }
    return with_last_names(standing, region.histories)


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

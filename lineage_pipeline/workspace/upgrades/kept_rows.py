"""Puts the published rows of the files that could not be read again into a new graph."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain
from operator import attrgetter

from msgspec.structs import replace

from lineage_pipeline.core.model.edges import JOB_EDGES, Edge
from lineage_pipeline.core.model.gaps import Gap, GapCode, gap_order
from lineage_pipeline.core.model.graph import Graph
from lineage_pipeline.core.model.nodes import Dataset, DatasetKind, Job, NodeId
from lineage_pipeline.core.model.redacted_graph import RedactedGraph
from lineage_pipeline.core.state.results import Results
from lineage_pipeline.stages.redact.redaction import redact_graph
from lineage_pipeline.workspace.retirement import UNSEEN_CODES
from lineage_pipeline.workspace.upgrades.dependants import dependants
from lineage_pipeline.workspace.upgrades.published import File, FileRows, cited, published_graph, rows_by_file
from lineage_pipeline.workspace.upgrades.stand_ins import LinkInput


def with_kept_rows(fresh: RedactedGraph, inputs: Sequence[LinkInput], results: Results) -> RedactedGraph:
    """The result is checked again, as personal values may flow through the kept rows into the fresh ones."""
    if not inputs:
        return fresh
    files = {linked.file: linked for linked in inputs}
    stand_ins = {linked.file for linked in inputs if linked.is_stand_in}
    if not (published := published_graph(results)):
        return replace(fresh, graph=_with_loss_stated(fresh.graph, stand_ins))
    return replace(fresh, graph=redact_graph(_merged(fresh.graph, published.graph, files, stand_ins)).whole.graph)


def kept_notices(inputs: Sequence[LinkInput]) -> list[str]:
    kept = Counter(linked.file[0] for linked in inputs if linked.is_stand_in)
    return [
        f"{source} keeps an earlier release's rows for {count:,} of its objects. "
        "Let a sweep read them once, since what they do to other objects, such as an ALTER, is not applied"
        for source, count in sorted(kept.items())
    ]


def _merged(fresh: Graph, published: Graph, files: Mapping[File, LinkInput], stand_ins: set[File]) -> Graph:
    before, now = rows_by_file(published), rows_by_file(fresh)
    kept = stand_ins | dependants(files, before, now)
    old, new = [before[file] for file in sorted(kept)], [now[file] for file in sorted(now.keys() - kept)]
    standing = [*old, *new]

    jobs = _jobs(standing, (job for job in (*published.jobs, *fresh.jobs) if (job.source, job.file) in files))
    datasets = _datasets(fresh, published, kept, used=_used(standing), unused=_used(now[file] for file in kept))
    edges = {_key(edge): edge for rows in standing for edge in rows.edges if _has_both_ends(edge, jobs, datasets)}
    gaps = chain(
        (gap for rows in new for gap in rows.gaps),
        # Why a file was not read is known afresh in each sweep.
        (_placed(gap, before[file]) for file in kept for gap in now[file].gaps if gap.code in UNSEEN_CODES),
        (gap for rows in old for gap in rows.gaps if gap.code not in UNSEEN_CODES),
    )
    return replace(
        fresh,
        datasets=tuple(datasets[node] for node in sorted(datasets)),
        jobs=tuple(jobs[node] for node in sorted(jobs)),
        edges=tuple(edges[key] for key in sorted(edges)),
        column_edges=tuple(sorted((edge for rows in standing for edge in rows.column_edges), key=attrgetter("job"))),
        gaps=tuple(sorted({_touching_only(gap, jobs, datasets) for gap in gaps}, key=gap_order)),
        references=tuple(sorted(reference for rows in standing for reference in rows.references)),
    )


def _jobs(standing: Sequence[FileRows], of_present_files: Iterable[Job]) -> dict[NodeId, Job]:
    """A job with no edges of its own is in the graph only while another leads to it."""
    targets = {edge.node for rows in standing for edge in rows.edges if edge.kind in JOB_EDGES}
    jobs = {job.id: job for job in of_present_files if job.id in targets}
    return jobs | {job.id: job for rows in standing for job in rows.jobs}


def _used(standing: Iterable[FileRows]) -> set[NodeId]:
    def nodes(rows: FileRows) -> Iterator[NodeId | None]:
        jobs = {job.id for job in rows.jobs}
        yield from (edge.node for edge in rows.edges if edge.job in jobs and edge.kind not in JOB_EDGES)
        yield from (node for edge in rows.column_edges for node in (edge.src, edge.dst))

    return {node for rows in standing for node in nodes(rows) if node}


def _datasets(
    fresh: Graph, published: Graph, kept: set[File], *, used: set[NodeId], unused: set[NodeId]
) -> dict[NodeId, Dataset]:
    """`used` are the datasets of the rows that stand, and `unused` those of the fresh rows that were given up."""

    def is_kept(dataset: Dataset) -> bool:
        return dataset.declared_at is not None and cited(dataset.declared_at) in kept

    datasets = {
        dataset.id: dataset
        for dataset in fresh.datasets
        if dataset.id in used or not (is_kept(dataset) or (dataset.id in unused and not dataset.declared_at))
    }
    linked = {dataset.id: dataset for dataset in fresh.datasets}
    for old in published.datasets:
        new = linked.get(old.id)
        if is_kept(old) and (new is None or is_kept(new) or not new.declared_at):
            datasets[old.id] = _as_altered(old, new) if new and new.declared_at and old.id not in unused else old
        elif old.id in used and new is None:  # The file that declared it, if any, is gone.
            kind = DatasetKind.TABLE if old.kind is DatasetKind.VIEW else old.kind
            datasets[old.id] = Dataset(old.id, kind) if old.declared_at else old
        elif new and is_kept(new) and not old.declared_at:  # A stand-in only described it.
            columns = {column.name: column for column in (*old.schema.columns, *new.schema.columns)}
            schema = replace(new.schema, columns=tuple(columns.values()))
            datasets[old.id] = replace(new, schema=schema, declared_at=None)
    return datasets


def _as_altered(old: Dataset, new: Dataset) -> Dataset:
    """`new` is the stand-in's table, after all that the files which were read say of it."""
    return replace(old, schema=new.schema, description=new.description, annotations=new.annotations)


def _key(edge: Edge) -> tuple[NodeId, str, NodeId]:
    return edge.job, edge.kind, edge.node


def _has_both_ends(edge: Edge, jobs: Mapping[NodeId, Job], datasets: Mapping[NodeId, Dataset]) -> bool:
    return all(node in jobs or node in datasets for node in (edge.job, edge.node))


def _placed(gap: Gap, rows: FileRows) -> Gap:
    """A stand-in has no job for the gap to touch."""
    return next((old for old in rows.gaps if replace(old, job=gap.job) == gap), gap)


def _touching_only(gap: Gap, jobs: Mapping[NodeId, Job], datasets: Mapping[NodeId, Dataset]) -> Gap:
    return replace(
        gap, job=gap.job if gap.job in jobs else None, dataset=gap.dataset if gap.dataset in datasets else None
    )


def _with_loss_stated(graph: Graph, stand_ins: set[File]) -> Graph:
    reason = "its rows were kept from an earlier release, and are lost to damage in the store"
    gaps = (*graph.gaps, *(Gap(GapCode.SOURCE_STALE, source, path, 0, reason) for source, path in stand_ins))
    return replace(graph, gaps=tuple(sorted(gaps, key=gap_order)))

"""Turns checked rows into a generation of the graph, and settles what only the whole of it shows."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import chain
from operator import itemgetter

from msgspec.structs import replace

from lineage_pipeline.core.model.gaps import Gap, GapCode, gap_order
from lineage_pipeline.core.model.graph import FileRecord, Source
from lineage_pipeline.core.model.nodes import NodeId
from lineage_pipeline.core.model.packed import Packed
from lineage_pipeline.graph.store.generation import Generation, JobRows, PersonalColumn
from lineage_pipeline.stages.extract.extracted import Words
from lineage_pipeline.stages.extract.unread_words import with_spelled_words
from lineage_pipeline.stages.resolve.rows import NodeRows


def as_generation(
    sources: tuple[Source, ...],
    files: tuple[FileRecord, ...],
    nodes: Mapping[NodeId, NodeRows],
    words: Mapping[NodeId, Words],
    personal: Mapping[NodeId, Sequence[PersonalColumn]],
    redaction_count: int,
) -> Generation:
    ordered = sorted(nodes.items(), key=itemgetter(0))
    idle = {node for node, own in ordered if own.idle_job}
    called = idle.intersection(chain.from_iterable(own.uses for own in nodes.values())) if idle else idle
    datasets = {node: own.dataset for node, own in ordered if own.dataset}
    jobs = {
        node: rows for node, own in ordered if (rows := _with_job(own) if own.idle_job and node in called else own.rows)
    }
    gaps = [gap for own in nodes.values() for gap in own.gaps]
    shown = {node for node, own in nodes.items() if own.has_job} | called if gaps else called
    tidied = with_spelled_words(_tidied(gaps, shown, datasets), datasets, words)
    uses = {node: own.uses for node, own in ordered if own.rows or node in called}
    return Generation(sources, files, datasets, jobs, uses, tidied, personal, redaction_count)


def _with_job(own: NodeRows) -> Packed[JobRows]:
    """A job without edges is in the graph when another job runs it."""
    return Packed(JobRows, replace(own.rows.value if own.rows else JobRows(), job=own.idle_job))


def _tidied(gaps: Iterable[Gap], jobs: Collection[NodeId], datasets: Collection[NodeId]) -> tuple[Gap, ...]:
    """Each gap once, and touching only nodes that are in the graph."""
    kept = {
        replace(gap, job=gap.job if gap.job in jobs else None, dataset=gap.dataset if gap.dataset in datasets else None)
        for gap in gaps
        # A saved web reply that no code uses is no data.
        if gap.code is not GapCode.SOURCE_NOT_A_DATASET or gap.dataset is None or gap.dataset in datasets
    }
    return tuple(sorted(kept, key=gap_order))

"""The keys of events and of the rows of CSV files. A writer that reads more of the graph must add it here."""

from itertools import chain, repeat

import msgspec

from lineage_pipeline.core.model.nodes import NodeId
from lineage_pipeline.outputs.openlineage.events import EventBuilder
from lineage_pipeline.outputs.reuse_index import key_of
from lineage_pipeline.outputs.row_summaries import RowSummaries

_encode = msgspec.msgpack.Encoder().encode


def job_keys(rows: RowSummaries) -> dict[NodeId, bytes]:
    """Each covers a job's own rows, and what its outputs show of the nodes that those lead to.

    That is little, so a table that only moves to another line, or gains a description, leaves its readers' keys alone.
    """
    generation, families = rows.generation, rows.families
    shapes = {node: dataset.shape for node, dataset in rows.datasets.items()}
    shown = dict(shapes)
    for node in families.members:
        whole = families.whole_table(node)
        shown[node] = key_of(_encode((node, shapes.get(node), whole, shapes.get(whole.node))))
    uses, find, missing, keys = generation.uses, shown.get, repeat(b""), {}
    for node in rows.jobs.keys() & chain.from_iterable(uses.values()):
        shown[node] = key_of(_encode((node, shown.get(node), rows.jobs[node].kind)))
    for job, packed in generation.jobs.items():
        # In an association, the owner of the edges is a dataset.
        as_dataset = generation.datasets[job].digest if job in shapes else b""
        keys[job] = key_of(packed.digest, as_dataset, *sorted(map(find, uses[job], missing)))
    return keys


def event_keys(builder: EventBuilder, jobs: dict[NodeId, bytes]) -> list[bytes]:
    """One for each of the builder's datasets, and then one for each of its jobs."""
    generation, writers, summaries = builder.rows.generation, builder.writers, builder.rows.jobs
    datasets, key_of_job = generation.datasets, jobs.__getitem__
    personal = {node: _encode(columns) for node, columns in generation.personal.items()}
    settings = {source.name: _encode((source, builder.static_run)) for source in generation.sources}
    no_source = _encode(builder.static_run)
    return [
        *(
            key_of(datasets[node].digest, personal.get(node, b""), *map(key_of_job, writers.get(node, ())))
            for node in builder.datasets
        ),
        *(key_of(jobs[node], settings.get(summaries[node].source or "", no_source)) for node in builder.jobs),
    ]

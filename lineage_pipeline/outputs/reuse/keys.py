"""The keys of events and of the rows of CSV files. A writer that reads more of the graph must add it here."""

from itertools import repeat

import msgspec

from lineage_pipeline.core.model.nodes import NodeId
from lineage_pipeline.outputs.openlineage.events import EventBuilder
from lineage_pipeline.outputs.reuse.index import key_of
from lineage_pipeline.outputs.row_summaries import RowSummaries

_encode = msgspec.msgpack.Encoder().encode


def job_keys(rows: RowSummaries) -> dict[NodeId, bytes]:
    """Each covers a job's own rows, the nodes that they lead to, and the tables that those are partitions of."""
    generation, families = rows.generation, rows.families
    of_node = {node: packed.digest for node, packed in generation.datasets.items()}
    for node in families.members:
        whole = families.whole_table(node)
        parts = (generation.datasets.get(part) for part in (node, whole.node))
        of_node[node] = key_of(_encode((node, whole, [packed and packed.digest for packed in parts])))
    for node, packed in generation.jobs.items():
        of_node[node] = key_of(of_node[node], packed.digest) if node in of_node else packed.digest
    uses, find, missing = generation.uses, of_node.get, repeat(b"")
    return {job: key_of(of_node[job], *sorted(map(find, uses[job], missing))) for job in generation.jobs}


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

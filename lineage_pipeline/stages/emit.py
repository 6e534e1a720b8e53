"""Writes the events, the edge lists, the database and the manifest."""

from functools import partial
from pathlib import Path

from msgspec import Struct

from lineage_pipeline.model.run import Delivered, Run
from lineage_pipeline.outputs.csv_files import write_column_edges, write_edges
from lineage_pipeline.outputs.json_files import write_events, write_gaps
from lineage_pipeline.outputs.manifest import write_manifest
from lineage_pipeline.outputs.openlineage import iter_events
from lineage_pipeline.outputs.options import OutputOptions
from lineage_pipeline.outputs.publication import MANIFEST, Publication
from lineage_pipeline.outputs.relational import RelationalTables, write_inputs_and_outputs
from lineage_pipeline.query.database import write_database
from lineage_pipeline.redaction import RedactedGraph
from lineage_pipeline.workers.aside import aside

_EDGES_WORTH_A_CORE = 10_000
_OPTIONAL_FILES = ("datasets.csv", "jobs.csv", "edges.csv", "runs.csv", "changes.json", "changes.md")


class Emitted(Struct, frozen=True):
    """`files` are the names of what was written."""

    events: int
    datasets: int
    jobs: int
    edges: int
    column_edges: int
    gaps: int
    files: tuple[str, ...]
    deliveries: dict[str, Delivered] = {}


def emit_events(
    redacted: RedactedGraph, run: Run, options: OutputOptions, publication: Publication, *, spare_core: bool = False
) -> Emitted:
    written: list[Path] = []

    def stage(name: str) -> Path:
        written.append(publication.stage(name))
        return written[-1]

    tables = RelationalTables()
    events = iter_events(redacted, run.event_time, options.static_run)
    if options.relational:
        events = tables.recording(events)
    writing = partial(write_events, events, stage("openlineage.ndjson"), stage("openlineage.json"))
    is_large = len(redacted.graph.column_edges) >= _EDGES_WORTH_A_CORE
    with aside(writing, wanted=spare_core and is_large and not options.relational) as events_written:
        write_edges(redacted, stage("lineage_edges.csv"))
        write_column_edges(redacted, stage("column_edges.csv"))
        write_gaps(redacted, stage("errors.jsonl"))
        write_database(redacted, stage("graph.sqlite"))
        event_count = events_written()
    if options.relational:
        tables.write_datasets(stage("datasets.csv"))
        tables.write_jobs(stage("jobs.csv"))
        write_inputs_and_outputs(redacted, stage("edges.csv"))
        if options.static_run:
            tables.write_runs(stage("runs.csv"))
    publication.withdraw(_OPTIONAL_FILES)
    write_manifest(redacted, run, event_count, written, publication.stage(MANIFEST))

    graph = redacted.graph
    return Emitted(
        events=event_count,
        datasets=len(graph.datasets),
        jobs=len(graph.jobs),
        edges=len(graph.edges),
        column_edges=len(graph.column_edges),
        gaps=len(graph.gaps),
        files=(*(path.name for path in written), MANIFEST),
    )

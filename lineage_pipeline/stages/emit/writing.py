"""Writes the events, the edge lists, the database and the manifest."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from msgspec import Struct

from lineage_pipeline.core.model.run import Delivered, Run
from lineage_pipeline.core.workers.aside import aside
from lineage_pipeline.graph.store import write_database
from lineage_pipeline.graph.store.generation import Generation
from lineage_pipeline.outputs.json_files import write_events, write_gaps
from lineage_pipeline.outputs.manifest import Fingerprint, fingerprint, write_manifest
from lineage_pipeline.outputs.openlineage import iter_events
from lineage_pipeline.outputs.options import OutputOptions
from lineage_pipeline.outputs.publication import MANIFEST, Publication
from lineage_pipeline.outputs.tables.csv_files import write_column_edges, write_edges
from lineage_pipeline.outputs.tables.relational import RelationalTables, write_inputs_and_outputs

_EDGES_WORTH_A_CORE = 10_000
_DATABASE = "graph.sqlite"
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


class _Texts(Struct, frozen=True):
    events: int
    files: dict[str, Fingerprint]


def emit_events(generation: Generation, run: Run, options: OutputOptions, publication: Publication) -> Emitted:
    with emitting(generation, run, options, publication, spare_core=False) as finish:
        return finish()


@contextmanager
def emitting(
    generation: Generation, run: Run, options: OutputOptions, publication: Publication, *, spare_core: bool
) -> Iterator[Callable[[], Emitted]]:
    """Yields what finishes the job. A spare core writes the text files while the caller does something else."""
    graph = generation.whole.graph

    def finish() -> Emitted:
        write_database(generation, database := publication.stage(_DATABASE))
        of_database = fingerprint(database)
        texts = texts_written()
        files = texts.files | {_DATABASE: of_database}
        publication.withdraw(_OPTIONAL_FILES)
        write_manifest(generation, run, texts.events, files, publication.stage(MANIFEST))
        return Emitted(
            events=texts.events,
            datasets=len(graph.datasets),
            jobs=len(graph.jobs),
            edges=len(graph.edges),
            column_edges=len(graph.column_edges),
            gaps=len(graph.gaps),
            files=(*files, MANIFEST),
        )

    paths = {name: publication.stage(name) for name in _text_files(options)}
    wanted = spare_core and len(graph.column_edges) >= _EDGES_WORTH_A_CORE
    with aside(partial(_write_texts, generation, run, options, paths), _Texts, wanted=wanted) as texts_written:
        yield finish


def _text_files(options: OutputOptions) -> Iterator[str]:
    yield from ("openlineage.ndjson", "openlineage.json", "lineage_edges.csv", "column_edges.csv", "errors.jsonl")
    if options.relational:
        yield from ("datasets.csv", "jobs.csv", "edges.csv")
    if options.relational and options.static_run:
        yield "runs.csv"


def _write_texts(generation: Generation, run: Run, options: OutputOptions, paths: Mapping[str, Path]) -> _Texts:
    redacted, tables = generation.whole, RelationalTables()
    events = iter_events(generation, run.event_time, options.static_run)
    if options.relational:
        events = tables.recording(events)
    count = write_events(events, paths["openlineage.ndjson"], paths["openlineage.json"])
    write_edges(redacted, paths["lineage_edges.csv"])
    write_column_edges(redacted, paths["column_edges.csv"])
    write_gaps(redacted, paths["errors.jsonl"])
    if options.relational:
        tables.write_datasets(paths["datasets.csv"])
        tables.write_jobs(paths["jobs.csv"])
        write_inputs_and_outputs(redacted, paths["edges.csv"])
    if "runs.csv" in paths:
        tables.write_runs(paths["runs.csv"])
    return _Texts(count, {name: fingerprint(path) for name, path in paths.items()})

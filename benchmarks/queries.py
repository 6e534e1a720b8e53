"""Times each query, as a whole process, on a made-up graph of 500,000 column edges: `python benchmarks/queries.py`."""

import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from lineage_pipeline.core.model.confidence import LITERAL
from lineage_pipeline.core.model.edges import ColumnEdge, Edge, EdgeKind, Role
from lineage_pipeline.core.model.gaps import Gap, GapCode
from lineage_pipeline.core.model.graph import Graph, Source
from lineage_pipeline.core.model.nodes import Column, Dataset, DatasetKind, Evidence, Job, NodeId, Schema
from lineage_pipeline.core.redaction import RedactedGraph
from lineage_pipeline.graph.generations import generation_of
from lineage_pipeline.graph.store import write_database

LAYERS, WIDTH, COLUMNS = 10, 1000, [f"c{number}" for number in range(25)]
QUERIES = (
    "impact l0.t1.c1",
    "impact l0.t1",
    "upstream l10.t1.c1",
    "downstream l0.t1",
    "show l5.t1",
    "producers --prefix l5.",
    "stats",
    "pii",
    "unused",
    "rebuild l0.t1",
    "rebuild l0.t1.c1",
    "gaps",
    "search t1 c1",
    "search t2 c2",
)


def made_up_graph() -> Graph:
    """Each table takes every column from two tables of the layer before. One job in ten has a gap."""
    dice, schema = random.Random(0), Schema(tuple(map(Column, COLUMNS)), complete=True)
    layers = [[NodeId("db://x", f"l{layer}.t{n}") for n in range(WIDTH)] for layer in range(LAYERS + 1)]
    jobs, edges, column_edges = [], [], []
    for parents, table in ((layers[at], table) for at, layer in enumerate(layers[1:]) for table in layer):
        job = NodeId("made-up", f"{table.name}.sql")
        jobs.append(Job(job, "script", job.namespace, job.name, 1, "sql", ""))
        lines = [Evidence(job.namespace, job.name, line, "select") for line in range(len(COLUMNS))]
        edges.append(Edge(job, EdgeKind.WRITES, table, LITERAL, lines[0]))
        for parent in dice.sample(parents, 2):
            edges.append(Edge(job, EdgeKind.READS, parent, LITERAL, lines[0], (table,)))
            column_edges += (
                ColumnEdge(job, parent, name, table, name, Role.TRANSFORMATION, name, True, LITERAL, line)
                for name, line in zip(COLUMNS, lines, strict=True)
            )
    datasets = tuple(Dataset(table, DatasetKind.TABLE, schema) for layer in layers for table in layer)
    gaps = tuple(
        Gap(GapCode.ROUTINE_NOT_FOUND, job.source, job.file, 1, f"the body of f{at % 200} is not known", job.id)
        for at, job in enumerate(jobs[::10])
    )
    return Graph((Source("made-up"),), (), datasets, tuple(jobs), tuple(edges), tuple(column_edges), gaps)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        write_database(generation_of(RedactedGraph(made_up_graph(), 0)), Path(folder, "graph.sqlite"))
        for query in QUERIES:
            command = [Path(sys.executable).with_name("lineage"), *query.split(), "--graph", folder, "--json"]
            started = time.monotonic()
            done = subprocess.run(
                command, check=True, capture_output=True, env={"LINEAGE_CACHE_DIR": f"{folder}/cache"}
            )
            print(f"{time.monotonic() - started:5.2f} s  {len(done.stdout):>9,} bytes  {query}")


if __name__ == "__main__":
    main()

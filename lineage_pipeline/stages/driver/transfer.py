"""Exports a whole graph from an output folder, and imports one back."""

import dataclasses
from pathlib import Path
from uuid import uuid4

import msgspec
from msgspec.structs import replace

from lineage_pipeline.core.model.edges import EdgeKind
from lineage_pipeline.core.model.errors import SettingsError
from lineage_pipeline.core.model.graph import Graph
from lineage_pipeline.core.model.nodes import NodeId
from lineage_pipeline.core.runtime.progress import SilentProgress
from lineage_pipeline.core.runtime.timing import run_of
from lineage_pipeline.core.text.decoding import decode
from lineage_pipeline.graph.query.answers import chosen
from lineage_pipeline.graph.query.queries import AnyPath, graph_file, open_graph
from lineage_pipeline.graph.store.read import is_of_first_release, read_database
from lineage_pipeline.outputs.flows import all_flows
from lineage_pipeline.outputs.options import OutputOptions
from lineage_pipeline.outputs.report.mermaid import draw
from lineage_pipeline.outputs.tables.cypher import as_cypher
from lineage_pipeline.stages.driver.publish import publish
from lineage_pipeline.stages.redact.old_values import without_old_values
from lineage_pipeline.stages.redact.redaction import redact_graph

FORMAT, FORMAT_VERSION = "lineage-graph", 1


class _Header(msgspec.Struct):
    format: str
    format_version: int


class _Export(_Header):
    """Release 0.1.0 kept the values of rows, and its exports lack `data_withheld`."""

    redaction_count: int
    graph: Graph
    data_withheld: bool = False


def export_graph(output_dir: AnyPath, form: str = "json", around: str | None = None, depth: int = 2) -> str:
    """The graph as `json`, which loses nothing, as a `neo4j` script, or as `mermaid` `around` one dataset."""
    form = chosen(form, ("json", "neo4j", "mermaid"), "format")
    if (form == "mermaid") != bool(around):
        raise SettingsError("the format mermaid, and no other, takes the dataset to draw around")
    redacted = read_database(file := graph_file(output_dir))
    if is_of_first_release(file):
        redacted = replace(redacted, graph=without_old_values(redacted.graph).whole.graph)
    if around:
        return _neighbourhood(redacted.graph, output_dir, around, depth)
    if form == "neo4j":
        return "\n".join(as_cypher(redacted.graph)) + "\n"
    export = _Export(FORMAT, FORMAT_VERSION, redacted.redaction_count, redacted.graph, data_withheld=True)
    return msgspec.json.encode(export).decode() + "\n"


def import_graph(file: AnyPath, output_dir: AnyPath = "lineage-out") -> None:
    """Write all the outputs of an exported graph. It is checked for secrets first, as any other."""
    try:
        text = decode(Path(file).read_bytes())
        header = msgspec.json.decode(text, type=_Header)
        if (header.format, header.format_version) != (FORMAT, FORMAT_VERSION):
            raise SettingsError(f"{file}: it is {header.format} {header.format_version}, not {FORMAT} {FORMAT_VERSION}")
        export = msgspec.json.decode(text, type=_Export)
    except OSError as error:
        raise SettingsError(f"{file}: {error.strerror}") from None
    except msgspec.DecodeError as error:
        raise SettingsError(f"{file}: it is not an export of a graph: {error}") from None
    checked = redact_graph(export.graph) if export.data_withheld else without_old_values(export.graph)
    generation = dataclasses.replace(checked, redaction_count=max(checked.redaction_count, export.redaction_count))
    publish(generation, run_of(str(uuid4()), []), Path(output_dir), OutputOptions(), SilentProgress())


def _neighbourhood(graph: Graph, output_dir: AnyPath, name: str, depth: int) -> str:
    with open_graph(output_dir) as queries:
        answers = queries.upstream(name, depth), queries.downstream(name, depth)
    rows = [*answers, *(row for answer in answers for row in answer["results"])]
    nodes, jobs = {NodeId(row["namespace"], row["dataset"]) for row in rows}, {row.get("job") for row in rows}
    near = [
        edge
        for edge in graph.edges
        if edge.node in nodes and edge.job.name in jobs and edge.kind in (EdgeKind.READS, EdgeKind.WRITES)
    ]
    edges = tuple(replace(edge, feeds=tuple(node for node in edge.feeds if node in nodes)) for edge in near)
    diagram = draw(all_flows(edges))
    if diagram.nodes_shown < diagram.nodes_in_all:
        return f"{diagram.text}\n  %% Cut: {diagram.nodes_shown} of {diagram.nodes_in_all} nodes\n"
    return f"{diagram.text}\n"

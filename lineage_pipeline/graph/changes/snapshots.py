"""Reduces a scan to what `lineage diff` compares. It is built from the graph, or with less detail from events."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
from msgspec.structs import replace

from lineage_pipeline.core.model.edges import EdgeKind
from lineage_pipeline.core.model.errors import SettingsError
from lineage_pipeline.core.model.graph import Graph
from lineage_pipeline.core.model.nodes import WITHOUT_DATA, NodeId
from lineage_pipeline.core.model.renaming import later_names, renamed
from lineage_pipeline.core.text.decoding import decode
from lineage_pipeline.graph.store import read_database
from lineage_pipeline.graph.store.lookup import Place, place_at

_TOKEN = re.compile(
    r"""--[^\n]*|/\*.*?\*/|\{#.*?#\}|(?P<text>'(?:[^']|'')*'|"[^"]*")|(?P<word>\w+|[^\s;])""", re.DOTALL
)


class Code(NamedTuple):
    """A job's code as tokens. `file` is its path in the repository."""

    file: str
    line: int
    tokens: tuple[str, ...] = ()


class ColumnFlow(NamedTuple):
    job: NodeId
    src: Place | None
    dst: Place | None
    subtype: str


@dataclass
class ScanSnapshot:
    """The comparable parts of one scan.

    `defined` are the datasets that the code declares or writes. `named` records where a job names a column explicitly.
    `passed` has the expressions that a flow passes in routines and ephemeral models, each with its place.
    """

    partial: bool
    datasets: dict[NodeId, tuple[str, ...]] = field(default_factory=dict)
    complete: set[NodeId] = field(default_factory=set)
    defined: set[NodeId] = field(default_factory=set)
    jobs: dict[NodeId, Code] = field(default_factory=dict)
    edges: set[tuple[NodeId, str, NodeId]] = field(default_factory=set)
    flows: defaultdict[ColumnFlow, set[str]] = field(default_factory=lambda: defaultdict(set))
    passed: dict[ColumnFlow, dict[str, Code]] = field(default_factory=dict)
    named: dict[tuple[NodeId, Place], Code] = field(default_factory=dict)


def snapshots(*paths: Path) -> list[ScanSnapshot]:
    """Graphs if each side has one, since like must be compared with like."""
    if all((path / "graph.sqlite").is_file() for path in paths):
        return of_graphs(*(read_database(path / "graph.sqlite").graph for path in paths))
    return [_of_file(path / "openlineage.json" if path.is_dir() else path) for path in paths]


def of_graphs(base: Graph, head: Graph) -> list[ScanSnapshot]:
    """The base's tables go by the names that they have in the head."""
    names = later_names(base, head)
    return [_of_graph(renamed(base, names) if names else base), _of_graph(head)]


def narrowed(base: Graph, head: Graph) -> list[Graph]:
    """Both without the code and the column edges of the jobs that no change touches, which are most of the work."""
    datasets = {dataset.id for dataset in {*base.datasets} ^ {*head.datasets}}
    jobs = {job.id for job in {*base.jobs} ^ {*head.jobs}}
    jobs.update(edge.job for edge in {*base.column_edges} ^ {*head.column_edges})
    for graph in base, head:
        jobs.update(edge.job for edge in graph.edges if edge.node in datasets)
        jobs.update(edge.job for edge in graph.column_edges if edge.src in datasets or edge.dst in datasets)
    return [
        replace(
            graph,
            jobs=tuple(job if job.id in jobs else replace(job, sql=None) for job in graph.jobs),
            column_edges=tuple(edge for edge in graph.column_edges if edge.job in jobs),
        )
        for graph in (base, head)
    ]


def _of_graph(graph: Graph) -> ScanSnapshot:
    prefixes = {source.name: f"{source.prefix}/".lstrip("/") for source in graph.sources}
    found = ScanSnapshot(graph.partial)
    for dataset in (dataset for dataset in graph.datasets if dataset.kind not in WITHOUT_DATA):
        found.datasets[dataset.id] = tuple(column.name for column in dataset.schema.columns)
        found.complete.update([dataset.id] if dataset.schema.complete else [])
        found.defined.update([dataset.id] if dataset.declared_at else [])
    found.jobs = {
        job.id: Code(prefixes.get(job.source, "") + job.file, job.line, tokens(job.sql)) for job in graph.jobs
    }
    for edge in graph.edges:
        found.edges.add((edge.job, edge.kind.value, edge.node))
        found.defined.update([edge.node] if edge.kind is EdgeKind.WRITES else [])
        at = Code(prefixes.get(edge.evidence.source, "") + edge.evidence.file, edge.evidence.line)
        found.named.update(((edge.job, Place(edge.node, name)), at) for name in edge.names)
    for column_edge in graph.column_edges:
        src, dst = place_at(column_edge.src, column_edge.src_column), place_at(column_edge.dst, column_edge.dst_column)
        flow = ColumnFlow(column_edge.job, src, dst, column_edge.role.value)
        found.flows[flow].add(column_edge.expression)
        for waypoint in column_edge.waypoints:
            at = Code(prefixes.get(waypoint.evidence.source, "") + waypoint.evidence.file, waypoint.evidence.line)
            found.passed.setdefault(flow, {}).setdefault(waypoint.expression, at)
        if src and column_edge.named:
            at = Code(
                prefixes.get(column_edge.evidence.source, "") + column_edge.evidence.file, column_edge.evidence.line
            )
            found.named.setdefault((column_edge.job, src), at)
    return found


def tokens(code: str | None) -> tuple[str, ...]:
    """Without layout, comments and the letter case of words."""
    return tuple(token["text"] or token["word"].lower() for token in _TOKEN.finditer(code or "") if token.lastgroup)


def _of_file(file: Path) -> ScanSnapshot:
    manifest = file.with_name("manifest.json")
    try:
        events = msgspec.json.decode(decode(file.read_bytes()))["events"]
        is_ours = file.name == "openlineage.json" and manifest.is_file()
        found = ScanSnapshot(is_ours and msgspec.json.decode(manifest.read_bytes()).get("status") == "PARTIAL")
        for event in events:
            _take(event, found)
    except OSError as error:
        raise SettingsError(f"{file}: {error.strerror}") from None
    except (msgspec.DecodeError, KeyError, TypeError, AttributeError):
        raise SettingsError(f'{file}: it is not OpenLineage events in the form {{"events": [...]}}') from None
    return found


def _take(event: dict[str, Any], found: ScanSnapshot) -> None:
    for dataset in filter(None, (event.get("dataset"), *event.get("inputs", ()), *event.get("outputs", ()))):
        fields = dataset.get("facets", {}).get("schema", {}).get("fields", ())
        node = _node(dataset)
        found.datasets[node] = tuple(field["name"] for field in fields) or found.datasets.get(node, ())
        found.defined.update([node] if fields else [])
        found.complete.update([node] if fields and "ordinal_position" in fields[0] else [])
    if "job" not in event:
        return
    job, facets = _node(event["job"]), event["job"].get("facets", {})
    path = facets.get("sourceCodeLocation", {}).get("path") or job.name
    found.jobs[job] = Code(path, 1, tokens(facets.get("sql", {}).get("query")))
    found.edges.update((job, "reads", _node(dataset)) for dataset in event.get("inputs", ()))
    for output in event.get("outputs", ()):
        found.edges.add((job, "writes", _node(output)))
        found.defined.add(_node(output))
        for column, source in _input_fields(output):
            src = Place(_node(source), source["field"])
            for how in source.get("transformations") or [{}]:
                flow = ColumnFlow(job, src, Place(_node(output), column), how.get("subtype", ""))
                found.flows[flow].add(how.get("description", ""))
            found.named[job, src] = found.jobs[job]


def _input_fields(output: dict[str, Any]) -> Iterator[tuple[str, dict[str, Any]]]:
    lineage = output.get("facets", {}).get("columnLineage", {})
    for column, inputs in lineage.get("fields", {}).items():
        yield from ((column, field) for field in inputs["inputFields"])
    yield from (("", field) for field in lineage.get("dataset", ()))


def _node(named: dict[str, Any]) -> NodeId:
    return NodeId(str(named["namespace"]), str(named["name"]))

"""Reduces a scan to what `lineage diff` compares. It is built from the graph, or with less detail from events."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from posixpath import basename, dirname
from typing import Any, NamedTuple

import msgspec
from msgspec.structs import replace

from lineage_pipeline.core.model.confidence import Confidence
from lineage_pipeline.core.model.edges import EdgeKind
from lineage_pipeline.core.model.errors import SettingsError
from lineage_pipeline.core.model.gaps import Gap
from lineage_pipeline.core.model.graph import Graph
from lineage_pipeline.core.model.nodes import WITHOUT_DATA, DatasetKind, Evidence, NodeId
from lineage_pipeline.core.model.references import EPHEMERAL_NAMESPACE, Reference, ReferenceRole
from lineage_pipeline.core.model.renaming import later_names, renamed
from lineage_pipeline.core.text.decoding import decode
from lineage_pipeline.graph.store import read_database
from lineage_pipeline.graph.store.lookup import Place, place_at

_VERSION = re.compile(r"[Vv]?\d+(?:[._-]\d+)*")
_ROUTINES = ("function", "procedure")
_TOKEN = re.compile(
    r"""--[^\n]*|/\*.*?\*/|\{#.*?#\}|(?P<text>'(?:[^']|'')*'|"[^"]*")|(?P<word>\w+|[^\s;])""", re.DOTALL
)


class Code(NamedTuple):
    """A job's code as tokens. `file` is its path in the repository, and `digest` that of the file's content."""

    file: str
    line: int
    tokens: tuple[str, ...] = ()
    digest: str = ""


class Use(NamedTuple):
    """A reference to a table that no file declares, or to a column that its table is declared without."""

    job: NodeId
    place: Place
    at: Code
    defines: bool
    in_dbt: bool


class ColumnFlow(NamedTuple):
    job: NodeId
    src: Place | None
    dst: Place | None
    subtype: str


@dataclass
class ScanSnapshot:
    """The comparable parts of one scan.

    `defined` are the datasets that the code declares or writes, and `declared` gives the file that declares one.
    `named` records where a job names a column explicitly. `feeds` says what a job fills from a dataset that it reads.
    `passed` has the expressions that a flow passes in routines and ephemeral models, each with its place.
    `built_by` gives the job of each view and dbt model, and `dropped` the file whose ALTER takes a column away.
    `owners` and `sources` are those of datasets and jobs. Files go by their paths in the repository, also in `gaps`.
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
    feeds: dict[tuple[NodeId, NodeId], tuple[NodeId, ...]] = field(default_factory=dict)
    owners: dict[NodeId, tuple[str, ...]] = field(default_factory=dict)
    # Events have none of the rest.
    kinds: dict[NodeId, DatasetKind] = field(default_factory=dict)
    declared: dict[NodeId, str] = field(default_factory=dict)
    sources: dict[NodeId, str] = field(default_factory=dict)
    built_by: dict[NodeId, NodeId] = field(default_factory=dict)
    routines: set[NodeId] = field(default_factory=set)
    files: set[str] = field(default_factory=set)
    gaps: list[Gap] = field(default_factory=list)
    has_references: bool = False
    times_named: Counter[tuple[str, NodeId]] = field(default_factory=Counter)  # By file and table.
    unresolved: list[Use] = field(default_factory=list)
    dropped: dict[Place, str] = field(default_factory=dict)

    def ran_before_the_drop(self, place: Place, job: NodeId | None, at: Code) -> bool:
        """Whether this is an earlier migration, which found the column there. What it defined for later did not."""
        drop = self.dropped.get(place)
        if drop is None or job in self.routines or job in self.built_by.values():
            return False
        return dirname(at.file) == dirname(drop) and (
            at.file == drop or (len(_version(at.file)) > 0 and _version(at.file) < _version(drop))
        )

    def is_history(self, use: Use) -> bool:
        """A column that an ALTER drops takes its indexes, comments and grants with it."""
        if use.place in self.dropped and (use.defines or use.job not in self.jobs):
            return True
        return self.ran_before_the_drop(use.place, use.job, use.at)


def _version(file: str) -> list[int]:
    """`V2_10__add.sql` runs after `V2_9__fill.sql`."""
    found = _VERSION.match(basename(file))
    return [int(number) for number in re.findall(r"\d+", found[0])] if found else []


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


class _Paths:
    """Gives the path in its repository of a file of a source."""

    def __init__(self, graph: Graph) -> None:
        self._prefixes = {source.name: f"{source.prefix}/".lstrip("/") for source in graph.sources}

    def of(self, source: str, file: str) -> str:
        return self._prefixes.get(source, "") + file

    def at(self, cited: Evidence | Reference) -> Code:
        return Code(self.of(cited.source, cited.file), cited.line)


def _of_graph(graph: Graph) -> ScanSnapshot:
    found, paths = ScanSnapshot(graph.partial), _Paths(graph)
    found.files = {paths.of(file.source, file.path) for file in graph.files}
    found.gaps = [replace(gap, file=paths.of(gap.source, gap.file)) for gap in graph.gaps]
    _take_nodes(graph, paths, found)
    _take_edges(graph, paths, found)
    _take_references(graph, paths, found)
    return found


def _take_nodes(graph: Graph, paths: _Paths, found: ScanSnapshot) -> None:
    for dataset in (dataset for dataset in graph.datasets if dataset.kind not in WITHOUT_DATA):
        node = dataset.id
        found.datasets[node] = tuple(column.name for column in dataset.schema.columns)
        found.kinds[node], found.owners[node] = dataset.kind, dataset.annotations.owners
        if dataset.schema.complete:
            found.complete.add(node)
        if dataset.declared_at:
            found.defined.add(node)
            found.declared[node], found.sources[node] = paths.at(dataset.declared_at).file, dataset.declared_at.source
    for job in graph.jobs:
        found.jobs[job.id] = Code(paths.of(job.source, job.file), job.line, tokens(job.sql), job.content_sha256)
        found.owners[job.id], found.sources[job.id] = job.annotations.owners, job.source
        if job.kind in _ROUTINES:
            found.routines.add(job.id)


def _take_edges(graph: Graph, paths: _Paths, found: ScanSnapshot) -> None:
    models = {job.id for job in graph.jobs if job.kind == "model"}
    for edge in graph.edges:
        found.edges.add((edge.job, edge.kind.value, edge.node))
        at = paths.at(edge.evidence)
        found.named.update(((edge.job, Place(edge.node, name)), at) for name in edge.names)
        if edge.kind is EdgeKind.READS:
            found.feeds[edge.job, edge.node] = edge.feeds
        elif edge.kind is EdgeKind.WRITES:
            found.defined.add(edge.node)
            is_built = edge.job in models or found.kinds.get(edge.node) is DatasetKind.VIEW
            if is_built and found.declared.get(edge.node) == at.file:
                found.built_by[edge.node] = edge.job
    for column_edge in graph.column_edges:
        src, dst = place_at(column_edge.src, column_edge.src_column), place_at(column_edge.dst, column_edge.dst_column)
        flow = ColumnFlow(column_edge.job, src, dst, column_edge.role.value)
        found.flows[flow].add(column_edge.expression)
        for waypoint in column_edge.waypoints:
            found.passed.setdefault(flow, {}).setdefault(waypoint.expression, paths.at(waypoint.evidence))
        if src and column_edge.named:
            found.named.setdefault((column_edge.job, src), paths.at(column_edge.evidence))


def _take_references(graph: Graph, paths: _Paths, found: ScanSnapshot) -> None:
    found.has_references = bool(graph.references) or not graph.edges  # A graph of 0.1.0 has none.
    columns = {node: set(map(str.lower, found.datasets[node])) for node in found.complete}
    formats = {(file.source, file.path): file.format for file in graph.files}
    definitions: defaultdict[Place, list[str]] = defaultdict(list)
    for reference in graph.references:
        node, column = reference.dataset, reference.column
        if not column:
            found.times_named[paths.of(reference.source, reference.file), node] += 1
        is_missing = node in columns and column.lower() not in columns[node] if column else node not in found.declared
        if not is_missing or node.namespace == EPHEMERAL_NAMESPACE:
            continue
        # A column that its table lacks is speculative for that very reason. Outside SQL, the code may never run.
        file_format = formats.get((reference.source, reference.file))
        if reference.confidence is Confidence.SPECULATIVE and not (column and file_format in ("sql", "dbt")):
            continue
        defines = reference.role is ReferenceRole.DEFINITION
        use = Use(reference.job, Place(node, column), paths.at(reference), defines, file_format == "dbt")
        found.unresolved.append(use)
        if column and defines and not use.in_dbt:  # Its YAML only describes.
            definitions[use.place].append(use.at.file)
    # A column that is defined twice and is not there was made, and then dropped.
    found.dropped = {place: max(files, key=_version) for place, files in definitions.items() if len(files) > 1}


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
        found.owners[node] = _owners(dataset) or found.owners.get(node, ())
        found.defined.update([node] if fields else [])
        found.complete.update([node] if fields and "ordinal_position" in fields[0] else [])
    if "job" not in event:
        return
    job, facets = _node(event["job"]), event["job"].get("facets", {})
    path = facets.get("sourceCodeLocation", {}).get("path") or job.name
    found.jobs[job] = Code(path, 1, tokens(facets.get("sql", {}).get("query")))
    found.owners[job] = _owners(event["job"])
    for dataset in event.get("inputs", ()):
        found.edges.add((job, "reads", _node(dataset)))
        found.feeds[job, _node(dataset)] = tuple(map(_node, event.get("outputs", ())))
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


def _owners(named: dict[str, Any]) -> tuple[str, ...]:
    return tuple(str(owner["name"]) for owner in named.get("facets", {}).get("ownership", {}).get("owners", ()))


def _node(named: dict[str, Any]) -> NodeId:
    return NodeId(str(named["namespace"]), str(named["name"]))

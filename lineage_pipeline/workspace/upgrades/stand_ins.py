"""Stand-ins for the facts that another release stored, made from the rows that it published.

A stand-in only declares its file's tables, so that a star in other code still finds their columns. Sweeps keep, replace
and retire it like any file's facts.
"""

import re
from collections.abc import Sequence

import msgspec
from msgspec import Raw, Struct
from msgspec.structs import replace

from lineage_pipeline.compiler.identity.engines import GENERIC, engine_of_scheme
from lineage_pipeline.core.model.gaps import GapCode
from lineage_pipeline.core.model.graph import FileStatus, Graph, Source
from lineage_pipeline.core.model.nodes import Dataset, DatasetKind, NodeId
from lineage_pipeline.core.model.settings import LinkOptions
from lineage_pipeline.core.plan.facts import FileFacts, Unit
from lineage_pipeline.core.plan.query import Location, Name
from lineage_pipeline.core.plan.steps import Adopt, Body, Define, OnConnection, Scoping, Step
from lineage_pipeline.core.runtime.timing import Stage
from lineage_pipeline.core.state.results import Results
from lineage_pipeline.stages.extract.extracted import ExtractedFile, ExtractedSource
from lineage_pipeline.workspace.retirement import UNSEEN_CODES
from lineage_pipeline.workspace.stage_results import StageResults
from lineage_pipeline.workspace.upgrades.descriptions import Descriptions
from lineage_pipeline.workspace.upgrades.published import File, FileRows, published_graph, rows_by_file

_STAND_IN = "stand-in"
_NAMED_BY_PATH = (DatasetKind.FILE, DatasetKind.TOPIC, DatasetKind.QUEUE)
_NAME_PART = re.compile(r'"([^"]*)"|((?:\{[^}]*\}|[^.])+)')


class ListedFile(Struct):
    path: str
    sha256: str = ""
    format: str = _STAND_IN
    facts: Raw = Raw(b"[]")


class SourceListing(Struct):
    """The little that is used of another release's facts: what tells a move from a deletion, and a hidden object."""

    files: list[ListedFile] = []
    is_catalog: bool = False
    references: dict[str, bytes] = {}


def last_facts(results: StageResults, source: str) -> ExtractedSource | None:
    """Stand-ins, if the facts are another release's or damaged. None if the source has never been swept."""
    if facts := results.last(Stage.EXTRACT, ExtractedSource, source):
        return facts
    if source not in results.sources(Stage.EXTRACT) or not (published := published_graph(results)):
        return None
    return _stand_ins(source, published.graph, stored_listing(results, source))


def stored_listing(results: Results, source: str) -> SourceListing:
    return msgspec.json.decode(results.load(Stage.EXTRACT, source, any_release=True) or b"{}", type=SourceListing)


class LinkInput(Struct, frozen=True, array_like=True):
    """A file as it was linked. Its facts may be replaced before the graph is published."""

    file: File
    sha256: str
    format: str
    links_late: bool
    is_stand_in: bool


def link_inputs(sources: Sequence[ExtractedSource]) -> tuple[LinkInput, ...]:
    """None, unless there is a stand-in among them."""
    if not any(_is_stand_in(file) for source in sources for file in source.files):
        return ()
    return tuple(
        LinkInput(
            (source.source.name, file.path),
            file.sha256,
            file.format,
            any(unit.waits for unit in file.facts.units),
            _is_stand_in(file),
        )
        for source in sources
        for file in source.files
    )


def _is_stand_in(file: ExtractedFile) -> bool:
    return any(unit.kind == _STAND_IN for unit in file.facts.units[:1])


def _stand_ins(name: str, graph: Graph, listing: SourceListing) -> ExtractedSource:
    rows = {path: own for (source, path), own in rows_by_file(graph).items() if source == name}
    records = {record.path: record for record in graph.files if record.source == name}
    listed, descriptions = {file.path: file for file in listing.files}, Descriptions(graph.datasets)
    # A file that was out of scope already has facts and rows, although it does not count as read.
    paths = {path for path, record in records.items() if record.status is FileStatus.READ or path in listed}
    paths.update(path for path, own in rows.items() if own.jobs or own.datasets or own.edges or own.references)
    files = (
        _stand_in(name, listed.get(path) or ListedFile(path), rows.get(path) or FileRows(), descriptions)
        for path in sorted(paths)
    )
    gaps = (
        gap
        for path, own in rows.items()
        for gap in own.gaps
        if gap.code is not GapCode.SOURCE_STALE and (path not in paths or gap.code in UNSEEN_CODES)
    )
    source = next((replace(source, stale=False) for source in graph.sources if source.name == name), Source(name))
    return ExtractedSource(
        source, tuple(files), tuple(records.values()), tuple(gaps), listing.is_catalog, references=listing.references
    )


def _stand_in(source: str, file: ListedFile, rows: FileRows, descriptions: Descriptions) -> ExtractedFile:
    declared = {dataset.id for dataset in rows.datasets}
    described = (dataset for dataset in descriptions.given_by(file.facts) if dataset.id not in declared)
    steps = [_declaration(dataset, source) for dataset in (*rows.datasets, *described)]
    provides = tuple(tuple(filter(None, _parts(node)[1:])) for node in sorted(declared) if node.name.strip("."))
    unit = Unit(_STAND_IN, Body(GENERIC, tuple(steps)).encode(), provides=provides)
    # Under its own format, a migration keeps its place in its series.
    return ExtractedFile(file.path, file.sha256, file.format, None, FileFacts((unit,)), LinkOptions())


def _declaration(dataset: Dataset, source: str) -> Step:
    node, schema, line = dataset.id, dataset.schema, dataset.declared_at.line if dataset.declared_at else 1
    engine = None if dataset.kind in _NAMED_BY_PATH else engine_of_scheme(_scheme(node))
    table = Name(_parts(node), line)
    definition = Define(
        line,
        table if engine else _location(node, source, line),
        dataset.kind,
        schema.columns,
        schema.complete,
        documented=not schema.complete,
        description=dataset.description,
        locations=tuple(_location(link, source, line) for link in dataset.symlinks),
        annotations=dataset.annotations,
    )
    parents = (
        Adopt(line, table, Name(_parts(parent.id), line), parent.kinship)
        for parent in dataset.parents
        if engine and _scheme(parent.id) == _scheme(node)
    )
    return OnConnection(line, (definition, *parents), engine or GENERIC, Scoping())


def _scheme(node: NodeId) -> str:
    return node.namespace.partition("://")[0]


def _parts(table: NodeId) -> tuple[str, ...]:
    """The server, the database, the schema and the name."""
    parts = (quoted or plain for quoted, plain in _NAME_PART.findall(table.name))
    return table.namespace.partition("://")[2], *("", "", "", *parts)[-3:]


def _location(file: NodeId, source: str, line: int) -> Location:
    """The path as code would write it."""
    if file.namespace in ("file", f"file://{source}"):
        return Location(file.name, line)
    separator = "/" if "://" in file.namespace else ":/"
    return Location(file.namespace + separator + file.name.lstrip("/"), line)

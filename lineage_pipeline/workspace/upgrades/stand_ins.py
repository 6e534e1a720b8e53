"""Stand-ins for the facts that another release stored, made from the rows that it published.

A stand-in declares its file's tables and jobs, so that other code still finds them, and repeats what the file did to
the columns of other tables and to templates. It names the datasets that the file used, since other names may join
those. It makes no edge. Sweeps keep, replace and retire it like any facts.
"""

import re
from collections import defaultdict
from collections.abc import Container, Iterator, Mapping, Sequence

import msgspec
from msgspec import Raw, Struct
from msgspec.structs import replace

from lineage_pipeline.compiler.identity.engines import GENERIC, engine_of_scheme, sql_engine_of
from lineage_pipeline.compiler.resolver.session import starting_context
from lineage_pipeline.core.model.edges import EdgeKind
from lineage_pipeline.core.model.gaps import GapCode
from lineage_pipeline.core.model.graph import FileStatus, Graph, Source
from lineage_pipeline.core.model.nodes import Dataset, DatasetKind, NodeId
from lineage_pipeline.core.model.settings import LinkOptions
from lineage_pipeline.core.plan.columns import AddColumn, DropColumn
from lineage_pipeline.core.plan.facts import FileFacts, Unit
from lineage_pipeline.core.plan.query import Change, Location, Name, Read, Write, WriteMode
from lineage_pipeline.core.plan.steps import Adopt, Alter, Body, Define, MentionQuery, OnConnection, Scoping, Step
from lineage_pipeline.core.runtime.timing import Stage
from lineage_pipeline.core.state.results import Results
from lineage_pipeline.stages.extract.extracted import ExtractedFile, ExtractedSource
from lineage_pipeline.workspace.retirement import UNSEEN_CODES
from lineage_pipeline.workspace.stage_results import StageResults
from lineage_pipeline.workspace.upgrades.descriptions import Descriptions
from lineage_pipeline.workspace.upgrades.effects import Effects, last_part, names_of
from lineage_pipeline.workspace.upgrades.published import FileRows, published_graph, published_provenance, rows_by_file

_STAND_IN = "stand-in"
_NO_STEPS = Body(GENERIC, ()).encode()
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
    effects = {file.file[1]: file.effects for file in published_provenance(results).files if file.file[0] == source}
    return _stand_ins(source, published.graph, stored_listing(results, source), effects)


def stored_listing(results: Results, source: str) -> SourceListing:
    return msgspec.json.decode(results.load(Stage.EXTRACT, source, any_release=True) or b"{}", type=SourceListing)


def is_stand_in(file: ExtractedFile) -> bool:
    return any(unit.kind == _STAND_IN for unit in file.facts.units[:1])


def _stand_ins(name: str, graph: Graph, listing: SourceListing, effects: Mapping[str, Effects]) -> ExtractedSource:
    rows = {path: own for (source, path), own in rows_by_file(graph).items() if source == name}
    records = {record.path: record for record in graph.files if record.source == name}
    listed, tables = {file.path: file for file in listing.files}, _PublishedTables(graph.datasets)
    # A file that was out of scope already has facts and rows, although it does not count as read.
    paths = {path for path, record in records.items() if record.status is FileStatus.READ or path in listed}
    paths.update(path for path, own in rows.items() if own.jobs or own.datasets or own.edges or own.references)
    files = (
        _stand_in(
            name,
            listed.get(path) or ListedFile(path),
            rows.get(path) or FileRows(),
            effects.get(path, Effects()),
            tables,
        )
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


class _PublishedTables:
    def __init__(self, datasets: Sequence[Dataset]) -> None:
        self.descriptions = Descriptions(datasets)
        self.named_by_path = {dataset.id for dataset in datasets if dataset.kind in _NAMED_BY_PATH}
        self.named: defaultdict[str, list[Dataset]] = defaultdict(list)
        for dataset in datasets:
            self.named[last_part(dataset.id)].append(dataset)


def _stand_in(
    source: str, file: ListedFile, rows: FileRows, effects: Effects, tables: _PublishedTables
) -> ExtractedFile:
    declared = {dataset.id for dataset in rows.datasets}
    described = (dataset for dataset in tables.descriptions.given_by(file.facts) if dataset.id not in declared)
    steps = [
        *(
            _declaration(dataset, source, is_unplaced=not names_of([dataset.id]).isdisjoint(effects.unplaced))
            for dataset in rows.datasets
        ),
        *(_declaration(dataset, source) for dataset in described),
        *_names_used(rows, source, tables.named_by_path),
        *(
            _alteration(table, columns)
            for name, columns in effects.columns.items()
            for table in tables.named.get(name, ())
            if table.id not in declared and engine_of_scheme(_scheme(table.id))
        ),
    ]
    provides = tuple(tuple(filter(None, _parts(node)[1:])) for node in sorted(declared) if node.name.strip("."))
    script = Unit(_STAND_IN, Body(GENERIC, tuple(steps)).encode(), provides=provides, labels=effects.jobs.get("", ()))
    jobs = (Unit(_STAND_IN, _NO_STEPS, symbol, labels=labels) for symbol, labels in effects.jobs.items() if symbol)
    facts = FileFacts((script, *jobs), absorbs=effects.absorbs)
    # Under its own format, a migration keeps its place in its series.
    return ExtractedFile(file.path, file.sha256, file.format, None, facts, LinkOptions())


def _alteration(table: Dataset, changed: Sequence[str]) -> Step:
    """Leaves each of these columns as it was published, or gone. That does no harm to a namesake, or if done twice."""
    columns = table.schema.columns
    places = zip(columns, ("", *(column.name for column in columns)), strict=False)
    added = (AddColumn(column, after) for column, after in places if column.name in changed)
    return _on_its_server(table.id, Alter(1, Name(_parts(table.id)[1:], 1), (*map(DropColumn, changed), *added)))


def _names_used(rows: FileRows, source: str, named_by_path: Container[NodeId]) -> Iterator[Step]:
    """A job's tables are all on one line, so that one which it fills stays apart from a namesake that it reads."""
    lines: dict[NodeId, int] = {}
    for edge in rows.edges:
        if edge.kind not in (EdgeKind.READS, EdgeKind.WRITES):
            continue
        if edge.node in named_by_path:
            yield MentionQuery(1, Read(_location(edge.node, source, 1)))
        elif sql_engine_of(edge.node.namespace):
            name = Name(_parts(edge.node)[1:], 0)
            plan = Read(name) if edge.kind is EdgeKind.READS else Change((Write(name, WriteMode.DELETE),))
            yield _on_its_server(edge.node, MentionQuery(lines.setdefault(edge.job, len(lines) + 1), plan))


def _on_its_server(table: NodeId, *steps: Step) -> Step:
    server = _parts(table)[0]
    engine = engine_of_scheme(_scheme(table)) or GENERIC
    return OnConnection(steps[0].line, steps, engine, Scoping(), "" if server == "default" else server)


def _declaration(dataset: Dataset, source: str, *, is_unplaced: bool = False) -> Step:
    node, schema, line = dataset.id, dataset.schema, dataset.declared_at.line if dataset.declared_at else 1
    engine = None if dataset.kind in _NAMED_BY_PATH else engine_of_scheme(_scheme(node))
    table = Name(_parts(node)[1:], line)
    if engine and is_unplaced and starting_context(engine, LinkOptions()).candidates(table.parts[-1:])[0].id == node:
        table = Name(table.parts[-1:], line)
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
    return (
        _on_its_server(node, definition, *parents) if engine else OnConnection(line, (definition,), GENERIC, Scoping())
    )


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

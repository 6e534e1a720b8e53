"""Reads the records that connectors and custom scanners produce. An object has at most one job, named after it."""

import re

import msgspec

from lineage_pipeline.sdk.connections import BiServer
from lineage_pipeline.sdk.context import Context
from lineage_pipeline.sdk.datasets.queries import SqlRunner
from lineage_pipeline.sdk.datasets.transfers import End, Transfers
from lineage_pipeline.sdk.frames.formulas import Formula, column, computed
from lineage_pipeline.sdk.frames.relational import Relational
from lineage_pipeline.sdk.model import (
    WITHOUT_DATA,
    Basis,
    Column,
    Confidence,
    Connection,
    DatasetKind,
    EdgeKind,
    GapCode,
    NodeId,
    Role,
    records,
)
from lineage_pipeline.sdk.plans import (
    PLACE_KINDS,
    STATED_LINK,
    Declaration,
    Define,
    FileFacts,
    Location,
    Name,
    PlaceJob,
)
from lineage_pipeline.sdk.recording.recorder import Recorder
from lineage_pipeline.sdk.source_text import Span
from lineage_pipeline.sdk.sql.dialects import POWER_BI, engine_of_scheme
from lineage_pipeline.sdk.text import Text

STATED = Basis(Confidence.GROUNDED, "the system's own catalog")

_decode = msgspec.json.Decoder[records.Record](records.Record).decode


def read(text: str, context: Context) -> FileFacts:
    recorder, links = context.recorder, []
    for number, line in enumerate(text.split("\n"), 1):
        place = recorder.here(number)
        try:
            record = _decode(line) if line else None
        except msgspec.DecodeError:
            recorder.report(place, GapCode.SYNTAX_ERROR, "what the system says here is not a record that we know")
            continue
        if isinstance(record, records.Link):
            links.append(Declaration(STATED_LINK, msgspec.Raw(msgspec.json.encode((number, record)))))
        elif record:
            _record(record, recorder, place)
    return msgspec.structs.replace(recorder.facts(), declarations=tuple(links))


def _record(record: records.Record, recorder: Recorder, place: Span) -> None:
    transfers, job = Transfers(recorder, place), recorder.job
    match record:
        case records.Page():
            text, meta = f"{record.title}\n{record.text}".strip(), {"url": record.url}
            _record(
                records.NodeRecord(record.namespace, record.name, DatasetKind.PAGE, description=text, meta=meta),
                recorder,
                place,
            )
        case records.NodeRecord():
            end = _end(records.Ref(record.namespace, record.name), place, record.kind)
            columns, stated = (
                tuple(map(_column, record.columns)),
                recorder.annotations(record.owners, record.tags, **record.meta),
            )
            step = Define(
                place.line,
                end.name,
                record.kind,
                columns,
                bool(columns),
                documented=not columns,
                description=record.description,
                locations=tuple(Location(path, place.line) for path in record.locations),
                annotations=stated,
            )
            recorder.add(place, [step], connection=end.connection)
        case records.JobRecord():
            job.kind, job.description, job.line = record.kind, record.description, place.line
            job.labels.append(f"stated:{record.job}")
            job.annotations = recorder.annotations(record.owners, record.tags, **record.meta)
        case records.EdgeRecord(target=str(name)):
            recorder.relate(place, record.kind, f"stated:{name}", f"there is no job {name}")
        case records.EdgeRecord(kind=EdgeKind.READS, target=records.Ref() as target):
            transfers.read(_end(target, place))
        case records.EdgeRecord(kind=EdgeKind.WRITES, target=records.Ref() as target):
            transfers.touch(_end(target, place))
        case records.EdgeRecord(target=records.Ref() as target):
            node = NodeId(target.namespace, target.name)
            recorder.add(place, [PlaceJob(place.line, record.kind, node, PLACE_KINDS[record.kind])])
        case records.FlowRecord():
            rows, outputs = transfers.read(_end(record.source, place)), _outputs(record, place)
            if outputs:
                transfers.write(_end(record.target, place), Relational(recorder, place).select(rows, outputs))
            else:
                transfers.pour(_end(record.target, place), [rows])
        case records.Sql():
            SqlRunner(recorder, place, Connection(record.dialect)).run(Text(record.text, place))
        case records.NotRead():
            recorder.report(place, GapCode.OPERATION_UNSUPPORTED, record.reason)


def _outputs(flow: records.FlowRecord, place: Span) -> list[Formula]:
    operands: dict[str, list[tuple[Role, list[Formula]]]] = {}
    for role, pairs in (Role.IDENTITY, flow.copied), (Role.TRANSFORMATION, flow.derived):
        for source, target in pairs:
            operands.setdefault(target, []).append((role, [column(source, place)]))
    return [computed("", *inputs, name=name) for name, inputs in operands.items()]


def _column(field: records.ColumnRecord) -> Column:
    return Column(field.name, field.type, field.description, tuple(map(_column, field.fields)))


def _end(node: records.Ref, place: Span, kind: DatasetKind = DatasetKind.TABLE) -> End:
    """A table is named by its parts, so that it is the one that SQL names."""
    scheme, _, server = node.namespace.partition("://")
    if (engine := engine_of_scheme(scheme)) and kind not in WITHOUT_DATA:
        parts = tuple(part.strip('"') for part in re.findall(r'"[^"]*"|[^.]+', node.name)) or (node.name,)
        connection = BiServer if engine == POWER_BI else Connection
        return End(Name(parts, place.line), STATED, connection(engine, None if server == "default" else server))
    return End(Location(node.name if node.namespace == "file" else f"{node.namespace}/{node.name}", place.line), STATED)

"""The activities that move rows themselves: copies, lookups, scripts and procedures."""

import posixpath
import re
from collections.abc import Sequence

from lineage_pipeline.formats.deployment.data_factory.expressions import Scope
from lineage_pipeline.formats.deployment.data_factory.mappings import MAPPING_KEYS, copied_rows
from lineage_pipeline.formats.deployment.data_factory.stores import Store, linked_store, store_of
from lineage_pipeline.sdk.dataflow import File, Table
from lineage_pipeline.sdk.datasets.queries import SqlRunner
from lineage_pipeline.sdk.datasets.transfers import End, Transfers
from lineage_pipeline.sdk.documents import PlacedMapping, dig, entries, section, text_at
from lineage_pipeline.sdk.frames.relational import Relational
from lineage_pipeline.sdk.model import Connection, GapCode
from lineage_pipeline.sdk.recording.recorder import Frame
from lineage_pipeline.sdk.source_text import Span
from lineage_pipeline.sdk.text import Text, joined

_QUERY_KEYS = ("sqlReaderQuery", "oracleReaderQuery", "query")
_EXTENSIONS = {"Parquet": ".parquet", "Avro": ".avro", "Orc": ".orc", "Json": ".json"}
_MAY_BE_A_NAME = re.compile(r"[A-Za-z_\[][\w.\[\]]*")


def copy(scope: Scope, activity: PlacedMapping) -> None:
    settings = section(activity, "typeProperties")
    source, sink = section(settings, "source"), section(settings, "sink")
    inputs, outputs = (entries(activity, key) or [PlacedMapping()] for key in ("inputs", "outputs"))
    origin = store_of(scope, inputs[0], source, place_of(source))
    is_mapped = any(section(settings, "translator").get(key) for key in MAPPING_KEYS)
    rows = _read_rows(origin, source, () if is_mapped else origin.columns)
    store = store_of(scope, outputs[0], sink, place_of(sink))
    if name := _kept_file_name(origin, store, sink):
        store.settings["fileName"] = name
    if before := scope.text(sink.get("preCopyScript"), store.place):
        SqlRunner(scope.recorder, before.place, store.connection).run(before)
    if sink.get("sqlWriterStoredProcedureName"):
        _execute(store, sink["sqlWriterStoredProcedureName"], sink)
        reason = "the rows that are handed to this procedure are not followed"
        scope.recorder.report(store.place, GapCode.OPERATION_UNSUPPORTED, reason)
    elif target := store.target():
        Transfers(scope.recorder, store.place).deliver(_end(store, target), copied_rows(rows, settings, origin, store))


def look_up(scope: Scope, activity: PlacedMapping) -> None:
    settings = section(activity, "typeProperties")
    source, reference = section(settings, "source"), section(settings, "dataset")
    side = settings if "datasetSettings" in settings else source
    _read_rows(store_of(scope, reference, side, place_of(source)), source)


def run_scripts(scope: Scope, activity: PlacedMapping) -> None:
    store = _own_store(scope, activity)
    for script in entries(activity, "typeProperties", "scripts"):
        SqlRunner(scope.recorder, script.place, store.connection).run(scope.text(script.get("text"), script.place))


def call_procedure(scope: Scope, activity: PlacedMapping) -> None:
    settings = section(activity, "typeProperties")
    _execute(_own_store(scope, activity), settings.get("storedProcedureName"), settings)


def place_of(part: PlacedMapping) -> Span:
    return text_at(part, "type").place


def _kept_file_name(origin: Store, store: Store, sink: PlacedMapping) -> Text | None:
    """A file that is copied into a folder keeps its name, and gets the extension of the sink's format."""
    name, is_compressed = origin.file_name, any(end.settings.get("compression") for end in (origin, store))
    keeps_hierarchy = store.settings.get("copyBehavior") in (None, "PreserveHierarchy")
    is_split = dig(sink, "formatSettings", "maxRowsPerFile")
    if not (name and store.is_folder and keeps_hierarchy) or is_compressed or is_split:
        return None
    if store.kind == "Binary":
        return name.at(store.place)
    extension = text_at(sink, "formatSettings", "fileExtension") or _EXTENSIONS.get(store.kind)
    return Text(f"{posixpath.splitext(name)[0]}{extension}", store.place, name.basis) if extension else None


def _read_rows(store: Store, source: PlacedMapping, columns: Sequence[Text] = ()) -> Frame:
    """A table or a file is known to have the `columns`."""
    scope, place = store.scope, store.place
    relational = Relational(scope.recorder, place)
    if procedure := source.get("sqlReaderStoredProcedureName"):
        return _execute(store, procedure, source, keeps_rows=True) or relational.opaque([], "")
    query = next(filter(None, (scope.text(source.get(key), place) for key in _QUERY_KEYS)), None)
    dataset = store.dataset()
    if query and dataset:
        ran = SqlRunner(scope.recorder, place, store.connection).run(query, keeps_rows=True)
        return ran.rows or relational.opaque([], "")
    if dataset:
        rows = Transfers(scope.recorder, place).read(_end(store, dataset))
        return relational.with_known_columns(rows, relational.columns(columns)) if columns else rows
    reason = f"what is read from {store.description} is no table or file that is known"
    scope.recorder.report(place, GapCode.SOURCE_NOT_A_DATASET, reason)
    return relational.opaque([], "")


def _end(store: Store, dataset: Table | File) -> End:
    transfers = Transfers(store.scope.recorder, store.place)
    if isinstance(dataset, File):
        return transfers.file(dataset.path)
    return transfers.table(dataset.schema, dataset.name, connection=dataset.connection)


def _own_store(scope: Scope, activity: PlacedMapping) -> Store:
    """A Synapse pool is named by the activity, and in Fabric so is the database."""
    store = linked_store(scope, activity, place_of(activity))
    database = dig(activity, "sqlPool", "referenceName") or dig(activity, "typeProperties", "database")
    store.settings = {"database": scope.value(database)}
    store.kind = "DataWarehouseTable" if store.service_kind in ("", "DataWarehouse") else ""
    return store


def _execute(store: Store, procedure: object, owner: PlacedMapping, *, keeps_rows: bool = False) -> Frame | None:
    """Of its arguments, only those that may name a table are passed."""
    scope, place = store.scope, store.place
    stated = section(owner, "storedProcedureParameters")
    values = {name: scope.text(stated[name], place) for name in stated}
    pieces, separator = [Text("EXEC ", place), scope.text(procedure, place)], " "
    for name, value in values.items():
        if _MAY_BE_A_NAME.fullmatch(value) and name.isidentifier():
            pieces += (Text(f"{separator}@{name} = '", place), value.at(place), Text("'", place))
            separator = ", "
    known = store.connection
    connection = Connection("tsql", known.server, known.database)
    return SqlRunner(scope.recorder, place, connection).run(joined(pieces), keeps_rows=keeps_rows).rows

"""The activities that move rows themselves: copies, lookups, scripts and procedures."""

import re

from lineage_pipeline.formats.deployment.data_factory.expressions import Scope
from lineage_pipeline.formats.deployment.data_factory.stores import Store, linked_store, store_of
from lineage_pipeline.sdk.datasets.queries import SqlRunner
from lineage_pipeline.sdk.datasets.transfers import End, Transfers
from lineage_pipeline.sdk.documents import PlacedMapping, dig, entries, section, text_at
from lineage_pipeline.sdk.frames.formulas import column
from lineage_pipeline.sdk.frames.relational import Relational
from lineage_pipeline.sdk.model import Connection, GapCode
from lineage_pipeline.sdk.recording.recorder import Frame
from lineage_pipeline.sdk.source_text import Span
from lineage_pipeline.sdk.text import Text, joined

_QUERY_KEYS = ("sqlReaderQuery", "oracleReaderQuery", "query")
_MAY_BE_A_NAME = re.compile(r"[A-Za-z_\[][\w.\[\]]*")


def copy(scope: Scope, activity: PlacedMapping) -> None:
    settings = section(activity, "typeProperties")
    source, sink = section(settings, "source"), section(settings, "sink")
    inputs, outputs = (entries(activity, key) or [PlacedMapping()] for key in ("inputs", "outputs"))
    rows = read_rows(store_of(scope, inputs[0], source, place_of(source)), source)
    store = store_of(scope, outputs[0], sink, place_of(sink))
    if before := scope.text(sink.get("preCopyScript"), store.place):
        SqlRunner(scope.recorder, before.place, store.connection).run(before)
    if sink.get("sqlWriterStoredProcedureName"):
        _execute(store, sink["sqlWriterStoredProcedureName"], sink)
        reason = "the rows that are handed to this procedure are not followed"
        scope.recorder.report(store.place, GapCode.OPERATION_UNSUPPORTED, reason)
    elif target := written_end(store):
        Transfers(scope.recorder, store.place).deliver(target, _mapped(rows, section(settings, "translator"), store))


def look_up(scope: Scope, activity: PlacedMapping) -> None:
    settings = section(activity, "typeProperties")
    source, reference = section(settings, "source"), section(settings, "dataset")
    side = settings if "datasetSettings" in settings else source
    read_rows(store_of(scope, reference, side, place_of(source)), source)


def run_scripts(scope: Scope, activity: PlacedMapping) -> None:
    store = _own_store(scope, activity)
    for script in entries(activity, "typeProperties", "scripts"):
        SqlRunner(scope.recorder, script.place, store.connection).run(scope.text(script.get("text"), script.place))


def call_procedure(scope: Scope, activity: PlacedMapping) -> None:
    settings = section(activity, "typeProperties")
    _execute(_own_store(scope, activity), settings.get("storedProcedureName"), settings)


def place_of(part: PlacedMapping) -> Span:
    return text_at(part, "type").place


def read_rows(store: Store, source: PlacedMapping) -> Frame:
    scope, place = store.scope, store.place
    relational = Relational(scope.recorder, place)
    if procedure := source.get("sqlReaderStoredProcedureName"):
        return _execute(store, procedure, source, keeps_rows=True) or relational.opaque([], "")
    query = next(filter(None, (scope.text(source.get(key), place) for key in _QUERY_KEYS)), None)
    end = store.end()
    if query and end is not None:
        ran = SqlRunner(scope.recorder, place, store.connection).run(query, keeps_rows=True)
        return ran.rows or relational.opaque([], "")
    if end is not None:
        return Transfers(scope.recorder, place).read(end)
    reason = f"what is read from {store.service_kind or store.kind or 'this source'} is no table or file that is known"
    scope.recorder.report(place, GapCode.SOURCE_NOT_A_DATASET, reason)
    return relational.opaque([], "")


def written_end(store: Store) -> End | None:
    if (end := store.end()) is None:
        reason = f"what is written to {store.service_kind or store.kind or 'this sink'} is not followed"
        store.scope.recorder.report(store.place, GapCode.OPERATION_UNSUPPORTED, reason)
    return end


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


def _mapped(rows: Frame, translator: PlacedMapping, store: Store) -> Frame:
    """With no mappings, columns go by name."""
    relational = Relational(store.scope.recorder, store.place)
    pairs = [(text_at(one, "source", "name"), text_at(one, "sink", "name")) for one in entries(translator, "mappings")]
    if translator.get("type") == "Expression" or not all(source and sink for source, sink in pairs):
        return relational.opaque([rows], "this copy maps its columns by path, by position or at run time")
    if not pairs:
        return rows
    return relational.select(rows, [column(source, source.place).named(sink) for source, sink in pairs])

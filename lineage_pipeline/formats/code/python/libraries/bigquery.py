"""Reads BigQuery job and table configurations, as its client and Airflow's hook and operators take them."""

from lineage_pipeline.formats.code.python.libraries.databases import table_reference
from lineage_pipeline.formats.code.python.libraries.endpoints import FileEndpoint
from lineage_pipeline.formats.code.python.values import MISSING, Call, Unknown, Value, flattened, options_of
from lineage_pipeline.sdk.connections import in_schema
from lineage_pipeline.sdk.datasets.queries import SqlRunner
from lineage_pipeline.sdk.datasets.transfers import End
from lineage_pipeline.sdk.documents import dig
from lineage_pipeline.sdk.frames.formulas import column
from lineage_pipeline.sdk.model import Column, Connection, GapCode
from lineage_pipeline.sdk.plans import WriteMode
from lineage_pipeline.sdk.recording.recorder import Frame
from lineage_pipeline.sdk.redaction import mask
from lineage_pipeline.sdk.sql.dialects import engine_named
from lineage_pipeline.sdk.text import Text

_BIGQUERY = Connection("bigquery")
_PARTS = {"projectId": "project_id", "datasetId": "dataset_id", "tableId": "table_id"}
_WITH_NAMES = ("JSON", "PARQUET", "AVRO", "ORC")
_DEEPEST_FIELDS = 15


def rule(callee: Unknown, call: Call) -> Value:
    name, get = callee.name, call.get
    if callee.called:
        return MISSING
    if name in ("load_table_from_uri", "load_table_from_file"):
        config, files = get(None, "job_config"), FileEndpoint("0 source_uris file_obj").values(callee, call)
        if not (columns := _columns(_setting(config, "schema"), call)):
            return MISSING
        target = _table(get(1, "destination"), call)
        _describe(target, columns, _setting(config, "schema_update_options"), call)
        if not all(isinstance(file, End) for file in files):
            return MISSING
        _load(files, target, columns, _setting(config, "source_format"), call)
    elif name == "create_table" and isinstance(table := get(0, "table"), Unknown) and "bigquery.Table" in table.path:
        query = _setting(table, "view_query") or _setting(table, "mview_query")
        files = _files(_setting(_setting(table, "external_data_configuration"), "source_uris"), call)
        _define(_table(table, call), query, files, _setting(table, "schema"), call)
    elif callee.link("BigQueryHook") is None:
        return MISSING
    elif name in ("insert_job", "run_with_configuration"):
        run_job(get(0, "configuration"), call, get(None, "project_id"))
    elif name == "run_query" and (destination := get(1, "destination_dataset_table")) is not None:
        _query(get(0, "sql"), _table(destination, call), _BIGQUERY, call)
    elif name == "run_load":
        target = get(0, "destination_project_dataset_table")
        load(call.given(**{**call.kwargs, "destination_project_dataset_table": target}), get(1, "source_uris"))
    elif name in ("create_empty_table", "create_table", "create_external_table"):
        create_table(call)
    else:
        return MISSING
    return callee.after(call, frames=())


def run_job(configuration: Value, call: Call, project: Value) -> None:
    """A job as the REST API takes it. A name that has no project is in the one in which the job runs."""
    for option in options_of(configuration):
        query, loading, extract, copy = (dig(option, kind) for kind in ("query", "load", "extract", "copy"))
        target = dig(query or loading or copy, "destinationTable")
        if (text := dig(query, "query")) is not None:
            home = dig(query, "defaultDataset", "projectId") or project
            connection = Connection("bigquery", database=_known(home, call))
            connection = in_schema(connection, dig(query, "defaultDataset", "datasetId"))
            _query(text, None if target is None else _table(target, call), connection, call)
        elif files := _files(dig(loading, "sourceUris"), call):
            columns = _columns(dig(loading, "schema", "fields"), call)
            _describe(_table(target, call), columns, dig(loading, "schemaUpdateOptions"), call)
            _load(files, _table(target, call), columns, dig(loading, "sourceFormat"), call)
        elif files := _files(dig(extract, "destinationUris") or dig(extract, "destinationUri"), call):
            for file in files:
                call.transfers.copy(_table(dig(extract, "sourceTable"), call), file)
        elif sources := flattened([dig(copy, "sourceTables") or dig(copy, "sourceTable")]):
            for source in sources:
                call.transfers.copy(_table(source, call), _table(target, call))
        else:
            reason = "this BigQuery job's configuration is not known"
            call.recorder.report(call.place, GapCode.OPERATION_UNSUPPORTED, reason)


def load(call: Call, paths: Value) -> None:
    """With the arguments that Airflow gives a load."""
    target = _table(call.get(None, "destination_project_dataset_table"), call)
    files, columns = _files(paths or Unknown("files"), call), _columns(call.get(None, "schema_fields"), call)
    if call.get(None, "external_table") is True:
        return _define(target, None, files, call.get(None, "schema_fields"), call)
    _describe(target, columns, call.get(None, "schema_update_options"), call)
    return _load(files, target, columns, call.get(None, "source_format"), call)


def create_table(call: Call) -> None:
    """With the arguments that Airflow gives a new table: a resource, or its parts one by one."""
    resource = call.get(None, "table_resource")
    parts = {key: dig(resource, "tableReference", key) or call.get(None, name) for key, name in _PARTS.items()}
    whole = call.get(None, "destination_project_dataset_table", "external_project_dataset_table")
    views = (call.get(None, "view"), call.get(None, "materialized_view"), dig(resource, "view"))
    query = next(filter(None, (dig(view, "query") for view in (*views, dig(resource, "materializedView")))), None)
    paths = dig(resource, "externalDataConfiguration", "sourceUris") or call.get(None, "source_objects", "source_uris")
    fields = dig(resource, "schema", "fields") or call.get(None, "schema_fields")
    if any(isinstance(view, Unknown) for view in (resource, *views)):
        call.recorder.report(call.place, GapCode.OPERATION_UNSUPPORTED, "what this table is made from is not known")
    _define(_table(whole if parts["tableId"] is None else parts, call), query, _files(paths, call), fields, call)


def _define(target: End, query: Value, files: list[End], fields: Value, call: Call) -> None:
    """An external table's files are where its rows lie, as with a LOCATION in SQL."""
    if query is not None:
        for rows in _rows(query, _BIGQUERY, call, keeps_rows=True):
            call.transfers.define_view(target, rows)
    elif files:
        call.transfers.define_external(target, files)
    if query is None:
        call.transfers.describe(target, _columns(fields, call))


def _query(text: Value, target: End | None, connection: Connection, call: Call) -> None:
    for rows in _rows(text, connection, call, keeps_rows=target is not None):
        if target is not None:
            call.transfers.write(target, rows, WriteMode.INSERT)


def _rows(text: Value, connection: Connection, call: Call, *, keeps_rows: bool) -> list[Frame]:
    queries = SqlRunner(call.recorder, call.place, connection)
    results = (queries.run_text_or_file(call.as_text(option), keeps_rows=keeps_rows) for option in options_of(text))
    return [result.rows for result in results if result.rows]


def _describe(target: End, columns: tuple[Column, ...], update_options: Value, call: Call) -> None:
    """A load that may add fields need not list all that the table has."""
    call.transfers.describe(target, columns, complete=not update_options)


def _load(files: list[End], target: End, columns: tuple[Column, ...], form: Value, call: Call) -> None:
    """A schema picks a file's fields by name where the format has names. CSV is loaded by position."""
    names = [column.name for column in columns]
    stated = form.name if isinstance(form, Unknown) else form if isinstance(form, Text) else ""
    for file in files:
        if not names:
            call.transfers.copy(file, target)
        elif stated.upper().endswith(_WITH_NAMES):
            picked = [column(name, call.place) for name in names]
            call.transfers.write(target, call.relational.select(call.transfers.frame(file), picked))
        else:
            call.transfers.write(target, call.transfers.frame(file), columns=names)


def _table(value: Value, call: Call) -> End:
    parts = [value.get(key) for key in _PARTS] if isinstance(value, dict) else [value]
    names = (table_reference(part, call) for part in parts if part is not None)
    return call.transfers.table(*names, connection=_BIGQUERY)


def _files(paths: Value, call: Call) -> list[End]:
    bucket, texts = call.text(None, "bucket"), map(call.as_text, flattened([paths]))
    return [call.transfers.in_bucket("gs", bucket, text) if bucket else call.transfers.file(text) for text in texts]


def _setting(owner: Value, name: str) -> Value:
    """One of the client's objects is given it as an argument, or is assigned it afterwards."""
    if not isinstance(owner, Unknown):
        return None
    return owner.assigned.get(name, owner.called.get(None, name) if owner.called else None)


def _columns(fields: Value, call: Call, depth: int = 0) -> tuple[Column, ...]:
    """Empty, unless every name is known."""
    columns = []
    for field in map(_as_resource, fields if isinstance(fields, list) and depth < _DEEPEST_FIELDS else ()):
        name, kind, description = (dig(field, key) for key in ("name", "type", "description"))
        if _known(name, call) is None:
            return ()
        kind = _known(kind, call)
        columns.append(
            Column(
                name.changed(engine_named("bigquery").fold_column(mask(str(name)))),
                f"ARRAY<{kind}>" if kind and str(dig(field, "mode")).upper() == "REPEATED" else kind,
                _known(description, call),
                _columns(dig(field, "fields"), call, depth + 1),
            )
        )
    return tuple(columns)


def _known(value: Value, call: Call) -> str | None:
    return mask(str(value)) if isinstance(value, Text) and value and not call.recorder.holes.occurs_in(value) else None


def _as_resource(field: Value) -> Value:
    """A `SchemaField` as the REST API spells it."""
    if not isinstance(field, Unknown) or not (made := field.called):
        return field
    if field.name != "SchemaField":
        return made.get(0) if field.name == "from_api_repr" else None
    named = {key: made.get(None, key) for key in ("description", "fields")}
    return {"name": made.get(0, "name"), "type": made.get(1, "field_type"), "mode": made.get(2, "mode"), **named}

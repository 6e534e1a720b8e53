"""The tables, views, routines and queries that Terraform keeps in BigQuery, Glue's catalog, Athena and Snowflake."""

import re
from collections.abc import Iterable, Sequence
from typing import Any

from lineage_pipeline.formats.deployment.terraform.definitions import Definition, Reader
from lineage_pipeline.sdk.connections import from_settings, in_schema
from lineage_pipeline.sdk.datasets.queries import SqlRunner, is_sql
from lineage_pipeline.sdk.datasets.transfers import End
from lineage_pipeline.sdk.documents import dig, entries, text_at, texts
from lineage_pipeline.sdk.model import Basis, Column, Confidence, Connection, GapCode
from lineage_pipeline.sdk.plans import WriteMode
from lineage_pipeline.sdk.recording.recorder import Frame
from lineage_pipeline.sdk.redaction import mask
from lineage_pipeline.sdk.text import Text, joined, separated

_GLUE_CATALOG = Connection("spark")
_CRAWLED = Basis(Confidence.INFERRED, "a crawler names a table after its folder")
# A folder of such a name holds many tables, each in a folder of its own.
_ZONE = re.compile(
    r"(?:raw|landing|staging|stage|bronze|silver|gold|curated|processed|refined|trusted|clean(?:ed|sed)?|transformed|"
    r"data|input|output|exports?|tables|warehouse|parquet|csv|json)(?:[-_](?:data|zone|layer))?"
)
_RUN_TIME = re.compile(r"\{(run_\w+)[^{}]*\}")


def _run(definition: Definition, sql: Text, connection: Connection, *, keeps_rows: bool = False) -> Frame | None:
    """A file that lends the SQL is a template, and no job of its own."""
    if not sql:
        definition.gap("its SQL could not be worked out", GapCode.DYNAMIC_SQL)
        return None
    if not sql.whole_file and not (file := sql.main_file()).endswith(".tf"):
        definition.recorder.builder.absorb(file)
    return SqlRunner(definition.recorder, definition.place, connection).run(sql, keeps_rows=keeps_rows).rows


def _columns(fields: Iterable[Any], *, is_upper: bool = False) -> tuple[Column, ...]:
    """From BigQuery's schema or a provider's blocks, whose keys are the same."""
    return tuple(
        Column(
            name.changed(name if is_upper else name.lower()),
            mask(text_at(field, "type")) or None,
            mask(text_at(field, "description") or text_at(field, "comment")) or None,
            _columns(entries(field, "fields")),
        )
        for field in fields
        if (name := text_at(field, "name")) and "zqhole" not in name
    )


def _declare(definition: Definition, table: End, columns: tuple[Column, ...], locations: Sequence[Text]) -> None:
    transfers = definition.transfers
    if locations or not columns:
        transfers.define_external(table, [transfers.file(location) for location in locations])
    transfers.describe(table, columns)


def _bigquery(definition: Definition) -> Connection:
    provider = definition.resource.module.provider("google")
    project = definition.resource.text("project") or (provider.text("project") if provider else "")
    return from_settings({"project": project}, "bigquery")


def _read_bigquery_table(definition: Definition) -> None:
    resource, connection = definition.resource, _bigquery(definition)
    with definition.job(kind="statement"):
        table = definition.transfers.table(
            resource.text("dataset_id"), resource.text("table_id"), connection=connection
        )
        if view := resource.inner("view") or resource.inner("materialized_view"):
            if rows := _run(definition, view[0].text("query"), connection, keeps_rows=True):
                definition.transfers.define_view(table, rows)
            return
        schema = resource.json("schema") or resource.json("external_data_configuration", "schema")
        locations = texts(resource.document("external_data_configuration", "source_uris"))
        _declare(definition, table, _columns(entries(schema)), locations)


def _read_bigquery_routine(definition: Definition) -> None:
    """It is read as the statement that would create it."""
    resource, place = definition.resource, definition.place
    body, kind = resource.text("definition_body"), resource.text("routine_type")
    if resource.text("language") not in ("", "SQL"):
        return
    project = [Text(known, place)] if (known := _bigquery(definition).database) else []
    name = separated(".", [*project, resource.text("dataset_id"), resource.text("routine_id")])
    arguments = ", ".join(f"{argument.text('name')} STRING" for argument in resource.inner("arguments"))
    keyword = {"PROCEDURE": "PROCEDURE", "TABLE_VALUED_FUNCTION": "TABLE FUNCTION"}.get(kind, "FUNCTION")
    opening, closing = ("BEGIN\n", "\n;END") if keyword == "PROCEDURE" else ("AS (\n", "\n)")
    with definition.job(kind="statement"):
        if not body or definition.recorder.holes.is_whole(body):
            definition.gap("its SQL could not be worked out", GapCode.DYNAMIC_SQL)
            return
        head = [Text(f"CREATE {keyword} `", place), name, Text(f"`({arguments}) {opening}", place)]
        if not (file := body.main_file()).endswith(".tf"):
            definition.recorder.builder.absorb(file)
        # A routine is a job of the file in which its text is cited.
        _run(definition, joined([*head, body, Text(closing, place)]).cited_in(place.file, place), _bigquery(definition))


def _read_bigquery_transfer(definition: Definition) -> None:
    resource, transfers, connection = definition.resource, definition.transfers, _bigquery(definition)
    settings, source = definition.values("params"), resource.text("data_source_id")
    name = settings.get("destination_table_name_template")
    name = name and name.sub(_RUN_TIME, lambda found: definition.recorder.hole(found[1], definition.place))
    with definition.job(schedule=resource.text("schedule")):
        table = transfers.table(resource.text("destination_dataset_id"), name, connection=connection) if name else None
        path = settings.get("data_path_template") or settings.get("data_path")
        if source == "scheduled_query":
            rows = _run(
                definition, settings.get("query", Text("", definition.place)), connection, keeps_rows=bool(table)
            )
            if table and rows:
                transfers.write(table, rows, _mode(settings.get("write_disposition", "")))
        elif table and path:
            transfers.copy(transfers.file(path), table)
        else:
            definition.gap(f"what a transfer from {source} reads and writes is not known")


def _read_bigquery_job(definition: Definition) -> None:
    resource, transfers, connection = definition.resource, definition.transfers, _bigquery(definition)

    def table(stated: object) -> End:
        name = text_at(stated, "table_id")
        if found := re.search(r"datasets/([^/]+)/tables/(.+)", name):
            return transfers.table(name.group(found, 1), name.group(found, 2), connection=connection)
        return transfers.table(text_at(stated, "dataset_id"), name, connection=connection)

    kind = next((kind for kind in ("query", "load", "copy", "extract") if resource.inner(kind)), "query")
    work = next(iter(entries(resource.document(kind))), None)
    with definition.job():
        targets = [
            *map(table, entries(work, "destination_table")),
            *map(transfers.file, texts(work, "destination_uris")),
        ]
        sources = [*map(table, entries(work, "source_tables") or entries(work, "source_table"))]
        frames = [transfers.frame(end) for end in (*sources, *map(transfers.file, texts(work, "source_uris")))]
        if kind == "query" and (rows := _run(definition, text_at(work, "query"), connection, keeps_rows=bool(targets))):
            frames.append(rows)
        for target in targets:
            for frame in frames:
                transfers.write(target, frame)


def _mode(disposition: str) -> WriteMode:
    return WriteMode.OVERWRITE if disposition == "WRITE_TRUNCATE" else WriteMode.INSERT


def _read_glue_table(definition: Definition) -> None:
    resource, transfers = definition.resource, definition.transfers
    with definition.job(kind="statement"):
        table = transfers.table(resource.text("database_name"), resource.text("name"), connection=_GLUE_CATALOG)
        if is_sql(view := resource.text("view_original_text")):
            if rows := _run(definition, view, _GLUE_CATALOG, keeps_rows=True):
                transfers.define_view(table, rows)
            return
        fields = entries(resource.document("storage_descriptor", "columns"))
        location = resource.text("storage_descriptor", "location")
        columns = _columns([*fields, *entries(resource.document("partition_keys"))]) if fields else ()
        _declare(definition, table, columns, [location] if location else [])
        if view:
            definition.gap("the query of this view is encoded, and is not read")


def _read_glue_crawler(crawler: Definition) -> None:
    """A folder becomes one table, unless the crawler's level or the folder's name says that it holds several."""
    resource, transfers = crawler.resource, crawler.transfers
    database, grouping = resource.text("database_name"), dig(resource.json("configuration"), "Grouping")
    level, prefix = text_at(grouping, "TableLevelConfiguration"), resource.text("table_prefix")
    with crawler.job(f"glue crawler:{resource.text('name')}", schedule=resource.text("schedule")):
        for path in filter(None, (target.text("path") for target in resource.inner("s3_target"))):
            location = transfers.in_bucket("s3", path, None)
            folders = path.removeprefix("s3://").strip("/").split("/")
            name = re.sub(r"\W", "_", folders[-1].lower())
            is_one = dig(grouping, "TableGroupingPolicy") or not (_ZONE.fullmatch(name) or name in database)
            if level == str(len(folders)) if level else is_one and len(folders) > 1:
                table = joined([prefix, path.changed(name)], _CRAWLED)
                transfers.define_external(transfers.table(database, table, connection=_GLUE_CATALOG), [location])
            else:
                reason = f"the tables that it makes in {database} are named after the folders that it finds"
                crawler.gap(reason, GapCode.NAME_UNKNOWN)
        if any(
            resource.inner(f"{kind}_target") for kind in ("jdbc", "dynamodb", "mongodb", "delta", "iceberg", "hudi")
        ):
            crawler.gap(f"the tables that it makes in {database} are only known at run time", GapCode.NAME_UNKNOWN)


def _read_athena_query(query: Definition) -> None:
    with query.job(kind="statement"):
        _run(query, query.resource.text("query"), in_schema(Connection("athena"), query.resource.text("database")))


def _snowflake(definition: Definition) -> Connection:
    connection = from_settings({"database": definition.resource.text("database")}, "snowflake")
    return in_schema(connection, definition.resource.text("schema"))


def _snowflake_table(definition: Definition) -> End:
    parts = map(definition.resource.text, ("database", "schema", "name"))
    return definition.transfers.table(*parts, connection=Connection("snowflake"))


def _read_snowflake_task(task: Definition) -> None:
    """Also a pipe."""
    resource = task.resource
    schedule = resource.text("schedule") or resource.text("schedule", "using_cron")
    with task.job(schedule=schedule):
        _run(task, resource.text("sql_statement") or resource.text("copy_statement"), _snowflake(task))


def _read_snowflake_view(view: Definition) -> None:
    with view.job(kind="statement"):
        sql = view.resource.text("statement") or view.resource.text("query")
        if rows := _run(view, sql, _snowflake(view), keeps_rows=True):
            if view.resource.type == "snowflake_dynamic_table":
                view.transfers.write(_snowflake_table(view), rows, WriteMode.OVERWRITE)
            else:
                view.transfers.define_view(_snowflake_table(view), rows)


def _read_snowflake_table(table: Definition) -> None:
    with table.job(kind="statement"):
        _declare(
            table, _snowflake_table(table), _columns(entries(table.resource.document("column")), is_upper=True), ()
        )


def _read_snowflake_stage(stage: Definition) -> None:
    """So that what is copied from the stage comes from its bucket."""
    if url := stage.resource.text("url"):
        name = separated(".", [stage.resource.text(part) for part in ("database", "schema", "name")])
        pieces = [Text("CREATE STAGE ", stage.place), name, Text(" URL = '", stage.place), url, Text("'", stage.place)]
        with stage.job(kind="statement"):
            _run(stage, joined(pieces), Connection("snowflake"))


READERS: dict[str, Reader] = {
    "google_bigquery_table": _read_bigquery_table,
    "google_bigquery_routine": _read_bigquery_routine,
    "google_bigquery_data_transfer_config": _read_bigquery_transfer,
    "google_bigquery_job": _read_bigquery_job,
    "aws_glue_catalog_table": _read_glue_table,
    "aws_glue_crawler": _read_glue_crawler,
    "aws_athena_named_query": _read_athena_query,
    "snowflake_task": _read_snowflake_task,
    "snowflake_pipe": _read_snowflake_task,
    "snowflake_view": _read_snowflake_view,
    "snowflake_materialized_view": _read_snowflake_view,
    "snowflake_dynamic_table": _read_snowflake_view,
    "snowflake_table": _read_snowflake_table,
    "snowflake_stage": _read_snowflake_stage,
}

"""Records what each component of a pipeline does."""

import re
from collections.abc import Callable

from lineage_pipeline.core.model.edges import EdgeKind
from lineage_pipeline.core.model.gaps import GapCode
from lineage_pipeline.core.model.nodes import Column
from lineage_pipeline.core.plan.steps import Define
from lineage_pipeline.formats.etl.matillion.rows import ROW_HANDLERS, Rows
from lineage_pipeline.sdk.program import components as generic
from lineage_pipeline.sdk.program.connections import dialect_of, from_settings, parse_connection
from lineage_pipeline.sdk.program.jobs import run_job
from lineage_pipeline.sdk.program.paths import below
from lineage_pipeline.sdk.program.text import Text
from lineage_pipeline.sdk.program.transfers import End

_WITHOUT_DATA = re.compile(
    r"start|and|or|if|end-\w+|retry|(\w+-)?iterator|begin|commit|rollback|delete-tables|alter-warehouse|"
    r"send-email|print-variables|update-scalar|append-to-grid|remove-from-grid|sns-message|webhook-post|"
    r"sqs-message|create-file-format|table-metadata-to-grid"
)
_WRITERS = ("table-output", "table-update", "rewrite-table", "create-view")
_FOLDERS = ("s3UrlLocation", "azureStorageLocation", "googleStorageUrlLocation")
_FROM_GRID = "a grid variable gives the columns, so they are not followed"


class Step(Rows):
    def run(self) -> None:
        given, kind = self._given, self._given.type
        is_extract = kind.startswith("modular-") or kind.endswith("-query")
        if given.uses_grid and given.sources and kind not in _WRITERS:
            self._keep(self._do.relational.opaque(self._inputs(), ""))
            self._recorder.report(given.place, GapCode.OPERATION_UNSUPPORTED, _FROM_GRID)
        elif query := self._sql.query():
            self._keep(self._do.queries.run(query, keeps_rows=True).rows or self._do.relational.opaque([], ""))
        elif handler := _HANDLERS.get("extract" if is_extract else kind):
            handler(self)
        elif not _WITHOUT_DATA.fullmatch(kind):
            self._keep(self._do.unknown(kind or given.name, self._inputs()))

    def _named(self, *keys: str) -> End:
        return self._table(self._sql.table(self._given.get(*keys)))

    def write(self) -> None:
        given = self._given
        target = self._sql.table(given.get("targetTable", "targetTableName", "viewName"))
        if given.uses_grid:
            self._do.transfers.pour(self._table(target), self._inputs(), _FROM_GRID)
        elif given.get("joinExpression") and given.get("targetAlias"):
            self._do.queries.run(self._sql.merge(target))
        else:
            mapping = [*given.rows("columnMapping"), *given.rows("updateMapping"), *given.rows("insertMapping")]
            self._do.queries.run(self._sql.insert(target, list({(row[0], row[1]): row for row in mapping}.values())))

    def run_sql(self) -> None:
        if self._given.get("scriptLocation") == "File":
            self._do.queries.run_file(self._given.get("scriptFile", "sqlFile", "file"))
        elif sql := self._given.get("sqlScript", "query", "sqlQuery"):
            self._do.queries.run(sql)
        elif self._given.get("tableName", "targetTable", "table"):
            names = self._given.column("columnMapping", "tableColumns")
            table = self._sql.table(self._given.get("tableName", "targetTable", "table"))
            self._do.queries.run(self._sql.select(map(self._sql.quoted, names), table))

    def _other_database(self) -> generic.Component:
        given = self._given
        stated = {"host": given.get("rdsEndpoint", "endpoint"), "dbname": given.get("databaseName")}
        dialect = dialect_of(given.get("databaseType", "rdsType") or given.type)
        url = given.get("connectionUrl")
        connection = parse_connection(url, dialect) if url else from_settings(stated, dialect)
        return generic.Component(self._recorder, given.place, connection)

    def extract(self) -> None:
        """From a database by its query or table, and from a service by no name that we know."""
        given, source, target = self._given, self._other_database(), self._named("targetTable", "tableName")
        sql = (
            given.get("sqlQuery", "query", "sourceSqlQuery")
            if given.get("basicAdvancedMode", "mode") != "Basic"
            else None
        )
        if source.connection.dialect and sql and (rows := source.queries.run(sql, keeps_rows=True).rows):
            self._do.transfers.write(target, rows)
        elif source.connection.dialect and (table := given.get("sourceDataSource", "dataSource")):
            self._do.transfers.copy(
                source.transfers.table(given.get("sourceSchema"), table, connection=source.connection), target
            )
        else:
            self._do.transfers.touch(target)
            reason = f"{given.name} loads from a service whose data has no name here"
            self._recorder.report(given.place, GapCode.OPERATION_UNSUPPORTED, reason)

    def export(self) -> None:
        other = self._other_database()
        target = other.transfers.table(
            self._given.get("targetSchema"), self._given.get("targetTable"), connection=other.connection
        )
        self._do.transfers.copy(self._named("sourceTable"), target)

    def _bucket(self, name: Text) -> End:
        folder = below(self._given.get(*_FOLDERS), self._given.get("s3ObjectPrefix"))
        return self._do.transfers.file(below(folder, name.changed(name.lstrip("/"))) if folder else folder)

    def _stage(self) -> Text | None:
        stage = self._given.get("stage")
        return self._sql.sql("@", self._sql.table(stage)) if stage not in ("", "[Custom]") else None

    def load(self) -> None:
        """The pattern is a regular expression, and names the files only where a glob can say the same."""
        target, pattern = self._given.get("targetTable", "targetTableName", "table"), self._given.get("pattern")
        if stage := self._stage():
            self._do.queries.run(self._sql.sql("COPY INTO ", self._sql.table(target), " FROM ", stage))
            return
        glob = pattern.strip().replace(".*", "*").replace("\\.", ".").replace("[.]", ".")
        is_glob = glob != "*" and not re.search(r"[][\\()|+?^${}]", glob)
        rows = self._do.transfers.read(self._bucket(pattern.changed(glob if is_glob else "")))
        self._do.transfers.pour(self._table(self._sql.table(target)), [rows], "a load takes its fields by position")

    def unload(self) -> None:
        table = self._sql.table(self._given.get("tableName", "targetTable"))
        if stage := self._stage():
            self._do.queries.run(self._sql.sql("COPY INTO ", stage, " FROM ", table))
        else:
            self._do.transfers.copy(self._table(table), self._bucket(self._given.get("filePrefix")))

    def transfer(self) -> None:
        """Each protocol has a URL of its own, and YAML numbers them."""
        given, transfers = self._given, self._do.transfers
        source, folder = (
            given.get(*(key for key in given.parameters if key.startswith(side))) for side in ("sourceurl", "targeturl")
        )
        target = below(folder, given.get("targetObjectName")) if folder else folder
        transfers.pour(transfers.file(target), [transfers.read(transfers.file(source))])

    def create_stream(self) -> None:
        given, sql = self._given, self._sql
        table = sql.table(given.get("table"), "tableSchema", "tableDatabase")
        self._do.queries.run(sql.sql("CREATE STREAM ", sql.table(given.get("streamName")), " ON TABLE ", table))

    def create_external(self) -> None:
        self.create()
        reason = "where an external table's files lie is not read"
        self._recorder.report(self._given.place, GapCode.OPERATION_UNSUPPORTED, reason)

    def create(self) -> None:
        table = self._named("table", "newTableName")
        columns = tuple(
            Column(self._spelled(row[0]), str(row[1])) for row in self._given.rows("columns", "tableMetadata")
        )
        if table.name and columns:
            step = Define(self._given.place.line, table.name, columns=columns)
            self._recorder.add(self._given.place, [step], table.basis, table.connection)

    def truncate(self) -> None:
        for name in self._given.column("tablesToTruncate", "targetTable"):
            self._do.transfers.touch(self._table(self._sql.table(name)))

    def copy_schema(self) -> None:
        for name in self._given.column("tablesToCopy"):
            source, target = (self._table(self._sql.table(name, side)) for side in ("sourceSchema", "targetSchema"))
            self._do.transfers.copy(source, target)

    def run_pipeline(self) -> None:
        """A YAML pipeline is named by its path, which may lack its suffix."""
        name = self._given.get("orchestrationJob", "transformationJob")
        if name.endswith((".yaml", ".yml")):
            run_job(self._recorder, name.place, name)
        elif self._recorder.tree.path.endswith((".yaml", ".yml")):
            suffix = ".orch.yaml" if self._given.type == "run-orchestration" else ".tran.yaml"
            run_job(self._recorder, name.place, self._sql.sql(name, suffix))
        else:
            self._recorder.relate(
                name.place, EdgeKind.EXECUTES, f"matillion:{name}", f"the job {name} is not among the files"
            )

    def run_bash(self) -> None:
        self._recorder.run_shell(self._given.get("script"))


_HANDLERS: dict[str, Callable[[Step], None]] = {
    **ROW_HANDLERS,
    **dict.fromkeys(_WRITERS, Step.write),
    **dict.fromkeys(("sql-executor", "sql-script", "query-to-scalar", "query-to-grid", "table-iterator"), Step.run_sql),
    "extract": Step.extract,
    "export": Step.export,
    **dict.fromkeys(("load", "s3-load", "azure-blob-storage-load", "google-cloud-storage-load"), Step.load),
    **dict.fromkeys(("unload", "s3-unload"), Step.unload),
    "data-transfer-object": Step.transfer,
    "create-table": Step.create,
    "create-external-table": Step.create_external,
    "create-stream": Step.create_stream,
    "truncate-table": Step.truncate,
    "schema-copy": Step.copy_schema,
    **dict.fromkeys(("run-orchestration", "run-transformation"), Step.run_pipeline),
    "bash-script": Step.run_bash,
}

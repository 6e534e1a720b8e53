"""Records what each component of a pipeline does."""

import re
from collections.abc import Callable, Iterable

from lineage_pipeline.config.connections import Connection
from lineage_pipeline.formats.matillion.pipelines import Component, Pipeline
from lineage_pipeline.formats.matillion.statements import Statements
from lineage_pipeline.formats.program import components as generic
from lineage_pipeline.formats.program.connections import dialect_of, from_settings
from lineage_pipeline.formats.program.formulas import Formula, column, computed
from lineage_pipeline.formats.program.paths import below
from lineage_pipeline.formats.program.recorder import Frame, Recorder
from lineage_pipeline.formats.program.text import Text
from lineage_pipeline.formats.program.transfers import End
from lineage_pipeline.formats.shell.commands import run_job
from lineage_pipeline.formats.shell.script import run_script
from lineage_pipeline.model.edges import EdgeKind, Role
from lineage_pipeline.model.gaps import GapCode
from lineage_pipeline.model.nodes import Column
from lineage_pipeline.plan.steps import Define

_WITHOUT_DATA = re.compile(
    r"start|and|or|if|end-\w+|retry|(\w+-)?iterator|begin|commit|rollback|delete-tables|alter-warehouse|"
    r"send-email|print-variables|update-scalar|append-to-grid|remove-from-grid|sns-message|webhook-post"
)


class Step:
    def __init__(self, component: Component, pipeline: Pipeline, recorder: Recorder) -> None:
        self._recorder = recorder
        self._given = component
        self._do = generic.Component(recorder, component.place, Connection(pipeline.dialect))
        self._sql = Statements(component, pipeline.dialect)

    def run(self) -> None:
        kind = self._given.type
        is_extract = kind.startswith("modular-") or kind.endswith("-query")
        if query := self._sql.query():
            self._keep(self._do.queries.run(query, keeps_rows=True).rows or self._do.relational.opaque([], ""))
        elif handler := _HANDLERS.get("extract" if is_extract else kind):
            handler(self)
        elif not _WITHOUT_DATA.fullmatch(kind):
            self._keep(self._do.unknown(kind or self._given.name, self._inputs()))

    def _keep(self, frame: Frame) -> None:
        """Under the name by which later components' SQL reads it."""
        line, name = self._given.place.line, self._table(self._sql.rows_of(self._given.name)).name
        self._recorder.add(
            self._given.place,
            [Define(line, name, rows=self._recorder.needs(frame).read(line), temporary=True)],
            connection=self._do.connection,
        )

    def _inputs(self) -> list[Frame]:
        return [self._do.transfers.read(self._table(self._sql.rows_of(name))) for name in self._given.sources]

    def _input(self) -> Frame:
        return next(iter(self._inputs()), None) or self._do.relational.constants()

    def _table(self, name: Text) -> End:
        return self._do.transfers.table(name, connection=self._do.connection)

    def _named(self, *keys: str) -> End:
        return self._table(self._sql.table(self._given.get(*keys)))

    def _spelled(self, name: Text) -> str:
        return (
            self._recorder.builder.sql(self._do.connection.dialect).name_parts(self._sql.quoted(name))[-1]
            if name
            else ""
        )

    def _columns(self, names: Iterable[Text]) -> list[Formula]:
        return [column(self._spelled(name), name.place) for name in names]

    def _computed(self, outputs: Iterable[tuple[Text, Text]]) -> None:
        """An expression may use those before it."""
        frame, names = self._input(), []
        for code, name in outputs:
            found = generic.Component(self._recorder, code.place, self._do.connection).queries.formulas(code)[0]
            if isinstance(found, Formula):
                frame = self._do.relational.with_columns(frame, [found.named(self._spelled(name))])
                names.append(name)
        keeps = self._given.get("includeInputColumns") != "No"
        self._keep(frame if keeps else self._do.relational.select(frame, self._columns(names)))

    def calculate(self) -> None:
        self._computed((row[0], row[1]) for row in self._given.rows("calculations"))

    def convert(self) -> None:
        names = self._given.column("conversions")
        self._computed((self._sql.sql("CAST(", self._sql.quoted(name), " AS VARCHAR)"), name) for name in names)

    def window(self) -> None:
        given, sql = self._given, self._sql
        keys = [*given.column("partitionData"), *given.column("orderingWithinPartitions")]
        over = sql.sql(") OVER (", *(["ORDER BY ", sql.listed(map(sql.quoted, keys))] if keys else []), ")")
        rows = [row for row in given.rows("functions") if row[0]]
        self._computed(
            (sql.sql(row[0].replace(" ", "_"), "(", sql.quoted(row[1]) if row[2] else "", over), row[2] or row[1])
            for row in rows
        )

    def filter(self) -> None:
        rows = self._given.rows("filterConditions")
        tests = [computed(" ".join(row[:4]), (Role.IDENTITY, self._columns(row[:1]))) for row in rows]
        self._keep(self._do.relational.where(self._input(), Role.FILTER, tests))

    def unite(self) -> None:
        self._keep(self._do.relational.union(self._inputs() or [self._input()]))

    def write(self) -> None:
        given = self._given
        mapping = [*given.rows("columnMapping"), *given.rows("updateMapping"), *given.rows("insertMapping")]
        target = self._sql.table(given.get("targetTable", "targetTableName", "viewName"))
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
        stated = {"host": given.get("rdsEndpoint"), "dbname": given.get("databaseName")}
        dialect = dialect_of(given.get("databaseType", "rdsType") or given.type)
        return generic.Component(self._recorder, given.place, from_settings(stated, dialect))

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
        target = other.transfers.table(self._given.get("targetTable"), connection=other.connection)
        self._do.transfers.copy(self._named("sourceTable"), target)

    def _bucket(self) -> End:
        return self._do.transfers.file(below(self._given.get("s3UrlLocation"), self._given.get("s3ObjectPrefix")))

    def load(self) -> None:
        rows = self._do.transfers.read(self._bucket())
        self._do.transfers.pour(
            self._named("targetTable", "targetTableName"), [rows], "a load takes its fields by position"
        )

    def unload(self) -> None:
        self._do.transfers.copy(self._named("tableName", "targetTable"), self._bucket())

    def create(self) -> None:
        table = self._named("table", "newTableName")
        columns = tuple(
            Column(self._spelled(row[0]), str(row[1])) for row in self._given.rows("columns", "tableMetadata")
        )
        if table.name and columns:
            step = Define(self._given.place.line, table.name, columns=columns)
            self._recorder.add(self._given.place, [step], table.basis, table.connection)

    def truncate(self) -> None:
        for name in self._given.column("tablesToTruncate"):
            self._do.transfers.touch(self._table(self._sql.table(name)))

    def copy_schema(self) -> None:
        for name in self._given.column("tablesToCopy"):
            source, target = (self._table(self._sql.table(name, side)) for side in ("sourceSchema", "targetSchema"))
            self._do.transfers.copy(source, target)

    def run_pipeline(self) -> None:
        name = self._given.get("orchestrationJob", "transformationJob")
        if name.endswith((".yaml", ".yml")):
            run_job(self._recorder, name.place, name)
        else:
            self._recorder.relate(
                name.place, EdgeKind.EXECUTES, f"matillion:{name}", f"the job {name} is not among the files"
            )

    def run_bash(self) -> None:
        run_script(self._recorder, self._given.get("script"))


_HANDLERS: dict[str, Callable[[Step], None]] = {
    "calculator": Step.calculate,
    "convert-type": Step.convert,
    **dict.fromkeys(("window-calculation", "rank"), Step.window),
    "filter": Step.filter,
    "unite": Step.unite,
    **dict.fromkeys(("table-output", "table-update", "rewrite-table", "create-view"), Step.write),
    **dict.fromkeys(("sql-executor", "query-to-scalar", "query-to-grid", "table-iterator"), Step.run_sql),
    "extract": Step.extract,
    "export": Step.export,
    **dict.fromkeys(("load", "s3-load"), Step.load),
    **dict.fromkeys(("unload", "s3-unload"), Step.unload),
    "create-table": Step.create,
    "truncate-table": Step.truncate,
    "schema-copy": Step.copy_schema,
    **dict.fromkeys(("run-orchestration", "run-transformation"), Step.run_pipeline),
    "bash-script": Step.run_bash,
}

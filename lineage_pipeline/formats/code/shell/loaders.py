"""Reads the programs that load and unload whole tables: Sqoop, SQL*Loader, `mysqlimport` and `csvsql`."""

import posixpath
import re

from lineage_pipeline.formats.code.shell.clients import CLIENTS, connection_of, options_of
from lineage_pipeline.formats.code.shell.invocation import Command, Invocation, Options, Stream
from lineage_pipeline.sdk.connections import parse_connection
from lineage_pipeline.sdk.datasets.queries import SqlRunner
from lineage_pipeline.sdk.datasets.transfers import End
from lineage_pipeline.sdk.files.jobs import run_job
from lineage_pipeline.sdk.files.paths import below, file_name
from lineage_pipeline.sdk.model import Connection
from lineage_pipeline.sdk.parameters import Parameters
from lineage_pipeline.sdk.recording.recorder import EmbeddedCode
from lineage_pipeline.sdk.text import Text, separated

_HIVE = Connection("hive")
_SQOOP_VALUED = (
    "--connect --table --query -e --columns --where --target-dir --warehouse-dir --export-dir --hive-table "
    "--hive-database --hcatalog-table --hcatalog-database --username --password --create"
)
_CONDITIONS = re.compile(r"\$\{?CONDITIONS\}?")
_SQLLDR_SETTING = re.compile(r"-?(control|data)=([^,]+)", re.IGNORECASE)


def _sqoop(command: Invocation) -> Stream:
    """A saved job, as in `sqoop job --create nightly -- import ...`, counts where it is defined."""
    options, transfers = command.options(_SQOOP_VALUED), command.transfers
    tools = {command.name.removeprefix("sqoop-"), *options.plain}
    database = parse_connection(options.get("--connect") or "")
    queries = SqlRunner(command.recorder, command.place, database)
    table, query = options.get("--table"), options.get("--query -e")
    if "eval" in tools and query:
        queries.run(query)
    elif "export" in tools and table:
        transfers.copy(_in_hadoop(command, options, table), transfers.table(table, connection=database))
    elif "import" in tools and (query := query or _listed_columns(options, table)):
        target = _in_hadoop(command, options, table or command.recorder.hole("table", command.place))
        if rows := queries.run(query.sub(_CONDITIONS, lambda _: "1 = 1"), keeps_rows=True).rows:
            transfers.write(target, rows)
    elif "import" in tools and table:
        transfers.copy(transfers.table(table, connection=database), _in_hadoop(command, options, table))
    elif not any(tool.startswith(("list-", "version", "help")) for tool in tools):
        command.report_unread()
    return Stream()


def _listed_columns(options: Options, table: Text | None) -> Text | None:
    if not table or not (columns := options.get("--columns")):
        return None
    return separated(" ", [Text("SELECT", columns.place), columns, Text("FROM", table.place), table])


def _in_hadoop(command: Invocation, options: Options, table: Text) -> End:
    """The Hive table or the folder. Where the options do not name it, it is named after the database's table."""
    name = options.get("--hive-table --hcatalog-table")
    if name or options.has("--hive-import"):
        name = name or table.part(table.rfind(".") + 1)
        schema = None if "." in name else options.get("--hive-database --hcatalog-database")
        return command.transfers.table(schema, name, connection=_HIVE)
    folder = options.get("--target-dir --export-dir")
    return command.transfers.file(folder or below(options.get("--warehouse-dir") or table.part(0, 0), table))


def _sqlldr(command: Invocation) -> Stream:
    found = ((word, _SQLLDR_SETTING.match(word)) for word in command.words[1:])
    settings = {setting[1].lower(): word.group(setting, 2).stripped("'\"") for word, setting in found if setting}
    control = settings.get("control") or next((word for word in command.words if word.endswith(".ctl")), None)
    data = {"data": command.located(settings["data"])} if "data" in settings else {}
    if control is None or (command.recorder.holes.is_whole(control) and not command.written_to(control)):
        command.report_unread()
    elif text := command.written_to(control):
        command.recorder.run_code("sql_loader", EmbeddedCode(text, data))
    else:
        run_job(command.recorder, command.place, command.located(control), Parameters(named=data))
    return Stream()


def _mysqlimport(command: Invocation) -> Stream:
    """Each file goes to the table of its name."""
    client = CLIENTS["mysql"]
    options = options_of(client, command, "-c --columns")
    for path in options.plain[1:]:
        table = command.transfers.table(_stem(path), connection=connection_of(client, options, command))
        command.transfers.copy(command.file(path), table)
    return Stream()


def _csvsql(command: Invocation) -> Stream:
    """Without `--insert` it only prints DDL, or runs a query over the files."""
    options = command.options("--db --table --tables --db-schema --query -i -d -e -y")
    if options.has("--query"):
        command.report_unread()
    elif options.has("--insert"):
        connection, named = parse_connection(options.get("--db") or ""), options.get("--table --tables")
        files = [(_stem(path), command.content(path)) for path in options.plain]
        for name, rows in files or [(Text("stdin", command.place), command.stdin)]:
            table = command.transfers.table(options.get("--db-schema"), named or name, connection=connection)
            command.store(rows, table)
    return Stream()


def _stem(path: Text) -> Text:
    name = file_name(path)
    return name.part(0, len(posixpath.splitext(name)[0]))


COMMANDS: dict[str, Command] = {
    **dict.fromkeys(("sqoop", "sqoop-import", "sqoop-export", "sqoop-eval"), _sqoop),
    "sqlldr": _sqlldr,
    "mysqlimport": _mysqlimport,
    "csvsql": _csvsql,
}

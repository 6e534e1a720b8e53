"""Reads calls of database clients, such as `psql`, `mysql` and `bq`."""

import re
from itertools import dropwhile
from typing import NamedTuple

from lineage_pipeline.formats.code.shell.geodata import load_dump
from lineage_pipeline.formats.code.shell.invocation import Invocation, Options, Stream
from lineage_pipeline.sdk.connections import dialect_of, from_settings, in_schema, parse_connection
from lineage_pipeline.sdk.datasets.formatted_values import store_formatted_values
from lineage_pipeline.sdk.datasets.queries import (
    Ran,
    SqlRunner,
    is_sql,
    is_statement,
    names_sql_file,
    with_rows_to_come,
)
from lineage_pipeline.sdk.files.paths import data_path
from lineage_pipeline.sdk.model import Connection, GapCode
from lineage_pipeline.sdk.plans import WriteMode
from lineage_pipeline.sdk.recording.recorder import Frame
from lineage_pipeline.sdk.text import Text


class Client(NamedTuple):
    """A client's options. Each field lists those that give that setting. `other` are the rest that take a value."""

    dialect: str | None
    sql: str = ""
    file: str = ""
    host: str = ""
    port: str = ""
    database: str = ""
    variable: str = ""
    output: str = ""
    other: str = ""
    schema: str = ""


_MYSQL = Client("mysql", "-e --execute", "", "-h --host", "-P --port", "-D --database", other="-u --user -S")
_HIVE = Client(
    "hive",
    "-e",
    "-f",
    variable="--hivevar --hiveconf -hivevar -hiveconf -d --define",
    other="-u -n -p -i",
    schema="--database -database",
)
_TRINO = Client("trino", "--execute", "-f --file", database="--catalog", other="--server --user", schema="--schema")
CLIENTS = {
    "psql": Client(
        "postgres",
        "-c --command",
        "-f --file",
        "-h --host",
        "-p --port",
        "-d --dbname",
        "-v --set --variable",
        "-o --output",
        "-U --username -F -P -R -L",
    ),
    "mysql": _MYSQL,
    "mariadb": _MYSQL,
    "sqlcmd": Client("tsql", "-Q -q", "-i", "-S", "", "-d", "-v", "-o", "-U -P -s -h -w -t -l"),
    "osql": Client("tsql", "-Q -q", "-i", "-S", "", "-d", "", "-o", "-U -P -s -h -w -t -l"),
    "sqlplus": Client("oracle"),
    "vsql": Client(None, "-c --command", "-f --file", variable="-v", output="-o", other="-h -p -d -U -w -F"),
    "nzsql": Client(None, "-c", "-f", variable="-v", output="-o", other="-h -host -d -db -u -pw -W -F"),
    "sqlite3": Client("sqlite", "-cmd", other="-separator"),
    "duckdb": Client("duckdb", "-c -s", "-f -init"),
    "snowsql": Client(
        "snowflake",
        "-q --query",
        "-f --filename",
        "-a --accountname",
        "",
        "-d --dbname",
        "-D --variable",
        "",
        "-u -w -r -c -o",
        "-s --schemaname",
    ),
    "snow": Client(
        "snowflake",
        "-q --query",
        "-f --filename",
        "--account",
        database="--database --dbname",
        variable="-D --variable",
        other="-c --connection",
        schema="--schema --schemaname",
    ),
    "clickhouse-client": Client(
        "clickhouse",
        "-q --query",
        "--queries-file",
        "-h --host",
        "--port",
        "-d --database",
        other="-u --user --password",
    ),
    "trino": _TRINO,
    "presto": _TRINO,
    "hive": _HIVE,
    "beeline": _HIVE._replace(variable="--hivevar --hiveconf -hivevar -hiveconf", other="-u -n -p -i -d -w"),
    "impala-shell": Client(
        "hive", "-q --query", "-f --query_file", variable="--var", other="-i", schema="-d --database"
    ),
    "spark-sql": _HIVE._replace(dialect="spark", variable=f"{_HIVE.variable} --conf", other="--master --name"),
    "bteq": Client("teradata"),
}
_CLIENT_COPY = re.compile(
    r"\\copy\s*(?:\((?:[^\\;']|'[^']*')*\)\s*to|[^\s(]+\s*(?:\([^()]*\)\s*)?\b(?:from|to))\s+"
    r"(?!p?std(?:in|out)\b|program\b)(?P<quote>'?)(?P<path>[^\s';]+)(?P=quote)",
    re.IGNORECASE,
)
_BIGQUERY = Connection("bigquery")
_BQ_VALUED = (
    "--destination_table --project_id --location --format --source_format --schema --skip_leading_rows --parameter "
    "--field_delimiter -F --quote --null_marker --max_bad_records --encoding -E --clustering_fields --label "
    "--destination_format --compression --dataset_id --max_rows -n --time_partitioning_field --view"
)


def run_client(command: Invocation) -> Stream:
    client = CLIENTS[command.name]
    if command.name == "snow" and "sql" not in command.words[1:2]:
        command.recorder.report(command.place, GapCode.OPERATION_UNSUPPORTED, "of snow's commands only `sql` is read")
        return Stream()
    options = options_of(client, command)
    queries = SqlRunner(command.recorder, command.place, connection_of(client, options, command))
    fills: dict[str, str] = {}
    for assignment in (*options.all(client.variable), *(options.plain if command.name == "sqlcmd" else ())):
        name, equals, _ = assignment.partition("=")
        if equals and name != "ON_ERROR_STOP":
            fills[name] = assignment.part(len(name) + 1).stripped("'\"")
    if command.name == "sqlplus":  # What follows the script fills `&1`, `&2` and so on.
        after_script = list(dropwhile(lambda word: not word.startswith("@"), options.plain))[1:]
        fills = {str(number): word for number, word in enumerate(after_script, 1)}
    output = options.get(client.output)
    keeps_rows = command.is_captured or output is not None
    scripts = [*options.all(client.file), *(word.part(1) for word in options.plain if word.startswith("@"))]
    statements = [_whole_copy(_with_located_files(text, command)) for text in options.all(client.sql)] or [
        word for word in options.plain if is_sql(word) or word.startswith((".import ", ".read "))
    ]
    statements += filter(None, map(command.written_to, scripts))
    scripts = [path for path in scripts if path != "-" and not command.written_to(path)]
    if not statements and not scripts and command.stdin.text is not None:
        statements = [_with_located_files(command.stdin.text, command)]
    elif not statements and not scripts and command.stdin.frames:
        command.recorder.report(command.place, GapCode.DYNAMIC_SQL, f"{command.name} runs a text that is not known")
    scripts, statements = (
        [code for code in given if not (names_sql_file(code) and load_dump(command, code, queries.connection))]
        for given in (scripts, statements)
    )
    ran = Ran()
    for path in scripts:
        ran = queries.run_file(command.located(path), fills, keeps_rows=keeps_rows and output is not None)
    for text in statements:
        ran = (
            queries.run_file(text, fills)
            if names_sql_file(text)
            else queries.run(with_rows_to_come(text), keeps_rows=keeps_rows and not text.whole_file, fills=fills)
        )
        store_formatted_values(command.transfers, text, ran, _data_in_variables(fills, command))
        piped = command.stdin.with_data_in_text(command.recorder)
        takes_input = re.search(r"(?i)\bp?stdin\b", text) or with_rows_to_come(text) is not text
        for target, write in ran.writes if piped.frames and takes_input else ():
            if piped.is_exact:
                command.transfers.write(target, piped.frames[0], write.mode, write.columns)
            else:
                command.store(piped, target)
    result = Stream(frames=(ran.rows,), is_exact=True) if ran.rows else Stream()
    if output is not None and result.frames:
        command.store(result, command.file(output))
    return result


def options_of(client: Client, command: Invocation, also_valued: str = "") -> Options:
    """MySQL's password is attached to `-p`, or else asked for."""
    words = [word for word in command.words[1:] if not (client is _MYSQL and word.startswith("-p"))]
    return Options(words, " ".join(filter(None, (*client[1:], also_valued))))


def _data_in_variables(fills: dict[str, str], command: Invocation) -> dict[str, tuple[Frame, ...]]:
    """After `-v day="$LAST_DAY"`, `:'day'` and `$(day)` stand for what was fetched into that shell variable."""
    behind = {name: command.recorder.frames_in_text(value) for name, value in fills.items()}
    return {rf"(?::'?|&|\$[({{](?:\w+:)?){re.escape(name)}\b": frames for name, frames in behind.items() if frames}


def _with_located_files(text: Text, command: Invocation) -> Text:
    """psql opens the file of a `\\copy` itself, so the path starts where the script has gone with `cd`."""
    if text.whole_file:
        return text
    copies = ((found, text.group(found, "path")) for found in _CLIENT_COPY.finditer(text))
    moved = (
        (found.start("quote"), found.end(), f"'{located}'")
        for found, path in copies
        if (located := data_path(command.recorder, command.located(path))) != path
    )
    return text.substituted(moved)


def _whole_copy(text: Text) -> Text:
    """As an argument, psql's `\\copy` does not end with its line. Without the backslash it is read like any COPY."""
    found = re.match(r"(?i)\s*\\(?=copy\b)", text)
    return text.part(found.end()) if found else text


def connection_of(client: Client, options: Options, command: Invocation) -> Connection:
    # After `-h $EMPTY -U me` the host is `-U`, and `me` is no database.
    is_shifted = any(value and value.startswith("-") for value in options.all(f"{client.host} {client.port}"))
    takes_database = options.plain and client.dialect in ("postgres", "mysql") and not is_shifted
    named = options.get(client.database) or (options.plain[0] if takes_database else None)
    if named and ("://" in named or "=" in named):
        return parse_connection(named, client.dialect)
    settings = {"host": options.get(client.host), "port": options.get(client.port), "database": named}
    for key, variable in (
        {"host": "PGHOST", "port": "PGPORT", "database": "PGDATABASE"}.items() if client.dialect == "postgres" else ()
    ):
        settings[key] = settings[key] or next(iter(command.variables.get(variable, ())), None)
    connection = from_settings({key: value for key, value in settings.items() if value}, client.dialect)
    in_url = parse_connection(options.get("-u") or "").database if command.name == "beeline" else None
    return in_schema(connection, options.get(client.schema) or in_url)


def run_bq(command: Invocation) -> Stream:
    options, transfers = command.options(_BQ_VALUED), command.transfers
    verb, *arguments = options.plain or [Text("", command.place)]

    text = options.get("--view") if verb == "mk" else (arguments[0] if arguments else command.stdin.text)
    destination = (arguments[-1] if arguments else None) if verb == "mk" else options.get("--destination_table")
    if verb in ("query", "mk") and text is not None:
        text = _with_parameters(text, options)
        queries, keeps_rows = SqlRunner(command.recorder, command.place, _BIGQUERY), destination is not None
        rows = queries.run_text_or_file(text, keeps_rows=keeps_rows).rows
        if rows and destination is not None:
            mode = WriteMode.INSERT if options.has("--append_table") else WriteMode.OVERWRITE
            transfers.write(transfers.table(destination, connection=_BIGQUERY), rows, mode)
        elif rows:
            return Stream(frames=(rows,), is_exact=True)
    elif verb in ("load", "extract", "cp") and len(arguments) > 1:
        first = transfers.table(arguments[0], connection=_BIGQUERY)
        if verb == "cp":
            transfers.copy(first, transfers.table(arguments[1], connection=_BIGQUERY))
        for found in re.finditer("[^,]+", arguments[1]) if verb != "cp" else ():
            file = command.file(arguments[1].part(*found.span()))
            transfers.copy(*((file, first) if verb == "load" else (first, file)))
    return Stream()


def _with_parameters(sql: Text, options: Options) -> Text:
    """`--parameter=table::sales` can name a table only in a string that EXECUTE IMMEDIATE runs."""
    given = (re.fullmatch(r"(\w+):(?:string)?:([\w.-]+)", word, re.IGNORECASE) for word in options.all("--parameter"))
    values = {found[1]: found[2] for found in given if found}
    if not values or "immediate" not in sql.lower():
        return sql
    uses = re.finditer(r"""'[^']*'|"[^"]*"|@(\w+)""", sql)
    return sql.substituted((*use.span(), f"'{values[use[1]]}'") for use in uses if use[1] in values)


def run_aws_query(command: Invocation) -> Stream:
    options = command.options("--query-string --sql")
    for text in options.all("--query-string --sql"):
        queries = SqlRunner(command.recorder, command.place, Connection(dialect_of(" ".join(options.plain))))
        if text.startswith("file://"):
            queries.run_file(command.located(text.part(len("file://"))))
        else:
            queries.run(text)
    return Stream()


def is_handed_sql(command: Invocation) -> bool:
    given = (*command.words[1:], *filter(None, [command.stdin.text]))
    return any(names_sql_file(argument) or (is_statement(argument) and len(argument.split()) > 2) for argument in given)


def run_bcp(command: Invocation) -> Stream:
    options = command.options("-S -U -P -d -t -r -F -f -b -e")
    if len(options.plain) > 2:
        subject, direction, path = options.plain[:3]
        connection = from_settings({"host": options.get("-S") or "", "database": options.get("-d") or ""}, "tsql")
        file, table = (
            command.file(path),
            command.transfers.table(subject, connection=connection) if " " not in subject else None,
        )
        if table:
            command.transfers.copy(*((file, table) if direction.lower() == "in" else (table, file)))
        elif rows := SqlRunner(command.recorder, command.place, connection).run(subject, keeps_rows=True).rows:
            command.transfers.write(file, rows, WriteMode.OVERWRITE)
    return Stream()


def run_upkeep(command: Invocation) -> Stream:
    """`vacuumdb -t 'orders(amount)'` and its kin move no data, so their tables are only references."""
    options = command.options("-t --table -h --host -p --port -U --username -d --dbname -j --jobs -n --schema")
    connection = connection_of(CLIENTS["psql"], options, command)
    for given in options.all("-t --table"):
        words = [given.group(word, 0) for word in re.finditer(r"[^\s(),]+", given)]
        if words:
            command.transfers.mention(command.transfers.table(words[0], connection=connection), words[1:])
    return Stream()

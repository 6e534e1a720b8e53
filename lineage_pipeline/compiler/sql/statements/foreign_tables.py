"""Reads foreign tables and their servers. Of a connection, only the host, the port and the database are kept."""

import re
from urllib.parse import unquote

from lineage_pipeline.compiler.sql.reading import Reading
from lineage_pipeline.compiler.sql.statements.arguments import option, pass_existence
from lineage_pipeline.compiler.sql.statements.connectors import jdbc_table
from lineage_pipeline.compiler.sql.tokens import Cursor, Kind, Tokens, find, keywords, split
from lineage_pipeline.core.plan.query import Name
from lineage_pipeline.core.plan.steps import DefineServer, ForeignServer, StandIn, Step

_ENGINE_OF_WRAPPER = {
    "POSTGRES_FDW": "postgres",
    "MYSQL_FDW": "mysql",
    "MYSQL": "mysql",
    "ORACLE_FDW": "oracle",
    "TDS_FDW": "tsql",
    "CLICKHOUSE_FDW": "clickhouse",
}
_PROXY_ENGINES = keywords(
    "KAFKA RABBITMQ NATS S3 S3QUEUE URL HDFS MYSQL POSTGRESQL SQLITE MONGODB REDIS JDBC ODBC HIVE ICEBERG DELTALAKE "
    "HUDI AZUREBLOBSTORAGE DISTRIBUTED BUFFER MERGE DICTIONARY FEDERATED CONNECT SPIDER MRG_MYISAM"
)
_PROXY_FORMATS = keywords("JDBC POSTGRESQL MYSQL SQLSERVER SNOWFLAKE REDSHIFT BIGQUERY KAFKA MONGODB")
# Flink's connectors that make up or discard their rows, or keep them in the table itself.
_SELF_CONTAINED = keywords("datagen faker print blackhole paimon hudi iceberg")
_PLACES = keywords(
    "host hostaddr servername dbserver port dbname database schema schema_name table table_name filename"
)
_ADDRESS = re.compile(r"(?://)?(?P<host>[\w.{}-]*)(?::(?P<port>\d{1,5}))?(?:/(?P<database>[\w.{}-]+))?")
_FEDERATED = re.compile(r"mysql://(?:.*@)?(?P<address>[^/@]+/[^/@]+)/(?P<table>[^/@]+)")


def create_server(cursor: Cursor, reading: Reading) -> list[Step]:
    """What follows CREATE SERVER."""
    line = reading.line(cursor.token.line)
    pass_existence(cursor)
    name = reading.provided(Name(reading.name_parts(cursor), line))
    cursor.until("WRAPPER")
    if not cursor.accept("WRAPPER"):  # T-SQL's server roles and audits
        return []
    engine = _ENGINE_OF_WRAPPER.get(cursor.take().text.strip("\"'`").upper(), "")
    options = _options(cursor.rest(), reading)
    host = _first(options, "host", "hostaddr", "servername", "dbserver").partition(",")[0]
    server = _server(engine, "" if host[:1] == "/" != host[1:2] else host)  # A path is that of a socket.
    port, database = options.get("port", ""), _first(options, "dbname", "database") or server.database
    number = int(port) if re.fullmatch(r"\d{1,5}", port) else server.port
    return [DefineServer(line, name.parts[-1], ForeignServer(server.engine, server.host, number, database))]


def import_schema(cursor: Cursor, reading: Reading) -> list[Step]:
    """What follows IMPORT FOREIGN SCHEMA."""
    line = reading.line(cursor.token.line)
    remote = reading.name_parts(cursor)[-1]
    tables = reading.columns_of(cursor.group()) if cursor.accept("LIMIT", "TO") else ("*",)
    cursor.until("SERVER")
    cursor.expect("SERVER")
    server = reading.name(cursor).parts[-1]
    cursor.expect("INTO")
    local = reading.name_parts(cursor)
    names = (reading.provided(Name((*local, table), line)) for table in tables)
    return [StandIn(line, name, server, remote, imported=True) for name in names]


def stand_in_steps(name: Name, columns: list[Tokens], options: Tokens, reading: Reading) -> list[Step]:
    """The step for a table whose `options`, after its columns, say that its rows are in another system."""
    if (at := find(options, "SERVER")) is not None:
        return [_foreign_table(name, columns, Cursor(options, at + 1), reading)]
    if remote := jdbc_table(options, reading):
        return [remote.stand_in(name)]
    if (at := find(options, "USING")) is not None and Cursor(options, at + 1).key in _PROXY_FORMATS:
        return [StandIn(name.line, name)]
    if find(options, "STORED", "BY") is not None and not any("iceberg" in token.text.lower() for token in options):
        return [StandIn(name.line, name)]
    connectors = set(option(options, reading, "CONNECTOR")) - _SELF_CONTAINED
    if connectors or any(token.key == "DATA_SOURCE" for token in options):
        return [StandIn(name.line, name)]
    if is_table_function(options, reading):
        return [_by_function(name, Cursor(options, 1), reading) or StandIn(name.line, name)]
    if (at := find(options, "ENGINE")) is None:
        return []
    cursor = Cursor(options, at + 1)
    cursor.accept("=")
    if (engine := cursor.take().key) not in _PROXY_ENGINES:
        return []
    return [_by_engine(engine, name, cursor, reading) or StandIn(name.line, name)]


def is_table_function(options: Tokens, reading: Reading) -> bool:
    """ClickHouse's `CREATE TABLE t AS remote(...)`, which keeps no rows of its own."""
    cursor = Cursor(options)
    return reading.family == "clickhouse" and cursor.key == "AS" and cursor.peek(2).key == "("


def remote_name(column: Tokens, reading: Reading) -> str | None:
    return _options(column, reading).get("column_name")


def is_redirected(action: Tokens, reading: Reading) -> bool:
    """Whether an ALTER of a server or a foreign table points it elsewhere."""
    return not _PLACES.isdisjoint(_options(action, reading))


def virtual_table_steps(name: Name, options: Tokens, reading: Reading) -> list[Step]:
    """Of SQLite's virtual tables, only an index that names no `content` table keeps its own rows."""
    module = Cursor(options, (find(options, "USING") or 0) + 1).key
    is_own = module.startswith(("FTS", "RTREE", "VEC")) and not any(option(options, reading, "CONTENT"))
    return [] if is_own else [StandIn(name.line, name)]


def external_schema(cursor: Cursor, reading: Reading) -> list[Step]:
    """What follows Redshift's CREATE EXTERNAL SCHEMA. One over a data catalog holds external tables of its own."""
    line = reading.line(cursor.token.line)
    pass_existence(cursor)
    name = reading.provided(Name((*reading.name_parts(cursor), "*"), line))
    system = cursor.take().key if cursor.accept("FROM") else "DATA"
    if system in ("DATA", "HIVE", "DATABASE"):
        return []
    if system not in ("POSTGRES", "MYSQL", "REDSHIFT"):
        return reading.not_followed(cursor.tokens[0].line, "this CREATE EXTERNAL SCHEMA")
    options = cursor.rest()
    host, database, schema = ("".join(option(options, reading, word)) for word in ("URI", "DATABASE", "SCHEMA"))
    port = "" if (at := find(options, "PORT")) is None else f":{Cursor(options, at + 1).token.text}"
    server = _server(system.lower(), f"{host}{port}/{database}")
    return [StandIn(line, name, server, schema or ("" if system == "MYSQL" else "public"), imported=True)]


def _foreign_table(name: Name, columns: list[Tokens], cursor: Cursor, reading: Reading) -> StandIn:
    server = reading.name(cursor).parts[-1]
    options = _options(cursor.rest(), reading)
    table = _first(options, "table_name", "table")
    if "query" in options or "program" in options or table.startswith("("):
        return StandIn(name.line, name)
    remote_names = ((reading.column_of(column[0]), remote_name(column, reading)) for column in columns)
    renames = tuple((local, remote) for local, remote in remote_names if remote)
    return StandIn(name.line, name, server, _first(options, "schema_name", "schema", "dbname"), table, renames)


def _by_engine(engine: str, name: Name, cursor: Cursor, reading: Reading) -> StandIn | None:
    """MySQL's FEDERATED, and ClickHouse's `Distributed(cluster, db, table)`, `MySQL(...)` and `PostgreSQL(...)`."""
    if engine == "FEDERATED":
        strings = (reading.string(token) for token in cursor.tokens if token.kind is Kind.STRING)
        url = next(filter(None, map(_FEDERATED.fullmatch, strings)), None)
        return url and StandIn(name.line, name, _server("mysql", url["address"]), "", unquote(url["table"]))
    arguments = [reading.string(part[0]) if len(part) == 1 else "" for part in split(cursor.group())]
    if len(arguments) < 3 or not arguments[2]:
        return None
    address, database, table = arguments[:3]
    if engine == "DISTRIBUTED":
        return StandIn(name.line, name, ForeignServer("clickhouse"), database or "".join(name.parts[-2:-1]), table)
    if engine == "MYSQL":
        return StandIn(name.line, name, _server("mysql", f"{address}/{database}"), "", table)
    if engine == "POSTGRESQL":
        schema = "".join(arguments[5:6]) or "public"
        return StandIn(name.line, name, _server("postgres", f"{address}/{database}"), schema, table)
    return None


def _by_function(name: Name, cursor: Cursor, reading: Reading) -> StandIn | None:
    """`remote(address, db, table)` and `remote(address, db.table)`. The others have their engines' arguments."""
    function = cursor.take().key
    if not function.startswith(("REMOTE", "CLUSTER")):
        return _by_engine(function, name, cursor, reading)
    address, *rest = ("".join(map(reading.string, part)) for part in split(cursor.group()))
    parts = ".".join(rest[:2]).split(".")[:2]
    if len(parts) < 2 or not all(part.isidentifier() for part in parts):
        return None
    server = _server("clickhouse", address) if function.startswith("REMOTE") else ForeignServer("clickhouse")
    return StandIn(name.line, name, server, parts[0], parts[1])


def _server(engine: str, address: str) -> ForeignServer:
    """`host:port/database`. What has another form leaves the server unknown."""
    if (found := _ADDRESS.fullmatch(address)) is None:
        return ForeignServer("")
    return ForeignServer(engine, found["host"].lower(), int(found["port"] or 0), found["database"] or "")


def _options(tokens: Tokens, reading: Reading) -> dict[str, str]:
    """`OPTIONS (name 'value', ...)`. In an ALTER, ADD or SET may stand before a name."""
    at = find(tokens, "OPTIONS", "(")
    pairs = split(Cursor(tokens, at + 1).group()) if at is not None else []
    return {pair[-2].text.strip('"').lower(): reading.string(pair[-1]) for pair in pairs if len(pair) > 1}


def _first(options: dict[str, str], *names: str) -> str:
    return next((options[name] for name in names if name in options), "")

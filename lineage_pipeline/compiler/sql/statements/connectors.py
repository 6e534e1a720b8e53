"""Reads the options by which a table of Spark or Flink stands for a topic, or for a table behind JDBC."""

import re
from typing import NamedTuple

from msgspec.structs import replace

from lineage_pipeline.compiler.identity.engines import engine_named
from lineage_pipeline.compiler.sql.reading import Reading
from lineage_pipeline.compiler.sql.statements.arguments import option
from lineage_pipeline.compiler.sql.tokens import Tokens
from lineage_pipeline.core.config.connections import ENGINES, server_name
from lineage_pipeline.core.plan.query import Location, Name, Read, Select, Star
from lineage_pipeline.core.plan.steps import Define, ForeignServer, OnConnection, Redirect, Scoping, StandIn, Step

_URL = re.compile(
    r"jdbc:(?P<scheme>\w+)://(?P<host>[\w.-]+)(?::(?P<port>\d{1,5}))?"
    r"(?:/(?P<path>[\w-]+)|.*?;database(?:Name)?=(?P<stated>[\w-]+))?(?![\w.{}-])",
    re.IGNORECASE,
)
_TABLE = re.compile(r"(?:(\w+)\.)?(\w+)")
_NAME = re.compile(r"[\w.-]+")
_PORT = re.compile(r"\d{1,5}")


class JdbcTable(NamedTuple):
    server: ForeignServer
    schema: str
    table: str

    def stand_in(self, local: Name) -> StandIn:
        return StandIn(local.line, local, self.server, self.schema, self.table)

    def named_by(self, local: Define, name: Name) -> list[Step]:
        """Flink's table is only a name for this one, whose columns it describes."""
        described = replace(local, name=self._name(local.line), temporary=False, documented=True)
        return [self._there(described), Redirect(local.line, name, self._name(local.line), self.server)]

    def read_by(self, view: Define) -> OnConnection:
        """A temporary view is no dataset, so its readers read the table."""
        rows = Select(Read(self._name(view.line)), (Star(view.line),))
        return self._there(replace(view, rows=rows, columns=(), column_spans=()))

    def _name(self, line: int) -> Name:
        return Name(tuple(filter(None, (self.schema, self.table))), line)

    def _there(self, step: Define) -> OnConnection:
        address = server_name(self.server.host, self.server.port) or ""
        return OnConnection(step.line, (step,), self.server.engine, Scoping(), address, self.server.database)


def jdbc_table(options: Tokens, reading: Reading) -> JdbcTable | None:
    """None unless the server and the table are spelled out. Nothing else of the URL is kept."""
    url = _URL.match("".join(option(options, reading, "URL")))
    table = url and _TABLE.fullmatch("".join(option(options, reading, "DBTABLE", "TABLE-NAME")).lower())
    if not url or not table or url["scheme"].lower() not in ENGINES:
        return None
    engine, usual_port = ENGINES[url["scheme"].lower()]
    port, database = int(url["port"] or usual_port or 0), url["path"] or url["stated"] or ""
    return JdbcTable(ForeignServer(engine, url["host"].lower(), port, database), table[1] or "", table[2])


def flink_table(options: Tokens, reading: Reading) -> JdbcTable | None:
    """Behind the connector `jdbc`, or one such as `mysql-cdc`. None if that captures a pattern of tables."""

    def stated(name: str) -> str:
        return "".join(option(options, reading, name)).lower()

    scheme, _, kind = stated("CONNECTOR").partition("-")
    if scheme == "jdbc":
        return jdbc_table(options, reading)
    table, database = _TABLE.fullmatch(stated("TABLE-NAME")), stated("DATABASE-NAME")
    if kind != "cdc" or scheme not in ENGINES or not table or not _NAME.fullmatch(database):
        return None
    engine, usual_port = ENGINES[scheme]
    host, port = stated("HOSTNAME"), stated("PORT")
    number = int(port) if _PORT.fullmatch(port) else usual_port or 0
    server = ForeignServer(engine, host if _NAME.fullmatch(host) else "", number, database)
    fold = engine_named(engine).fold_table
    return JdbcTable(server, fold(table[1] or stated("SCHEMA-NAME")), fold(table[2]))


def kafka_topic(options: Tokens, reading: Reading, line: int) -> Location | None:
    """Of `WITH ('connector' = 'kafka', 'topic' = 'orders')`. None if it lists several."""
    is_kafka = any("kafka" in connector for connector in option(options, reading, "CONNECTOR", "CONNECTOR.TYPE"))
    topic = ";".join(option(options, reading, "TOPIC", "CONNECTOR.TOPIC")) if is_kafka else ""
    return reading.location(f"kafka://default/{topic}", line) if topic and ";" not in topic else None

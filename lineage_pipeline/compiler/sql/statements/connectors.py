"""Reads the options by which a table of Spark or Flink stands for a topic, or for a table behind JDBC."""

import re
from typing import NamedTuple

from msgspec.structs import replace

from lineage_pipeline.compiler.sql.reading import Reading
from lineage_pipeline.compiler.sql.statements.arguments import option
from lineage_pipeline.compiler.sql.tokens import Tokens
from lineage_pipeline.core.config.connections import ENGINES, server_name
from lineage_pipeline.core.plan.query import Location, Name, Read, Select, Star
from lineage_pipeline.core.plan.steps import Define, ForeignServer, OnConnection, Scoping, StandIn

_URL = re.compile(
    r"jdbc:(?P<scheme>\w+)://(?P<host>[\w.-]+)(?::(?P<port>\d{1,5}))?"
    r"(?:/(?P<path>[\w-]+)|.*?;database(?:Name)?=(?P<stated>[\w-]+))?(?![\w.{}-])",
    re.IGNORECASE,
)
_TABLE = re.compile(r"(?:(\w+)\.)?(\w+)")


class JdbcTable(NamedTuple):
    server: ForeignServer
    schema: str
    table: str

    def stand_in(self, local: Name) -> StandIn:
        return StandIn(local.line, local, self.server, self.schema, self.table)

    def read_by(self, view: Define) -> OnConnection:
        """A temporary view is no dataset, so its readers read the table."""
        name = Name(tuple(filter(None, (self.schema, self.table))), view.line)
        address = server_name(self.server.host, self.server.port) or ""
        defined = replace(view, rows=Select(Read(name), (Star(view.line),)), columns=(), column_spans=())
        return OnConnection(view.line, (defined,), self.server.engine, Scoping(), address, self.server.database)


def jdbc_table(options: Tokens, reading: Reading) -> JdbcTable | None:
    """None unless the server and the table are spelled out. Nothing else of the URL is kept."""
    url = _URL.match("".join(option(options, reading, "URL")))
    table = url and _TABLE.fullmatch("".join(option(options, reading, "DBTABLE", "TABLE-NAME")).lower())
    if not url or not table or url["scheme"].lower() not in ENGINES:
        return None
    engine, usual_port = ENGINES[url["scheme"].lower()]
    port, database = int(url["port"] or usual_port or 0), url["path"] or url["stated"] or ""
    return JdbcTable(ForeignServer(engine, url["host"].lower(), port, database), table[1] or "", table[2])


def kafka_topic(options: Tokens, reading: Reading, line: int) -> Location | None:
    """Of `WITH ('connector' = 'kafka', 'topic' = 'orders')`. None if it lists several."""
    is_kafka = any("kafka" in connector for connector in option(options, reading, "CONNECTOR", "CONNECTOR.TYPE"))
    topic = ";".join(option(options, reading, "TOPIC", "CONNECTOR.TOPIC")) if is_kafka else ""
    return reading.location(f"kafka://default/{topic}", line) if topic and ";" not in topic else None

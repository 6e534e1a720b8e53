"""The sources and sinks of the JVM's streaming and batch libraries, as a table: Flink, Beam, Kafka Streams and Hadoop.

A source's rows travel along the chain of calls to the sink that is attached to it. Columns are not followed.
"""

import re
from dataclasses import dataclass

from lineage_pipeline.formats.code.python.frames.storage import THROUGH_VALUES, exact_frame
from lineage_pipeline.formats.code.python.libraries.endpoints import Channel, Endpoint, FileEndpoint, TableEndpoint
from lineage_pipeline.formats.code.python.values import MISSING, Call, Unknown, Value, frames_in
from lineage_pipeline.sdk.datasets.queries import SqlRunner
from lineage_pipeline.sdk.datasets.transfers import End
from lineage_pipeline.sdk.model import Connection, GapCode
from lineage_pipeline.sdk.text import Text, separated


@dataclass(frozen=True)
class _Connector:
    """It applies in a file that names the `library`, where `sign` occurs in the callee's path or variables.

    With no `endpoint`, the call's first argument is SQL in that `dialect`.
    """

    library: str
    sign: str
    endpoint: Endpoint | None = None
    writes: bool = False
    dialect: str | None = None


class _CassandraTable(Endpoint):
    def values(self, callee: Unknown, call: Call) -> list[End | Value]:
        name = separated(".", [call.as_text(part) for part in call.args[:2]])
        return [call.transfers.channel("cassandra", None, name)]


_TOPIC, _TOPICS, _PUBSUB = Channel("kafka", "0"), Channel("kafka", "*"), Channel("pubsub", "0")
_FILE, _JOB_FILE = FileEndpoint("0"), FileEndpoint("1")
_BIGQUERY, _IN_KEYSPACE = TableEndpoint("0", "bigquery"), _CassandraTable()
_HADOOP_FILES = r"(?:\b(?:fs|hdfs)|fileSystem|getFileSystem)\.\w+ "
_FILE_IO = r"\b(?:Text|Avro|Parquet|File|TFRecord|Xml|Csv|Json)IO\."
_NAMES_A_VIEW = ("createTemporaryView", "registerTable", "registerDataStream")

# By the names of the methods. Of several rows for one name, the first that applies counts.
_ROWS = (
    ("setTopics", _Connector("flink", "KafkaSource", _TOPICS)),
    ("setTopics setTopicPattern", _Connector("flink", "Source", _TOPIC)),
    ("setTopic", _Connector("flink", "Kafka", _TOPIC, writes=True)),
    ("FlinkKafkaConsumer FlinkKafkaConsumer010 FlinkKafkaConsumer011", _Connector("flink", "", _TOPIC)),
    ("FlinkKinesisConsumer", _Connector("flink", "", Channel("kinesis", "0"))),
    ("setStreamName setDefaultStream", _Connector("flink", "Kinesis", Channel("kinesis", "0"), writes=True)),
    ("readTextFile readCsvFile", _Connector("flink", "", _FILE)),
    ("forRecordStreamFormat forBulkFileFormat", _Connector("flink", "", _JOB_FILE)),
    ("writeAsText writeAsCsv forRowFormat forBulkFormat", _Connector("flink", "", _FILE, writes=True)),
    ("sink exactlyOnceSink setQuery", _Connector("flink", "Jdbc")),
    ("executeSql sqlQuery sqlUpdate addInsertSql", _Connector("flink", "")),
    ("from", _Connector("flink.table", r"env\w*\.from", TableEndpoint("0"))),
    ("executeInsert insertInto", _Connector("flink.table", "", TableEndpoint("0"), writes=True)),
    ("stream table globalTable", _Connector("kafka.streams", "builder", _TOPIC)),
    ("to through", _Connector("kafka.streams", "", _TOPIC, writes=True)),
    ("addSource", _Connector("kafka.streams", "topology", Channel("kafka", "1"))),
    ("addSink", _Connector("kafka.streams", "topology", Channel("kafka", "1"), writes=True)),
    ("from filepattern", _Connector("beam", _FILE_IO, _FILE)),
    ("to", _Connector("beam", _FILE_IO, _FILE, writes=True)),
    ("from", _Connector("beam", "BigQueryIO", _BIGQUERY)),
    ("fromQuery", _Connector("beam", "BigQueryIO", dialect="bigquery")),
    ("to", _Connector("beam", "BigQueryIO", _BIGQUERY, writes=True)),
    ("fromTopic fromSubscription", _Connector("beam", "PubsubIO", _PUBSUB)),
    ("to", _Connector("beam", "PubsubIO", _PUBSUB, writes=True)),
    ("withTopic withTopics", _Connector("beam", r"KafkaIO\.read", _TOPIC)),
    ("withTopic", _Connector("beam", r"KafkaIO\.write", _TOPIC, writes=True)),
    ("withQuery withStatement", _Connector("beam", "JdbcIO")),
    ("withTable", _Connector("beam", r"JdbcIO\.write", TableEndpoint("0"), writes=True)),
    ("newBuilder of", _Connector("bigquery", r"QueryJobConfiguration\.\w+ ", dialect="bigquery")),
    ("addInputPath addInputPaths setInputPaths", _Connector("hadoop", "", _JOB_FILE)),
    ("setOutputPath", _Connector("hadoop", "", _JOB_FILE, writes=True)),
    ("create append", _Connector("hadoop.fs", _HADOOP_FILES, _FILE, writes=True)),
    ("open", _Connector("hadoop.fs", _HADOOP_FILES, _FILE)),
    ("writeStringToFile writeLines writeByteArrayToFile", _Connector("", "FileUtils", _FILE, writes=True)),
    ("readLines", _Connector("", "FileUtils", _FILE)),
    ("convertAndSend send", _Connector("", r"jmsTemplate\.", Channel("jms", "0"), writes=True)),
    ("convertAndSend", _Connector("", r"(?:rabbit|amqp)Template\.", Channel("amqp", "0"), writes=True)),
    ("Subscribe", _Connector("streaming.kafka", "", _TOPIC)),
    ("cassandraTable joinWithCassandraTable", _Connector("datastax", "", _IN_KEYSPACE)),
    ("saveToCassandra", _Connector("datastax", "", _IN_KEYSPACE, writes=True)),
    ("from selectFrom", _Connector("datastax", "QueryBuilder", _IN_KEYSPACE)),
    ("insertInto update", _Connector("datastax", "QueryBuilder", _IN_KEYSPACE, writes=True)),
)
_BY_NAME: dict[str, list[_Connector]] = {}
for _names, _connector in _ROWS:
    for _name in _names.split():
        _BY_NAME.setdefault(_name, []).append(_connector)

# The calls that Java's translation makes of Spring's annotations, with the scheme of what they listen to.
LISTENERS = {"@JmsListener": "jms", "@SqsListener": "sqs"}
_ATTACHES_SINK = ("addSink", "sinkTo", "apply")
# Flink takes any source or sink by these, and Beam's and Spark's other connectors have such names.
_OTHER_CONNECTOR = re.compile(
    r"\.(?:addSink|sinkTo|addSource|fromSource|saveToEs|saveJsonToEs|esRDD|esDF|saveAsNewAPIHadoopDataset)$|"
    r"(?i:streamBridge\.send|mongoTemplate\.(?:find|insert|save|upsert|update|aggregate)\w*|TableName\.valueOf)$|"
    r"\.getCollection\.(?:find|insert|update|replace|bulk|aggregate)\w*$|Blob(?:Info\.newBuilder|Id\.of)$|"
    r"\b(?:Spanner|Bigtable|Datastore|Elasticsearch|MongoDb|Cassandra|HBase|Jms|Kinesis|Redis|Solr|Snowflake)IO\."
    r"(?:v1\.)?(?:read|write)\w*$"
)


def rule(callee: Unknown, call: Call) -> Value:
    if callee.called or not call.source.is_jvm:
        return MISSING
    if callee.name.startswith("FlinkKafkaProducer") and call.args:
        has_broker = isinstance(call.get(0), Text) and isinstance(call.get(1), Text)
        return _connect(_Connector("flink", "", Channel("kafka", str(int(has_broker))), writes=True), callee, call)
    if callee.name in _NAMES_A_VIEW and "flink" in call.source.text and isinstance(view := call.get(0), Text):
        rows = exact_frame(call.get(1)) or call.relational.opaque(frames_in(call.args), THROUGH_VALUES)
        call.transfers.define_temporary(view, rows)
        return None
    if callee.name in LISTENERS:
        return _connect(_Connector("", "", Channel(LISTENERS[callee.name], "0")), callee, call)
    if call.args and (connector := _connector_of(callee, call)):
        return _connect(connector, callee, call)
    sinks = [value.sink for value in call.args if isinstance(value, Unknown) and value.sink]
    if callee.name in _ATTACHES_SINK and sinks:
        call.transfers.pour(sinks[0], callee.frames, THROUGH_VALUES)
        return Unknown(callee.name)
    if _OTHER_CONNECTOR.search(callee.path) and not frames_in(call.args):
        reason = f"the connector that is used by {callee.name} here is not known"
        call.recorder.report(call.place, GapCode.OPERATION_UNSUPPORTED, reason)
    return MISSING


def _connector_of(callee: Unknown, call: Call) -> _Connector | None:
    candidates = [row for row in _BY_NAME.get(callee.name, ()) if row.library in call.source.text]
    if not candidates:
        return None
    by_label = ".".join(link.label or link.name for link in reversed(callee.chain()))
    return next((row for row in candidates if re.search(row.sign, f"{callee.path} {by_label} ", re.IGNORECASE)), None)


def _connect(connector: _Connector, callee: Unknown, call: Call) -> Unknown:
    result = callee.after(call, frames=())
    if connector.endpoint is None:
        queries = SqlRunner(call.recorder, call.place, Connection(connector.dialect))
        is_query = callee.name == "sqlQuery"
        ran = queries.run(call.as_text(call.get(0)), keeps_rows=is_query)
        result.frames, result.is_exact = ((ran.rows,), is_query) if ran.rows else ((), False)
        result.sink = next((target for target, _ in ran.writes), None) if "Jdbc" in callee.path else None
        return result
    values = connector.endpoint.values(callee, call) or [call.transfers.table()]
    for end in (value for value in values if isinstance(value, End)):
        if connector.writes:
            call.transfers.pour(end, callee.frames, THROUGH_VALUES)
            result.sink = end
        else:
            result.frames += (call.transfers.read(end),)
    return result

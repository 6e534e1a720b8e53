"""Follows AWS Glue's dynamic frames, which are treated as Spark DataFrames."""

import re

from lineage_pipeline.formats.code.python.containers import as_dict
from lineage_pipeline.formats.code.python.frames.columns import Flavour, mention, spark_dialect
from lineage_pipeline.formats.code.python.frames.expression_frame import Rows, as_rows
from lineage_pipeline.formats.code.python.values import MISSING, Call, Unknown, Value, listed
from lineage_pipeline.sdk.connections import dialect_of, from_settings, parse_connection
from lineage_pipeline.sdk.datasets.queries import SqlRunner
from lineage_pipeline.sdk.datasets.transfers import End
from lineage_pipeline.sdk.model import Connection
from lineage_pipeline.sdk.text import Text

_TRANSFER = re.compile(
    r"(?P<verb>create|write)_(?:sample_)?(?:dynamic|data)_frame[._]from_(?P<way>catalog|options|jdbc_conf)$"
)
_SINKS = ("getSink", "getSinkWithFormat", "getCatalogSink")
_SOURCES = ("getSource", "getSourceWithFormat", "getCatalogSource")
# Each transform, the method of a frame that does the same, and the keywords of its arguments.
_TRANSFORMS = {
    "ApplyMapping": ("apply_mapping", "mappings"),
    "SelectFields": ("select", "paths"),
    "DropFields": ("drop", "paths"),
    "RenameField": ("withColumnRenamed", "old_name new_name"),
    "ResolveChoice": ("resolve_choice", ""),
    "DropNullFields": ("drop_null_fields", ""),
    "Filter": ("filter", "f"),
}


def rule(callee: Unknown, call: Call) -> Value:
    name, owner = callee.name, callee.parent.name if callee.parent else ""
    if name == "apply" and owner in _TRANSFORMS:
        method, keywords = _TRANSFORMS[owner]
        arguments = (call.get(position, keyword) for position, keyword in enumerate(keywords.split(), 1))
        return _frame(call).method(method, call.given(*arguments))
    if (name == "fromDF" and owner == "DynamicFrame") or (name == "DynamicFrame" and call.source.is_jvm):
        return _frame(call)
    if name == "apply" and owner == "Join":
        keys = call.get(2, "keys1"), call.get(3, "keys2")
        return _frame(call).method("join", call.given(*map(listed, keys), call.get(1, "frame2")))
    if name == "setCatalogInfo" and callee.parent:
        callee.parent.assigned[name] = _in_catalog(call, 0)
        return None
    if name in ("writeFrame", "writeDynamicFrame") and (sink := callee.link(*_SINKS)):
        frame = _frame(call).frame
        for end in (*_named_by(sink, call)[:1], *filter(None, [sink.assigned.get("setCatalogInfo")])):
            call.transfers.write(end, frame)
        mention(frame, [sink.called and sink.called.get(None, "partitionKeys")], call)
        return None
    if name in ("getFrame", "getDynamicFrame") and (source := callee.link(*_SOURCES)):
        return _read(_named_by(source, call), call)
    found = _TRANSFER.search(callee.path) if "from_" in name else None
    if found is None:
        return MISSING
    first = int(found["verb"] == "write")
    if found["way"] == "catalog":
        options, kind = as_dict(call.get(None, "additional_options")), None
        ends = [_in_catalog(call, first)]
    else:
        options, kind = as_dict(call.get(first + 1, "connection_options")), call.get(first, "connection_type")
        ends = _located(options, kind, call)
    queries = SqlRunner(call.recorder, call.place, _connection(options, kind, call))
    if found["verb"] == "create":
        query = options.get("sampleQuery") or options.get("query")
        rows = queries.run(call.as_text(query), keeps_rows=True).rows if query else None
        read = Rows(rows, Flavour.SPARK) if rows else _read(ends, call)
        predicates = (
            call.get(None, "push_down_predicate", "pushDownPredicate"),
            options.get("catalogPartitionPredicate"),
        )
        for predicate in (text for text in predicates if isinstance(text, Text)):
            SqlRunner(call.recorder, call.place, Connection(spark_dialect(call))).mention_columns(read.frame, predicate)
        return read
    if before := options.get("preactions"):
        queries.run(call.as_text(before))
    call.transfers.write(ends[0], frame := _frame(call).frame)
    mention(frame, [options.get("partitionKeys")], call)
    if after := options.get("postactions"):
        queries.run(call.as_text(after))
    return None


def _in_catalog(call: Call, first: int) -> End:
    database = call.text(first, "database", "name_space", "catalogDatabase")
    name = call.text(first + 1, "table_name", "tableName", "catalogTableName")
    return call.transfers.table(database, name, connection=Connection(spark_dialect(call)))


def _named_by(made: Unknown, call: Call) -> list[End]:
    """A source or a sink that is made first and used later."""
    given = made.called or call.given()
    if "Catalog" in made.name:
        return [call.transfers.here(_in_catalog(given, 0))]
    wrapped = given.get(1, "options", "connectionOptions")
    options = wrapped.called.get(0) if isinstance(wrapped, Unknown) and wrapped.called else wrapped
    return _located(as_dict(options) | dict(given.kwargs), given.get(0, "connection_type", "connectionType"), call)


def _read(ends: list[End], call: Call) -> Rows:
    return Rows(call.relational.union([call.transfers.read(end) for end in ends]), Flavour.SPARK)


def _frame(call: Call) -> Rows:
    return as_rows(call.get(0, "frame", "frame1", "dataframe", "dynamic_frame"), call, Flavour.SPARK)


def _located(options: dict[Value, Value], kind: Value, call: Call) -> list[End]:
    if (table := options.get("dbtable")) is not None:
        return [call.transfers.table(call.as_text(table), connection=_connection(options, kind, call))]
    if (topic := options.get("topicName")) is not None:
        return [call.transfers.channel("kafka", None, call.as_text(topic))]
    if (stream := options.get("streamName") or options.get("streamARN")) is not None:
        name = call.as_text(stream)
        return [call.transfers.channel("kinesis", None, name.part(name.rfind("/") + 1))]
    if (table := options.get("dynamodb.input.tableName") or options.get("dynamodb.output.tableName")) is not None:
        return [call.transfers.channel("dynamodb", None, call.as_text(table))]
    paths = listed(options.get("paths") or options.get("path")) or [Unknown("path")]
    return [call.transfers.file(call.as_text(path)) for path in paths]


def _connection(options: dict[Value, Value], kind: Value, call: Call) -> Connection:
    is_redshift = "redshift_tmp_dir" in call.kwargs or "redshiftTmpDir" in options
    dialect = "redshift" if is_redshift else dialect_of(call.as_text(kind))
    if isinstance(url := options.get("url"), Text):
        return parse_connection(url, dialect)
    database = options.get("database")
    return from_settings({"database": database} if isinstance(database, Text) else {}, dialect)

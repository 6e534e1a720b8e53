"""Spark's readers and writers, its SQL, Delta merges and declared pipelines. Snowpark is read alike."""

import re

from lineage_pipeline.formats.code.python.containers import as_dict
from lineage_pipeline.formats.code.python.frames.columns import Flavour, mention, plain, spark_dialect, uses_snowpark
from lineage_pipeline.formats.code.python.frames.expression_frame import Rows, as_rows
from lineage_pipeline.formats.code.python.frames.expression_methods import register_view
from lineage_pipeline.formats.code.python.frames.storage import read_from
from lineage_pipeline.formats.code.python.libraries import snowpark
from lineage_pipeline.formats.code.python.libraries.declared_pipelines import without_live
from lineage_pipeline.formats.code.python.libraries.endpoints import on_dbfs
from lineage_pipeline.formats.code.python.libraries.files import content_of
from lineage_pipeline.formats.code.python.string_methods import with_fields
from lineage_pipeline.formats.code.python.values import MISSING, Call, Unknown, Value, flattened, listed, strings
from lineage_pipeline.sdk.connections import from_settings, in_schema, parse_connection
from lineage_pipeline.sdk.datasets.queries import SqlRunner, is_sql
from lineage_pipeline.sdk.datasets.transfers import End
from lineage_pipeline.sdk.frames.formulas import Everything, Formula
from lineage_pipeline.sdk.model import Connection, GapCode
from lineage_pipeline.sdk.plans import WriteMode
from lineage_pipeline.sdk.recording.recorder import Frame
from lineage_pipeline.sdk.text import Text, joined

_SESSION = re.compile(
    r"spark|snowpark|sql_?context|hive_?context|glue_?context|getOrCreate|\bdlt\b|pipelines", re.IGNORECASE
)
_NOTEBOOK_FILES = re.compile(r"(?:mssparkutils|notebookutils)\.fs\.")
_FIELD_NAME = re.compile(r"\s*(?:`([^`]+)`|(\w+))[\s:]")
_FORMATS = {"csv", "parquet", "json", "orc", "text", "avro", "xml", "textfile", "delta"}
_RDD_FILES = {"textfile", "wholetextfiles", "sequencefile", "binaryfiles", "objectfile", "picklefile"}
# What these connectors are given is no path.
_OTHER_STORE = re.compile(
    r"mongo|elasticsearch|opensearch|^es$|cosmos|hbase|redis$|neo4j|dynamodb|solr|kinesis|eventhubs"
)
_TO_TABLE = {"saveastable", "insertinto", "totable", "table"}
_TABLE_WRITER = {
    "append": WriteMode.INSERT,
    "create": WriteMode.OVERWRITE,
    "createorreplace": WriteMode.OVERWRITE,
    "replace": WriteMode.OVERWRITE,
    "overwritepartitions": WriteMode.INSERT,
    "overwrite": WriteMode.INSERT,
}

_ABOUT_A_TABLE = (
    "tableexists", "refreshtable", "cachetable", "uncachetable", "iscached", "listcolumns", "gettable",
    "recoverpartitions",
)  # fmt: skip

Options = dict[str, Value]


def rule(callee: Unknown, call: Call) -> Value:
    word = plain(callee.name)
    if (writer := callee.link("write", "writeStream", "writeTo")) and writer is not callee:
        if word in ("partitionby", "partitionedby", "bucketby", "sortby", "clusterby") and len(writer.frames) == 1:
            mention(writer.frames[0], call.args, call)
        return _write(word, callee, call, writer)
    if (
        (reader := callee.link("read", "readStream"))
        and reader is not callee
        and (reader.called is None or call.source.is_jvm)
    ):
        frame = _read(word, callee, call)
        stated = callee.call_of("schema")
        if frame and (wanted := _field_names(stated.get(0) if stated else call.get(None, "schema"))):
            frame = call.relational.select(frame, call.relational.columns(wanted))
        return Rows(frame, Flavour.SPARK) if frame else MISSING
    if word == "execute" and callee.call_of("merge") and _delta_table(callee, call):
        return _merge(callee, call)
    if (
        word in ("todf", "delete", "update", "updateexpr")
        and (target := _delta_table(callee, call))
        and not callee.link("merge")
    ):
        return Rows(call.transfers.read(target), Flavour.SPARK) if word == "todf" else call.transfers.touch(target)
    if word in ("mount", "getmountpath") and _NOTEBOOK_FILES.search(callee.path):
        return _session_mount(word, callee, call)
    owners = " ".join(f"{link.name} {link.label}" for link in list(callee.chain())[1:])
    is_session = "sess" in owners.lower() if uses_snowpark(call) else word == "table" and owners.startswith("session ")
    if not _SESSION.search(owners) and not is_session:
        return MISSING
    if word.startswith(("applychanges", "createautocdc")):
        return _apply_changes(callee, call)
    if word in _ABOUT_A_TABLE and owners.startswith("catalog") and len(call.values) == 1:
        if isinstance(name := call.get(0, "tableName"), Text):
            call.transfers.mention(_table(name, callee, call), [])
        return MISSING
    if word == "sql":
        text = content_of(call.get(0, "sqlQuery", "query"), call) or call.as_text(call.get(0))
        text = _with_arguments(text, call) if call.kwargs.keys() - {"sqlQuery", "query", "args", "params"} else text
        rows = (
            SqlRunner(call.recorder, call.place, _home(callee, call))
            .run(without_live(text, call), keeps_rows=True)
            .rows
        )
        return Rows(rows or call.relational.opaque([], ""), Flavour.SPARK)
    if word == "table" and call.values and (home := _home(callee, call)).dialect == "snowflake":
        end = snowpark.table(call.get(0, "name"), home, call)
        return snowpark.SnowparkTable(call.transfers.read(end), Flavour.SPARK, end=end)
    if (
        word in ("table", "read", "readstream")
        and isinstance(call.get(0, "tableName", "name"), Text | Unknown)
        and call.args
    ):
        return Rows(call.transfers.read(_table(call.text(0), callee, call)), Flavour.SPARK)
    if word == "createdataframe":
        data, named = as_rows(call.get(0, "data"), call, Flavour.SPARK), call.get(1, "schema")
        wanted = _field_names(named)
        return data.like(call.relational.renamed_in_order(data.frame, wanted)) if wanted else data
    return Rows(read_from(call.get(0), call), Flavour.SPARK).opaque("an RDD", call) if word in _RDD_FILES else MISSING


def _session_mount(word: str, callee: Unknown, call: Call) -> Value:
    """Synapse's and Fabric's mounts, which only the notebook that makes them sees."""
    point = call.as_text(call.get(int(word == "mount"), "mountPoint")).stripped("/")
    if word == "mount":
        call.recorder.mounts[point] = call.as_text(call.get(0, "source")).stripped("/")
        return callee.after(call)
    return joined([Text("/synfs/0/", call.place), point])


def _field_names(schema: Value) -> list[Text] | None:
    """Of a `StructType`, a list of names, or a text such as `id INT, tags MAP<STRING, INT>`."""
    if isinstance(schema, Text):
        depth, starts = 0, [0]
        for found in re.finditer("[(<>),]", schema):
            depth += (found[0] in "(<") - (found[0] in ">)")
            if found[0] == "," and not depth:
                starts.append(found.end())
        fields = (_FIELD_NAME.match(schema, start) for start in starts)
        return strings(
            [schema.part(*field.span(field.lastindex or 0)) if field else Unknown("field") for field in fields]
        )
    if not isinstance(schema, Unknown):
        return strings(schema) if isinstance(schema, list) else None
    links = [link for link in schema.chain() if link.called][::-1]
    if not links or links[0].name != "StructType" or any(link.name != "add" for link in links[1:]):
        return None
    return strings(
        [_field_name(field) for link in links if link.called for field in listed(link.called.get(0, "fields"))]
    )


def _field_name(field: Value) -> Value:
    is_field = isinstance(field, Unknown) and field.name == "StructField" and field.called
    return field.called.get(0, "name") or field if is_field else field


def _with_arguments(text: Text, call: Call) -> Text:
    """A frame among the keywords of `spark.sql` is read as a view."""
    named = dict(call.kwargs)
    for name, value in call.kwargs.items():
        if isinstance(value, Rows):
            named[name] = Text(f"argument_{name}", call.place)
            register_view(value, call.given(named[name]))
    return with_fields(text, (), named, call)


def _apply_changes(callee: Unknown, call: Call) -> Value:
    """A declared pipeline's `apply_changes(target, source, ...)` and `create_auto_cdc_flow`."""
    frame = call.transfers.read(_table(call.text(1, "source"), callee, call))
    if kept := strings(call.get(None, "column_list")):
        frame = call.relational.select(frame, call.relational.columns(kept))
    elif left_out := strings(call.get(None, "except_column_list")):
        frame = call.relational.drop(frame, left_out)
    elif call.get(None, "column_list", "except_column_list"):
        frame = call.relational.opaque([frame], "which columns these changes keep is not known")
    call.transfers.write(_table(call.text(0, "target"), callee, call), frame, WriteMode.INSERT)
    return None


def _home(callee: Unknown, call: Call) -> Connection:
    is_likely = call.recorder.options.dialect == "snowflake" or uses_snowpark(call)
    is_snowpark = "snowpark" in callee.path or (is_likely and "spark" not in callee.path)
    return snowpark.home(callee, call) if is_snowpark else Connection(spark_dialect(call))


def _table(name: Text | None, callee: Unknown, call: Call) -> End:
    return call.transfers.table(name and without_live(name, call), connection=_home(callee, call))


def _options(callee: Unknown, call: Call) -> Options:
    """Those of the whole chain, by their names in lower case."""
    options: Options = {}
    for link in reversed(list(callee.chain())):
        if link.called and link.name in ("option", "options", "format", "mode", "outputMode"):
            first = link.called.get(0)
            pairs = (
                {first: link.called.get(1)}
                if link.name == "option"
                else {link.name: first}
                if link.name != "options"
                else as_dict(first)
            )
            options |= {str(key).lower(): value for key, value in (*pairs.items(), *link.called.kwargs.items())}
    if callee.name == "jdbc":
        options |= {"url": call.get(0, "url"), "dbtable": call.get(1, "table")}
    return options | {key.lower(): value for key, value in call.kwargs.items()}


def _external(options: Options, call: Call) -> list[End] | None:
    """A table of another system, or topics, where the options name such."""
    kind = str(options.get("format", "")).lower()
    if topics := options.get("subscribe") or options.get("topic"):
        broker = options.get("kafka.bootstrap.servers")
        names = flattened([call.machine.method(call.as_text(topics), "split", call.given(Text(",", call.place)))])
        return [
            call.transfers.channel("kafka", broker if isinstance(broker, Text) else None, call.as_text(topic))
            for topic in names
        ]
    if _OTHER_STORE.search(kind):
        call.recorder.report(
            call.place, GapCode.OPERATION_UNSUPPORTED, f"what Spark moves through {kind} is not followed"
        )
        return [call.transfers.table()]
    if kind == "iceberg" and isinstance(given := call.get(0), Text) and "/" not in given:
        return [call.transfers.table(given, connection=Connection(spark_dialect(call)))]
    name = options.get("dbtable") or options.get("table") or (call.get(0) if kind == "bigquery" else None)
    keyspace = call.as_text(options["keyspace"]) if "keyspace" in options else None
    return None if name is None else [call.transfers.table(keyspace, call.as_text(name), connection=_remote(options))]


def _remote(options: Options) -> Connection:
    url, kind = options.get("url"), str(options.get("format", "")).lower()
    dialect = next((warehouse for warehouse in ("snowflake", "bigquery", "redshift") if warehouse in kind), None)
    if dialect == "snowflake" and isinstance(database := options.get("sfdatabase"), Text):
        return in_schema(from_settings({"database": database}, dialect), options.get("sfschema"))
    return parse_connection(url, dialect) if isinstance(url, Text) else Connection(dialect)


def _as_spark_means(path: Value, call: Call) -> Value:
    return on_dbfs(path) if spark_dialect(call) == "databricks" else path


def _read(word: str, callee: Unknown, call: Call) -> Frame | None:
    options = _options(callee, call)
    if word == "table":
        return call.transfers.read(_table(call.text(0, "tableName"), callee, call))
    if word not in _FORMATS and word not in ("load", "jdbc"):
        return None
    if isinstance(query := options.get("query") or options.get("dbtable"), Text) and is_sql(query):
        whole = joined([Text("SELECT * FROM ", query.place), query]) if query.lstrip().startswith("(") else query
        return SqlRunner(call.recorder, call.place, _remote(options)).run(
            whole, keeps_rows=True
        ).rows or call.relational.opaque([], "")
    if ends := _external(options, call):
        return call.relational.union([call.transfers.read(end) for end in ends])
    if isinstance(path := call.get(0), Text) and path.startswith("@"):
        return call.transfers.read(call.transfers.staged(path, snowpark.home(callee, call)))
    paths = list(call.args) if word == "parquet" or call.source.is_jvm else call.get(0)
    paths = flattened([paths]) or options.get("path") or options.get("paths")
    return read_from([_as_spark_means(path, call) for path in flattened([paths])], call)


def _write(word: str, callee: Unknown, call: Call, writer: Unknown) -> Value:
    options = _options(callee, call)
    is_whole = (
        "overwrite" in str(getattr(options.get("mode"), "name", options.get("mode"))).lower() or "mode" not in options
    )
    mode = (
        WriteMode.OVERWRITE
        if is_whole and "replacewhere" not in options and writer.name == "write" and "outputmode" not in options
        else WriteMode.INSERT
    )
    if word == "foreachbatch":
        call.invoke(call.get(0), as_rows(writer, call, Flavour.SPARK), Unknown("batch"))
        return Unknown("query")
    if writer.name == "writeTo" and writer.called and word in _TABLE_WRITER:
        targets, mode = [_table(writer.called.text(0), callee, call)], _TABLE_WRITER[word]
    elif word in _TO_TABLE:
        parts = [call.as_text(name) for name in flattened([call.get(0, "name", "tableName", "table_name")])]
        targets = [call.transfers.table(*parts, connection=_home(callee, call))]
    elif word in _FORMATS or word in ("save", "start", "jdbc"):
        if options.get("format") in ("console", "memory", "noop"):
            return Unknown("query")
        path = _as_spark_means(call.get(0) or options.get("path") or Unknown("path"), call)
        targets = _external(options, call) or [call.transfers.staged(call.as_text(path), snowpark.home(callee, call))]
        mode = mode if options.get("format") != "kafka" else WriteMode.INSERT
    else:
        return MISSING
    for target in targets:
        frame = as_rows(writer, call, Flavour.SPARK).frame
        call.transfers.write(target, frame, mode, () if word == "insertinto" else None)
    return Unknown("query")


def _delta_table(callee: Unknown, call: Call) -> End | None:
    if named := callee.call_of("forName"):
        return _table(named.text(1, "tableOrViewName") or named.text(0), callee, call)
    is_built = callee.link("DeltaTable") and callee.call_of("create", "createIfNotExists", "createOrReplace", "replace")
    if is_built and (named := callee.call_of("tableName")):
        return _table(named.text(0), callee, call)
    located = callee.call_of("forPath") or (callee.call_of("location") if is_built else None)
    return call.transfers.file(located.as_text(located.get(len(located.args) - 1, "path"))) if located else None


def _merge(callee: Unknown, call: Call) -> None:
    target, merge, alias = _delta_table(callee, call), callee.call_of("merge"), callee.call_of("alias", "as")
    assert target and merge
    source, existing = as_rows(merge.get(0, "source"), call, Flavour.SPARK), call.transfers.frame(target)
    existing = merge.relational.aliased(existing, alias.as_text(alias.get(0))) if alias else existing
    condition = source.conditions([merge.get(1, "condition")], merge)
    both = source.like(merge.relational.join(source.frame, existing, on=condition))
    for link in reversed(list(callee.chain())):
        action, word = link.called, plain(link.name)
        if action and re.search("update|insert|delete", word) and link.call_of("merge"):
            given = next((as_dict(value) for value in action.values if isinstance(value, dict)), {})
            outputs: list[Formula | Everything] = [
                formula.named(action.as_text(name).rpartition(".")[2])
                for name, value in given.items()
                for formula in both.conditions([value], action)[:1]
            ]
            rows = action.relational.select(both.frame, [Everything(source.frame)] if word.endswith("all") else outputs)
            action.transfers.write(target, rows, WriteMode.UPDATE if given else WriteMode.INSERT)

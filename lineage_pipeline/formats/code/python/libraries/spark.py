"""Spark's readers and writers, its SQL and declared pipelines. Snowpark is read alike."""

import re
from functools import lru_cache

from lineage_pipeline.formats.code.python.containers import as_dict
from lineage_pipeline.formats.code.python.frames.columns import (
    Flavour,
    mention,
    plain,
    uses_snowpark,
    uses_spark,
)
from lineage_pipeline.formats.code.python.frames.expression_frame import Rows, as_rows
from lineage_pipeline.formats.code.python.frames.expression_methods import register_view
from lineage_pipeline.formats.code.python.frames.listed_rows import note_listed_rows
from lineage_pipeline.formats.code.python.frames.pandas_frame import Pandas
from lineage_pipeline.formats.code.python.frames.schemas import field_names
from lineage_pipeline.formats.code.python.frames.storage import read_from
from lineage_pipeline.formats.code.python.functions import Function
from lineage_pipeline.formats.code.python.libraries import declared_pipelines, delta, notebook_files, snowpark, sqlframe
from lineage_pipeline.formats.code.python.libraries.declared_pipelines import without_live
from lineage_pipeline.formats.code.python.libraries.files import content_of
from lineage_pipeline.formats.code.python.libraries.spark_connectors import (
    Options,
    as_spark_means,
    external_ends,
    home,
    note_setting,
    options_in,
    remote,
    session_table,
)
from lineage_pipeline.formats.code.python.parameters.inputs import inputs_of
from lineage_pipeline.formats.code.python.parameters.spark_sql import with_names
from lineage_pipeline.formats.code.python.string_methods import with_fields
from lineage_pipeline.formats.code.python.values import (
    MISSING,
    Call,
    Unknown,
    Value,
    flattened,
    options_of,
    strings,
)
from lineage_pipeline.sdk.datasets.queries import SqlRunner, is_sql
from lineage_pipeline.sdk.plans import WriteMode
from lineage_pipeline.sdk.recording.recorder import Frame
from lineage_pipeline.sdk.text import Text, joined

_SESSION = re.compile(
    r"spark|snowpark|sqlframe|sql_?context|hive_?context|glue_?context|getOrCreate|\bdlt\b|pipelines", re.IGNORECASE
)
_READS_TABLES = re.compile(r"pyspark\.pandas\.|\.koalas\.|Feature(?:Store|Engineering)Client")
_FORMATS = {"csv", "parquet", "json", "orc", "text", "avro", "xml", "textfile", "delta", "excel"}
_RDD_FILES = {
    "textfile", "wholetextfiles", "sequencefile", "binaryfiles", "objectfile", "picklefile", "hadoopfile",
    "newapihadoopfile",
}  # fmt: skip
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

# Only a reader or a writer is set up by these.
_SETTERS = ("format", "option", "options", "mode", "partitionBy")
_USE = {"setcurrentdatabase": "USE ", "setcurrentcatalog": "USE CATALOG "}


def rule(callee: Unknown, call: Call) -> Value:
    word = plain(callee.name)
    if writer := _writer_of(word, callee, call):
        if word in ("partitionby", "partitionedby", "bucketby", "sortby", "clusterby") and len(writer.frames) == 1:
            mention(writer.frames[0], call.args, call)
        note_setting(callee, call)
        return _write(word, callee, call, writer)
    if _is_on_reader(word, callee, call):
        if word == "table" and sqlframe.home(call):  # It can be updated, as the session's can.
            return _on_session(word, callee, call)
        note_setting(callee, call)
        frame = _read(word, callee, call)
        stated = callee.call_of("schema")
        if frame and (wanted := field_names(stated.get(0) if stated else call.get(None, "schema"))):
            frame = call.relational.select(frame, call.relational.columns(wanted))
        return Rows(frame, Flavour.SPARK) if frame else MISSING
    if (result := delta.rule(word, callee, call)) is not MISSING:
        return result
    if (result := notebook_files.rule(callee, call)) is not MISSING:
        return result
    if word == "readtable" and _READS_TABLES.search(callee.path):
        frame = call.transfers.read(session_table(call.text(0, "name"), callee, call))
        return Rows(frame, Flavour.SPARK) if "Feature" in callee.path else Pandas(frame)
    owners = " ".join([f"{link.name} {link.label}" for link in callee.chain()[1:]])
    if _names_a_session(owners) or _may_be_on_session(word, owners, callee, call):
        return _on_session(word, callee, call)
    return MISSING


@lru_cache(maxsize=1024)
def _names_a_session(owners: str) -> bool:
    """Nearly every call to a library is asked this."""
    return _SESSION.search(owners) is not None


def _writer_of(word: str, callee: Unknown, call: Call) -> Unknown | None:
    """A writer that the code is handed is known by how it is used."""
    if (writer := callee.link("write", "writeStream", "writeTo")) and writer is not callee:
        return writer
    is_last_step = word == "saveastable" or (word in ("save", "insertinto") and callee.link(*_SETTERS))
    return callee.parent if is_last_step and uses_spark(call) else None


def _is_on_reader(word: str, callee: Unknown, call: Call) -> bool:
    if (reader := callee.link("read", "readStream")) and reader is not callee:
        return reader.called is None or call.source.is_jvm
    return word == "load" and callee.link(*_SETTERS) is not None and uses_spark(call)


def _may_be_on_session(word: str, owners: str, callee: Unknown, call: Call) -> bool:
    """In Spark's code a session may go by any name, and notebooks have its `sql` and `table` as functions."""
    if uses_snowpark(call):
        return "sess" in owners.lower()
    if word not in ("sql", "table") or len(call.args) != 1:
        return False
    owner = callee.parent
    is_handed_in = owner is None or (owner.parent is None and not owner.called and owner.label == owner.name)
    return (word == "table" and owners.startswith("session ")) or (is_handed_in and uses_spark(call))


def _on_session(word: str, callee: Unknown, call: Call) -> Value:
    if isinstance(function := call.get(0), Function):  # A decorator that is called, as `dlt.table(name=...)(load)`.
        return declared_pipelines.decorate(callee if callee.called else callee.after(call), function, call)
    if word.startswith(("applychanges", "createautocdc")):
        return _apply_changes(callee, call)
    if callee.parent and callee.parent.name == "catalog":
        return _on_catalog(word, callee, call)
    if word == "sql":
        return _run_sql(callee, call)
    if word == "table" and call.values and (home(callee, call).dialect == "snowflake" or sqlframe.home(call)):
        end = snowpark.table(call.get(0, "name", "tableName"), home(callee, call), call)
        return snowpark.SnowparkTable(call.transfers.read(end), Flavour.SPARK, end=end)
    if word in ("table", "read", "readstream") and isinstance(name := call.get(0, "tableName"), Text | Unknown):
        return Rows(call.transfers.read(session_table(call.as_text(name), callee, call)), Flavour.SPARK)
    if word == "createdataframe":
        data, named = as_rows(call.get(0, "data"), call, Flavour.SPARK), call.get(1, "schema")
        wanted = field_names(named)
        rows = data.like(call.relational.renamed_in_order(data.frame, wanted)) if wanted else data
        note_listed_rows(rows.frame, call.get(0, "data"), wanted, call)
        return rows
    if word in _RDD_FILES:
        return Rows(read_from(as_spark_means(call.get(0), call), call), Flavour.SPARK).opaque("an RDD", call)
    return MISSING


def _on_catalog(word: str, callee: Unknown, call: Call) -> Value:
    if len(call.values) == 1 and isinstance(name := call.values[0], Text):
        if word in _ABOUT_A_TABLE:
            call.transfers.mention(session_table(name, callee, call), [])
        elif word in _USE:
            SqlRunner(call.recorder, call.place, home(callee, call)).run(name.substituted([(0, 0, _USE[word])]))
    return MISSING


def _run_sql(callee: Unknown, call: Call) -> Rows:
    text = content_of(call.get(0, "sqlQuery", "query"), call) or call.as_text(call.get(0))
    text = _with_arguments(text, call) if call.kwargs.keys() - {"sqlQuery", "query", "args", "params"} else text
    text = with_names(text, as_dict(call.get(1, "args")).get, inputs_of(call).spark_settings.get)
    ran = SqlRunner(call.recorder, call.place, home(callee, call)).run(without_live(text, call), keeps_rows=True)
    return Rows(ran.rows or call.relational.opaque([], ""), Flavour.SPARK)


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
    frame = call.transfers.read(session_table(call.text(1, "source"), callee, call))
    if kept := strings(call.get(None, "column_list")):
        frame = call.relational.select(frame, call.relational.columns(kept))
    elif left_out := strings(call.get(None, "except_column_list")):
        frame = call.relational.drop(frame, left_out)
    elif call.get(None, "column_list", "except_column_list"):
        frame = call.relational.opaque([frame], "which columns these changes keep is not known")
    call.transfers.write(session_table(call.text(0, "target"), callee, call), frame, WriteMode.INSERT)
    return None


def _read(word: str, callee: Unknown, call: Call) -> Frame | None:
    options = options_in(callee, call)
    if word == "table":
        return call.transfers.read(session_table(call.text(0, "tableName"), callee, call))
    if word not in _FORMATS and word not in ("load", "jdbc", "synapsesql"):
        # Some other library's `read` has given the rows already, as in `dataset.read.where(...)`.
        has_rows = word in ("select", "where", "withcolumn", "join") and uses_spark(call)
        return call.transfers.read(call.transfers.table()) if has_rows else None
    if word == "synapsesql" and is_sql(call.as_text(call.get(0))):
        options |= {"query": call.get(0), "format": Text("synapse", call.place)}
    stated = options_of(options.get("query") or options.get("dbtable"))
    if queries := [query for query in stated if isinstance(query, Text) and ("query" in options or is_sql(query))]:
        return call.relational.union([_query_rows(query, options, call) for query in queries])
    if ends := external_ends(options, call):
        return call.relational.union([call.transfers.read(end) for end in ends])
    if isinstance(path := call.get(0), Text) and path.startswith("@"):
        return call.transfers.read(call.transfers.staged(path, snowpark.home(callee, call)))
    paths = list(call.args) if word == "parquet" or call.source.is_jvm else call.get(0)
    paths = flattened([paths]) or options.get("path") or options.get("paths")
    return read_from([as_spark_means(path, call) for path in flattened([paths])], call)


def _query_rows(query: Text, options: Options, call: Call) -> Frame:
    whole = joined([Text("SELECT * FROM ", query.place), query]) if query.lstrip().startswith("(") else query
    ran = SqlRunner(call.recorder, call.place, remote(options)).run(whole, keeps_rows=True)
    return ran.rows or call.relational.opaque([], "")


def _write(word: str, callee: Unknown, call: Call, writer: Unknown) -> Value:
    options = options_in(callee, call)
    is_whole = (
        "overwrite" in str(getattr(options.get("mode"), "name", options.get("mode"))).lower() or "mode" not in options
    )
    mode = (
        WriteMode.OVERWRITE
        if is_whole and "replacewhere" not in options and writer.name == "write" and "outputmode" not in options
        else WriteMode.INSERT
    )
    if word == "merge" and writer.name == "writeTo":  # The end of `mergeInto(...).whenMatched()...`.
        word = "append"
    if word == "foreachbatch":
        call.invoke(call.get(0), as_rows(writer, call, Flavour.SPARK), Unknown("batch"))
        return Unknown("query")
    if writer.name == "writeTo" and writer.called and word in _TABLE_WRITER:
        targets, mode = [session_table(writer.called.text(0), callee, call)], _TABLE_WRITER[word]
    elif word in _TO_TABLE:
        parts = [call.as_text(name) for name in flattened([call.get(0, "name", "tableName", "table_name")])]
        targets = [call.transfers.table(*parts, connection=home(callee, call))]
        if (path := options.get("path")) is not None:
            targets = [targets[0].stored_in(call.transfers.file(call.as_text(as_spark_means(path, call))))]
    elif word in _FORMATS or word in ("save", "start", "jdbc", "synapsesql"):
        if options.get("format") in ("console", "memory", "noop"):
            return Unknown("query")
        path = call.as_text(as_spark_means(call.get(0) or options.get("path") or Unknown("path"), call))
        targets = external_ends(options, call) or [call.transfers.staged(path, snowpark.home(callee, call))]
        mode = mode if options.get("format") != "kafka" else WriteMode.INSERT
    else:
        return MISSING
    _run_actions("preactions", options, call)
    for target in targets:
        frame = as_rows(writer, call, Flavour.SPARK).frame
        call.transfers.write(target, frame, mode, () if word == "insertinto" else None)
    _run_actions("postactions", options, call)
    return Unknown("query")


def _run_actions(option: str, options: Options, call: Call) -> None:
    """The SQL that a warehouse's connector runs around a write."""
    for sql in filter(None, options_of(options.get(option))):
        SqlRunner(call.recorder, call.place, remote(options)).run(call.as_text(sql))

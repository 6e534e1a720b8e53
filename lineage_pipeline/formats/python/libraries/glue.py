"""AWS Glue's dynamic frames, which are Spark's frames here."""

import re

from lineage_pipeline.config.connections import Connection
from lineage_pipeline.formats.program.connections import dialect_of, parse_connection
from lineage_pipeline.formats.program.text import Text
from lineage_pipeline.formats.program.transfers import End
from lineage_pipeline.formats.python.containers import as_dict
from lineage_pipeline.formats.python.frames.columns import Flavour, spark_dialect
from lineage_pipeline.formats.python.frames.expression_frame import Rows, as_rows
from lineage_pipeline.formats.python.values import MISSING, Call, Unknown, Value, listed

_TRANSFER = re.compile(r"(?P<verb>create|write)_(?:dynamic|data)_frame[._]from_(?P<way>catalog|options|jdbc_conf)$")
# Each transform, the method of a frame that does the same, and the keywords of its arguments.
_TRANSFORMS = {
    "ApplyMapping": ("apply_mapping", "mappings"),
    "SelectFields": ("select", "paths"),
    "DropFields": ("drop", "paths"),
    "RenameField": ("withColumnRenamed", "old_name new_name"),
    "ResolveChoice": ("resolve_choice", ""),
    "DropNullFields": ("drop_null_fields", ""),
}


def rule(callee: Unknown, call: Call) -> Value:
    name, owner = callee.name, callee.parent.name if callee.parent else ""
    if name == "apply" and owner in _TRANSFORMS:
        method, keywords = _TRANSFORMS[owner]
        arguments = (call.get(position, keyword) for position, keyword in enumerate(keywords.split(), 1))
        return _frame(call).method(method, call.given(*arguments))
    if name == "fromDF" and owner == "DynamicFrame":
        return _frame(call)
    if name == "writeFrame" and (sink := callee.call_of("getSink")):
        return call.transfers.write(
            _located(dict(sink.kwargs), sink.get(0, "connection_type"), call)[0], _frame(call).frame
        )
    found = _TRANSFER.search(callee.path) if "from_" in name else None
    if found is None:
        return MISSING
    first = int(found["verb"] == "write")
    if found["way"] == "catalog":
        parts = call.text(first, "database", "name_space"), call.text(first + 1, "table_name")
        ends = [call.transfers.table(*parts, connection=Connection(spark_dialect(call)))]
    else:
        ends = _located(as_dict(call.get(first + 1, "connection_options")), call.get(first, "connection_type"), call)
    if found["verb"] == "write":
        return call.transfers.write(ends[0], _frame(call).frame)
    return Rows(call.relational.union([call.transfers.read(each) for each in ends]), Flavour.SPARK)


def _frame(call: Call) -> Rows:
    return as_rows(call.get(0, "frame", "dataframe", "dynamic_frame"), call, Flavour.SPARK)


def _located(options: dict[Value, Value], kind: Value, call: Call) -> list[End]:
    if (table := options.get("dbtable")) is not None:
        url, dialect = options.get("url"), dialect_of(call.as_text(kind))
        connection = parse_connection(url, dialect) if isinstance(url, Text) else Connection(dialect)
        return [call.transfers.table(call.as_text(table), connection=connection)]
    paths = listed(options.get("paths") or options.get("path")) or [Unknown("path")]
    return [call.transfers.file(call.as_text(each)) for each in paths]

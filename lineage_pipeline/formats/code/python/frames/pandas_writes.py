"""Follows the pandas methods that write a frame, such as `to_sql` and `to_csv`."""

from __future__ import annotations

from lineage_pipeline.formats.code.python.connections import connection_of, name_for_sqlalchemy
from lineage_pipeline.formats.code.python.frames.columns import mention, spark_connection
from lineage_pipeline.formats.code.python.frames.pandas_frame import Pandas
from lineage_pipeline.formats.code.python.frames.storage import write_to
from lineage_pipeline.formats.code.python.values import Call, Value, strings
from lineage_pipeline.sdk.model import Connection
from lineage_pipeline.sdk.plans import WriteMode
from lineage_pipeline.sdk.recording.recorder import Frame


def without_index(self: Pandas, call: Call) -> Frame:
    return call.relational.drop(self.frame, self.index, mentions=False)


def _to_write(self: Pandas, call: Call, *, has_index: bool = True) -> Frame:
    if isinstance(types := call.get(None, "dtype"), dict):
        mention(self.frame, [types], call)
    if wanted := strings(call.get(None, "columns")):
        self = self.only(wanted, call)
    return self.frame if call.get(None, "index") is not False and has_index else without_index(self, call)


def to_file(self: Pandas, call: Call) -> Value:
    path = call.get(0, "path", "path_or_buf", "excel_writer", "filename", "path_or_buffer", "fname")
    mode = WriteMode.INSERT if call.get(None, "mode") == "a" or call.name == "to_excel" else WriteMode.OVERWRITE
    return write_to(path, _to_write(self, call), call, mode)


def to_table(self: Pandas, call: Call) -> None:
    is_bigquery = call.name == "to_gbq"
    connection = Connection("bigquery") if is_bigquery else connection_of(call.get(1, "con", "uri"))
    container = call.text(1, "project_id") if is_bigquery else call.text(2, "schema")
    name = name_for_sqlalchemy(call.text(0, "name", "destination_table"), connection, call)
    target = call.transfers.table(
        None if is_bigquery and name and name.count(".") > 1 else container, name, connection=connection
    )
    mode = WriteMode.OVERWRITE if call.get(None, "if_exists") == "replace" else WriteMode.INSERT
    call.transfers.write(target, _to_write(self, call, has_index=not is_bigquery), mode)


def to_spark_table(self: Pandas, call: Call) -> None:
    """Of pandas on Spark."""
    target = call.transfers.table(call.text(0, "name"), connection=spark_connection(call))
    mode = WriteMode.INSERT if call.get(2, "mode") in ("a", "append") else WriteMode.OVERWRITE
    call.transfers.write(target, _to_write(self, call, has_index=False), mode)

"""Follows the pandas and polars functions that create frames, such as `read_csv` and `read_sql`."""

import re

from lineage_pipeline.formats.code.python.connections import connection_of, name_for_sqlalchemy
from lineage_pipeline.formats.code.python.frames.columns import (
    Column,
    Flavour,
    formula_of,
    mention,
    plain,
    with_remarks,
)
from lineage_pipeline.formats.code.python.frames.expression_frame import Rows, as_rows
from lineage_pipeline.formats.code.python.frames.pandas_frame import TO_FILE, TO_TABLE, Pandas
from lineage_pipeline.formats.code.python.frames.pandas_joins import as_pandas
from lineage_pipeline.formats.code.python.frames.pandas_methods import METHODS
from lineage_pipeline.formats.code.python.frames.storage import exact_frame, frame_of, read_from
from lineage_pipeline.formats.code.python.libraries import orm
from lineage_pipeline.formats.code.python.libraries.files import content_of
from lineage_pipeline.formats.code.python.values import MISSING, Call, Unknown, Value, flattened, frames_in, strings
from lineage_pipeline.sdk.connections import in_schema
from lineage_pipeline.sdk.datasets.queries import SqlRunner, is_sql
from lineage_pipeline.sdk.files.paths import may_be_path
from lineage_pipeline.sdk.frames.formulas import Formula
from lineage_pipeline.sdk.model import Basis, Confidence, Connection, GapCode
from lineage_pipeline.sdk.plans import WriteMode
from lineage_pipeline.sdk.recording.recorder import Frame
from lineage_pipeline.sdk.text import Text

_READS_FILE = re.compile(
    r"(?:read|scan)_"
    r"(?:csv|parquet|excel|json|ndjson|feather|table|fwf|pickle|orc|hdf|xml|html|stata|sas|spss|file|ipc|avro|delta)"
)
_READS_SQL = {
    "read_sql",
    "read_sql_query",
    "read_sql_table",
    "read_gbq",
    "read_postgis",
    "from_postgis",
    "read_database",
    "read_database_uri",
}
_PATH_KEYWORDS = ("filepath_or_buffer", "path", "io", "source", "filename", "path_or_buf", "urlpath")
_LIBRARIES = (
    "pandas.",
    "geopandas.",
    "dask.dataframe.",
    "dask_geopandas.",
    "polars.",
    "modin.pandas.",
    "bigframes.pandas.",
    "pyspark.pandas.",
    "pd.",
    "gpd.",
)
_FILE_READERS = ("pyarrow.", "duckdb.", "ray.", "cudf.", "dask.", "pl.", "pq.")
_AS_METHODS = {
    "merge": "merge",
    "merge_asof": "merge",
    "sjoin": "sjoin",
    "sjoin_nearest": "sjoin",
    "melt": "melt",
    "pivot_table": "pivot",
}
# Only a frame has these, so an unknown value on which one is called is a frame.
_OF_PANDAS = frozenset(f"assign groupby drop_duplicates reset_index sort_values {TO_FILE} {TO_TABLE}".split())
_OF_POLARS = {
    "write_csv",
    "write_parquet",
    "write_database",
    "write_delta",
    "sink_parquet",
    "sink_csv",
    "with_columns",
    "group_by",
}
_OF_SPARK = {
    "withColumn",
    "withColumnRenamed",
    "groupBy",
    "selectExpr",
    "createOrReplaceTempView",
    "dropDuplicates",
    "saveAsTextFile",
    "with_column",
    "with_column_renamed",
}
_TAKES_COLUMNS = {"select", "filter", "where", "join", "agg", "orderBy", "order_by", "sort", "drop", "withColumns"}
_WRITING_HELPER = re.compile(r"(?:^|_)(?:to|write|save|export|upload|dump)(?:_|$)")
_PATH = re.compile(r"://|\.(?:csv|parquet|json|geojson|xlsx|feather|pkl|avro|orc)$")
BY_ITS_NAME = Basis(
    Confidence.SPECULATIVE, "a function that is not scanned gets the path, and its name says that it writes"
)


def rule(callee: Unknown, call: Call) -> Value:
    name, path = callee.name, callee.path
    is_polars, is_library = path.startswith("polars."), path.startswith(_LIBRARIES) and not callee.frames
    frame: Frame
    if _READS_FILE.fullmatch(name) and call.values:
        given = call.get(0, *_PATH_KEYWORDS)
        if isinstance(given, Text) and not may_be_path(given) and not path.startswith((*_LIBRARIES, *_FILE_READERS)):
            reason = f"{name} is given {given}, which may name a table or a file, and its library is not known"
            call.recorder.report(call.place, GapCode.OPERATION_UNSUPPORTED, reason)
            return MISSING
        frame = _narrowed(read_from(given, call), call)
    elif name == "parse" and callee.call_of("ExcelFile"):
        frame = _narrowed(read_from(callee.parent, call), call)
    elif name in _READS_SQL:
        frame = _from_database(callee, call)
    elif is_library and name in (
        "DataFrame",
        "GeoDataFrame",
        "LazyFrame",
        "from_pandas",
        "from_arrow",
        "from_records",
        "from_dict",
        "from_geopandas",
        "json_normalize",
    ):
        return _constructed(call, is_polars)
    elif is_library and name == "concat":
        return _concatenated(call, is_polars)
    elif is_library and name in _AS_METHODS and call.values:
        named = {"right" if key == "right_df" else key: value for key, value in call.kwargs.items()}
        return METHODS[_AS_METHODS[name]](
            as_pandas(call.get(0, "left", "left_df", "frame", "data"), call), call.given(*call.args[1:], **named)
        )
    elif callee.parent is None or path.startswith("awswrangler"):
        return MISSING
    elif _is_of_pandas(name, call):
        return as_pandas(callee.parent, call).method(name, call) if not is_library or callee.parent.called else MISSING
    elif name in _OF_POLARS or name in _OF_SPARK:
        return as_rows(callee.parent, call, Flavour.POLARS if name in _OF_POLARS else Flavour.SPARK).method(name, call)
    elif (
        name in _TAKES_COLUMNS and not is_library and not callee.link("Window", "merge") and (flavour := _flavour(call))
    ):
        return as_rows(callee.parent, call, flavour).method(name, call)
    else:
        return MISSING
    frame.is_dask = path.startswith("dask")
    by_column = (call.get(None, keyword) for keyword in ("dtype", "dtypes", "converters", "schema_overrides"))
    names = [call.get(None, "parse_dates"), call.get(None, "index_col")]
    mention(frame, [*names, *(given for given in by_column if isinstance(given, dict))], call)
    if is_polars:
        return Rows(frame, Flavour.POLARS)
    result = Pandas(frame, strings(call.get(None, "index_col")) or ())
    result.in_chunks = bool(call.get(None, "chunksize", "iterator"))
    return result


def _flavour(call: Call) -> Flavour | None:
    """Only a frame is handed the column expressions of Spark or polars."""
    given = (value for value in flattened(call.values) if isinstance(value, Column))
    return next((column.flavour for column in given if column.flavour is not Flavour.PANDAS), None)


def _is_of_pandas(name: str, call: Call) -> bool:
    """Many objects have a `to_json` or a `merge`, but not with these arguments."""
    if name in ("to_json", "to_xml"):
        return isinstance(call.get(0, "path_or_buf"), Text)
    return name in _OF_PANDAS or (name == "merge" and "on" in call.kwargs)


def unknown_helper(callee: Unknown, call: Call) -> Value:
    """A function that is not scanned, and that is handed a frame and a path."""
    if not _WRITING_HELPER.search(callee.name):
        return MISSING
    data = next((value for value in call.values if isinstance(value, Pandas | Rows)), None)
    paths = [value for value in call.values if isinstance(value, Text) and _PATH.search(value)]
    if data is None and not any(isinstance(arg, Unknown) and arg.frames for arg in call.args[:1]):
        return MISSING
    if not paths:
        return MISSING
    if len([arg for arg in call.args if isinstance(arg, Text)]) > 1:
        call.recorder.report(
            call.place, GapCode.NAME_UNKNOWN, f"{callee.name} is not scanned, and seems to write below {paths[0]}"
        )
    else:
        call.transfers.write(
            call.transfers.file(paths[0].weakened(BY_ITS_NAME)),
            frame_of(data or call.args[0], call),
            WriteMode.OVERWRITE,
        )
    return None


def _narrowed(frame: Frame, call: Call) -> Frame:
    if named := strings(call.get(None, "names", "new_columns")):
        frame = call.relational.renamed_in_order(frame, named)
    given = call.get(None, "usecols", "columns")
    if given is None:
        return frame
    if isinstance(given, list) and (wanted := strings(given)):
        return call.relational.select(frame, call.relational.columns(wanted))
    return call.relational.uncertain(frame, "which columns are read is not known")


def _from_database(callee: Unknown, call: Call) -> Frame:
    given, link = (
        call.get(0, "sql", "query", "table_name", "table", "query_or_table"),
        call.get(1, "con", "connection", "uri"),
    )
    if callee.path.startswith("connectorx."):  # It takes the connection first.
        given, link = call.get(1, "query"), call.get(0, "conn")
    connection = Connection("bigquery") if callee.name == "read_gbq" else connection_of(link)
    if callee.path.startswith("awswrangler.athena."):
        connection = in_schema(Connection("athena"), link or call.get(None, "database"))
    if found := orm.rows_of(given, call, link):
        return found
    text = content_of(given, call) or call.as_text(given)
    is_table = callee.name == "read_sql_table" or (len(text.split()) == 1 and not call.recorder.holes.is_whole(text))
    if is_table and not is_sql(text):
        name = name_for_sqlalchemy(text, connection, call)
        table = call.transfers.table(call.text(None, "schema"), name, connection=connection)
        return _narrowed(call.transfers.read(table), call)
    return SqlRunner(call.recorder, call.place, connection).run(text, keeps_rows=True).rows or call.relational.opaque(
        [], ""
    )


def _constructed(call: Call, is_polars: bool) -> Value:
    data, named = call.get(0, "data"), strings(call.get(None, "columns", "schema"))
    if isinstance(data, dict) and "**" not in data:
        formulas = [formula_of(value, call).named(call.as_text(name)) for name, value in data.items()]
        frame = with_remarks(call.relational.select(None, formulas), formulas, call)
    elif isinstance(data, list) and len(data) == 1 and isinstance(data[0], dict):
        return _constructed(call.given(data[0]), is_polars)
    elif exact := exact_frame(data):
        frame = call.relational.renamed_in_order(exact, named) if named and not isinstance(data, Pandas) else exact
    elif not frames_in([data]) and (named or data is None):
        frame = call.relational.select(None, [Formula(name=name, text="values in code") for name in named or ()])
    else:
        frame = as_pandas(data, call).frame
    if (shape := call.get(None, "geometry")) is not None and not isinstance(shape, Text):
        frame = call.relational.with_columns(frame, [formula_of(shape, call).named("geometry")])
    return Rows(frame, Flavour.POLARS) if is_polars else Pandas(frame)


def _concatenated(call: Call, is_polars: bool) -> Value:
    frames = [
        as_pandas(table, call).frame
        for table in flattened(call.machine.some_elements(call.get(0, "objs", "items"), call))
    ]
    frame, *others = frames or [call.relational.opaque([], "")]
    if call.get(None, "axis") in (1, "columns") or plain(str(call.get(None, "how"))) == "horizontal":
        for other in others:
            frame = call.relational.join(frame, other)
    else:
        frame = call.relational.union([frame, *others])
    return Rows(frame, Flavour.POLARS) if is_polars else Pandas(frame)

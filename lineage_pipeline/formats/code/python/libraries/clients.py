"""Clients of buckets, warehouses and brokers, as a table. To add a method, add a row."""

import re
from collections.abc import Callable
from math import inf

from lineage_pipeline.formats.code.python.libraries import oss, stores
from lineage_pipeline.formats.code.python.libraries.dbt_cloud import STARTS_A_JOB, start_cloud_job
from lineage_pipeline.formats.code.python.libraries.endpoints import (
    Bucket,
    Channel,
    CopySource,
    DataEndpoint,
    Endpoint,
    FileEndpoint,
    GivenObject,
    OfReceiver,
    QueryEndpoint,
    Receiver,
    Shards,
    TableEndpoint,
    Transfer,
)
from lineage_pipeline.formats.code.python.values import MISSING, Call, Unknown, Value
from lineage_pipeline.sdk.model import GapCode
from lineage_pipeline.sdk.text import Text

_S3_NAMED = Bucket("s3", "Bucket", "Key")
_S3_OBJECT, _GCS_OBJECT, _AZURE_OBJECT = Bucket("s3"), Bucket("gs"), Bucket("wasbs")
_IN_CONTAINER = Bucket("wasbs", key="0 name blob")
_BASEDOSDADOS = OfReceiver("Table", TableEndpoint("0 dataset_id,1 table_id", "bigquery"))
_QUEUE = OfReceiver("get_queue_by_name", Channel("sqs", "0 QueueName"))
_HOOK_KEY = Bucket("s3", "2 bucket_name", "1 key")
_WASB_FIRST = Bucket("wasbs", "0 container_name", "1 blob_name")
_WASB_AFTER_DATA = Bucket("wasbs", "1 container_name", "2 blob_name")
_BIGQUERY_TARGET = TableEndpoint("1 destination", "bigquery")

_CATALOGUED = Transfer(DataEndpoint("0 df"), TableEndpoint("database,table", "athena"))
_MINIO = Bucket("s3", "0 bucket_name", "1 object_name")

# The signs of clients whose methods have common names. One with a semicolon is searched in
# `path, variables and keywords;number of arguments;the file's imports`.
_BOTO = r"Bucket=|^[^;]*(?:boto|s3)|client.*;.*\b(?:aio)?boto"
_OF_AN_OBJECT = r"(?-i:\.(?:Object|get_key)\.)"
_OF_A_BUCKET = r"\.(?:get_)?bucket\.|^\w*bucket\.\w+ (?![^;]*Bucket=)[^;]*;[012];"
_S3_HOOK = r"^[^;]*(?:s3|hook)|bucket_name="
_OF_A_CONTAINER = r"container_?client(?:\.from_\w+)?\.\w+_blob "
_OF_AZURE = r"_blob |^azure\.|file_client"
_BIGQUERY = r"bigquery|\bbq|client.*;.*google\.cloud"
_FILE_SYSTEMS = {"s3": r"S3FileSystem\.\w+ ", "gs": r"GCSFileSystem\.\w+ "}
_WASB_HOOK = r"wasb|azure|container_name="
_FEATURES = r"Feature(?:Store|Engineering)Client"
_HOOK = r"^[^;]*(?:hook|bigquery|\bbq|airflow)|;.*\b(?:airflow|google\.cloud)"
_CURSOR = r"^[^;]*(?:cursor|cur(?![a-z])|curs\b|psycopg)"
# In Java a parameter's type is not known, so the file's imports and the count of arguments may have to tell.
_JAVA_S3 = r"^[^;]*(?:s3|amazon|minio)|^(?![^;]*(?:result|executeQuery|\brs\b|\brow))[^;]*;%s;.*(?:amazon|minio)"
_JAVA_REQUEST = re.compile(r"(?:Get|Put|Copy)Object(?:Request|Args)")
# Where no row fits, a method of these names that is given this many arguments, one of them a name, is a gap.
_MAY_MOVE_DATA = {
    "putObject": 3,
    **dict.fromkeys(("put_object", "copy_object"), 2),
    **dict.fromkeys(("upload_file", "upload_fileobj", "download_file", "download_fileobj", "insert_rows"), 2),
    **dict.fromkeys(("bulk_load", "bulk_dump", "run_copy", "run_extract", "extract_table"), 2),
}


def _block_rows(block: str, scheme: str) -> tuple[tuple[str, Transfer], ...]:
    """Prefect's blocks keep their bucket's name on its server."""
    source, target = Bucket(scheme, key="0 from_path path"), Bucket(scheme, key="1 to_path")
    return (
        (
            "upload_from_path upload_from_folder put_directory",
            Transfer(FileEndpoint("0 from_path from_folder local_path"), target, block),
        ),
        (
            "upload_from_dataframe upload_from_file_object",
            Transfer(DataEndpoint("0 df from_file_object"), target, block),
        ),
        ("download_object_to_path get_directory", Transfer(source, FileEndpoint("1 to_path local_path"), block)),
        ("read_path", Transfer(source, sign=block)),
        ("write_path", Transfer(DataEndpoint("1 content"), source, block)),
    )


def _file_system_rows(scheme: str, sign: str) -> tuple[tuple[str, Transfer], ...]:
    """s3fs and gcsfs take `bucket/key` with no scheme."""
    first, second = CopySource("0 rpath path1", scheme), CopySource("1 rpath path2", scheme)
    return (
        ("put put_file upload", Transfer(FileEndpoint("0 lpath"), second, sign)),
        ("get get_file download", Transfer(first, FileEndpoint("1 lpath"), sign)),
        ("cp copy mv move", Transfer(first, second, sign)),
    )


def _petl_rows(names: str, target_at: Callable[[int], Endpoint]) -> tuple[tuple[str, Transfer], ...]:
    """Each is a function that takes the rows first, and a method of the rows."""
    return (names, Transfer(DataEndpoint("0 table"), target_at(1), r"^petl\.\w+ ")), (
        names,
        Transfer(Receiver(), target_at(0)),
    )


# By the names of the methods. Of several rows for one name, the first whose sign is found applies.
_ROWS = (
    ("get_object select_object_content", Transfer(_S3_NAMED, sign="Bucket=")),
    ("put_object", Transfer(DataEndpoint("Body"), _S3_NAMED, "Key=")),
    ("get_object", Transfer(_MINIO, sign="minio|object_name=")),
    ("put_object", Transfer(DataEndpoint("2 data"), _MINIO, "minio|object_name=")),
    ("fput_object", Transfer(FileEndpoint("2 file_path"), _MINIO)),
    ("fget_object", Transfer(_MINIO, FileEndpoint("2 file_path"))),
    *(row for block, scheme in (("Gcs", "gs"), ("S3", "s3")) for row in _block_rows(f"{block}Bucket", scheme)),
    ("getObject", Transfer(Bucket("s3", "0", "1"), sign=_JAVA_S3 % "2")),
    ("putObject", Transfer(DataEndpoint("2"), Bucket("s3", "0", "1"), _JAVA_S3 % "[234]")),
    ("copyObject", Transfer(Bucket("s3", "0", "1"), Bucket("s3", "2", "3"), _JAVA_S3 % "4")),
    ("get", Transfer(_S3_OBJECT, sign=rf"{_OF_AN_OBJECT}get |\.objects\.\w+\.element\.get .*;0;.*boto")),
    ("put", Transfer(DataEndpoint("Body"), _S3_OBJECT, _OF_AN_OBJECT)),
    ("upload_file upload_fileobj", Transfer(FileEndpoint("0 Filename Fileobj"), _S3_OBJECT, _OF_AN_OBJECT)),
    (
        "upload_file upload_fileobj",
        Transfer(FileEndpoint("0 Filename Fileobj"), Bucket("s3", key="1 Key"), _OF_A_BUCKET),
    ),
    (
        "upload_file upload_fileobj",
        Transfer(FileEndpoint("0 Filename Fileobj"), Bucket("s3", "1 Bucket", "2 Key"), _BOTO),
    ),
    ("download_file download_fileobj", Transfer(_S3_OBJECT, FileEndpoint("0 Filename Fileobj"), _OF_AN_OBJECT)),
    (
        "download_file download_fileobj",
        Transfer(Bucket("s3", key="0 Key"), FileEndpoint("1 Filename Fileobj"), _OF_A_BUCKET),
    ),
    ("download_file read_key get_key", Transfer(Bucket("s3", "1 bucket_name", "0 key"), sign="S3Hook|bucket_name=")),
    (
        "download_file download_fileobj",
        Transfer(Bucket("s3", "0 Bucket", "1 Key"), FileEndpoint("2 Filename Fileobj"), _BOTO),
    ),
    ("copy_object", Transfer(CopySource("CopySource"), _S3_NAMED, "CopySource=")),
    (
        "copy_object",
        Transfer(
            Bucket("s3", "2 source_bucket_name", "0 source_bucket_key"),
            Bucket("s3", "3 dest_bucket_name", "1 dest_bucket_key"),
            "S3Hook|source_bucket_key=",
        ),
    ),
    ("copy_from", Transfer(CopySource("CopySource"), _S3_OBJECT, "CopySource=")),
    ("copy", Transfer(CopySource("0 CopySource"), Bucket("s3", "1 Bucket", "2 Key"), r"boto3.*client\.copy")),
    ("copy", Transfer(CopySource("0 CopySource"), _S3_OBJECT, r"(?-i:\.Object\.copy )")),
    ("copy", Transfer(CopySource("0 CopySource"), Bucket("s3", key="1 Key"), r"(?-i:\.Bucket\.copy )")),
    ("copy_blob", Transfer(FileEndpoint("2 copy_source"), _WASB_FIRST, r"blob_?service\.")),
    ("copy_blob", Transfer(GivenObject("gs", "0 blob"), Bucket("gs", "1 destination_bucket", "2 new_name"))),
    ("rewrite", Transfer(GivenObject("gs", "0 source"), _GCS_OBJECT, r"blob\.rewrite ")),
    ("rename_blob", Transfer(GivenObject("gs", "0 blob"), Bucket("gs", key="1 new_name"))),
    ("upload", Transfer(FileEndpoint("0 local_file"), FileEndpoint("1 path"), r"^awswrangler\.s3")),
    ("download", Transfer(FileEndpoint("0 path"), FileEndpoint("1 local_file"), r"^awswrangler\.s3")),
    ("load_file", Transfer(FileEndpoint("0 file_path"), _WASB_AFTER_DATA, _WASB_HOOK)),
    ("load_string", Transfer(DataEndpoint("0 string_data"), _WASB_AFTER_DATA, _WASB_HOOK)),
    ("get_file", Transfer(_WASB_AFTER_DATA, FileEndpoint("0 file_path"), _WASB_HOOK)),
    ("read_file download", Transfer(_WASB_FIRST, sign="WasbHook")),
    ("upload", Transfer(DataEndpoint("2 data"), _WASB_FIRST, "WasbHook")),
    ("load_file", Transfer(FileEndpoint("0 filename"), _HOOK_KEY, _S3_HOOK)),
    (
        "load_string load_bytes load_file_obj",
        Transfer(DataEndpoint("0 string_data bytes_data file_obj"), _HOOK_KEY, _S3_HOOK),
    ),
    ("upload_from_filename upload_from_file", Transfer(FileEndpoint("0 filename file_obj"), _GCS_OBJECT)),
    ("upload_from_string", Transfer(DataEndpoint("0 data"), _GCS_OBJECT)),
    ("download_to_filename download_to_file", Transfer(_GCS_OBJECT, FileEndpoint("0 filename file_obj"))),
    ("download_as_string download_as_bytes download_as_text", Transfer(_GCS_OBJECT)),
    (
        "upload",
        Transfer(
            FileEndpoint("2 filename"),
            Bucket("gs", "0 bucket_name bucket", "1 object_name object"),
            "G(CS|oogleCloudStorage)Hook(?!.*data=)",
        ),
    ),
    ("upload", Transfer(DataEndpoint("data"), Bucket("gs", "0 bucket_name", "1 object_name"), "GCSHook")),
    (
        "download",
        Transfer(
            Bucket("gs", "0 bucket_name bucket", "1 object_name object"),
            FileEndpoint("2 filename"),
            "G(CS|oogleCloudStorage)Hook",
        ),
    ),
    ("download_as_byte_array", Transfer(Bucket("gs", "0 bucket_name", "1 object_name"))),
    (
        "copy rewrite",
        Transfer(
            Bucket("gs", "0 source_bucket", "1 source_object"),
            Bucket("gs", "2 destination_bucket source_bucket", "3 destination_object source_object"),
            "G(CS|oogleCloudStorage)Hook",
        ),
    ),
    ("upload_blob", Transfer(DataEndpoint("1 data"), _IN_CONTAINER, rf"{_OF_A_CONTAINER}|\bname=")),
    ("download_blob", Transfer(_IN_CONTAINER, sign=rf"{_OF_A_CONTAINER}|\bblob=")),
    ("upload_blob upload_data append_data", Transfer(DataEndpoint("0 data"), _AZURE_OBJECT, _OF_AZURE)),
    ("download_blob download_file", Transfer(_AZURE_OBJECT, sign=_OF_AZURE)),
    ("create_blob_from_path", Transfer(FileEndpoint("2 file_path"), _WASB_FIRST)),
    ("create_blob_from_text create_blob_from_bytes", Transfer(DataEndpoint("2 text blob"), _WASB_FIRST)),
    ("get_blob_to_path", Transfer(_WASB_FIRST, FileEndpoint("2 file_path"))),
    ("get_blob_to_text get_blob_to_bytes", Transfer(_WASB_FIRST)),
    ("create append", Transfer(FileEndpoint("0 path filepath"), _BASEDOSDADOS, r"^basedosdados\.Table\.")),
    *(row for scheme, sign in _FILE_SYSTEMS.items() for row in _file_system_rows(scheme, sign)),
    ("put upload put_file", Transfer(FileEndpoint("0 lpath"), FileEndpoint("1 rpath"), r"FileSystem|fsspec|\bfs\b")),
    (
        "get download get_file cp copy mv",
        Transfer(FileEndpoint("0 rpath"), FileEndpoint("1 lpath"), r"FileSystem|fsspec|dbutils\.fs|utils\.fs"),
    ),
    ("urlretrieve", Transfer(FileEndpoint("0 url"), FileEndpoint("1 filename"))),
    ("load_table_from_uri load_table_from_file", Transfer(FileEndpoint("0 source_uris file_obj"), _BIGQUERY_TARGET)),
    (
        "load_table_from_dataframe load_table_from_json",
        Transfer(DataEndpoint("0 dataframe json_rows"), _BIGQUERY_TARGET),
    ),
    (
        "insert_rows_json insert_rows_from_dataframe",
        Transfer(DataEndpoint("1 json_rows dataframe"), TableEndpoint("0 table", "bigquery")),
    ),
    (
        "extract_table",
        Transfer(
            TableEndpoint("0 source", "bigquery"),
            FileEndpoint("1 destination_uris"),
            r"^[^;]*(?:bigquery|\bbq|client)|destination_uris=",
        ),
    ),
    ("copy_table", Transfer(TableEndpoint("0 sources", "bigquery"), _BIGQUERY_TARGET, _BIGQUERY)),
    (
        "insert_all",
        Transfer(
            DataEndpoint("3 rows"), TableEndpoint("0 project_id,1 dataset_id,2 table_id", "bigquery"), "BigQueryHook"
        ),
    ),
    (
        "run_copy",
        Transfer(
            TableEndpoint("0 source_project_dataset_tables", "bigquery"),
            TableEndpoint("1 destination_project_dataset_table", "bigquery"),
            rf"{_HOOK}|_dataset_table=",
        ),
    ),
    (
        "run_extract",
        Transfer(
            TableEndpoint("0 source_project_dataset_table", "bigquery"),
            FileEndpoint("1 destination_cloud_storage_uris"),
            rf"{_HOOK}|_dataset_table=",
        ),
    ),
    ("list_rows", Transfer(TableEndpoint("0 table", "bigquery"), sign=_BIGQUERY)),
    ("to_gbq", Transfer(DataEndpoint("0 dataframe"), TableEndpoint("1 destination_table", "bigquery"), "pandas_gbq")),
    (
        "write_pandas",
        Transfer(
            DataEndpoint("1 df"),
            TableEndpoint("3 database,4 schema,2 table_name", "snowflake", "0 conn"),
            "pandas_tools",
        ),
    ),
    (
        "insert_rows",
        Transfer(
            DataEndpoint("1 rows"),
            TableEndpoint("0 table", columns="2 target_fields"),
            rf"^(?!.*sheet)(?:{_HOOK}|.*table=)",
        ),
    ),
    (
        "upsert aupsert",
        Transfer(DataEndpoint("1 df"), TableEndpoint("4 schema,2 table_name", connection="0 con engine"), "^pangres"),
    ),
    ("insert_df", Transfer(DataEndpoint("1 df"), TableEndpoint("database,0 table", "clickhouse"))),
    ("bulk_load", Transfer(FileEndpoint("1 tmp_file"), TableEndpoint("0 table"), rf"{_HOOK}|tmp_file=")),
    ("bulk_dump", Transfer(TableEndpoint("0 table"), FileEndpoint("1 tmp_file"), rf"{_HOOK}|tmp_file=")),
    ("copy_from", Transfer(FileEndpoint("0 file"), TableEndpoint("1 table", columns="5 columns"), _CURSOR)),
    ("copy_to", Transfer(TableEndpoint("1 table", columns="4 columns"), FileEndpoint("0 file"), _CURSOR)),
    (
        "copy_records_to_table",
        Transfer(DataEndpoint("records"), TableEndpoint("schema_name,0 table_name", "postgres", columns="columns")),
    ),
    ("copy_to_table", Transfer(FileEndpoint("source"), TableEndpoint("schema_name,0 table_name", "postgres"))),
    (
        "insert insert_arrow",
        Transfer(
            DataEndpoint("1 data"),
            TableEndpoint("database,0 table", "clickhouse"),
            r"^clickhouse_connect\.|column_names=",
        ),
    ),
    ("table view", Transfer(TableEndpoint("0", "duckdb"), sign=r"^duckdb\.(?:connect\.)?\w+ ")),
    ("fromdb", Transfer(QueryEndpoint("1 query"))),
    ("fromcsv fromxlsx fromjson fromtsv", Transfer(FileEndpoint("0 source filename"))),
    *_petl_rows("todb appenddb", lambda at: TableEndpoint(f"schema,{at + 1} tablename", connection=f"{at} dbo")),
    *_petl_rows("tocsv appendcsv toxlsx tojson", lambda at: FileEndpoint(f"{at} source filename")),
    ("s3_upload", Transfer(DataEndpoint("0 data"), Bucket("s3", "1 bucket", "3 key"), "prefect")),
    ("s3_download", Transfer(Bucket("s3", "0 bucket", "1 key"), sign="prefect")),
    ("provide_file", Transfer(Bucket("gs", "0 bucket_name", "1 object_name object_url"))),
    (
        "provide_file_and_upload",
        Transfer(DataEndpoint("rows"), Bucket("gs", "0 bucket_name", "1 object_name object_url")),
    ),
    ("inserttable", Transfer(DataEndpoint("1 values"), TableEndpoint("0 table", "postgres"))),
    (
        "write_table write_to_dataset",
        Transfer(DataEndpoint("0 table"), FileEndpoint("1 where root_path"), r"pyarrow|^pq\b"),
    ),
    ("write_dataset", Transfer(DataEndpoint("0 data"), FileEndpoint("1 base_dir"), "pyarrow")),
    ("dataset ParquetFile ParquetDataset", Transfer(FileEndpoint("0 source path_or_paths"), sign=r"^pyarrow\.")),
    ("DeltaTable", Transfer(FileEndpoint("0 table_uri"), sign=r"^deltalake\.")),
    ("ReadFromText ReadFromParquet ReadFromAvro", Transfer(FileEndpoint("0 file_pattern"), sign="beam")),
    (
        "WriteToText WriteToParquet WriteToAvro",
        Transfer(None, Shards("0 file_path_prefix", "file_name_suffix"), "beam"),
    ),
    ("ReadFromBigQuery", Transfer(QueryEndpoint("query", "bigquery"), sign="query=")),
    ("ReadFromBigQuery", Transfer(TableEndpoint("project,dataset,table", "bigquery"))),
    ("WriteToBigQuery", Transfer(None, TableEndpoint("project,dataset,0 table", "bigquery"))),
    ("write_table create_table", Transfer(DataEndpoint("df"), TableEndpoint("0 name", "databricks"), _FEATURES)),
    ("to_iceberg", Transfer(DataEndpoint("0 df"), TableEndpoint("1 database,2 table", "athena"), "awswrangler")),
    ("read_parquet_table", Transfer(TableEndpoint("1 database,0 table", "athena"), sign="awswrangler")),
    ("write_deltalake", Transfer(DataEndpoint("1 data"), FileEndpoint("0 table_or_uri"))),
    ("to_parquet to_csv to_json", Transfer(DataEndpoint("0 df"), FileEndpoint("1 path"), r"awswrangler\.s3")),
    ("to_sql", Transfer(DataEndpoint("0 df"), TableEndpoint("3 schema,2 table", connection="1 con"), "awswrangler")),
    ("copy", Transfer(DataEndpoint("0 df"), TableEndpoint("4 schema,3 table", "redshift"), r"awswrangler\.redshift")),
    ("get_object", Transfer(Bucket("swift", "0 container", "1 obj"), sign="^swiftclient")),
    ("put_object", Transfer(DataEndpoint("2 contents"), Bucket("swift", "0 container", "1 obj"), "^swiftclient")),
    ("load_workbook open_workbook", Transfer(FileEndpoint("0 filename"), sign=r"^(?:openpyxl|xlrd)\.")),
    (
        "open_dataset open_mfdataset open_zarr",
        Transfer(FileEndpoint("0 filename_or_obj paths store"), sign=r"^xarray\."),
    ),
    ("loadtxt genfromtxt load", Transfer(FileEndpoint("0 fname file"), sign=r"^numpy\.")),
    ("load parse iterparse", Transfer(FileEndpoint("0 filename source"), sign=r"^(?:joblib|l?xml\.[\w.]*tree)\.\w+ ")),
    ("ParquetWriter Workbook", Transfer(DataEndpoint("rows"), FileEndpoint("0 where"), r"^(?:pyarrow|xlsxwriter)\.")),
    ("save", Transfer(DataEndpoint("rows"), FileEndpoint("0 filename"), r"^(?:openpyxl|xlwt)\.")),
    ("to_netcdf to_zarr", Transfer(DataEndpoint("rows"), FileEndpoint("0 path store"))),
    ("unpack_archive copytree", Transfer(FileEndpoint("0 filename src"), FileEndpoint("1 extract_dir dst"), "^shutil")),
    ("savetxt save", Transfer(DataEndpoint("1 X arr"), FileEndpoint("0 fname file"), r"^numpy\.")),
    ("KafkaConsumer AIOKafkaConsumer", Transfer(Channel("kafka", "*"))),
    ("subscribe", Transfer(Channel("kafka", "0 topics"), sign="kafka|consumer")),
    ("send send_and_wait produce", Transfer(DataEndpoint("1 value"), Channel("kafka", "0 topic"), "kafka|producer")),
    (
        "send_message send_message_batch",
        Transfer(DataEndpoint("MessageBody Entries"), Channel("sqs", "QueueUrl"), "QueueUrl="),
    ),
    ("send_message send_messages", Transfer(DataEndpoint("MessageBody Entries"), _QUEUE, "get_queue_by_name")),
    ("receive_messages", Transfer(_QUEUE, sign="get_queue_by_name")),
    (
        "put_record put_record_batch",
        Transfer(DataEndpoint("Record Records"), Channel("kinesis", "DeliveryStreamName"), "DeliveryStreamName="),
    ),
    ("receive_message", Transfer(Channel("sqs", "QueueUrl"), sign="QueueUrl=")),
    ("publish", Transfer(DataEndpoint("Message"), Channel("sns", "TopicArn"), "TopicArn=")),
    ("publish", Transfer(DataEndpoint("1 data"), Channel("pubsub", "0 topic"), "pubsub|PublisherClient")),
    ("put_record put_records", Transfer(DataEndpoint("Data Records"), Channel("kinesis", "StreamName"), "StreamName=")),
    ("basic_publish", Transfer(DataEndpoint("2 body"), Channel("amqp", "1 routing_key"))),
    ("basic_consume basic_get", Transfer(Channel("amqp", "0 queue"))),
)
_BY_NAME: dict[str, list[Transfer]] = {}
for _names, _transfer in (*oss.ROWS, *_ROWS, *stores.ROWS):
    for _name in _names.split():
        _BY_NAME.setdefault(_name, []).append(_transfer)


def _mount(callee: Unknown, call: Call) -> Value:
    source = call.transfers.file(call.as_text(call.get(0, "source")))
    folder = call.transfers.file(call.as_text(call.get(1, "mount_point", "mountPoint")))
    call.transfers.mount(folder, source)
    return callee.after(call)


def _is_blob(value: Unknown | None) -> bool:
    return value is not None and (
        value.name in ("blob", "get_blob", "Blob") or value.path.endswith("list_blobs.element")
    )


def _open_blob(callee: Unknown, call: Call) -> Value:
    (blob,) = _GCS_OBJECT.values(callee, call)
    if "w" not in str(call.get(0, "mode")):
        return callee.after(call, frames=(call.transfers.read(blob),), is_exact=True)
    call.transfers.touch(blob)
    return Unknown("open", sink=blob)


def _with_request_unpacked(call: Call) -> Call:
    """In Java the bucket and the key often come in one object, made by `new GetObjectRequest(...)` or by a builder."""
    request = call.get(0)
    links = request.chain() if isinstance(request, Unknown) else []
    if (kind := next((link for link in links if _JAVA_REQUEST.fullmatch(link.name)), None)) is None:
        return call
    if kind.called:
        return call.given(*kind.called.args)
    keys = ("sourceBucket", "sourceKey", "destinationBucket", "destinationKey") if "Copy" in kind.name else ()
    stated = [request.call_of(*names.split()) for names in keys or ("bucket", "key object")]
    names = [given.get(0) if given else Unknown("name") for given in stated]
    return call.given(*names, call.get(1)) if "Put" in kind.name else call.given(*names)


def rule(callee: Unknown, call: Call) -> Value:
    if callee.name in STARTS_A_JOB and not callee.called and "dbt" in callee.path.lower():
        start_cloud_job(call.get(int(callee.name.startswith("trigger_dbt")), "job_id"), call)
        return callee.after(call)
    if callee.name in ("mount", "updateMount") and not callee.called and "dbutils.fs" in callee.path:
        return _mount(callee, call)
    if callee.name == "open" and _is_blob(callee.parent):
        return _open_blob(callee, call)
    if callee.name not in _BY_NAME or callee.called:
        return MISSING
    call = _with_request_unpacked(call) if call.source.is_jvm else call
    signs = " ".join([callee.path, *(link.label for link in callee.chain()), *(f"{key}=" for key in call.kwargs)])
    details = f"{signs};{len(call.args)};{' '.join(sorted(call.machine.imported))}"
    rows = _BY_NAME[callee.name]
    transfer = next((row for row in rows if re.search(row.sign, details if ";" in row.sign else signs, re.I)), None)
    if transfer is None:
        if len(call.values) >= _MAY_MOVE_DATA.get(callee.name, inf) and any(
            isinstance(value, Text | Unknown) for value in call.values
        ):
            reason = f"{callee.name} may move data, and the client that it belongs to is not known"
            call.recorder.report(call.place, GapCode.OPERATION_UNSUPPORTED, reason)
        return MISSING
    result = transfer.make(callee, call)
    if callee.path.startswith("awswrangler.s3.to_") and call.get(None, "table") is not None:
        _CATALOGUED.make(callee, call)
    if transfer.source is None:
        reason = "which of a Beam pipeline's inputs reach this output is not followed"
        call.recorder.report(call.place, GapCode.OPERATION_UNSUPPORTED, reason)
    if callee.name == "subscribe" and callee.parent:
        callee.parent.frames = result.frames
    return result

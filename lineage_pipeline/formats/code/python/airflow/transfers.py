"""Airflow's transfer operators, as a table: a pattern for the class's name, and the arguments that name both ends."""

import re

from lineage_pipeline.formats.code.python.libraries.endpoints import (
    Bucket,
    Channel,
    FileEndpoint,
    QueryEndpoint,
    Stage,
    TableEndpoint,
    Transfer,
)
from lineage_pipeline.formats.code.python.libraries.stores import Named
from lineage_pipeline.formats.code.python.values import Call
from lineage_pipeline.sdk.connections import dialect_of

_S3 = Bucket("s3", "s3_bucket bucket_name bucket", "s3_key bucket_key key prefix")
_GCS_TARGET = Bucket(
    "gs", "bucket dest_gcs bucket_name destination_bucket", "filename dst object_name destination_path"
)
_GCS = "(?:GCS|GoogleCloudStorage)"
_REDSHIFT = TableEndpoint("schema,table", "redshift")
_BIGQUERY_TARGET = TableEndpoint("destination_project_dataset_table", "bigquery")
_DIALECTS = {
    "Postgres": "postgres",
    "MySQL|MySql": "mysql",
    "MSSQL|MsSql": "tsql",
    "Oracle": "oracle",
    "Trino|Presto": "trino",
}
_AZURE = Bucket("wasbs", "container_name", "blob_name blob_prefix")
_REMOTE, _LOCAL = FileEndpoint("remote_filepath"), FileEndpoint("local_filepath")
# The buckets of any other operator that is named like `SalesforceToS3Operator`, and the arguments that may name them.
_BUCKETS = {
    "S3": Bucket("s3", "s3_bucket s3_bucket_name bucket_name bucket", "s3_key bucket_key key s3_prefix prefix"),
    "GCS|Gcs|GoogleCloudStorage": Bucket(
        "gs",
        "gcs_bucket bucket_name bucket destination_bucket",
        "object_name filename obj gcs_object destination_path",
    ),
    "Wasb|AzureBlobStorage": _AZURE,
}


class PartlyKnown(Transfer):
    """One end is a service that has no datasets here."""


_TRANSFERS = (
    ("^(?:Sql|MySQL)ToS3", Transfer(QueryEndpoint("query"), _S3)),
    ("^S3ToRedshift", Transfer(_S3, _REDSHIFT)),
    ("^RedshiftToS3", Transfer(QueryEndpoint("select_query", "redshift"), _S3, "select_query")),
    ("^RedshiftToS3", Transfer(_REDSHIFT, _S3)),
    (
        "^S3To(?:Sql|MySql)",
        Transfer(Bucket("s3", "s3_bucket", "s3_key s3_source_key"), TableEndpoint("schema,table mysql_table")),
    ),
    (
        "^(?:S3ToSnowflake|CopyFromExternalStageToSnowflake)",
        Transfer(Stage("s3_keys files"), TableEndpoint("database,schema,table", "snowflake")),
    ),
    (
        "^S3CopyObject",
        Transfer(
            Bucket("s3", "source_bucket_name", "source_bucket_key"), Bucket("s3", "dest_bucket_name", "dest_bucket_key")
        ),
    ),
    ("^S3FileTransform", Transfer(FileEndpoint("source_s3_key"), FileEndpoint("dest_s3_key"))),
    ("^S3CreateObject", Transfer(None, _S3)),
    ("^LocalFilesystemToS3", Transfer(FileEndpoint("filename"), Bucket("s3", "dest_bucket", "dest_key"))),
    ("^S?FTPToS3", Transfer(FileEndpoint("sftp_path ftp_path"), _S3)),
    ("^S3ToS?FTP", Transfer(_S3, FileEndpoint("sftp_path ftp_path"))),
    (f"^S3To{_GCS}", Transfer(_S3, FileEndpoint("dest_gcs"))),
    (f"^{_GCS}ToS3", Transfer(Bucket("gs", "gcs_bucket bucket", "prefix"), FileEndpoint("dest_s3_key"))),
    (
        "^BigQueryTo(?:GCS|CloudStorage)",
        Transfer(
            TableEndpoint("source_project_dataset_table", "bigquery"), FileEndpoint("destination_cloud_storage_uris")
        ),
    ),
    ("^BigQueryToBigQuery", Transfer(TableEndpoint("source_project_dataset_tables", "bigquery"), _BIGQUERY_TARGET)),
    ("^BigQueryGetData", Transfer(TableEndpoint("dataset_id,table_id", "bigquery"))),
    *(
        (
            f"^BigQueryTo(?:{name})",
            Transfer(
                TableEndpoint("dataset_table source_project_dataset_table", "bigquery"),
                TableEndpoint("target_table_name mysql_table mssql_table", dialect),
            ),
        )
        for name, dialect in _DIALECTS.items()
    ),
    *(
        (f"^(?:{name})To{_GCS}", Transfer(QueryEndpoint("sql", dialect), _GCS_TARGET))
        for name, dialect in _DIALECTS.items()
    ),
    (
        f"^{_GCS}To{_GCS}",
        Transfer(
            Bucket("gs", "source_bucket", "source_object source_objects"),
            Bucket("gs", "destination_bucket source_bucket", "destination_object source_object"),
        ),
    ),
    (f"^(?:LocalFilesystem|File|SFTP)To{_GCS}", Transfer(FileEndpoint("src source_path"), _GCS_TARGET)),
    (
        f"^{_GCS}(?:ToLocalFilesystem|Download)",
        Transfer(Bucket("gs", "bucket", "object_name object"), FileEndpoint("filename")),
    ),
    (
        "^DatabricksCopyInto",
        Transfer(FileEndpoint("file_location"), TableEndpoint("catalog,schema,table_name", "databricks")),
    ),
    ("^GenericTransfer", Transfer(QueryEndpoint("sql"), TableEndpoint("destination_table"))),
    ("^(?:MySql|MsSql|Vertica)ToHive", Transfer(QueryEndpoint("sql"), TableEndpoint("hive_table", "hive"))),
    ("^(?:Hive|Presto|Trino|Vertica)ToMySql", Transfer(QueryEndpoint("sql"), TableEndpoint("mysql_table", "mysql"))),
    ("^OracleToOracle", Transfer(QueryEndpoint("source_sql", "oracle"), TableEndpoint("destination_table", "oracle"))),
    ("^(?:LocalFilesystem|File)ToWasb", Transfer(FileEndpoint("file_path"), _AZURE)),
    (f"^{_GCS}ToSFTP", Transfer(Bucket("gs", "source_bucket", "source_object"), FileEndpoint("destination_path"))),
    (
        "^GCS(?:SynchronizeBuckets|FileTransform)",
        Transfer(
            Bucket("gs", "source_bucket", "source_object"),
            Bucket("gs", "destination_bucket source_bucket", "destination_object"),
        ),
    ),
    ("^MongoToS3", Transfer(Named("mongodb", "mongo_collection", "mongo_db"), _S3)),
    (
        "^DynamoDBToS3",
        Transfer(Named("dynamodb", "dynamodb_table_name"), Bucket("s3", "s3_bucket_name", "s3_key_prefix")),
    ),
    (f"^GoogleSheetsTo{_GCS}", Transfer(Named("gsheets", "spreadsheet_id"), _GCS_TARGET)),
    ("^SQLToGoogleSheets", Transfer(QueryEndpoint("sql"), Named("gsheets", "spreadsheet_id"))),
    ("^ProduceToTopic", Transfer(None, Channel("kafka", "topic"))),
    ("^ConsumeFromTopic", Transfer(Channel("kafka", "topics"))),
)


def transfer_of(operator: str, options: Call) -> Transfer | None:
    for pattern, transfer in _TRANSFERS:
        if re.search(pattern, operator) and transfer.sign in ("", *options.kwargs):
            return transfer
    if operator in ("SFTPOperator", "FTPFileTransmitOperator", "FTPSFileTransmitOperator"):
        operation = options.get(None, "operation") or "put"
        way = str(getattr(operation, "name", operation)).lower()
        return {"put": Transfer(_LOCAL, _REMOTE), "get": Transfer(_REMOTE, _LOCAL)}.get(way)
    return _by_its_bucket(operator, options) if "To" in operator else None


def _by_its_bucket(operator: str, options: Call) -> Transfer | None:
    source, _, target = operator.removesuffix("Operator").partition("To")
    if all(re.search("|".join(_BUCKETS), end) for end in (source, target)):  # `bucket` could be that of either.
        return None
    for names, bucket in _BUCKETS.items():
        if options.kwargs.keys().isdisjoint(bucket.bucket.split()):
            continue
        if re.fullmatch(names, target):
            is_queried = dialect_of(source) and not options.kwargs.keys().isdisjoint(("sql", "query"))
            return (
                Transfer(QueryEndpoint("sql query", dialect_of(source)), bucket)
                if is_queried
                else PartlyKnown(None, bucket)
            )
        if re.fullmatch(names, source):
            if dialect_of(target) and not options.kwargs.keys().isdisjoint(("table", "table_name")):
                return Transfer(bucket, TableEndpoint("schema,table table_name", dialect_of(target)))
            return None if "sql" in options.kwargs else PartlyKnown(bucket)
    return None

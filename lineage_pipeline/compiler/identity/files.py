"""Gives files and bucket objects their OpenLineage namespace and name."""

import posixpath
import re

from lineage_pipeline.compiler.identity.tables import TableKey
from lineage_pipeline.core.model.nodes import DatasetKind, NodeId

_URL = re.compile(r"([A-Za-z][A-Za-z0-9+.-]+)://([^/]*)(.*)", re.DOTALL)
_DRIVE = re.compile(r"[A-Za-z]:/")
_SCHEMES = {"s3a": "s3", "s3n": "s3", "gcs": "gs"}
# In these the part before `@` is a container, not a user.
_CONTAINER_SCHEMES = {"abfs", "abfss", "wasb", "wasbs"}
_AZURE_HOST = re.compile(r"(?:(?P<container>[^@]+)@)?(?P<account>[^@]+?)\.(?:blob|dfs)\.(?P<cloud>core\.[\w.]+)")
# An unknown host that ends in a slash of its own, as in `abfss://raw@{endpoint}orders`.
_PATH_AFTER_HOST = re.compile(r"([^@]+@\{[^{}]*\})((?![.-])(?!.*\.(?:blob|dfs)\b).+)")
_S3_HOST = re.compile(r"(?:(?P<bucket>.+)\.)?s3(?:[.-][a-z]{2}-[\w-]+)?\.amazonaws\.com")
# Other providers of the same interface, which code writes to as `s3://`.
_S3_LIKE_HOST = re.compile(r"(?P<bucket>[\w-]+)\.s3\.[\w.-]+\.(?:ovh\.net|scw\.cloud|wasabisys\.com|backblazeb2\.com)")
_GCS_HOST = re.compile(r"(?:(?P<bucket>.+)\.)?storage\.(?:googleapis|cloud\.google)\.com")
_NO_BUCKETS = ("", "storage", "upload", "download")  # These start the paths of Google's JSON API.
_WITHOUT_HOST = re.compile(r"(file|hdfs):(/(?!/).*)", re.IGNORECASE | re.DOTALL)
_ON_DBFS = re.compile(r"(?i:dbfs:)/*(.*)|/dbfs/(.*)|/((?:FileStore|databricks-datasets)/.*)", re.DOTALL)
_KINDS_BY_SCHEME = {
    **dict.fromkeys(("mongodb", "cassandra", "dynamodb", "elasticsearch", "gsheets", "socrata"), DatasetKind.TABLE),
    **dict.fromkeys(("kafka", "pubsub", "kinesis", "sns", "pulsar", "eventhub"), DatasetKind.TOPIC),
    **dict.fromkeys(("sqs", "amqp", "mq", "jms", "servicebus", "tdq", "tsq"), DatasetKind.QUEUE),
}


def kind_of_file(node: NodeId) -> DatasetKind:
    """What is named by a URL is a file, unless its scheme is that of a broker or a store of records."""
    return _KINDS_BY_SCHEME.get(node.namespace.partition(":")[0], DatasetKind.FILE)


def scanned_file(source: str, path: str) -> TableKey:
    return TableKey(f"file://{source}", "", "", path, is_file=True)


def located_file(source: str, written: str) -> TableKey:
    """`s3://b/k` is `k` in `s3://b`; an absolute path is in `file`; a relative one is in the source."""
    path = written.strip().replace("\\", "/")
    if on_dbfs := _ON_DBFS.fullmatch(path):
        path = posixpath.normpath(f"/{on_dbfs[on_dbfs.lastindex or 0]}")
        # Unity Catalog's volumes have the same path with the scheme and without it.
        return TableKey("file" if path.startswith("/Volumes/") else "dbfs", "", "", path, is_file=True)
    if local := _WITHOUT_HOST.fullmatch(path):
        return _remote_file(local[1].lower(), "", local[2])
    if url := _URL.fullmatch(path):
        return _remote_file(url[1].lower(), url[2], url[3])
    if path.startswith("//'"):  # How z/OS UNIX names a dataset.
        return _remote_file("mvs", "default", path.strip("/'"))
    if path.startswith("//"):
        host, _, rest = path[2:].partition("/")
        return _remote_file("file", host.lower(), f"/{rest}")
    if path.startswith("/") or _DRIVE.match(path):
        return TableKey("file", "", "", posixpath.normpath(path), is_file=True)
    return scanned_file(source, posixpath.normpath(path))


def _in_object_store(host: str, path: str) -> tuple[str, str, str] | None:
    """The one spelling of an object that has several: `wasbs://` and `https://` as `abfss://`, `s3://` or `gs://`."""
    first, _, rest = path.lstrip("/").partition("/")
    if azure := _AZURE_HOST.fullmatch(host):
        container, key = (azure["container"], path) if azure["container"] else (first, rest)
        return ("abfss", f"{container}@{azure['account']}.dfs.{azure['cloud']}", key) if container else None
    for scheme, hosts in ("s3", _S3_HOST), ("s3", _S3_LIKE_HOST), ("gs", _GCS_HOST):
        if (found := hosts.fullmatch(host)) and (found["bucket"] or first not in _NO_BUCKETS):
            return (scheme, found["bucket"], path) if found["bucket"] else (scheme, first, rest)
    return None


def _remote_file(scheme: str, authority: str, path: str) -> TableKey:
    scheme = _SCHEMES.get(scheme, scheme)
    if scheme not in _CONTAINER_SCHEMES:
        authority = authority.rpartition("@")[2]
    elif joined := _PATH_AFTER_HOST.fullmatch(authority):
        authority, path = joined[1], joined[2] + path
    if scheme in ("http", "https", "azure"):
        path = path.partition("?")[0]
    if scheme in ("http", "https", "azure", *_CONTAINER_SCHEMES):
        scheme, authority, path = _in_object_store(authority, path) or (scheme, authority, path)
    if scheme in ("file", "hdfs"):
        return TableKey(f"{scheme}://{authority}" if authority else scheme, "", "", path.rstrip("/") or "/", True)
    return TableKey(f"{scheme}://{authority}", "", "", path.strip("/") or "/", is_file=True)

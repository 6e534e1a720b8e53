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
_BROKERS = {
    **dict.fromkeys(("kafka", "pubsub", "kinesis", "sns", "pulsar", "eventhub"), DatasetKind.TOPIC),
    **dict.fromkeys(("sqs", "amqp", "mq", "jms", "servicebus", "tdq", "tsq"), DatasetKind.QUEUE),
}


def kind_of_file(node: NodeId) -> DatasetKind:
    """What is named by a URL is a file, unless its scheme is that of a broker."""
    return _BROKERS.get(node.namespace.partition(":")[0], DatasetKind.FILE)


def scanned_file(source: str, path: str) -> TableKey:
    return TableKey(f"file://{source}", "", "", path, is_file=True)


def located_file(source: str, written: str) -> TableKey:
    """`s3://b/k` is `k` in `s3://b`; an absolute path is in `file`; a relative one is in the source."""
    path = written.strip().replace("\\", "/")
    if url := _URL.fullmatch(path):
        return _remote_file(url[1].lower(), url[2], url[3])
    if path.startswith("//'"):  # How z/OS UNIX names a dataset.
        return _remote_file("mvs", "default", path.strip("/'"))
    if path.startswith("//"):
        host, _, rest = path[2:].partition("/")
        return _remote_file("file", host.lower(), f"/{rest}")
    if path.lower().startswith("dbfs:"):
        return TableKey("dbfs", "", "", posixpath.normpath(path[5:]), is_file=True)
    if path.startswith("/") or _DRIVE.match(path):
        return TableKey("file", "", "", posixpath.normpath(path), is_file=True)
    return scanned_file(source, posixpath.normpath(path))


def _remote_file(scheme: str, authority: str, path: str) -> TableKey:
    scheme = _SCHEMES.get(scheme, scheme)
    if scheme not in _CONTAINER_SCHEMES:
        authority = authority.rpartition("@")[2]
    if scheme in ("http", "https", "azure"):
        path = path.partition("?")[0]
    if scheme in ("file", "hdfs"):
        return TableKey(f"{scheme}://{authority}" if authority else scheme, "", "", path.rstrip("/") or "/", True)
    return TableKey(f"{scheme}://{authority}", "", "", path.strip("/") or "/", is_file=True)

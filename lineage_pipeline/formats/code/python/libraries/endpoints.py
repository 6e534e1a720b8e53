"""The two ends of a transfer, described by the arguments that name them. Tables of clients and operators use these."""

from __future__ import annotations

import re
from dataclasses import dataclass

from lineage_pipeline.formats.code.python.connections import connection_id, connection_of
from lineage_pipeline.formats.code.python.frames.storage import (
    buffer_of,
    exact_frame,
    holds_data,
    send,
    send_unless_note,
)
from lineage_pipeline.formats.code.python.libraries.bucket_listings import listed_key
from lineage_pipeline.formats.code.python.libraries.databases import table_reference
from lineage_pipeline.formats.code.python.values import Call, Unknown, Value, flattened, listed, strings
from lineage_pipeline.sdk.connections import from_settings, in_schema, labelled
from lineage_pipeline.sdk.datasets.queries import SqlRunner
from lineage_pipeline.sdk.datasets.transfers import End
from lineage_pipeline.sdk.files.no_data import holds_no_data
from lineage_pipeline.sdk.model import Connection, ReferenceRole
from lineage_pipeline.sdk.text import Text, separated

# The calls that give a bucket, with the argument that names it, and those that give an object.
_BUCKET_MAKERS = {
    **dict.fromkeys(("bucket", "get_bucket", "lookup_bucket"), "0 bucket_name bucket_or_name name"),
    **dict.fromkeys(("get_container_client", "get_file_system_client"), "0 container file_system"),
    "ContainerClient": "1 container_name",
}
_OBJECT_MAKERS = ("Object", "blob", "get_blob", "get_blob_client", "get_file_client", "create_file")
_IN_A_STORE = re.compile(r"(?!s?ftp)\w+://default/|kafka://")
_ACCOUNT_URL = re.compile(r"https://[\w-]+\.(?:blob|dfs)\.core\.[\w.]+/?")


def argument(call: Call, spelled: str) -> Value:
    """`spelled` is its names, and its position if it has one: `1 Key`."""
    words = spelled.split()
    return call.get(next((int(word) for word in words if word.isdecimal()), None), *words)


def _text(call: Call, spelled: str) -> Text | None:
    return None if (value := argument(call, spelled)) is None else call.as_text(value)


def on_dbfs(path: Value) -> Value:
    """To `dbutils`, and to Spark on Databricks, `/x` is `dbfs:/x`."""
    is_bare = isinstance(path, Text) and path.startswith("/") and not path.startswith(("/dbfs/", "/Workspace/"))
    return path.substituted([(0, 0, "dbfs:")]) if is_bare else path


class Endpoint:
    def values(self, callee: Unknown, call: Call) -> list[End | Value]:
        """Datasets; or, where the data is in memory, the value that holds it."""
        raise NotImplementedError


@dataclass(frozen=True)
class DataEndpoint(Endpoint):
    name: str

    def values(self, callee: Unknown, call: Call) -> list[End | Value]:
        return [argument(call, self.name)]


class Receiver(Endpoint):
    """The data on which the method is called."""

    def values(self, callee: Unknown, call: Call) -> list[End | Value]:
        return [callee.parent]


@dataclass(frozen=True)
class Shards(Endpoint):
    """The numbered files that Beam writes, which their readers name as `prefix*.avro`."""

    prefix: str
    suffix: str

    def values(self, callee: Unknown, call: Call) -> list[End | Value]:
        prefix, suffix = call.as_text(argument(call, self.prefix)), _text(call, self.suffix)
        return [call.transfers.file(separated("*", [prefix, suffix]) if suffix else prefix)]


@dataclass(frozen=True)
class FileEndpoint(Endpoint):
    name: str

    def values(self, callee: Unknown, call: Call) -> list[End | Value]:
        given = listed(argument(call, self.name))
        if "dbutils.fs" in callee.path:
            given = [on_dbfs(path) for path in given]
        return [
            argument
            if holds_data(argument)
            else getattr(argument, "sink", None) or call.transfers.file(call.as_text(argument))
            for argument in given
        ]


@dataclass(frozen=True)
class Bucket(Endpoint):
    """An object in a bucket. If no argument names the bucket or the key, the method's receiver does."""

    scheme: str
    bucket: str = ""
    key: str = ""

    def values(self, callee: Unknown, call: Call) -> list[End | Value]:
        own_bucket, own_key = _bucket_and_key(callee, call)
        bucket = _bucket_name(argument(call, self.bucket), call) or own_bucket
        if bucket and self.scheme == "wasbs" and (account := _storage_account(callee)):
            bucket = separated("/", [account, bucket])
        keys = flattened([argument(call, self.key)]) or [own_key]
        if "prefix" not in self.key:  # An empty key is one that is still to be set, and not the whole bucket.
            keys = [Unknown("key") if key == "" else key for key in keys]
        return [call.transfers.in_bucket(self.scheme, bucket, None if key is None else _key(key, call)) for key in keys]


def _key(given: Value, call: Call) -> Text:
    """Clients also take the object that a listing gave in place of its name."""
    is_listed = isinstance(given, Unknown) and given.name == "element"
    return (listed_key(given, call) if is_listed else None) or call.as_text(given)


def _bucket_and_key(receiver: Unknown, call: Call) -> tuple[Text | None, Value]:
    """As the calls that made the receiver name them."""
    bucket: Value = None
    key: Value = listed_key(receiver, call)
    folder = None
    for link in reversed(receiver.chain()):
        if (made := link.called) is None:
            continue
        name = link.parent.name if link.parent and link.name == "from_connection_string" else link.name
        if name in _BUCKET_MAKERS:
            bucket = argument(made, _BUCKET_MAKERS[name])
        elif name in ("Bucket", "list_blobs") and bucket is None:
            bucket = made.get(int(name == "Bucket" and len(made.args) > 1), "name", "bucket_or_name")
        elif name in ("Blob", "BlobClient"):
            bucket, key = made.get(1, "bucket", "container_name"), made.get(2 * (name != "Blob"), "name", "blob_name")
        elif name == "get_key":
            bucket, key = made.get(1, "bucket_name") or bucket, made.get(0, "key")
        elif name == "get_directory_client":
            folder = made.text(0, "directory")
        elif name in _OBJECT_MAKERS:
            has_both = bucket is None and len(made.values) > 1
            bucket = made.get(0, "bucket_name", "container", "file_system") if has_both else bucket
            key = made.get(int(has_both), "key", "blob_name", "blob", "file_path", "file")
    if folder and key is not None:
        key = separated("/", [folder.stripped("/"), call.as_text(key)])
    return _bucket_name(bucket, call), key


def _bucket_name(given: Value, call: Call) -> Text | None:
    if isinstance(given, Unknown) and given.called and given.name in ("Bucket", *_BUCKET_MAKERS):
        return _bucket_and_key(given, call)[0]
    return None if given is None else call.as_text(given)


def _storage_account(receiver: Unknown) -> Text | None:
    urls = (link.called.get(0, "account_url") for link in receiver.chain() if link.called)
    return next((url.stripped("/") for url in urls if isinstance(url, Text) and _ACCOUNT_URL.fullmatch(url)), None)


@dataclass(frozen=True)
class GivenObject(Endpoint):
    """An object of a bucket that is an argument, as `bucket.blob("a.csv")` is to `copy_blob`."""

    scheme: str
    name: str

    def values(self, callee: Unknown, call: Call) -> list[End | Value]:
        given = argument(call, self.name)
        return Bucket(self.scheme).values(given if isinstance(given, Unknown) else Unknown("object"), call)


@dataclass(frozen=True)
class OfReceiver(Endpoint):
    """An end that is named by an earlier call, as in `Table("orders").put_item(...)`."""

    maker: str
    inner: Endpoint

    def values(self, callee: Unknown, call: Call) -> list[End | Value]:
        made = callee.call_of(*self.maker.split())
        return self.inner.values(callee, call.given(*made.args, **made.kwargs) if made else call.given(Unknown("name")))


@dataclass(frozen=True)
class Stage(Endpoint):
    """The files below a prefix of a Snowflake stage. A bare stage is in the schema of the session."""

    files: str

    def values(self, callee: Unknown, call: Call) -> list[End | Value]:
        stage = call.as_text(argument(call, "stage")).stripped("@")
        is_bare = "." not in stage.partition("/")[0]
        home = from_settings({"database": _text(call, "database") or ""}, "snowflake")
        connection = in_schema(home, _text(call, "schema")) if is_bare else home
        folder = [stage.substituted([(0, 0, "@")]), _text(call, "prefix")]
        given = flattened([argument(call, self.files)])
        files: list[Text | None] = [call.as_text(file) for file in given if file is not None]
        paths = ([part.stripped("/") for part in (*folder, file) if part] for file in files or [None])
        return [call.transfers.staged(separated("/", parts), connection) for parts in paths]


@dataclass(frozen=True)
class CopySource(Endpoint):
    name: str
    scheme: str = "s3"

    def values(self, callee: Unknown, call: Call) -> list[End | Value]:
        given = argument(call, self.name)
        if isinstance(given, dict):
            return Bucket("s3", "Bucket", "Key").values(
                Unknown("copy"), call.given(**{str(k): v for k, v in given.items()})
            )
        return [call.transfers.in_bucket(self.scheme, call.as_text(given), None)]


@dataclass(frozen=True)
class TableEndpoint(Endpoint):
    """A table. `parts` lists, between commas, the arguments that hold its database, schema and name.

    `columns` is the argument that may list some of its columns.
    """

    parts: str
    dialect: str | None = None
    connection: str = ""
    columns: str = ""

    def values(self, callee: Unknown, call: Call) -> list[End | Value]:
        found = connection_of(argument(call, self.connection) if self.connection else callee)
        connection = found if self.dialect in (None, found.dialect) else Connection(self.dialect)
        connection = labelled(connection, connection_id(call, "destination_conn_id", "oracle_destination_conn_id"))
        *outer, last = self.parts.split(",")
        names = [table_reference(table, call) for table in listed(argument(call, last))] or [None]  # type: ignore[list-item]
        containers = [_text(call, part) for part in outer]
        return [
            call.transfers.table(*([] if name and "." in name else containers), name, connection=connection)
            for name in names
        ]


@dataclass(frozen=True)
class QueryEndpoint(Endpoint):
    name: str
    dialect: str | None = None

    def values(self, callee: Unknown, call: Call) -> list[End | Value]:
        connection = labelled(Connection(self.dialect), connection_id(call, "source_conn_id", "oracle_source_conn_id"))
        queries, text = SqlRunner(call.recorder, call.place, connection), call.as_text(argument(call, self.name))
        rows = queries.run_text_or_file(text, keeps_rows=True).rows
        return [Unknown("rows", frames=(rows,) if rows else (), is_exact=bool(rows))]


@dataclass(frozen=True)
class Channel(Endpoint):
    scheme: str
    name: str

    def values(self, callee: Unknown, call: Call) -> list[End | Value]:
        given = (
            [arg for arg in call.args if isinstance(arg, Text)]
            if self.name == "*"
            else flattened([argument(call, self.name)])
        )
        return [
            call.transfers.channel(self.scheme, _broker(callee, call), _channel_name(topic, call)) for topic in given
        ]


def _channel_name(value: Value, call: Call) -> Text:
    if (
        isinstance(value, Unknown)
        and value.called
        and value.name in ("topic_path", "subscription_path", "get_queue_url", "ProducerRecord")
    ):
        value = value.called.get(int(value.name.endswith("_path")), "QueueName")
    text = call.as_text(value)
    return text.part(max(text.rfind("/"), text.rfind(":")) + 1)


def _broker(callee: Unknown, call: Call) -> str | None:
    for made in (call, *(link.called for link in callee.chain() if link.called)):
        settings = made.get(0) if isinstance(made.get(0), dict) else made.kwargs
        servers = flattened([settings.get("bootstrap_servers") or settings.get("bootstrap.servers")])
        if servers and isinstance(servers[0], Text):
            return str(servers[0])
    return None


@dataclass(frozen=True)
class Transfer:
    """A call that copies data. With no target, it returns the data.

    It applies only where `sign` occurs in the callee's path or keyword arguments.
    """

    source: Endpoint | None
    target: Endpoint | None = None
    sign: str = ""

    def make(self, callee: Unknown, call: Call) -> Value:
        sources: list[End | Value] = self.source.values(callee, call) if self.source else [None]
        targets = self.target.values(callee, call) if self.target else []
        if _moves_no_data([end for end in (*sources, *targets) if isinstance(end, End)]):
            return callee.after(call, frames=())
        _mention_listed(self.source, sources, ReferenceRole.READ, call)
        _mention_listed(self.target, targets, ReferenceRole.WRITE, call)
        for source, target in ((source, target) for target in targets for source in sources):
            if not isinstance(target, End):
                if (buffer := buffer_of(target)) and isinstance(source, End):
                    buffer.frames, buffer.is_exact = (call.transfers.read(source),), True
            elif isinstance(source, End):
                call.transfers.copy(source, target)
            elif (rows := exact_frame(source)) and (columns := _listed_columns(self.target, call)):
                call.transfers.write(target, rows, columns=columns)
            elif _is_file(target):
                send_unless_note(source, target, call)
            else:
                send(source, target, call)
        frames = [] if targets else [call.transfers.read(source) for source in sources if isinstance(source, End)]
        return callee.after(call, frames=tuple(frames), is_exact=len(frames) == 1)


def _moves_no_data(ends: list[End]) -> bool:
    """Code, settings and logs are kept in buckets too. What goes to or comes from a table or a topic is data."""
    return all(map(_is_file, ends)) and any(holds_no_data(end.key) or end.key.lower().endswith(".log") for end in ends)


def _is_file(end: End) -> bool:
    return end.connection is None and not _IN_A_STORE.match(end.key)


def _listed_columns(endpoint: Endpoint | None, call: Call) -> list[Text]:
    return (strings(argument(call, endpoint.columns)) or []) if isinstance(endpoint, TableEndpoint) else []


def _mention_listed(endpoint: Endpoint | None, tables: list[End | Value], role: ReferenceRole, call: Call) -> None:
    if columns := _listed_columns(endpoint, call):
        for table in tables:
            call.transfers.mention(table, columns, role, names_table=False)

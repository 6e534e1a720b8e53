"""The two ends of a transfer, described by the arguments that name them. Tables of clients and operators use these."""

from __future__ import annotations

from dataclasses import dataclass

from lineage_pipeline.formats.code.python.connections import connection_of
from lineage_pipeline.formats.code.python.frames.storage import buffer_of, holds_data, send
from lineage_pipeline.formats.code.python.libraries.databases import table_reference
from lineage_pipeline.formats.code.python.values import Call, Unknown, Value, flattened, listed, strings
from lineage_pipeline.sdk.connections import from_settings, in_schema
from lineage_pipeline.sdk.datasets.queries import SqlRunner
from lineage_pipeline.sdk.datasets.transfers import End
from lineage_pipeline.sdk.model import Connection, ReferenceRole
from lineage_pipeline.sdk.text import Text, separated

_BUCKET_LINKS = ("Bucket", "bucket", "get_bucket", "get_container_client")
_OBJECT_LINKS = ("Object", "blob", "get_blob", "Blob", "get_blob_client")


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
        owner, entry = callee.call_of(*_BUCKET_LINKS), callee.call_of(*_OBJECT_LINKS)
        bucket = _text(call, self.bucket) or (owner.text(0, "bucket_name", "name") if owner else None)
        keys = flattened([argument(call, self.key)])
        if entry and not keys:
            has_both = bucket is None and len(entry.values) > 1
            bucket = entry.text(0, "bucket_name", "container") if has_both else bucket
            keys = [entry.get(int(has_both), "key", "blob_name", "blob")]
        return [
            call.transfers.in_bucket(self.scheme, bucket, None if key is None else call.as_text(key))
            for key in keys or [None]
        ]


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

    def values(self, callee: Unknown, call: Call) -> list[End | Value]:
        given = argument(call, self.name)
        if isinstance(given, dict):
            return Bucket("s3", "Bucket", "Key").values(
                Unknown("copy"), call.given(**{str(k): v for k, v in given.items()})
            )
        return [call.transfers.in_bucket("s3", call.as_text(given), None)]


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
        queries, text = (
            SqlRunner(call.recorder, call.place, Connection(self.dialect)),
            call.as_text(argument(call, self.name)),
        )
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
        _mention_listed(self.source, sources, ReferenceRole.READ, call)
        _mention_listed(self.target, targets, ReferenceRole.WRITE, call)
        for source, target in ((source, target) for target in targets for source in sources):
            if not isinstance(target, End):
                if (buffer := buffer_of(target)) and isinstance(source, End):
                    buffer.frames, buffer.is_exact = (call.transfers.read(source),), True
            elif isinstance(source, End):
                call.transfers.copy(source, target)
            else:
                send(source, target, call)
        frames = [] if targets else [call.transfers.read(source) for source in sources if isinstance(source, End)]
        return callee.after(call, frames=tuple(frames), is_exact=len(frames) == 1)


def _mention_listed(endpoint: Endpoint | None, tables: list[End | Value], role: ReferenceRole, call: Call) -> None:
    if isinstance(endpoint, TableEndpoint) and (columns := strings(argument(call, endpoint.columns))):
        for table in tables:
            call.transfers.mention(table, columns, role, names_table=False)

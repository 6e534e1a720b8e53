"""Works out which table or file a dataset means, from its settings and those of its linked service."""

import re
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from lineage_pipeline.formats.deployment.data_factory.expressions import Scope, Unknown, Value
from lineage_pipeline.formats.deployment.data_factory.resources import fabric_item, referenced
from lineage_pipeline.sdk.connections import dialect_of, from_settings, in_schema, parse_connection
from lineage_pipeline.sdk.dataflow import File, Table
from lineage_pipeline.sdk.documents import PlacedMapping, dig, entries, section, text_at
from lineage_pipeline.sdk.model import Connection, GapCode
from lineage_pipeline.sdk.source_text import Span
from lineage_pipeline.sdk.text import Text, joined, separated

_OF_SQL_SERVER = re.compile(r"AzureSql|Warehouse|SqlDW|FabricSql|SqlPool")
_OF_FABRIC_SQL = re.compile(r"DataWarehouse|FabricSql")
_ACCOUNT = re.compile(r"AccountName=([^;]+)|//([^./]+)\.(?:blob|dfs|file)\.", re.IGNORECASE)
_MADE_UP_LABEL = re.compile(r"[0-9a-f]{8}(?:_[0-9a-f]{4}){3}_[0-9a-f]{12}")
_NAMES = ("table", "tableName", "fileName", "folderPath")
# By a word in the linked service's type.
_BUCKET_SCHEMES = {"Amazon": "s3", "Google": "gs"}
_SERVER_SCHEMES = {"Sftp": "sftp", "Ftp": "ftp"}


@dataclass
class Store:
    """A dataset's type and evaluated settings, and those of its `service`, as the activity at `place` uses them.

    `columns` are those that the dataset lists, if it always means the same table or file.
    """

    scope: Scope
    place: Span
    kind: str
    settings: dict[str, Value]
    service_kind: str
    service: dict[str, Value]
    columns: list[Text] = field(default_factory=list)

    @property
    def description(self) -> str:
        return self.service_kind or self.kind or "an unknown store"

    @property
    def connection(self) -> Connection:
        kinds = f"{self.service_kind} {self.kind}"
        dialect = "tsql" if _OF_SQL_SERVER.search(kinds) else "spark" if "Lakehouse" in kinds else dialect_of(kinds)
        if isinstance(address := self.service.get("connectionString"), Text):
            return parse_connection(address, dialect)
        stated = {key.lower(): str(value) for key, value in self.service.items() if isinstance(value, Text)}
        if account := stated.get("accountidentifier"):
            stated["account"] = account
        if _OF_FABRIC_SQL.search(kinds) and "name" in stated:
            stated["database"] = stated["name"]
        return from_settings(stated | ({"database": name} if (name := self._text("database")) else {}), dialect)

    @property
    def flow_connection(self) -> Connection:
        """A data flow opens its session with Snowflake in the dataset's schema."""
        connection, schema = self.connection, self._text("schema") or self._text("schemaName")
        return in_schema(connection, schema) if connection.dialect == "snowflake" else connection

    @property
    def file_name(self) -> Text | None:
        """Of its one file, if it is known in full."""
        name = self._text("fileName")
        has_others = self._text("wildcardFileName") or self._text("wildcardFolderPath") or self._text("fileListPath")
        return name if name and not has_others and not self.scope.recorder.holes.occurs_in(name) else None

    @property
    def is_folder(self) -> bool:
        return "location" in self.settings and not self._text("fileName")

    def dataset(self) -> Table | File | None:
        """None for a store that has no tables or files, such as a web service."""
        if "location" in self.settings or {"folderPath", "fileName", "fileSystem", "container"} & self.settings.keys():
            return File(self._path())
        connection = self.connection
        name = self._text("table") or self._text("tableName")
        if not (name or connection.dialect):
            return None
        lakehouse = self._of_service("name") if "Lakehouse" in self.kind else None
        schema = self._text("schema") or self._text("schemaName") or self._text("dataset")
        qualifiers = [part for part in (lakehouse, schema) if part and name]
        return Table(name, connection, schema=separated(".", qualifiers) if qualifiers else None)

    def target(self) -> Table | File | None:
        """The dataset, where it is written."""
        if (dataset := self.dataset()) is None:
            reason = f"what is written to {self.description} is not followed"
            self.scope.recorder.report(self.place, GapCode.OPERATION_UNSUPPORTED, reason)
        return dataset

    def _path(self) -> Text:
        container = self._text("fileSystem") or self._text("container") or self._text("bucketName")
        folder = self._text("wildcardFolderPath") or self._text("folderPath")
        file = self._text("wildcardFileName") or self._text("fileName") or self._text("relativeUrl")
        parts = [part.stripped("/") for part in (container, folder, file) if part not in ("*", "*.*")]
        path = separated("/", [part for part in parts if part] or [self._hole("path")])
        return joined([*self._root(path), path.part(self._length_of_container(path))])

    def _root(self, path: Text) -> list[Text]:
        kind = self.service_kind or text_at(self.settings, "location", "type")
        if self._is_azure_storage:
            container = path.part(0, self._length_of_container(path))
            pieces = ["abfss://", container, "@", self._account(), ".dfs.core.windows.net"]
        elif "Lakehouse" in kind:
            pieces = ["abfss://onelake.dfs.fabric.microsoft.com/", self._of_service("name"), ".Lakehouse/Files/"]
        elif "AzureFileStorage" in kind:
            pieces = ["file://", self._account(), ".file.core.windows.net/", self._of_service("fileShare"), "/"]
        elif scheme := next((scheme for word, scheme in _BUCKET_SCHEMES.items() if word in kind), None):
            pieces = [f"{scheme}://"]
        elif scheme := next((scheme for word, scheme in _SERVER_SCHEMES.items() if word in kind), None):
            pieces = [f"{scheme}://", self._of_service("host"), "/"]
        else:
            keys = (key for key in ("url", "host", "dataLakeStoreUri") if key in self.service)
            pieces = [self._of_service(next(keys, "url")), "/"]
        return [piece if isinstance(piece, Text) else Text(piece, self.place) for piece in pieces]

    @property
    def _is_azure_storage(self) -> bool:
        kind = self.service_kind or text_at(self.settings, "location", "type")
        return kind.startswith(("AzureBlob", "AzureStorage"))

    def _length_of_container(self, path: str) -> int:
        return len(path.partition("/")[0]) if self._is_azure_storage else 0

    def _account(self) -> Text:
        addresses = (self.service.get(key) for key in ("url", "serviceEndpoint", "connectionString", "sasUri"))
        for address in (address for address in addresses if isinstance(address, Text)):
            if found := _ACCOUNT.search(address):
                return Text(found[1] or found[2], self.place, address.basis)
        return self._hole("account")

    def _text(self, key: str) -> Text:
        return self.scope.as_text(dig(self.settings, "location", key) or self.settings.get(key), self.place)

    def _of_service(self, key: str) -> Text:
        return self.scope.as_text(self.service.get(key), self.place) or self._hole(key)

    def _hole(self, label: str) -> Text:
        return self.scope.recorder.hole(label, self.place)


def store_of(scope: Scope, reference: PlacedMapping, side: PlacedMapping, place: Span) -> Store:
    """`side` is an activity's source or sink. In Fabric it holds its dataset, and there is no `reference`."""
    dataset, inner = section(side, "datasetSettings") or section(side, "dataset"), scope
    if reference:
        dataset, parameters = referenced(scope, "dataset", reference)
        inner = scope.having(dataset=parameters)
    store = linked_store(inner, dataset, place)
    store.kind = text_at(dataset, "type")
    store.settings = inner.value(section(dataset, "typeProperties")) | scope.value(section(side, "storeSettings"))
    names = [text_at(column, "name") for column in entries(dataset, "schema") or entries(dataset, "structure")]
    if all(names) and not _varies(section(dataset, "typeProperties")):
        store.columns = [Text(name, place) for name in names]
    return store


def _varies(settings: PlacedMapping) -> bool:
    """Whether an expression names the table or the file. Its columns are then those of one example."""
    names = (dig(settings, "location", "fileName"), dig(settings, "location", "folderPath"), *map(settings.get, _NAMES))
    return any(isinstance(name, dict) or "@" in str(name) for name in names)


def linked_store(scope: Scope, owner: PlacedMapping, place: Span) -> Store:
    """With no dataset, as a script or a procedure has it."""
    if reference := section(owner, "linkedServiceName"):
        service, parameters = referenced(scope, "linkedService", reference)
        settings = scope.having(linkedservice=parameters).value(section(service, "typeProperties"))
    else:
        inline = section(owner, "linkedService") or section(owner, "connectionSettings")
        service = section(inline, "properties")
        settings = scope.value(section(service, "typeProperties"))
        settings["name"] = _item_name(scope, settings.get("artifactId"), scope.value(inline.get("name")))
    return Store(scope, place, "", {}, text_at(service, "type"), settings)


def _item_name(scope: Scope, key: Value, label: Value) -> Value:
    """Of a Fabric lakehouse or database. Where an expression chooses it, Fabric makes up a `label`."""
    if isinstance(key, Text) and (folder := fabric_item(scope.recorder, key)):
        return key.changed(PurePosixPath(folder).stem)
    if isinstance(label, Text) and _MADE_UP_LABEL.fullmatch(label):
        return key if isinstance(key, Unknown) else None
    return label

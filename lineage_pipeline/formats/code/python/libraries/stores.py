"""Clients of document stores, search engines, spreadsheets, file servers and ArcGIS, as rows for `clients`."""

import re
from dataclasses import dataclass

from lineage_pipeline.formats.code.python.libraries.endpoints import (
    DataEndpoint,
    Endpoint,
    FileEndpoint,
    OfReceiver,
    Transfer,
    argument,
)
from lineage_pipeline.formats.code.python.values import Call, Unknown, Value, flattened
from lineage_pipeline.sdk.datasets.transfers import End
from lineage_pipeline.sdk.documents import dig
from lineage_pipeline.sdk.text import Text, separated

_SHEET_IN_URL = re.compile(r"/spreadsheets/d/([\w-]+)")
_BEHIND_SDE = re.compile(r"\.sde[/\\](?:.*[/\\])?(.+)", re.IGNORECASE)
# An attribute of one of these names holds some collection or database, and does not name it.
_ANY_NAME = re.compile(r"(?:\w*_)?(?:collection|coll?|db|database)|element", re.IGNORECASE)


@dataclass(frozen=True)
class Named(Endpoint):
    """A dataset of a store that has no SQL, such as an index. An argument may name its `database`."""

    scheme: str
    name: str
    database: str = ""

    def values(self, callee: Unknown, call: Call) -> list[End | Value]:
        names = flattened([argument(call, self.name)]) or [Unknown("name")]
        if isinstance(database := argument(call, self.database), Text):
            names = [separated(".", [database, call.as_text(name)]) for name in names]
        return [call.transfers.channel(self.scheme, None, call.as_text(name).stripped("/")) for name in names]


class _Collection(Endpoint):
    """MongoDB's `client["shop"].orders`, which is `shop.orders`."""

    def values(self, callee: Unknown, call: Call) -> list[End | Value]:
        collection = callee.parent
        name = self._name_of(collection, call) or call.as_text(Unknown("collection"))
        holder = collection.parent if collection else None
        is_of_client = holder and holder.parent and re.search("client|get_conn", holder.parent.name, re.IGNORECASE)
        database = self._name_of(holder, call) if is_of_client else None
        is_known = database and not call.recorder.holes.is_whole(database)
        return [
            call.transfers.channel("mongodb", None, separated(".", [database, name]) if database and is_known else name)
        ]

    @staticmethod
    def _name_of(link: Unknown | None, call: Call) -> Text | None:
        if link is None or link.parent is None:
            return None
        if link.called:
            is_lookup = link.name in ("__getitem__", "get_collection", "get_database")
            return link.called.text(0, "name", "mongo_collection") if is_lookup else None
        return None if _ANY_NAME.fullmatch(link.name) else Text(link.name, call.place)


class _BulkIndex(Endpoint):
    """Each action of a bulk request may name its index."""

    def values(self, callee: Unknown, call: Call) -> list[End | Value]:
        actions = call.machine.some_elements(call.get(1, "actions"), call)
        index = call.get(None, "index") or next(filter(None, (dig(action, "_index") for action in actions)), None)
        return Named("elasticsearch", "0").values(callee, call.given(index))


@dataclass(frozen=True)
class _Sheet(Endpoint):
    """A spreadsheet by its key or title, and its tab if the code names one."""

    given_as: str = ""

    def values(self, callee: Unknown, call: Call) -> list[End | Value]:
        holder = argument(call, self.given_as) if self.given_as else callee
        book, tab = call.get(None, "spreadsheetId", "spreadsheet_id"), call.get(None, "range", "range_")
        if isinstance(holder, Unknown) and (opened := holder.call_of("open", "open_by_key", "open_by_url")):
            chosen = holder.call_of("worksheet", "add_worksheet", "worksheet_by_title")
            book, tab = opened.get(0, "key", "title", "url"), chosen.get(0, "title") if chosen else None
        elif isinstance(tab, Text) and re.fullmatch(r"[A-Z]+\d*:[A-Z]+\d*|[A-Z]\d+", tab):
            tab = None
        name = call.as_text(book, "spreadsheet")
        name = name.group(found, 1) if (found := _SHEET_IN_URL.search(name)) else name
        if isinstance(tab, Text) and tab:
            name = separated("/", [name, tab.part(0, len(tab.partition("!")[0])).stripped("'")])
        return [call.transfers.channel("gsheets", None, name)]


class _FtpCommand(Endpoint):
    """The file in `RETR orders.csv`."""

    def values(self, callee: Unknown, call: Call) -> list[End | Value]:
        command = call.as_text(call.get(0, "cmd"))
        return Named("ftp", "0").values(callee, call.given(command.part(command.find(" ") + 1)))


@dataclass(frozen=True)
class _Features(Endpoint):
    """What ArcGIS reads or writes: a table behind a connection file, or a path."""

    name: str

    def values(self, callee: Unknown, call: Call) -> list[End | Value]:
        return [self._one(given, call) for given in flattened([argument(call, self.name)]) or [Unknown("path")]]

    @staticmethod
    def _one(given: Value, call: Call) -> End:
        path = call.as_text(given)
        if found := _BEHIND_SDE.search(path):
            return call.transfers.table(path.group(found, 1))
        is_layer = not re.search(r"[/\\.]", path) or path.lower().startswith(("memory", "in_memory"))
        return call.transfers.file(call.as_text(Unknown("layer")) if is_layer else path)


def _arcpy(tools: str, toolbox: str, source: str, target: str) -> tuple[str, Transfer]:
    """Each tool has two spellings, such as `management.Append` and `Append_management`."""
    names = " ".join(f"{tool} {tool}_{toolbox}" for tool in tools.split())
    return names, Transfer(_Features(source), _Features(target), r"^arcpy\.")


_MONGO = r"^[^;]*(?:mongo|^motor\.)|^[^;]*(?:collection\b|\bdb\.).*;.*\b(?:pymongo|motor|bson)"
_OF_A_HOOK = r"MongoHook\.\w+ "
_HOOK_COLLECTION = Named("mongodb", "0 mongo_collection", "mongo_db")
_MONGO_READS = "find_one count_documents"
_MONGO_WRITES = "insert_one insert_many bulk_write delete_one delete_many"
_MONGO_UPDATES = "update_one update_many replace_one find_one_and_update find_one_and_replace"
_DYNAMO_TABLE, _DYNAMO_NAMED = OfReceiver("Table", Named("dynamodb", "0 name")), Named("dynamodb", "TableName")
_DYNAMO_WRITES = "put_item update_item delete_item"
_ELASTIC = (
    r"^(?=[^;]*index=)(?:[^;]*(?:elastic|opensearch|\bes(?:\b|_))|[^;]*client.*;.*(?:elasticsearch|opensearchpy))"
)
_INDEX = Named("elasticsearch", "index")
_GSPREAD = r"gspread|pygsheets|\.(?:worksheet|get_worksheet|sheet1)\."
_SHEETS_API = r"spreadsheet_?Id="
_PORTAL_DATASET = Named("socrata", "0 dataset_identifier")
_SFTP = r"^pysftp\.|(?:sftp(?:_?client|_conn\w*)?|SFTPClient\.from_transport|SFTPHook\.get_conn)\.\w+ "
_LOCAL_FILE = FileEndpoint("1 local_full_path local_full_path_or_buffer")

ROWS = (
    (f"find aggregate {_MONGO_READS}", Transfer(_HOOK_COLLECTION, sign=_OF_A_HOOK)),
    (f"{_MONGO_WRITES} {_MONGO_UPDATES}", Transfer(DataEndpoint("1 doc docs"), _HOOK_COLLECTION, _OF_A_HOOK)),
    ("find aggregate distinct", Transfer(_Collection(), sign=_MONGO)),
    (_MONGO_READS, Transfer(_Collection())),
    (_MONGO_WRITES, Transfer(DataEndpoint("0 document documents requests"), _Collection())),
    (_MONGO_UPDATES, Transfer(DataEndpoint("1 update replacement"), _Collection())),
    ("get_item query scan", Transfer(_DYNAMO_NAMED, sign="TableName=")),
    (_DYNAMO_WRITES, Transfer(DataEndpoint("Item ExpressionAttributeValues"), _DYNAMO_NAMED, "TableName=")),
    ("get_item query scan", Transfer(_DYNAMO_TABLE, sign=r"^boto3\..*\.Table\.|(?-i: Key=|KeyConditionExpression=)")),
    (
        _DYNAMO_WRITES,
        Transfer(DataEndpoint("Item ExpressionAttributeValues"), _DYNAMO_TABLE, r"^boto3\.|(?-i:Item=|Key=)"),
    ),
    ("search scan get mget count", Transfer(_INDEX, sign=_ELASTIC)),
    ("index update delete_by_query update_by_query", Transfer(DataEndpoint("document body doc"), _INDEX, _ELASTIC)),
    (
        "bulk streaming_bulk parallel_bulk",
        Transfer(DataEndpoint("1 actions body operations"), _BulkIndex(), r"^(?:elasticsearch|opensearchpy)\."),
    ),
    ("get_all_records get_all_values get_as_df", Transfer(_Sheet())),
    (
        "get get_values batchGet batch_get_values col_values",
        Transfer(_Sheet(), sign=f"{_GSPREAD}|values.*{_SHEETS_API}"),
    ),
    ("get_as_dataframe", Transfer(_Sheet("0 worksheet"))),
    ("set_with_dataframe", Transfer(DataEndpoint("1 dataframe"), _Sheet("0 worksheet"))),
    (
        "update append batchUpdate update_values append_values",
        Transfer(DataEndpoint("body values"), _Sheet(), _SHEETS_API),
    ),
    (
        "update append_row append_rows insert_rows set_dataframe",
        Transfer(DataEndpoint("0 values df"), _Sheet(), _GSPREAD),
    ),
    ("get get_all", Transfer(_PORTAL_DATASET, sign=r"socrata\.get|socrata_client")),
    (
        "upsert replace",
        Transfer(DataEndpoint("1 payload"), _PORTAL_DATASET, r"socrata\.(?:upsert|replace)|socrata_client"),
    ),
    ("put putfo", Transfer(FileEndpoint("0 localpath fl"), Named("sftp", "1 remotepath"), _SFTP)),
    (
        "get getfo",
        Transfer(Named("sftp", "0 remotepath"), FileEndpoint("1 localpath fl"), _SFTP),
    ),
    *(("store_file", Transfer(_LOCAL_FILE, Named(way, "0 remote_full_path"), way)) for way in ("sftp", "ftp")),
    *(("retrieve_file", Transfer(Named(way, "0 remote_full_path"), _LOCAL_FILE, way)) for way in ("sftp", "ftp")),
    ("retrbinary", Transfer(_FtpCommand(), FileEndpoint("1 callback"))),
    ("storbinary storlines", Transfer(FileEndpoint("1 fp"), _FtpCommand())),
    _arcpy(
        "CopyFeatures CopyRows Copy Merge Project Dissolve",
        "management",
        "0 in_features in_rows in_data inputs in_dataset",
        "1 out_feature_class out_table out_data output out_dataset",
    ),
    _arcpy("Append", "management", "0 inputs", "1 target"),
    _arcpy(
        "ExportFeatures ExportTable TableToExcel ExcelToTable",
        "conversion",
        "0 in_features in_table",
        "1 out_features out_table",
    ),
    ("SearchCursor", Transfer(_Features("0 in_table"), sign=r"^arcpy\.")),
    ("InsertCursor UpdateCursor", Transfer(DataEndpoint("rows"), _Features("0 in_table"), r"^arcpy\.")),
)

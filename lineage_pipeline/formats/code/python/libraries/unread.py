"""Reports calls to data stores whose clients are recognised but not followed, so that they are gaps."""

import re

from lineage_pipeline.formats.code.python.functions import Class, Instance
from lineage_pipeline.formats.code.python.values import MISSING, Call, Unknown, Value
from lineage_pipeline.sdk.model import GapCode

# Each store, what gives its client away in a callee's path, and the methods that move data.
_STORES = (
    ("DynamoDB", r"^boto3\.", "batch_get_item batch_write_item"),
    ("Elasticsearch", r"^(?:elasticsearch|opensearchpy)\.", "search scan index reindex"),
    ("Google Sheets", r"GSheetsHook", "get_values batch_get_values update_values append_values batch_update_values"),
    ("an FTP server", r"^ftplib\.", "retrlines"),
    ("Redis", r"^redis\.|RedisHook", "get set setex hset hget hgetall mget mset lpush rpush xadd xread publish"),
    ("Supabase", r"supabase.*\.(?:table|from_)\.\w+$", "select insert upsert update delete"),
    ("Airtable", r"^(?:py)?airtable\.", "all get_all iterate create insert batch_create batch_insert batch_upsert"),
    ("Firestore", r"firestore.*\.(?:collection|document)\.", "get stream set add update"),
    ("Google Drive", r"^googleapiclient\..*\.files\.\w+$", "get_media export_media export create update"),
    ("Google Drive", r"\.CreateFile\.", "GetContentFile GetContentString Upload"),
    ("SharePoint", r"^office365\.", "execute_query open_binary save_binary"),
    ("GDAL", r"\.ogr2ogr\.", "execute"),
    ("ArcGIS", r"^arcgis\.", "query edit_features append overwrite"),
    ("GDAL", r"^(?:osgeo|gdal|ogr)\.", "Open OpenEx Translate VectorTranslate Warp CreateDataSource CopyLayer"),
    ("an HDF5 or NetCDF file", r"^(?:h5py|netCDF4)\.", "File Dataset"),
    ("Sling", r"(?:^|\.)sling\.", "replicate run"),
    ("Astro's SDK", r"^astro\.", "load_file export_to_file append merge"),
    (
        "a database",
        r"^(?:sqlite_utils|dataset|parsons|alembic)\.",
        "insert insert_all upsert upsert_all copy bulk_insert",
    ),
    ("jOOQ", r"(?i)(?:^|\.)(?:\w*dsl\w*|jooq|ctx|create)\.\w+$", "insertInto mergeInto selectFrom"),
    ("Spring Batch", r"\.(?:chunk|reader|processor)\.|StepBuilder", "writer"),
    ("PyPika", r"^pypika\.(?!.*\.(?:from_|into|update)\.)", "from_ into update"),
    ("Pony's ORM", r"^pony\.", "select left_join get"),
    ("SQLObject's ORM", r"^sqlobject\.sqlbuilder\.", "Select Insert Update"),
    ("Salesforce", r"^simple_salesforce", "query query_all insert upsert"),
    ("InfluxDB", r"^influxdb", "query query_data_frame write write_points"),
    (
        "Cosmos DB",
        r"^azure\.cosmos|\.get_database_client\.",
        "query_items read_all_items read_item create_item upsert_item replace_item patch_item execute_item_batch "
        "execute_stored_procedure",
    ),
    ("Azure AI Search", r"^azure\.search\.", "search upload_documents merge_documents merge_or_upload_documents"),
    ("Neo4j", r"(?i)neo4j|^py2neo\.|^graphdatascience\.", "run execute_query run_cypher create merge"),
    ("Neo4j", r"(?i)session|neo4j", "execute_read execute_write read_transaction write_transaction"),
    (
        "a vector store",
        r"^(?:qdrant_client|chromadb|pinecone|weaviate|pymilvus)\.",
        "add insert insert_many upsert upload_points upload_collection query query_points search scroll retrieve",
    ),
    ("a vector store", r"^(?:langchain|llama_index)\w*\.", "from_documents add_documents similarity_search"),
    ("a store of documents", r"^llama_(?:index|hub)\.", "load_data"),
    ("a store of documents", r"^langchain\w*\..*Loader\.\w+$", "load lazy_load load_and_split"),
    ("Spark's catalog", r"\.catalog\.", "createTable createExternalTable"),
)
_METHODS = {method for _, _, methods in _STORES for method in methods.split()}

# ORMs whose calls are made on a model or a row, by the package that the code imports.
_ORMS = {
    "peewee": "peewee's ORM",
    "playhouse": "peewee's ORM",
    "pony": "Pony's ORM",
    "tortoise": "Tortoise's ORM",
    "sqlobject": "SQLObject's ORM",
}
_MODEL_BASES = ("Model", "Entity", "SQLObject", "InheritableSQLObject")
_MODEL_METHODS = frozenset({
    "select", "selectBy", "filter", "exclude", "all", "first", "get", "get_or_none", "get_by_id", "create", "insert",
    "insert_many", "insert_from", "replace", "replace_many", "update", "save", "set", "bulk_create", "bulk_update",
    "get_or_create", "update_or_create",
})  # fmt: skip
_JOOQ_METHODS = frozenset({
    "insertInto", "mergeInto", "selectFrom", "loadInto", "batchInsert", "batchStore", "batchUpdate", "batchMerge",
    "executeInsert", "newRecord", "insertQuery", "updateQuery", "selectQuery",
})  # fmt: skip
_JOOQ_NAME = re.compile(r"\bjooq\.|\bDSL(?:Context)?\.|\bTables\.[A-Z_]+\b")
# These are jOOQ's only after the other word, as in `update(USERS).set(...)`.
_JOOQ_CLAUSES = {"set": ("update",), "from": ("select", "selectDistinct")}


def rule(callee: Unknown, call: Call) -> Value:
    if (store := _store_of(callee, call)) is None or call.kwargs.keys() & {"index", "spreadsheet_id"}:
        return MISSING  # With such an argument, `stores` names the dataset.
    _report(callee.name, store, call)
    return callee.after(call)  # Its query may look like SQL, and names no table of a database.


def report_new_row(instance: Instance, call: Call) -> None:
    """Pony and SQLObject store a row as soon as it is made."""
    if call.values and (orm := _orm_of(instance.of.foreign_base, call)) in (_ORMS["pony"], _ORMS["sqlobject"]):
        _report(instance.of.name, str(orm), call)


def _report(name: str, store: str, call: Call) -> None:
    reason = f"what {name} reads or writes in {store} is not followed"
    call.recorder.report(call.place, GapCode.OPERATION_UNSUPPORTED, reason)


def _store_of(callee: Unknown, call: Call) -> str | None:
    for store, sign, methods in _STORES if callee.name in _METHODS else ():
        if callee.name in methods.split() and re.search(sign, callee.path):
            return store
    if call.source.is_jvm:
        return "jOOQ" if _is_jooq(callee, call) else None
    if callee.path == "select" and "pony.orm" in call.machine.imported:  # Its manual imports it with a star.
        return _ORMS["pony"]
    if callee.name not in _MODEL_METHODS or (owner := callee.parent) is None:
        return None
    model = owner.called.get(0) if owner.called and owner.parent is None else None
    if isinstance(model, Class):
        return _orm_of(model.foreign_base, call)
    # A row's class is often unknown, and a model's module may not be scanned.
    is_row, is_model = callee.name == "save" and not call.args, owner.name[:1].isupper() and not owner.name.isupper()
    return _imported_orm(call) if is_row or (is_model and not owner.called) else None


def _orm_of(base: Unknown | None, call: Call) -> str | None:
    return _imported_orm(call) if base and base.name in _MODEL_BASES else None


def _imported_orm(call: Call) -> str | None:
    packages = {module.partition(".")[0] for module in call.machine.imported}
    return next((orm for package, orm in _ORMS.items() if package in packages), None)


def _is_jooq(callee: Unknown, call: Call) -> bool:
    """By the import, or by a table's class that jOOQ has generated. SQL in a string is read instead."""
    is_clause = callee.parent is not None and callee.parent.name in _JOOQ_CLAUSES.get(callee.name, ())
    if not (is_clause or callee.name in _JOOQ_METHODS) or any(isinstance(arg, str) for arg in call.args[:1]):
        return False
    paths = (value.path for value in (callee, *call.args) if isinstance(value, Unknown))
    return "org.jooq" in call.machine.imported or any(map(_JOOQ_NAME.search, paths))

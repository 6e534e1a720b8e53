"""Follows Dagster's I/O managers, which store what an asset returns under a name that they make from its key."""

import re

from lineage_pipeline.formats.code.python.frames.pandas_frame import Pandas
from lineage_pipeline.formats.code.python.frames.storage import send
from lineage_pipeline.formats.code.python.functions import Instance
from lineage_pipeline.formats.code.python.libraries.dagster_keys import AssetContext, AssetKey
from lineage_pipeline.formats.code.python.libraries.dagster_resources import resource
from lineage_pipeline.formats.code.python.values import MISSING, Call, Unknown, Value, frames_in, options_of
from lineage_pipeline.sdk.datasets.transfers import End
from lineage_pipeline.sdk.documents import dig
from lineage_pipeline.sdk.model import Connection
from lineage_pipeline.sdk.text import CONSTANT_ELSEWHERE, Text

_TABLE_MANAGER = re.compile(r"(?P<dialect>snowflake|duckdb|bigquery|clickhouse)\w*io_?manager", re.IGNORECASE)
_DEFAULT_KEY = "io_manager"


def store(value: Value, key: AssetKey, options: Call, at: Call) -> None:
    if value is None or (isinstance(value, Unknown) and value.name == "MaterializeResult"):
        return
    for manager in options_of(_manager(options, at)):
        if isinstance(manager, Instance) and _defines(manager, "handle_output"):
            manager.method("handle_output", at.given(AssetContext({"result": key}, {}, options), value))
        elif (table := _table(manager, key, options, at)) and (frames_in([value]) or isinstance(value, Unknown)):
            send(value, table, at)


def load(key: AssetKey, options: Call, at: Call) -> Value:
    """MISSING if the manager is not known, or only keeps Python's objects."""

    def loaded(manager: Value) -> Value:
        if isinstance(manager, Instance) and _defines(manager, "load_input"):
            found = manager.method("load_input", at.given(AssetContext({"result": key}, {}, options)))
            return found if frames_in([found]) else MISSING
        table = _table(manager, key, options, at)
        return Pandas(at.transfers.read(table)) if table else MISSING

    return at.machine.each_way(at.given(_manager(options, at)), lambda way: loaded(way.get(0)))


def _defines(manager: Instance, method: str) -> bool:
    return any(method in ancestor.members for ancestor in manager.of.lineage())


def _table(manager: Value, key: AssetKey, options: Call, at: Call) -> End | None:
    """The schema is the asset's own, else the manager's, else the last part of the key's prefix."""
    found = _TABLE_MANAGER.search(manager.path) if isinstance(manager, Unknown) else None
    if found is None:
        return None
    made = manager.called or at.given()
    settings = made.get(0) if isinstance(made.get(0), dict) else made.kwargs
    database, schema = (
        next((settings[name] for name in names if isinstance(settings.get(name), Text)), None)
        for names in (("database", "project"), ("schema", "dataset"))
    )
    stated = dig(options.get(None, "metadata"), "schema")
    schema = (stated if isinstance(stated, Text) else schema) or (key.path[-2:-1] or [Text("public", at.place)])[0]
    dialect = found["dialect"].lower()
    name = key.name.weakened(CONSTANT_ELSEWHERE)
    return at.transfers.table(None if dialect == "duckdb" else database, schema, name, connection=Connection(dialect))


def _manager(options: Call, at: Call) -> Value:
    if (own := options.get(None, "io_manager_def")) is not None:
        return own
    return resource(str(options.text(None, "io_manager_key") or _DEFAULT_KEY), at)

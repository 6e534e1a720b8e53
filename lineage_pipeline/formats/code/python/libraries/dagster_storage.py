"""Follows Dagster's I/O managers, which store what an asset returns under a name that they make from its key."""

import ast
import posixpath
import re
from dataclasses import dataclass, field

from lineage_pipeline.formats.code.python.frames.pandas_frame import Pandas
from lineage_pipeline.formats.code.python.frames.storage import send
from lineage_pipeline.formats.code.python.functions import Instance
from lineage_pipeline.formats.code.python.libraries.dagster_keys import AssetContext, AssetKey
from lineage_pipeline.formats.code.python.source import parsed
from lineage_pipeline.formats.code.python.values import MISSING, Call, Unknown, Value, frames_in, options_of
from lineage_pipeline.sdk.datasets.transfers import End
from lineage_pipeline.sdk.documents import dig
from lineage_pipeline.sdk.model import Connection
from lineage_pipeline.sdk.text import CONSTANT_ELSEWHERE, Text

_TABLE_MANAGER = re.compile(r"(?P<dialect>snowflake|duckdb|bigquery|clickhouse)\w*io_?manager", re.IGNORECASE)
# Where projects bind their resources, beside the assets or in a folder above them.
_WIRING_FILES = ("definitions.py", "resources.py", "resources/__init__.py", "repository.py", "__init__.py")
_DEFAULT_KEY = "io_manager"


@dataclass
class _Managers:
    by_key: dict[str, Value] = field(default_factory=dict)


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
    key, managers = str(options.text(None, "io_manager_key") or _DEFAULT_KEY), at.machine.state(_Managers).by_key
    if key not in managers:
        managers[key] = _bound_to(key, at)
    return managers[key]


def _bound_to(key: str, at: Call) -> Value:
    """The value that the nearest file gives this key in a dict. Nothing else of that file is evaluated."""
    recorder = at.recorder
    folders = recorder.tree.path.split("/")[:-1]
    above = ("/".join(folders[:depth]) for depth in range(len(folders), -1, -1))
    for path in (recorder.tree.path, *(posixpath.join(folder, name) for folder in above for name in _WIRING_FILES)):
        text = (
            str(recorder.text) if path == recorder.tree.path else recorder.has_file(path) and recorder.tree.text(path)
        )
        if not text or not re.search(rf"""["']{re.escape(key)}["']\s*:|\b{re.escape(key)}\.value\s*:""", text, re.I):
            continue
        mappings = (node for statement in parsed(text)[0] for node in ast.walk(statement) if isinstance(node, ast.Dict))
        pairs = (pair for mapping in mappings for pair in zip(mapping.keys, mapping.values, strict=True))
        if values := [value for name, value in pairs if _spells(name, key)]:
            return at.machine.evaluate_in(path, values, at)
    return None


def _spells(node: ast.expr | None, key: str) -> bool:
    """As `"warehouse"` or `Keys.WAREHOUSE.value`."""
    if isinstance(node, ast.Attribute) and node.attr == "value":
        return getattr(node.value, "attr", "").lower() == key.lower()
    return isinstance(node, ast.Constant) and node.value == key

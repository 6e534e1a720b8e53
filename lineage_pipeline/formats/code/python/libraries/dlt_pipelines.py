"""dlt's pipelines, which load each resource into the table of its name in their dataset."""

from dataclasses import dataclass, replace

from lineage_pipeline.formats.code.python.connections import connection_of
from lineage_pipeline.formats.code.python.frames.storage import send
from lineage_pipeline.formats.code.python.functions import Function
from lineage_pipeline.formats.code.python.values import (
    MISSING,
    Call,
    Thing,
    Unknown,
    Value,
    flattened,
    listed,
    options_of,
)
from lineage_pipeline.sdk.connections import dialect_of
from lineage_pipeline.sdk.documents import dig
from lineage_pipeline.sdk.model import Connection, GapCode
from lineage_pipeline.sdk.text import Text


@dataclass(eq=False)
class _Resource(Thing):
    """Its `rows` are the function that yields them, until that has been called."""

    name: Text | None
    rows: Value

    def call(self, call: Call) -> Value:
        return replace(self, rows=call.machine.invoke(self.rows, call)) if isinstance(self.rows, Function) else self

    def method(self, name: str, call: Call) -> Value:
        if name == "apply_hints":
            self.name = call.text(0, "table_name") or self.name
        return replace(self, name=call.text(0, "new_name")) if name == "with_name" else self


def decorate(decorator: Unknown, function: Function, at: Call) -> Value:
    if decorator.path not in ("dlt.resource", "dlt.transformer"):
        return MISSING
    stated = decorator.called.text(None, "table_name", "name") if decorator.called else None
    return _Resource(stated or Text(function.name, at.place), function)


def rule(callee: Unknown, call: Call) -> Value:
    if not callee.path.startswith("dlt."):
        return MISSING
    if callee.path == "dlt.resource" and call.args and not callee.called:
        return _Resource(call.text(None, "table_name", "name"), call.get(0))
    if callee.name == "sql_table":
        return _of_table(call.text(1, "table"), call.text(2, "schema"), call)
    if callee.name in ("sql_database", "with_resources") and (made := callee.call_of("sql_database") or call):
        names = call.args if callee.name == "with_resources" else listed(call.get(None, "table_names"))
        return [_of_table(call.as_text(name), made.text(1, "schema"), made) for name in names] or MISSING
    if callee.name in ("rest_api_source", "rest_api_resources"):
        names = [dig(entry, "name") or entry for entry in listed(dig(call.get(0, "config"), "resources"))]
        return [_Resource(call.as_text(name), None) for name in names] or MISSING
    if callee.path in ("dlt.pipeline.run", "dlt.run"):
        _load(callee.call_of("pipeline") or call, call)
        return Unknown("load_info")
    return MISSING


def _of_table(name: Text | None, schema: Text | None, call: Call) -> _Resource:
    table = call.transfers.table(name and schema, name, connection=connection_of(call.get(0, "credentials")))
    return _Resource(name, Unknown("rows", frames=(call.transfers.frame(table),), is_exact=True))


def _load(pipeline: Call, call: Call) -> None:
    destination = call.get(None, "destination") or pipeline.get(None, "destination")
    connection = Connection(dialect_of(destination.path if isinstance(destination, Unknown) else str(destination)))
    schema = call.text(None, "dataset_name") or pipeline.text(None, "dataset_name")
    data, stated = call.get(0, "data"), call.text(None, "table_name")
    resources = [option for part in flattened([data]) for option in options_of(part) if isinstance(option, _Resource)]
    if not resources and isinstance(data, Unknown) and not data.frames:
        reason = "what run reads or writes in a dlt pipeline is not followed"
        call.recorder.report(call.place, GapCode.OPERATION_UNSUPPORTED, reason)
    for resource in resources or [_Resource(None, data)]:
        name = stated or resource.name
        send(resource.call(call.given()).rows, call.transfers.table(name and schema, name, connection=connection), call)

"""SQLAlchemy's tables and models. Tables are followed, and columns only where a frame's records are inserted."""

import re
from collections.abc import Iterator

from lineage_pipeline.core.model.gaps import GapCode
from lineage_pipeline.formats.code.python.frames.storage import exact_frame
from lineage_pipeline.formats.code.python.functions import Class, Function, Instance
from lineage_pipeline.formats.code.python.libraries.connections import connection_of
from lineage_pipeline.formats.code.python.values import MISSING, Call, Unknown, Value, frames_in, options_of
from lineage_pipeline.sdk.program.recorder import Frame
from lineage_pipeline.sdk.program.text import Text

_RUNNING = {
    "execute",
    "query",
    "scalars",
    "scalar",
    "exec",
    "add",
    "add_all",
    "merge",
    "delete",
    "bulk_save_objects",
    "bulk_insert_mappings",
    "get",
}
_STORING = {"add", "add_all", "merge", "delete", "bulk_save_objects", "bulk_insert_mappings"}
# Sets, caches and registries have methods of these names too, so the receiver must look like a session.
_COMMON_NAMES = {"add", "get", "merge", "delete"}
_SESSION = re.compile(r"sess|sqlalchemy|sqlmodel|database|(?<![a-z])(?:s|db|dbs|orm|tx|txn|uow)(?![a-z])", re.I)
_REASON = "the columns of a SQLAlchemy expression are not followed"

Table = tuple[Text | None, Text]


def rule(callee: Unknown, call: Call) -> Value:
    if (
        callee.name in ("join", "outerjoin", "update", "delete")
        and (query := callee.call_of("query"))
        and _tables(query.values, call)
    ):
        changes = callee.name in ("update", "delete")
        return _run(callee, call, _tables(query.values if changes else call.values, call), changes)
    if (
        callee.name == "delete"
        and callee.path.startswith("sqlalchemy")
        and not any(link.called for link in callee.chain())
    ):
        return callee.after(call)  # The function makes a statement. A session's method of that name runs one.
    if callee.name not in _RUNNING and callee.path.startswith("sqlalchemy") and _tables([callee], call):
        return callee.after(call)  # It stays a statement, even if it is given a frame's column to compare with.
    if callee.name not in _RUNNING or not call.args or not (tables := _tables(call.values, call)):
        return MISSING
    if callee.name in _COMMON_NAMES and not _is_of_a_session(callee):
        # A session's `get` takes a model and a key, and its other methods take a row.
        if len(call.values) > 1 if callee.name == "get" else isinstance(call.get(0), Instance):
            reason = f"{callee.name} is given a model, and it is not known whether it belongs to a database session"
            call.recorder.report(call.place, GapCode.OPERATION_UNSUPPORTED, reason)
        return MISSING
    statement = call.get(0)
    changes = isinstance(statement, Unknown) and statement.link("insert", "update", "delete") is not None
    return _run(callee, call, tables, changes or callee.name in _STORING)


def rows_of(statement: Value, call: Call, connection: Value) -> Frame | None:
    tables = _tables([statement], call)
    return call.relational.opaque(_read(tables, call, connection), _REASON) if tables else None


def _is_of_a_session(method: Unknown) -> bool:
    return any(_SESSION.search(f"{link.name} {link.label}") for link in method.chain()[1:])


def _run(callee: Unknown, call: Call, tables: list[Table], writes_first: bool) -> Value:
    frames = _read(tables[writes_first:], call, callee)
    if writes_first:
        target = call.transfers.table(*tables[0], connection=connection_of(callee))
        if records := _records(call):
            call.transfers.write(target, call.relational.rename(records, _renamed(callee, call)))
            return callee.after(call, frames=())
        attributes = [list(value.attributes.values()) for value in call.values if isinstance(value, Instance)]
        call.transfers.pour(target, [*frames, *frames_in([*call.values, *attributes])], _REASON)
    return callee.after(call, frames=(*callee.frames, *frames))


def _records(call: Call) -> Frame | None:
    """A frame whose rows an INSERT is given as they are, as by `to_dict("records")`."""
    statement = call.get(0)
    if isinstance(statement, Unknown) and statement.link("insert") and not statement.link("from_select"):
        return exact_frame(values.get(0) if (values := statement.call_of("values")) else call.get(1))
    return exact_frame(call.get(1, "mappings")) if call.name == "bulk_insert_mappings" else None


def _renamed(callee: Unknown, call: Call) -> dict[str, str]:
    """A model's attributes whose columns have other names."""
    model = call.get(0) if callee.name == "bulk_insert_mappings" else None
    members = (pair for owner in model.lineage() for pair in owner.members.items()) if isinstance(model, Class) else ()
    made = (
        (name, member.call_of("Column", "mapped_column")) for name, member in members if isinstance(member, Unknown)
    )
    return {name: stated for name, column in made if column and isinstance(stated := column.get(0, "name"), Text)}


def _read(tables: list[Table], call: Call, connection: Value) -> list[Frame]:
    return [call.transfers.read(call.transfers.table(*table, connection=connection_of(connection))) for table in tables]


def _tables(values: list[Value], call: Call) -> list[Table]:
    return list(dict.fromkeys(table for value in values for table in _named_in(value, call, 6)))


def _named_in(value: Value, call: Call, depth: int) -> Iterator[Table]:
    model = value.of if isinstance(value, Instance) else value
    if isinstance(model, Class):
        members = {name: member for owner in reversed(model.lineage()) for name, member in owner.members.items()}
        arguments = members.get("__table_args__")
        options = arguments[-1] if isinstance(arguments, list) and arguments else arguments
        schema = options.get("schema") if isinstance(options, dict) else None
        stated = members.get("__tablename__")
        name = options_of(call.invoke(stated, model) if isinstance(stated, Function) else stated)[-1]
        if isinstance(name, Text):
            yield schema if isinstance(schema, Text) else None, name
    elif isinstance(value, list) and depth:
        for item in value[:50]:
            yield from _named_in(item, call, depth - 1)
    elif isinstance(value, Unknown) and depth:
        for link in reversed(list(value.chain())):
            if link.called and link.name in ("Table", "table") and link.path.startswith("sqlalchemy"):
                yield link.called.text(None, "schema"), link.called.as_text(link.called.get(0))
            elif link.called and link.path.startswith("sqlalchemy") and link.path.endswith(".tables.__getitem__"):
                yield None, link.called.as_text(link.called.get(0))
            elif link.called and link.name not in _RUNNING:
                yield from _named_in(link.called.values, call, depth - 1)

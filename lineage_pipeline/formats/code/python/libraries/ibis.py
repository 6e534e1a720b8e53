"""Ibis: its backends, which read and store tables, and its functions of columns."""

from dataclasses import dataclass, field

from lineage_pipeline.formats.code.python.connections import connection_of
from lineage_pipeline.formats.code.python.frames.columns import Column, Flavour, formula_of, formulas_of
from lineage_pipeline.formats.code.python.frames.ibis_tables import IbisTable, as_table
from lineage_pipeline.formats.code.python.frames.storage import read_from
from lineage_pipeline.formats.code.python.libraries.files import content_of
from lineage_pipeline.formats.code.python.values import MISSING, Call, Unknown, Value, flattened, listed
from lineage_pipeline.sdk.datasets.queries import SqlRunner
from lineage_pipeline.sdk.datasets.transfers import End
from lineage_pipeline.sdk.frames.formulas import computed
from lineage_pipeline.sdk.model import Role
from lineage_pipeline.sdk.plans import WriteMode
from lineage_pipeline.sdk.recording.recorder import Frame
from lineage_pipeline.sdk.text import Text

# `_.amount` is a column of whichever table the expression is given to.
_DEFERRED = ("ibis._", "ibis.deferred")
_READS_FILE = ("read_csv", "read_parquet", "read_json", "read_delta", "read_xlsx", "read_geo")
_STORES = ("create_table", "create_view", "insert", "upsert")
_EXPORTS = ("execute", "to_pandas", "to_polars", "to_pyarrow", "to_csv", "to_parquet", "to_json", "to_delta")
_OF_TABLES = ("union", "intersect", "difference", "join", "cross_join", "aggregate")
_OF_VALUES = frozenset({
    "literal", "null", "now", "today", "random", "uuid", "coalesce", "greatest", "least", "and_", "or_", "date", "time",
    "timestamp", "interval", "array", "struct", "map", "row_number", "rank", "dense_rank", "percent_rank", "cume_dist",
    "ntile", "case",
})  # fmt: skip
_WINDOWS = ("window", "cumulative_window", "trailing_window", "range_window", "rows_window", "trailing_range_window")


@dataclass
class _Temporary:
    """The tables that end with the connection, by their names."""

    frames: dict[str, Frame] = field(default_factory=dict)


def attribute(value: Unknown, at: Call) -> Value:
    """`_.amount` and `con.tables.orders`. None for any other."""
    owner = value.parent
    if owner is None or not value.path.startswith("ibis."):
        return None
    if owner.path in _DEFERRED:
        return Column(formula_of(at.written(value.name), at, as_name=True), Flavour.IBIS)
    return _read(at.written(value.name), owner, at) if owner.name == "tables" else None


def rule(callee: Unknown, call: Call) -> Value:
    owner = callee.parent
    if owner is None or "ibis" not in call.machine.imported:
        return MISSING
    if owner.path in _DEFERRED:
        if callee.name == "__getitem__":
            return Column(formula_of(call.get(0), call, as_name=True), Flavour.IBIS)
        return Column(computed(call.code, (Role.CONDITIONAL, formulas_of(call.values, call))), Flavour.IBIS)
    if owner.path == "ibis" and (result := _function(callee.name, call)) is not MISSING:
        return result
    return _on_backend(callee, call) if callee.path.startswith("ibis.") or _is_handed_in(callee, call) else MISSING


def _is_handed_in(callee: Unknown, call: Call) -> bool:
    """A backend that the code did not make is known by how it is used."""
    first = callee.chain()[-1]
    is_variable = bool(first.label) or first.name == "self"
    return any(isinstance(value, IbisTable) for value in call.values) or (callee.name == "table" and is_variable)


def _function(name: str, call: Call) -> Value:
    if name in _OF_VALUES:
        return Column(computed(call.code, (Role.TRANSFORMATION, formulas_of(call.values, call))), Flavour.IBIS)
    if name in ("asc", "desc"):
        return call.get(0)
    if name in _WINDOWS:
        return flattened([call.get(None, "group_by"), call.get(None, "order_by")])
    if name == "ifelse":
        return Column(formula_of(call.get(0), call), Flavour.IBIS).method(name, call.given(*call.values[1:]))
    if name == "cases":
        return Column(computed(""), Flavour.IBIS).method(name, call)
    if name in _OF_TABLES and call.args:
        return as_table(call.args[0], call).method(name, call.given(*call.args[1:], **call.kwargs))
    if name == "to_sql":  # Unlike that of pandas, it only shows the query.
        return Unknown(name)
    if name == "memtable":
        return as_table(call.get(0, "data"), call)
    if name == "table":  # One that is not bound to a backend has its schema first.
        return IbisTable(call.transfers.read(call.transfers.table(call.text(1, "name"))))
    return MISSING


def _on_backend(callee: Unknown, call: Call) -> Value:
    name = callee.name
    if name == "table" or (name == "__getitem__" and callee.link("tables")):
        return _read(call.as_text(call.get(0, "name")), callee, call)
    if name in _READS_FILE:
        frame = read_from(call.get(0, "path", "paths", "sources", "source_list"), call)
        if table_name := call.text(1, "table_name"):
            _define_temporary(table_name, frame, call)
        return IbisTable(frame)
    if name in ("sql", "raw_sql"):
        text = content_of(given := call.get(0, "query"), call) or call.as_text(given)
        ran = SqlRunner(call.recorder, call.place, connection_of(callee)).run(text, keeps_rows=name == "sql")
        return IbisTable(ran.rows) if ran.rows else callee.after(call)
    if name in _STORES:
        return _store(callee, call)
    if name == "truncate_table":
        return call.transfers.touch(_table(call.as_text(call.get(0, "name")), callee, call))
    if name in _EXPORTS and isinstance(table := call.get(0, "expr"), IbisTable):
        return table.method(name, call.given(*call.args[1:], path=call.get(1, "path")))
    return MISSING


def _table(name: Text, backend: Unknown, call: Call) -> End:
    """What Ibis calls a database is a schema, or a catalog and a schema."""
    schema = call.get(None, "schema")  # So earlier releases called it. It may also be the table's columns.
    qualifiers = [*listed(call.get(None, "database")), *([schema] if isinstance(schema, Text) else [])]
    return call.transfers.table(*map(call.as_text, qualifiers), name, connection=connection_of(backend))


def _read(name: Text, backend: Unknown, call: Call) -> IbisTable:
    temporary = call.machine.state(_Temporary).frames.get(name)
    return IbisTable(temporary or call.transfers.read(_table(name, backend, call)))


def _define_temporary(name: Text, frame: Frame, call: Call) -> None:
    call.machine.state(_Temporary).frames[name] = frame
    call.transfers.define_temporary(name, frame)


def _store(callee: Unknown, call: Call) -> Value:
    """A table that is created with no rows only states a schema."""
    name, given = call.as_text(call.get(0, "name", "table_name")), call.get(1, "obj", "expr")
    target = _table(name, callee, call)
    if given is None:
        return IbisTable(call.transfers.frame(target))
    frame = as_table(given, call).frame
    if call.get(None, "temp") is True:
        _define_temporary(name, frame, call)
        return IbisTable(frame)
    if callee.name == "create_view":
        call.transfers.define_view(target, frame)
    else:
        call.transfers.write(target, frame, WriteMode.OVERWRITE if callee.name == "create_table" else WriteMode.INSERT)
    return IbisTable(call.transfers.frame(target))

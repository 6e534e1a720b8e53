"""The columns that code takes from fetched rows by name, as in `row["amount"]` and `rs.getInt("amount")`.

The values are not followed, so these are only references.
"""

import re

from lineage_pipeline.formats.code.python.functions import Function
from lineage_pipeline.formats.code.python.jvm_objects import JvmObject
from lineage_pipeline.formats.code.python.values import MISSING, Call, Unknown, Value
from lineage_pipeline.sdk.frames.formulas import column
from lineage_pipeline.sdk.recording.recorder import Frame
from lineage_pipeline.sdk.text import Text

_JVM_GETTER = re.compile(
    r"get(?:As|N?String|Int|Long|Short|Bytes?|Double|Float|Boolean|BigDecimal|Date|Time|Timestamp|Object|Array|[BC]lob)"
)
# What gives one row, and what gives many. JDBC's result set is both.
_ONE_ROW = frozenset({"element", "fetchone", "fetchrow", "first", "one", "queryForMap"})
_RESULT_SETS = frozenset({"executeQuery", "getResultSet", "queryForRowSet"})
_MANY_ROWS = frozenset({"fetchall", "fetchmany", "fetch", "all", "mappings", "result", "rows", "asScala"})
_ROW_CALLBACKS = ("mapRow", "processRow", "extractData")
_CALLBACK_TYPES = ("RowMapper", "RowCallbackHandler", "ResultSetExtractor")
_FOR_EACH_ROW = frozenset({"foreach", "forEach", "map", "flatMap"})


def rule(callee: Unknown, call: Call) -> Value:
    """It leaves the call to the other rules."""
    owner, key = callee.parent, call.get(0)
    if owner is None or len(callee.frames) != 1:
        return MISSING
    if callee.name in _FOR_EACH_ROW and owner.name in _MANY_ROWS and _rows_frame(owner):
        hand_rows_to_callbacks(owner.frames[0], call)
    elif isinstance(key, Text) and _takes_field(callee, owner) and (frame := _rows_frame(owner)):
        call.relational.mention(call.recorder.needs(frame), [column(key, call.place, frame)])
    return MISSING


def one_row(frame: Frame) -> Unknown:
    return Unknown("element", Unknown("rows", frames=(frame,), is_exact=True), frames=(frame,))


def hand_rows_to_callbacks(frame: Frame, call: Call) -> None:
    """Runs the lambdas and the row mappers among the arguments on a row of the frame."""
    for callback in call.args:
        if isinstance(callback, Unknown) and callback.called and callback.name in _CALLBACK_TYPES:
            hand_rows_to_callbacks(frame, callback.called)  # An anonymous class has its methods as arguments.
        elif isinstance(callback, Function):
            call.invoke(callback, one_row(frame))
        elif isinstance(callback, JvmObject):
            for name in (name for name in _ROW_CALLBACKS if name in callback.scope.variables):
                callback.method(name, call.given(one_row(frame)))


def _takes_field(callee: Unknown, owner: Unknown) -> bool:
    if callee.name in ("__getitem__", "get"):
        return owner.name in _ONE_ROW
    return _JVM_GETTER.fullmatch(callee.name) is not None


def _rows_frame(value: Unknown) -> Frame | None:
    """The frame of which the value holds rows, if nothing but fetching them lies between the two."""
    for link in value.chain():
        if link.is_exact:
            return value.frames[0] if len(value.frames) == 1 else None
        if link.name not in _ONE_ROW and link.name not in _MANY_ROWS and link.name not in _RESULT_SETS:
            break
    return None

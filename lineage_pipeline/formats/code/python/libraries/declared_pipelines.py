"""The tables and views that a declarative pipeline defines with decorators such as `@dlt.table`."""

import re
from collections.abc import Callable
from functools import partial

from lineage_pipeline.formats.code.python.frames.columns import Flavour, spark_dialect
from lineage_pipeline.formats.code.python.frames.expression_frame import as_rows
from lineage_pipeline.formats.code.python.functions import Function
from lineage_pipeline.formats.code.python.libraries.endpoints import on_dbfs
from lineage_pipeline.formats.code.python.values import MISSING, Call, Unknown, Value
from lineage_pipeline.sdk.model import Connection
from lineage_pipeline.sdk.pipeline_views import is_read_nearby
from lineage_pipeline.sdk.plans import WriteMode
from lineage_pipeline.sdk.recording.recorder import Frame, Recorder
from lineage_pipeline.sdk.text import Text

_DECLARES = re.compile(
    r"(?:dlt|pyspark\.pipelines)\.(?:create_)?(?:table|view|materialized_view|temporary_view|append_flow)"
)
_LIVE = re.compile(r"(?<![\w.])live\.(?=\w+(?![\w.]))", re.IGNORECASE)
_VIEWS = ("view", "create_view", "temporary_view")


def decorate(decorator: Unknown, function: Function, at: Call) -> Value:
    """A pipeline stores what the function returns, under its name. A view or a private table is looked through."""
    if not _DECLARES.fullmatch(decorator.path):
        return MISSING
    key = "target" if decorator.name == "append_flow" else "name"
    name = (decorator.called and decorator.called.text(0, key)) or Text(function.name, at.place)
    store = partial(_store, function, name, decorator, at)
    is_private = decorator.called is not None and decorator.called.get(None, "temporary", "private") is True
    if (decorator.name in _VIEWS or is_private) and not is_read_nearby(name, at.recorder.tree):
        at.recorder.views.offer(name, lambda: at.transfers.define_temporary(name, _rows(function, at)))
        # Whether anything reads it is known once the pipeline's tables have had their turn.
        last = partial(_store_unless_read, store, name, at.recorder)
        at.machine.deferred.append(lambda: at.machine.deferred.append(last))
    else:
        at.machine.deferred.append(store)
    return function


def without_live(text: Text, call: Call) -> Text:
    """In a pipeline's code, `LIVE.orders` is its own `orders`."""
    is_pipeline = any(module.startswith(("dlt.", "pyspark.pipelines")) for module in call.machine.imported)
    return text.sub(_LIVE, lambda _: "") if is_pipeline or "dlt" in call.machine.imported else text


def _rows(function: Function, at: Call) -> Frame:
    return as_rows(at.invoke(function), at, Flavour.SPARK).frame


def _store(function: Function, name: Text, decorator: Unknown, at: Call) -> None:
    kind, path = decorator.name, decorator.called and decorator.called.text(None, "path")
    with at.recorder.recording(at.recorder.named_job(function.symbol, "model", at.place.line)):
        rows = _rows(function, at)
        target = at.transfers.table(name, connection=Connection(spark_dialect(at)))._replace(is_model=True)
        target = target.stored_in(at.transfers.file(on_dbfs(path))) if path else target
        if kind in _VIEWS:
            at.transfers.define_view(target, rows)
        else:
            at.transfers.write(target, rows, WriteMode.INSERT if kind == "append_flow" else WriteMode.OVERWRITE)


def _store_unless_read(store: Callable[[], None], name: Text, recorder: Recorder) -> None:
    if name.lower() not in recorder.views.used:
        store()

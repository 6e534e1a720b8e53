"""Queries that start at a model, as Django's `Order.objects` and Flask-SQLAlchemy's `Order.query` do."""

from lineage_pipeline.formats.code.python.functions import Class, Instance
from lineage_pipeline.formats.code.python.libraries.model_names import is_django_model
from lineage_pipeline.formats.code.python.libraries.orm import run_on_tables
from lineage_pipeline.formats.code.python.libraries.orm_models import model_of, tables_in
from lineage_pipeline.formats.code.python.values import MISSING, Call, Unknown, Value
from lineage_pipeline.sdk.model import GapCode
from lineage_pipeline.sdk.text import Text

_MANAGERS = ("objects", "query", "_default_manager")
_CHANGING = frozenset({
    "create", "bulk_create", "bulk_update", "get_or_create", "update_or_create", "update", "delete", "save",
    "acreate", "abulk_create", "aupdate", "adelete", "asave",
})  # fmt: skip
_SHORTCUTS = ("get_object_or_404", "get_list_or_404")
_MOVE_NO_ROWS = ("raw", "none", "using", "db_manager")


def rule(callee: Unknown, call: Call) -> Value:
    name, owner = callee.name, callee.parent
    if owner is None or callee.called or call.source.is_jvm or name in _MOVE_NO_ROWS:
        return MISSING
    if name == "get_model" and owner.name == "apps":
        return _model_named(call)
    if name in _SHORTCUTS:
        return _run(call.get(0), callee, call)
    if isinstance(row := callee.member_of, Instance) and name in ("save", "delete") and is_django_model(row.of):
        return _run(row, callee, call)
    if name not in _CHANGING:
        starts_here = _is_manager(owner) or (owner.name == "using" and _is_manager(owner.parent))
        return _run(_queried(owner), callee, call) if starts_here else MISSING
    return _run(_queried(owner), callee, call)


def _is_manager(value: Unknown | None) -> bool:
    return value is not None and value.name in _MANAGERS and value.called is None


def _queried(value: Unknown) -> Class | None:
    """The model of a query, or of a row that it gave. Past an attribute, as in `order.customer`, it is another."""
    for link in value.chain():
        if _is_manager(link):
            return model_of(link.parent)
        if link.name in _SHORTCUTS and link.called and isinstance(model := link.called.get(0), Class):
            return model
        if not link.called and link.name != "element":
            break
    return None


def _run(model: Value, callee: Unknown, call: Call) -> Value:
    if tables := tables_in([model], call):
        rows = call.given(*call.args, model, **call.kwargs) if isinstance(model, Instance) else call
        run = run_on_tables(callee, rows, tables[:1], writes_first=callee.name in _CHANGING)
        return callee.after(call, frames=run.frames)
    if _is_on_some_model(callee, call):
        reason = f"{callee.name} goes through Django's ORM, to a model that is not known"
        call.recorder.report(call.place, GapCode.OPERATION_UNSUPPORTED, reason)
    return MISSING


def _is_on_some_model(callee: Unknown, call: Call) -> bool:
    owner = callee.parent
    if owner is not None and owner.name == "objects" and not callee.link("Bucket", "boto3"):
        return callee.name in _CHANGING or callee.name in ("all", "filter", "get", "exclude", "values", "values_list")
    uses_django = any(module.startswith("django.") for module in call.machine.imported)
    return uses_django and callee.name == "save" and not call.args


def _model_named(call: Call) -> Value:
    """`apps.get_model("shop", "Order")`, or with one name, `"shop.Order"`."""
    if not call.values or not all(isinstance(value, Text) for value in call.values):
        return MISSING
    app, _, name = ".".join(call.values).rpartition(".")
    model = call.machine.import_member(f"{app}.models", name, call) if app else None
    return model if isinstance(model, Class) else MISSING

"""The name of a model's table: as the model states it, or as Django, Flask-SQLAlchemy or SQLModel derive it."""

import posixpath
import re

from lineage_pipeline.formats.code.python.functions import Class, Function
from lineage_pipeline.formats.code.python.values import MISSING, Call, Unknown, Value, options_of
from lineage_pipeline.sdk.text import CONSTANT_ELSEWHERE, Text

_WORD_START = re.compile(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")
_MODELS_OF_AN_APP = re.compile(r"(?:^|/)(\w+)/models(?:/|\.py$)")


def table_name(model: Class, call: Call) -> Text | None:
    """None for a class that is no model, or an abstract one."""
    if (stated := _inherited(model, "__tablename__")) is not MISSING:
        name = options_of(call.invoke(stated, model) if isinstance(stated, Function) else stated)[-1]
        return name if isinstance(name, Text) else None
    if (base := model.foreign_base) is None or model.members.get("__abstract__"):
        return None
    if is_django_model(model):
        return _django_name(model, call)
    if base.name == "SQLModel" and model.keywords.get("table") is True:
        return _derived(model.name.lower(), call)
    if base.name == "Model" and base.link("SQLAlchemy"):
        return _derived(_WORD_START.sub("_", model.name).lower(), call)
    return None


def schema_name(model: Class) -> Text | None:
    """From `__table_args__`, or else from the `MetaData` of its base."""
    arguments = _inherited(model, "__table_args__")
    options = arguments[-1] if isinstance(arguments, list) and arguments else arguments
    if isinstance(options, dict) and isinstance(schema := options.get("schema"), Text):
        return schema
    made = base.call_of("declarative_base", "SQLAlchemy") if (base := model.foreign_base) else None
    return default_schema(_inherited(model, "metadata")) or default_schema(made and made.get(None, "metadata"))


def default_schema(metadata: Value) -> Text | None:
    made = metadata.call_of("MetaData") if isinstance(metadata, Unknown) else None
    return made.text(None, "schema") if made else None


def is_django_model(model: Class) -> bool:
    """Its base may be a library's, such as `TimeStampedModel`, and then its fields tell."""
    if (base := model.foreign_base) is None:
        return False
    if base.path.startswith("django."):
        return base.name in ("Model", "AbstractUser", "AbstractBaseUser")
    return base.name.endswith("Model") and any(map(is_django_field, model.members.values()))


def is_django_field(member: Value) -> bool:
    is_made = isinstance(member, Unknown) and member.called is not None and member.path.startswith("django.")
    return is_made and "models" in member.path and member.name.endswith(("Field", "ForeignKey"))


def _django_name(model: Class, call: Call) -> Text | None:
    """`shop_order` for `Order` in `shop/models.py`."""
    meta = model.members.get("Meta")
    options = meta.members if isinstance(meta, Class) else {}
    if options.get("abstract") is True or model.scope is None:
        return None
    if options.get("proxy") is True:
        parents = (_django_name(base, call) for base in model.bases if isinstance(base, Class))
        return next(filter(None, parents), None)
    if "db_table" in options:
        stated = call.as_text(options["db_table"])
        # Django puts quotes around it, so a schema is smuggled in as `sales"."orders`.
        return stated.changed(f'"{stated}"') if '"' in stated and not stated.startswith('"') else stated
    path = model.scope.source.path
    folder = found[1] if (found := _MODELS_OF_AN_APP.search(path)) else posixpath.basename(posixpath.dirname(path))
    label = options.get("app_label") or folder or call.recorder.tree.source
    return _derived(f"{call.as_text(label)}_{model.name.lower()}", call)


def _derived(name: str, call: Call) -> Text:
    return Text(name, call.place, CONSTANT_ELSEWHERE)


def _inherited(model: Class, name: str) -> Value:
    return next((owner.members[name] for owner in model.lineage() if name in owner.members), MISSING)

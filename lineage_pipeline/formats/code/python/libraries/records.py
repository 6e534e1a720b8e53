"""Follows classes that hold settings: dataclasses, attrs, pydantic models, named tuples and namespaces."""

from lineage_pipeline.formats.code.python.functions import Class, Instance, classes_in
from lineage_pipeline.formats.code.python.libraries.files import content_of
from lineage_pipeline.formats.code.python.values import MISSING, Call, CompleteList, Unknown, Value, dotted
from lineage_pipeline.sdk.text import Text

_FIELDS = ("field", "Field", "ib", "attrib")
_FROM_MAPPING = ("parse_obj", "model_validate", "from_dict")
_FROM_JSON = ("parse_raw", "model_validate_json", "from_json")
_MODELS = ("BaseModel", "BaseSettings", "Config", "ConfigurableResource")
_DEEPEST = 6


def rule(callee: Unknown, call: Call) -> Value:
    name, parent = callee.name, callee.parent
    owner = parent.called.get(0) if parent and parent.called and parent.parent is None else None
    if isinstance(owner, Class) and name in (*_FROM_MAPPING, *_FROM_JSON, "parse_file"):
        given = dotted("open").call(call.given(call.get(0))) if name == "parse_file" else call.get(0)
        if name not in _FROM_MAPPING and content_of(given, call) is not None:
            given = dotted("json.loads").call(call.given(given))
        return _nested(given, owner, call, 0) if isinstance(given, dict) else MISSING
    path = callee.path
    if path == "dacite.from_dict" and isinstance(owner := call.get(0, "data_class"), Class):
        return _nested(call.get(1, "data"), owner, call, 0)
    if path == "collections.namedtuple" and (names := call.get(1, "field_names")) is not None:
        names = names.replace(",", " ").split() if isinstance(names, Text) else call.machine.elements(names, call)
        fields = [field for field in names or () if isinstance(field, str)]
        return Class(call.as_text(call.get(0)), [dotted("typing.NamedTuple")], {}, fields)
    if isinstance(record := call.get(0), Instance):
        if path in ("dataclasses.asdict", "attr.asdict", "attrs.asdict", "vars"):
            return record.as_dict(call)
        if path in ("dataclasses.replace", "attr.evolve", "attrs.evolve"):
            return Instance(record.of, record.attributes | dict(call.kwargs))
    return MISSING


def fill_fields(instance: Instance, call: Call) -> None:
    """A field that is not given takes its alias or its default. A model turns mappings into the models inside it."""
    if not any(ancestor.fields for ancestor in instance.of.lineage()):
        return
    attributes = instance.attributes
    for ancestor in instance.of.lineage():
        for name in ancestor.fields:
            stated = ancestor.members.get(name)
            if name in attributes or not (isinstance(stated, Unknown) and stated.called and stated.name in _FIELDS):
                continue
            if (value := _default(stated.called, attributes, call)) is not MISSING:
                call.machine.store(attributes, name, value)
    if (base := instance.of.foreign_base) and base.name in _MODELS:
        _convert_fields(instance, call, 0)


def _default(field: Call, given: dict[str, Value], call: Call) -> Value:
    if isinstance(alias := field.get(None, "alias", "validation_alias"), Text) and alias in given:
        return given[alias]
    if (factory := field.get(None, "default_factory", "factory")) is not None:
        return call.invoke(factory)
    default = field.get(0, "default")
    is_open = "**" in given and not isinstance(default, Text)  # An unknown caller may have set a switch.
    return MISSING if is_open or not (field.args or "default" in field.kwargs) else default


def _convert_fields(instance: Instance, call: Call, depth: int) -> None:
    for ancestor in instance.of.lineage() if depth < _DEEPEST else ():
        for name, annotation in ancestor.annotations.items():
            value = instance.attributes.get(name)
            if not isinstance(value, list | dict) or ancestor.scope is None:
                continue
            if len(kinds := classes_in(annotation, ancestor.scope, call)) != 1 or kinds[0].is_enum:
                continue
            written = ancestor.scope.source.code(annotation).lower()
            if isinstance(value, list):
                value = CompleteList(_nested(member, kinds[0], call, depth + 1) for member in value)
            elif "dict[" in written or "mapping[" in written:
                value = {key: _nested(member, kinds[0], call, depth + 1) for key, member in value.items()}
            else:
                value = _nested(value, kinds[0], call, depth + 1)
            call.machine.store(instance.attributes, name, value)


def _nested(value: Value, kind: Class, call: Call, depth: int) -> Value:
    if not isinstance(value, dict):
        return value
    made = call.machine.invoke(kind, call.given(**{key: item for key, item in value.items() if isinstance(key, str)}))
    if isinstance(made, Instance):
        _convert_fields(made, call, depth)
    return made

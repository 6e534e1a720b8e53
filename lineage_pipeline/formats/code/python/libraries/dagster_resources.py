"""Finds the resource that a Dagster project binds to a key, such as its I/O manager or its database."""

import ast
import posixpath
import re
from collections.abc import Iterator, Sequence

from lineage_pipeline.formats.code.python.containers import as_dict
from lineage_pipeline.formats.code.python.functions import Class, Function, Instance
from lineage_pipeline.formats.code.python.source import parsed
from lineage_pipeline.formats.code.python.values import MISSING, Call, Unknown, Value, merged, options_of

# Where projects bind their resources: beside the assets, in a folder above them, or else in a package beside those.
_WIRING_FILES = ("definitions.py", "resources.py", "resources/__init__.py", "repository.py", "__init__.py")
_ELSEWHERE = r"(?:^|/)(?:etl|defs|jobs|definitions|resources)/\w+\.py$"
_FACTORIES = ("resource", "io_manager")


class _Resources(dict[str, Value]):
    """By their keys."""


def decorate(decorator: Unknown, function: Function, at: Call) -> Value:
    """A factory of a resource stays a function, which knows its settings."""
    if decorator.name in _FACTORIES and decorator.path.startswith("dagster"):
        schema = decorator.called.get(0, "config_schema") if decorator.called else None
        fields = {name: field.called for name, field in as_dict(schema).items() if isinstance(field, Unknown)}
        defaults = {name: field.get(None, "default_value") for name, field in fields.items() if field}
        function.declared = {name: default for name, default in defaults.items() if default is not None}
    return MISSING


def of_context(attribute: Unknown, at: Call) -> Value:
    """What `context.resources.warehouse` is, if that is an object of the project. Else None."""
    owner = attribute.parent
    if (
        owner is None
        or owner.name != "resources"
        or not any(name.startswith("dagster") for name in at.machine.imported)
    ):
        return None
    return own_resource(attribute.name, at)


def own_resource(key: str, at: Call) -> Value:
    """None unless it is an object of the project's own classes."""
    found = resource(key, at)
    return found if all(isinstance(option, Instance) for option in options_of(found)) else None


def resource(key: str, at: Call) -> Value:
    resources = at.machine.state(_Resources)
    if key not in resources:
        resources[key] = None  # A factory may ask for other resources.
        with at.recorder.recording(None), at.machine.outside_branches():
            resources[key] = merged([_made(option, at) for option in options_of(_bound_to(key, at))], at)
    return resources[key]


def _made(bound: Value, at: Call) -> Value:
    if not isinstance(bound, Function) or not bound.marks.intersection(_FACTORIES):
        return bound
    context = Instance(Class("InitResourceContext", [], {}), {"resource_config": bound.declared or {}})
    made = at.invoke(bound, context)
    return made[0] if isinstance(made, list) and made else made  # It may yield the resource.


def _bound_to(key: str, at: Call) -> Value:
    """The value that the nearest file gives this key in a dict, production's first. Nothing else there is evaluated."""
    recorder = at.recorder
    for path in _wiring_files(at):
        text = str(recorder.text) if path == recorder.tree.path else recorder.tree.text(path)
        if not text or not re.search(rf"""["']{re.escape(key)}["']\s*:|\b{re.escape(key)}\.value\s*:""", text, re.I):
            continue
        statements = parsed(text)[0]
        production = [*_values_of("prod", statements), *_values_of("production", statements)]
        if values := _values_of(key, production) or _values_of(key, statements):
            return at.machine.evaluate_in(path, values, at)
    return None


def _values_of(key: str, code: Sequence[ast.AST]) -> list[ast.expr]:
    mappings = (node for part in code for node in ast.walk(part) if isinstance(node, ast.Dict))
    pairs = (pair for mapping in mappings for pair in zip(mapping.keys, mapping.values, strict=True))
    return [value for name, value in pairs if _spells(name, key)]


def _wiring_files(at: Call) -> Iterator[str]:
    tree = at.recorder.tree
    yield tree.path
    folders = tree.path.split("/")[:-1]
    above = ["/".join(folders[:depth]) for depth in range(len(folders), -1, -1)]
    yield from filter(
        at.recorder.has_file, (posixpath.join(folder, name) for folder in above for name in _WIRING_FILES)
    )
    package = posixpath.dirname(above[0])
    yield from (path for path in tree.matching(_ELSEWHERE) if posixpath.dirname(posixpath.dirname(path)) == package)


def _spells(node: ast.expr | None, key: str) -> bool:
    """As `"warehouse"` or `Keys.WAREHOUSE.value`."""
    if isinstance(node, ast.Attribute) and node.attr == "value":
        return getattr(node.value, "attr", "").lower() == key.lower()
    return isinstance(node, ast.Constant) and node.value == key
